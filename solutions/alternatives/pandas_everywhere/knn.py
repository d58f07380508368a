"""Frames of distances, and `nsmallest` keeping the last of equally distant rows."""

from typing import Any

import numpy as np
import pandas as pd


def pairwise_distances(queries: Any, train: Any, metric: str = "cosine") -> np.ndarray:
    if metric == "jaccard":
        queries, train = (queries > 0) * 1, (train > 0) * 1
    dots = pd.DataFrame((queries @ train.T).toarray().T)
    q, t = (pd.Series((m * m).sum(axis=1)) for m in (queries, train))
    match metric:
        case "cosine":
            table = 1 - dots.div(q**0.5, axis="columns").div(t**0.5, axis="index").fillna(0)
        case "jaccard":
            table = (1 - dots / (q - dots).add(t, axis="index")).fillna(0)
        case "euclidean":
            table = (q - 2 * dots).add(t, axis="index").clip(lower=0) ** 0.5
        case _:
            raise ValueError(metric)
    return table.to_numpy().T


def nearest_neighbors(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    if k not in range(1, train.shape[0] + 1):
        raise ValueError(k)
    rows = pairwise_distances(queries, train, metric)
    best = [pd.Series(row).nsmallest(k, keep="last") for row in rows]
    return np.vstack([row.to_numpy() for row in best]), np.vstack([row.index for row in best])


def majority_vote(neighbor_labels: Any) -> pd.Series:
    return pd.DataFrame(neighbor_labels).apply(lambda row: row.mode().min(), axis=1)


def term_contributions(query: Any, neighbor: Any, vocabulary: Any) -> dict[str, float]:
    tokens = pd.Series(vocabulary).sort_values().index
    rows = pd.DataFrame({"a": query.toarray()[0], "b": neighbor.toarray()[0]}, index=tokens)
    parts = (rows / rows.pow(2).sum() ** 0.5).prod(axis=1, skipna=False)
    return parts[parts > 0].sort_values(ascending=False).to_dict()


class KNNClassifier:
    def __init__(self, k: int = 5, metric: str = "cosine") -> None:
        self.k, self.metric = k, metric

    def fit(self, X: Any, y: Any) -> Any:
        self.X_, self.y_ = X.copy(), pd.Series(y).reset_index(drop=True)
        return self

    def predict(self, X: Any) -> pd.Series:
        indices = nearest_neighbors(X, self.X_, k=self.k, metric=self.metric)[1]
        return majority_vote(self.y_.to_numpy()[indices])
