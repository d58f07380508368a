"""SciPy's older matrix classes, in several formats, with stored zeros and repeated entries."""

from collections import defaultdict
from typing import Any

import numpy as np
from nltk import stem as stemmers
from nltk import tokenize
from scipy.sparse import coo_matrix, csc_matrix, csr_matrix, diags


class Stems(dict[str, str]):
    def __missing__(self, word: str) -> str:
        return self.setdefault(word, stemmers.PorterStemmer().stem(word))


STEMS = Stems()


def preprocess(text: str, stem: bool = True) -> np.ndarray:
    tokens = tokenize.wordpunct_tokenize(text.lower())
    return np.array([STEMS[token] for token in tokens] if stem else tokens, dtype=str)


def build_vocabulary(docs: Any, min_df: int = 1) -> dict[str, int]:
    holders = defaultdict(set)
    for number, doc in enumerate(docs):
        for token in doc:
            holders[token].add(number)
    tokens = sorted((t for t in holders if len(holders[t]) >= min_df), reverse=True)
    return {token: len(tokens) - 1 - i for i, token in enumerate(tokens)}


def count_matrix(docs: Any, vocabulary: Any, binary: bool = False) -> Any:
    shape = len(docs), len(vocabulary)
    cells = [(t in vocabulary, i, vocabulary.get(t, 0)) for i, doc in enumerate(docs) for t in doc]
    if not cells or not vocabulary:
        return csr_matrix(shape).todok()
    known, rows, columns = np.array(cells).T
    counts = coo_matrix((known, (rows, columns)), shape=shape)
    return (counts > 0).tolil() if binary else counts


def inverse_document_frequency(counts: Any) -> np.ndarray:
    df = csc_matrix(counts != 0).getnnz(axis=0)
    return 1 - np.log((df + 1) / (counts.shape[0] + 1))


def tfidf(counts: Any, idf: Any) -> Any:
    weighted = csr_matrix(counts) * diags(idf)
    squares = weighted.multiply(weighted).sum(axis=1).A1
    return (diags(np.where(squares > 0, squares, 1) ** -0.5) * weighted).tocsc()
