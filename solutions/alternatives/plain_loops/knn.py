"""Plain loops over rows held as dicts."""

import heapq
import math
from collections.abc import Iterator
from typing import Any


def rows_of(matrix: Any) -> list[dict[int, float]]:
    rows: list[dict[int, float]] = [{} for _ in range(matrix.shape[0])]
    cells = matrix.tocoo()
    for i, j, value in zip(
        cells.row.tolist(), cells.col.tolist(), cells.data.tolist(), strict=True
    ):
        if value != 0:
            rows[i][j] = value
    return rows


class Index:
    def __init__(self, train: Any, metric: str) -> None:
        if metric not in ["cosine", "jaccard", "euclidean"]:
            raise ValueError("bad metric")
        self.metric = metric
        self.squares = []
        self.postings: dict[int, list[tuple[int, float]]] = {}
        for i, row in enumerate(self.prepared(train)):
            self.squares.append(sum(v * v for v in row.values()))
            for j, value in row.items():
                self.postings.setdefault(j, []).append((i, value))

    def prepared(self, matrix: Any) -> Iterator[dict[int, float]]:
        for row in rows_of(matrix):
            if self.metric == "jaccard":
                row = dict.fromkeys(row, 1)
            elif self.metric == "cosine":
                length = math.hypot(*row.values())
                row = {j: value / length for j, value in row.items()}
            yield row

    def distances(self, query: dict[int, float]) -> list[float]:
        left = [1.0 if self.metric == "cosine" else 0.0] * len(self.squares)
        for j, weight in query.items():
            for i, value in self.postings.get(j, []):
                left[i] -= weight * value
        if self.metric == "cosine":
            return left
        own = sum(v * v for v in query.values())
        pairs = zip(self.squares, left, strict=True)
        if self.metric == "jaccard":
            return [1 + d / (own + s + d) if own + s else 0 for s, d in pairs]
        return [math.sqrt(abs(own + s + 2 * d)) for s, d in pairs]

    def nearest(self, queries: Any, k: int) -> list[Any]:
        if k < 1 or k > len(self.squares):
            raise ValueError("bad k")
        all_distances, all_indices = [], []
        for query in self.prepared(queries):
            row = self.distances(query)
            best = heapq.nsmallest(k, range(len(row)), key=row.__getitem__)
            all_indices.append(best)
            all_distances.append([row[i] for i in best])
        return [all_distances, all_indices]


def pairwise_distances(queries: Any, train: Any, metric: str = "cosine") -> list[list[float]]:
    index = Index(train, metric)
    return [index.distances(query) for query in index.prepared(queries)]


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
