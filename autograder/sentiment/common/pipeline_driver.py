"""Chains the five steps into a classifier. This source runs inside a worker, on student code.

Each result is converted to what the handout promises the next function.
"""

from importlib import import_module
from typing import Any

import numpy as np
from scipy import sparse


class Pipeline:
    def __init__(self, train: list[str], labels: np.ndarray, queries: list[str]) -> None:
        self.texts, self.labels = (train, queries), labels
        self.docs: dict[bool, list[list[list[str]]]] = {}

    def fit(self, settings: dict[str, Any], counts: Any = None, vectors: Any = None) -> None:
        """Given `counts` or `vectors`, it starts from there."""
        self.model = self.queries = None
        if vectors is None:
            vectors = self.vectorize(import_module("vectorization"), settings, counts)
        self.train, self.queries = vectors
        self.model = import_module("knn").KNNClassifier(settings["k"], settings["metric"])
        self.model.fit(self.train, self.labels.copy())

    def predict(self, start: int, stop: int) -> Any:
        return self.model.predict(self.queries[start:stop])  # type: ignore[union-attr,index]

    def explain(self, row: int, k: int = 5) -> list[tuple[int, str]]:
        """One query's nearest training rows, each with the token that adds most to it."""
        knn, query = import_module("knn"), self.queries[[row]]  # type: ignore[index]
        found = []
        for other in np.asarray(knn.nearest_neighbors(query, self.train, k)[1])[0].tolist():
            parts = dict(knn.term_contributions(query, self.train[[other]], self.vocabulary))
            found.append((other, str(max(parts, key=parts.__getitem__, default=""))))
        return found

    def vectorize(
        self, module: Any, settings: dict[str, Any], counts: Any = None
    ) -> list[sparse.csr_array]:
        matrices = list(map(_csr, counts)) if counts else self._count(module, settings)
        if settings["tfidf"]:
            idf = np.asarray(module.inverse_document_frequency(matrices[0].copy())).ravel()
            matrices = [_csr(module.tfidf(rows, idf.copy())) for rows in matrices]
        return matrices

    def _count(self, module: Any, settings: dict[str, Any]) -> list[sparse.csr_array]:
        stem = settings["stem"]
        if stem not in self.docs:
            self.docs.clear()
            self.docs[stem] = [[list(module.preprocess(t, stem)) for t in ts] for ts in self.texts]
        self.vocabulary = dict(module.build_vocabulary(self.docs[stem][0], settings["min_df"]))
        return [
            _csr(module.count_matrix(docs, self.vocabulary, settings["binary"]))
            for docs in self.docs[stem]
        ]


def _csr(matrix: Any) -> sparse.csr_array:
    rows = sparse.csr_array(matrix)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    # Small integers and booleans are right as counts, but overflow in a product.
    return rows if rows.dtype.kind == "f" else rows.astype(np.int64, copy=False)
