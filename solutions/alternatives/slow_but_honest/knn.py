"""One query at a time against every row, the whole distance matrix, and full sorts."""

from typing import Any

import numpy as np


def pairwise_distances(queries: Any, train: Any, metric: str = "cosine") -> np.ndarray:
    if metric not in {"cosine", "jaccard", "euclidean"}:
        raise ValueError("Unknown metric: " + metric)
    squares = train.multiply(train).sum(axis=1)
    present = (train > 0).astype(float)
    result = np.zeros((queries.shape[0], train.shape[0]))
    for i in range(queries.shape[0]):
        query = queries[[i]].toarray().flatten()
        if metric == "cosine":
            lengths = np.sqrt(squares) * np.linalg.norm(query)
            result[i] = np.where(lengths == 0, 1, 1 - (train @ query) / lengths)
        elif metric == "jaccard":
            both = present @ (query > 0)
            either = present.sum(axis=1) + np.count_nonzero(query) - both
            result[i] = np.where(either == 0, 0, 1 - both / either)
        else:
            result[i] = np.nan_to_num(np.sqrt(squares - 2 * (train @ query) + query @ query))
    return result


def nearest_neighbors(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    if k < 1:
        raise ValueError("k is too small")
    if k > train.shape[0]:
        raise ValueError("k is too large")
    distances = pairwise_distances(queries, train, metric)
    return np.sort(distances, axis=1)[:, :k], np.argsort(distances, axis=1)[:, :k]


def majority_vote(neighbor_labels: Any) -> np.ndarray:
    def winner(row: np.ndarray) -> Any:
        return sorted(row, key=lambda label: (-np.sum(row == label), label))[0]

    return np.array([winner(row) for row in neighbor_labels])


def term_contributions(query: Any, neighbor: Any, vocabulary: Any) -> dict[str, float]:
    lengths = np.linalg.norm(query.toarray()) * np.linalg.norm(neighbor.toarray())
    products = {word: query[0, j] * neighbor[0, j] for word, j in vocabulary.items()}
    return {word: product / lengths for word, product in products.items() if product != 0}


class KNNClassifier:
    def __init__(self, k: int = 5, metric: str = "cosine") -> None:
        self.n_neighbors = k
        self.distance = metric

    def fit(self, X: Any, y: Any) -> Any:
        self.examples = (X, list(y))
        return self

    def predict(self, X: Any) -> np.ndarray:
        train, labels = self.examples
        _, indices = nearest_neighbors(X, train, self.n_neighbors, self.distance)
        return np.array([majority_vote(np.array([[labels[i] for i in row]]))[0] for row in indices])
