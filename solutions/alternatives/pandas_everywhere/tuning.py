"""Cross joins, and parts with a fresh index."""

from functools import reduce
from typing import Any

import pandas as pd

from knn import majority_vote

FINAL_SETTINGS = {
    "stem": True,
    "binary": True,
    "tfidf": True,
    "min_df": 1,
    "metric": "cosine",
    "k": 25,
}


def parameter_grid(grid: Any) -> list[dict[str, Any]]:
    columns = [
        pd.Series(values, name=name, dtype=object).to_frame() for name, values in grid.items()
    ]
    return reduce(lambda left, right: right.merge(left, how="cross"), columns).to_dict("records")


def accuracy_by_k(neighbor_labels: Any, y_true: Any, ks: Any) -> dict[int, float]:
    votes = pd.DataFrame({k: majority_vote(neighbor_labels[:, :k]) for k in ks})
    return votes.eq(pd.Series(list(y_true)), axis="index").mean().to_dict()


def temporal_split(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    rows = frame.reset_index(drop=True)
    past = rows.loc[rows[column].lt(cutoff)]
    return past.reset_index(drop=True), rows.drop(past.index).reset_index(drop=True)
