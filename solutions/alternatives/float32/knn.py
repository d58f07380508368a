"""Distances in float32, with a small constant against zero lengths, and a partition."""

from typing import Any

import numpy as np

TINY = np.float32(1e-12)


def pairwise_distances(queries: Any, train: Any, metric: str = "cosine") -> np.ndarray:
    a, b = (m.astype(np.float32) for m in (queries, train))
    if metric == "jaccard":
        a, b = a.sign(), b.sign()
    ab = (a @ b.T).toarray()
    aa, bb = (a * a).sum(axis=1)[:, None], (b * b).sum(axis=1)
    if metric == "cosine":
        return 1 - ab / (np.sqrt(aa) * np.sqrt(bb) + TINY)
    if metric == "jaccard":
        return (aa + bb - 2 * ab) / (aa + bb - ab + TINY)
    if metric == "euclidean":
        return np.sqrt((aa - 2 * ab + bb).clip(0))
    raise ValueError(f"no metric called {metric}")


def nearest_neighbors(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    if k <= 0 or k > train.shape[0]:
        raise ValueError("k is out of range")
    d = pairwise_distances(queries, train, metric)
    rows = np.arange(len(d))[:, None]
    best = np.argpartition(d, k - 1)[:, :k]
    best = best[rows, d[rows, best].argsort()]
    return d[rows, best], best.astype(np.int32)


def majority_vote(neighbor_labels: Any) -> np.ndarray:
    labels, codes = np.unique(neighbor_labels, return_inverse=True)
    return labels[np.eye(len(labels), dtype=np.float32)[codes].sum(axis=1).argmax(axis=1)]


def term_contributions(query: Any, neighbor: Any, vocabulary: Any) -> dict[str, Any]:
    a, b = (m.toarray()[0].astype(np.float32) for m in (query, neighbor))
    parts = a * b / (np.linalg.norm(a) * np.linalg.norm(b) + TINY)
    word_at = {i: w for w, i in vocabulary.items()}
    return {word_at[i]: parts[i] for i in np.flatnonzero(parts)}


class KNNClassifier:
    __slots__ = ("k", "metric", "x", "y")

    def __init__(self, k: int = 5, metric: str = "cosine") -> None:
        self.k, self.metric = k, metric

    def fit(self, X: Any, y: Any) -> Any:
        self.x, self.y = X.astype(np.float32), np.array(y)
        return self

    def predict(self, X: Any) -> np.ndarray:
        return majority_vote(self.y[nearest_neighbors(X, self.x, self.k, self.metric)[1]])
