"""Small dtypes throughout: float32 values and int32 counts."""

import functools
import re
from typing import Any

import numpy as np
import scipy.sparse as sp
from nltk.stem import PorterStemmer

porter = PorterStemmer()


@functools.cache
def stem_word(word: str) -> str:
    return porter.stem(word)


def preprocess(text: str, stem: bool = True) -> tuple[str, ...]:
    words = re.findall(r"\w+|[^\w\s]+", text.lower())
    return tuple(stem_word(w) if stem else w for w in words)


def build_vocabulary(docs: Any, min_df: int = 1) -> dict[Any, Any]:
    words, df = np.unique(np.array([w for d in docs for w in set(d)], object), return_counts=True)
    return {w: np.int32(i) for i, w in enumerate(words[df >= min_df])}


def count_matrix(docs: Any, vocabulary: Any, binary: bool = False) -> Any:
    ids = [[vocabulary[w] for w in d if w in vocabulary] for d in docs]
    flat = np.array([i for row in ids for i in row], np.int32)
    starts = np.cumsum([0, *map(len, ids)])
    m = sp.csr_array((np.ones_like(flat), flat, starts), shape=(len(docs), len(vocabulary)))
    m.sum_duplicates()
    return m.astype(bool).astype(np.int32) if binary else m


def inverse_document_frequency(counts: Any) -> np.ndarray:
    df = np.bincount(counts.indices, minlength=counts.shape[1]).astype(np.float32)
    return np.log1p(np.float32(counts.shape[0])) - np.log1p(df) + 1


def tfidf(counts: Any, idf: Any) -> Any:
    m = counts.astype(np.float32)
    m.data *= np.array(idf, np.float32)[m.indices]
    m.data /= np.repeat(np.sqrt((m * m).sum(axis=1)), np.diff(m.indptr))
    return m
