"""Progress output, logging, NumPy warnings and an unused import of `scipy.spatial`."""

import logging
import time
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist  # noqa: F401
from sklearn.neighbors import KNeighborsClassifier  # noqa: F401

logging.basicConfig(level=logging.DEBUG)
np.set_printoptions(precision=2)
np.random.seed(0)


def pairwise_distances(queries: Any, train: Any, metric: str = "cosine") -> np.ndarray:
    logging.debug("distances %s x %s by %s", queries.shape, train.shape, metric)
    Q, T = (
        (queries.minimum(1).ceil(), train.minimum(1).ceil())
        if metric == "jaccard"
        else (queries, train)
    )
    G = Q.dot(T.transpose()).toarray()
    q2, t2 = Q.power(2).sum(1).reshape(-1, 1), T.power(2).sum(1).reshape(1, -1)
    formulas = {
        "cosine": lambda: np.nan_to_num(1 - G / np.sqrt(q2 * t2), nan=1),
        "jaccard": lambda: np.nan_to_num(1 - G / (q2 + t2 - G)),
        "euclidean": lambda: np.nan_to_num((q2 + t2 - G - G) ** 0.5),
    }
    if metric not in formulas:
        logging.error("what is %s?", metric)
        raise ValueError
    return formulas[metric]()


def nearest_neighbors(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    if k > train.shape[0] or k < 1:
        raise ValueError
    started = time.time()
    D = pairwise_distances(queries, train, metric)
    idx = np.argsort(-D)[:, ::-1][:, :k]
    print(f"\r\x1b[32msearched in {time.time() - started:.2f} s ✓\x1b[0m", end="", flush=True)
    return np.array([d[i] for d, i in zip(D, idx, strict=True)]), idx


def majority_vote(neighbor_labels: Any) -> np.ndarray:
    out = []
    for row in neighbor_labels:
        values, counts = np.unique(row, return_counts=True)
        print(row, values, counts)
        out.append(values[counts.argmax()])
    return np.array(out)


def term_contributions(query: Any, neighbor: Any, vocabulary: Any) -> dict[str, float]:
    shared = np.intersect1d(query.indices, neighbor.indices).tolist()
    print("shared:", shared)
    scale = np.sqrt(sum(query.data**2) * sum(neighbor.data**2))
    return {t: query[0, j] * neighbor[0, j] / scale for t, j in vocabulary.items() if j in shared}


class KNNClassifier:
    def __init__(self, k: int = 5, metric: str = "cosine", verbose: bool = True) -> None:
        self.k, self.metric, self.verbose = k, metric, verbose

    def fit(self, X: Any, y: Any) -> Any:
        self.X_train = X
        self.classes_, self.y_train = np.unique(y, return_inverse=True)
        if self.verbose:
            print("fitted on", X.shape, self.classes_)
        return self

    def predict(self, X: Any) -> np.ndarray:
        _, idx = nearest_neighbors(X, self.X_train, metric=self.metric, k=self.k)
        return self.classes_[majority_vote(self.y_train[idx])]


if __name__ == "__main__":
    print(majority_vote(np.array([input("labels: ").split()])))
