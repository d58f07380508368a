"""Helper files, and mappings that are not dicts."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import chain, count
from types import MappingProxyType
from typing import Any

import numpy as np
from nltk import PorterStemmer, wordpunct_tokenize
from scipy import sparse
from toolbox import normalized


class Preprocessor:
    def __init__(self) -> None:
        self.stem = cache(PorterStemmer().stem)

    def __call__(self, text: str, stem: bool = True) -> list[str]:
        tokens = wordpunct_tokenize(text.lower())
        return [*map(self.stem, tokens)] if stem else tokens


preprocess = Preprocessor()


def build_vocabulary(docs: Any, min_df: int = 1) -> Mapping[str, int]:
    frequent = Counter(chain.from_iterable(map(set, docs)))
    frequent -= Counter(dict.fromkeys(frequent, min_df - 1))
    return MappingProxyType(dict(zip(sorted(frequent), count())))


def count_matrix(docs: Any, vocabulary: Any, binary: bool = False) -> Any:
    matrix = sparse.lil_array((len(docs), len(vocabulary)), dtype=np.uint16)
    for row, doc in enumerate(docs):
        for token, n in Counter(filter(vocabulary.__contains__, doc)).items():
            matrix[row, vocabulary[token]] = min(n, 1) if binary else n
    return matrix.tocsr()


def inverse_document_frequency(counts: Any) -> tuple[float, ...]:
    return tuple(np.log((counts.shape[0] + 1) / (np.diff(counts.tocsc().indptr) + 1)) + 1)


def tfidf(counts: Any, idf: Any) -> Any:
    return normalized(counts * np.asarray(idf))
