"""Sparse matrices, `np.matrix` results, and later rows winning ties."""

from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, diags
from scipy.sparse.linalg import norm


def unit(rows: Any) -> Any:
    rows = csr_matrix(rows, dtype=float)
    return diags(1 / np.maximum(norm(rows, axis=1), 1e-300)) * rows


def pairwise_distances(queries: Any, train: Any, metric: str = "cosine") -> Any:
    q, t = csr_matrix(queries, dtype=float), csr_matrix(train, dtype=float)
    if metric == "cosine":
        return 1 - (unit(q) * unit(t).T).todense()
    if metric == "euclidean":
        squares = q.power(2).sum(1) + t.power(2).sum(1).T - 2 * (q * t.T).todense()
        return np.sqrt(np.abs(squares))
    if metric != "jaccard":
        raise ValueError("cosine, jaccard or euclidean")
    q, t = q.sign(), t.sign()
    both = (q * t.T).todense()
    with np.errstate(invalid="ignore"):
        return np.nan_to_num(1 - both / (q.sum(1) + t.sum(1).T - both))


def nearest_neighbors(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    if not 0 < k <= train.shape[0]:
        raise ValueError("k")
    distances, indices = [], []
    for row in pairwise_distances(queries, train, metric).A:
        close = np.flatnonzero(row <= np.partition(row, k - 1)[k - 1])
        indices.append(close[np.lexsort((-close, row[close]))[:k]])
        distances.append(row[indices[-1]])
    return np.asmatrix(np.array(distances)), indices


def majority_vote(neighbor_labels: Any) -> np.ndarray:
    winners = np.empty(len(neighbor_labels), dtype=object)
    for i, row in enumerate(np.asarray(neighbor_labels)):
        labels, votes = np.unique(row, return_counts=True)
        winners[i] = labels[votes == votes.max()][0]
    return winners


def term_contributions(query: Any, neighbor: Any, vocabulary: Any) -> dict[str, float]:
    parts = unit(query).multiply(unit(neighbor)).todok()
    tokens = sorted(vocabulary, key=vocabulary.get)
    return {tokens[column]: part for (_, column), part in parts.items()}


class KNNClassifier:
    def __init__(self, k: int = 5, metric: str = "cosine") -> None:
        self.options: dict[str, Any] = {"k": k, "metric": metric}

    def fit(self, X: Any, y: Any) -> Any:
        self.options["train"] = X.tocsr()
        self.targets = np.array(list(y))
        return self

    def predict(self, X: Any) -> np.ndarray:
        return majority_vote(self.targets.take(nearest_neighbors(X, **self.options)[1]))
