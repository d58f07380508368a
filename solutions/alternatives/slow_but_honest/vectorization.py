"""A new stemmer for every text, no cache, and one cell at a time."""

from typing import Any

import numpy as np
from nltk.stem import PorterStemmer
from nltk.tokenize import wordpunct_tokenize
from scipy import sparse


def preprocess(text: str, stem: bool = True) -> list[str]:
    stemmer = PorterStemmer()
    words = wordpunct_tokenize(text.lower())
    if not stem:
        return words
    return [stemmer.stem(word) for word in words]


def build_vocabulary(docs: Any, min_df: int = 1) -> dict[str, int]:
    once_per_doc = []
    for doc in docs:
        once_per_doc += [word for i, word in enumerate(doc) if word not in doc[:i]]
    once_per_doc.sort()
    later = once_per_doc[min_df - 1 :]
    words = sorted({a for a, b in zip(once_per_doc, later, strict=False) if a == b})
    return {word: words.index(word) for word in words}


def count_matrix(docs: Any, vocabulary: Any, binary: bool = False) -> Any:
    counts = sparse.lil_array((len(docs), len(vocabulary)))
    for i in range(len(docs)):
        for word in docs[i]:
            if word not in vocabulary:
                continue
            j = vocabulary[word]
            counts[i, j] = 1 if binary else counts[i, j] + 1
    return counts.tocsr()


def inverse_document_frequency(counts: Any) -> np.ndarray:
    by_column = counts.tocsc()
    idf = np.zeros(counts.shape[1])
    for j in range(len(idf)):
        idf[j] = np.log((1 + counts.shape[0]) / (1 + by_column[:, [j]].count_nonzero())) + 1
    return idf


def tfidf(counts: Any, idf: Any) -> Any:
    result = counts.astype(float).tolil()
    for i, columns in enumerate(result.rows):
        if columns:
            weights = np.array(result.data[i]) * np.array([idf[j] for j in columns])
            result.data[i] = list(weights / np.linalg.norm(weights))
    return result.tocsr()
