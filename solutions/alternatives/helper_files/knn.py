"""A dataclass, a named tuple, and ties broken by a shuffle."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from geometry import metric_named
from toolbox import BadArgument, commonest, normalized


class Neighbors(NamedTuple):
    distances: np.ndarray
    indices: np.ndarray


def pairwise_distances(queries: Any, train: Any, metric: str = "cosine") -> np.ndarray:
    return metric_named(metric)(queries, train)


def nearest_neighbors(queries: Any, train: Any, k: int, metric: str = "cosine") -> Neighbors:
    if min(k - 1, train.shape[0] - k) < 0:
        raise BadArgument(f"cannot find {k} neighbours")
    shuffle = np.random.default_rng().permutation(train.shape[0])
    table = pairwise_distances(queries, train[shuffle], metric)
    chosen = np.argpartition(table, range(k))[:, :k]
    return Neighbors(np.take_along_axis(table, chosen, 1), shuffle[chosen])


def majority_vote(neighbor_labels: Any) -> tuple[Any, ...]:
    return tuple(map(commonest, neighbor_labels))


def term_contributions(query: Any, neighbor: Any, vocabulary: Any) -> Counter[str]:
    a, b = (normalized(row).toarray()[0] for row in (query, neighbor))
    return +Counter({token: a[column] * b[column] for token, column in vocabulary.items()})


@dataclass
class KNNClassifier:
    k: int = 5
    metric: str = "cosine"
    rows: Any = field(default=None, init=False)
    labels: tuple[Any, ...] = field(default=(), init=False)

    def fit(self, X: Any, y: Any) -> Self:
        self.rows, self.labels = X, tuple(y)
        return self

    def predict(self, X: Any) -> tuple[Any, ...]:
        found = nearest_neighbors(X, self.rows, self.k, self.metric)
        return majority_vote(map(self.labels.__getitem__, row) for row in found.indices)
