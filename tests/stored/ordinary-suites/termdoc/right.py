import math

import scipy.sparse as sp
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity


def count_matrix(docs):
    vec = CountVectorizer(analyzer=str.split)
    return sp.csc_array(vec.fit_transform(docs)), tuple(vec.get_feature_names_out())


def idf(X):
    return [math.log(len(col) / sum(1 for n in col if n)) for col in X.toarray().T]


def cosine(X):
    return cosine_similarity(X)
