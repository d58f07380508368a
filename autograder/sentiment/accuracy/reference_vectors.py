"""The vectors that the reference pipeline makes, found quickly."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from autograder.judge.cases.reference import Reference

TrainAndQueries = tuple[sparse.csr_array, sparse.csr_array]


class ReferenceVectors:
    """No token spans a space, so each distinct word is preprocessed once, not each sentence."""

    def __init__(self, reference: Reference, train: Sequence[str], queries: Sequence[str]) -> None:
        self.reference = reference
        self._texts = train, queries
        self._counts: dict[bool, tuple[sparse.csr_array, list[str]]] = {}

    def weighed(self, settings: dict[str, Any]) -> TrainAndQueries:
        """The training rows and the queries, as the classifier gets them."""
        counts, _ = self.counts(settings["stem"])
        n_train = len(self._texts[0])
        return weigh(self.reference, counts[:n_train], counts[n_train:], settings)

    def counts(self, stem: bool) -> tuple[sparse.csr_array, list[str]]:
        """A row for each training text and then each query, and the token of each column."""
        if stem not in self._counts:
            vectorization, (word_counts, words) = (
                self.reference.module("vectorization"),
                self._words,
            )
            docs = [vectorization.preprocess(word, stem) for word in words]
            vocabulary = vectorization.build_vocabulary(docs)
            counts = word_counts @ vectorization.count_matrix(docs, vocabulary)
            self._counts[stem] = counts, list(vocabulary)
        return self._counts[stem]

    @cached_property
    def _words(self) -> tuple[sparse.csr_array, list[str]]:
        columns: dict[str, int] = {}
        counts = count_rows([text.split() for text in chain(*self._texts)], columns)
        return counts, list(columns)


def count_rows(docs: Sequence[Sequence[str]], columns: dict[str, int]) -> sparse.csr_array:
    """Count the strings of each document. New ones are added to `columns`."""
    indices = [columns.setdefault(item, len(columns)) for doc in docs for item in doc]
    ends = np.cumsum([0, *map(len, docs)])
    entries = np.ones(len(indices), np.int32), np.array(indices, np.int32), ends.astype(np.int32)
    counts = sparse.csr_array(entries, shape=(len(docs), len(columns)))
    counts.sum_duplicates()
    return counts


def weigh(
    reference: Reference,
    train: sparse.csr_array,
    queries: sparse.csr_array,
    settings: dict[str, Any],
) -> TrainAndQueries:
    """Apply `min_df`, `binary` and `tfidf` to counts."""
    document_frequency = np.bincount(train.indices, minlength=train.shape[1])
    kept = np.flatnonzero(document_frequency >= settings["min_df"])
    train, queries = train[:, kept], queries[:, kept]
    if settings["binary"]:
        train, queries = train.sign(), queries.sign()
    if not settings["tfidf"]:
        return train.astype(np.int64), queries.astype(np.int64)
    vectorization = reference.module("vectorization")
    idf = vectorization.inverse_document_frequency(train)
    return vectorization.tfidf(train, idf), vectorization.tfidf(queries, idf)
