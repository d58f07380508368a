"""Plain loops over rows held as dicts."""

import heapq
import math
from array import array
from typing import Any

Row = dict[int, float]


def rows_of(matrix: Any) -> list[Row]:
    rows: list[Row] = [{} for _ in range(matrix.shape[0])]
    cells = matrix.tocoo()
    for i, j, value in zip(
        cells.row.tolist(), cells.col.tolist(), cells.data.tolist(), strict=True
    ):
        if value != 0:
            rows[i][j] = value
    return rows


def distance(metric: str, a: Row, b: Row) -> float:
    if metric == "jaccard":
        either = len(a.keys() | b.keys())
        return 1 - len(a.keys() & b.keys()) / either if either else 0
    if metric == "euclidean":
        return math.sqrt(sum((a.get(j, 0) - b.get(j, 0)) ** 2 for j in a.keys() | b.keys()))
    if metric != "cosine":
        raise ValueError("bad metric")
    if not a or not b:
        return 1
    dot = sum(value * b.get(j, 0) for j, value in a.items())
    return 1 - dot / math.hypot(*a.values()) / math.hypot(*b.values())


def pairwise_distances(queries: Any, train: Any, metric: str = "cosine") -> list[list[float]]:
    rows = rows_of(train)
    return [[distance(metric, query, row) for row in rows] for query in rows_of(queries)]


class Index:
    def __init__(self, train: Any, metric: str) -> None:
        self.metric, self.matrix, self.rows = metric, train, rows_of(train)
        self.lengths = array("d", [math.hypot(*row.values()) or 1 for row in self.rows])

    def candidates(self, query: Any, k: int) -> Any:
        """For cosine, one sparse product spares a loop over every row."""
        if self.metric != "cosine":
            return range(len(self.rows))
        return (self.matrix @ query.toarray()[0] / self.lengths).argpartition(-k)[-k:].tolist()

    def nearest(self, queries: Any, k: int) -> list[Any]:
        if k < 1 or k > len(self.rows):
            raise ValueError("bad k")
        all_distances, all_indices = [], []
        for n, query in enumerate(rows_of(queries)):
            candidates = self.candidates(queries[n : n + 1], k)
            best = heapq.nsmallest(
                k, [(distance(self.metric, query, self.rows[i]), i) for i in candidates]
            )
            all_distances.append([d for d, _ in best])
            all_indices.append([i for _, i in best])
        return [all_distances, all_indices]


def nearest_neighbors(queries: Any, train: Any, k: int, metric: str = "cosine") -> list[Any]:
    return Index(train, metric).nearest(queries, k)


def majority_vote(neighbor_labels: Any) -> list[Any]:
    winners = []
    for row in neighbor_labels:
        votes = list(row)
        winners.append(max(sorted(votes), key=votes.count))
    return winners


def term_contributions(query: Any, neighbor: Any, vocabulary: Any) -> dict[str, float]:
    a, b = rows_of(query)[0], rows_of(neighbor)[0]
    result = {}
    for word, j in vocabulary.items():
        if j in a and j in b:
            result[word] = a[j] * b[j] / math.hypot(*a.values()) / math.hypot(*b.values())
    return result


class KNNClassifier:
    def __init__(self, k: int = 5, metric: str = "cosine") -> None:
        self.settings = k, metric

    def fit(self, X: Any, y: Any) -> Any:
        self.index = Index(X, self.settings[1])
        self.y = list(y)
        return self

    def predict(self, X: Any) -> list[Any]:
        _, neighbors = self.index.nearest(X, self.settings[0])
        return majority_vote([[self.y[i] for i in row] for row in neighbors])
