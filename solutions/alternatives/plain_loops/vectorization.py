"""Plain loops, lists and dicts, with no NumPy."""

import math
from typing import Any

import nltk
import scipy.sparse

stemmer = nltk.PorterStemmer()
known_stems: dict[str, str] = {}


def preprocess(text: str, stem: bool = True) -> list[str]:
    result = []
    for word in nltk.wordpunct_tokenize(text.lower()):
        if stem and word not in known_stems:
            known_stems[word] = stemmer.stem(word)
        result.append(known_stems[word] if stem else word)
    return result


def build_vocabulary(docs: Any, min_df: int = 1) -> dict[str, int]:
    seen_in: dict[str, int] = {}
    for doc in docs:
        for word in set(doc):
            seen_in[word] = seen_in.get(word, 0) + 1
    vocabulary: dict[str, int] = {}
    for word in sorted(seen_in):
        if seen_in[word] >= min_df:
            vocabulary[word] = len(vocabulary)
    return vocabulary


def count_matrix(docs: Any, vocabulary: Any, binary: bool = False) -> Any:
    data, indices, indptr = [], [], [0]
    for doc in docs:
        for word in dict.fromkeys(doc):
            if word in vocabulary:
                indices.append(vocabulary[word])
                data.append(1 if binary else doc.count(word))
        indptr.append(len(data))
    return scipy.sparse.csr_array((data, indices, indptr), shape=(len(docs), len(vocabulary)))


def inverse_document_frequency(counts: Any) -> list[float]:
    n, width = counts.shape
    df = [0] * width
    for column in counts.nonzero()[1]:
        df[column] += 1
    return [math.log(1 + n) - math.log(1 + d) + 1 for d in df]


def tfidf(counts: Any, idf: Any) -> Any:
    values, columns, starts = counts.data.tolist(), counts.indices.tolist(), counts.indptr.tolist()
    data = []
    for i in range(counts.shape[0]):
        weights = [values[j] * idf[columns[j]] for j in range(starts[i], starts[i + 1])]
        length = math.hypot(*weights)
        for weight in weights:
            data.append(weight / length)
    return scipy.sparse.csr_array((data, columns, starts), shape=counts.shape)
