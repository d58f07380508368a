"""Index arithmetic, and NumPy scalars as keys and settings."""

from typing import Any

import numpy as np

from knn import majority_vote as vote
from metrics import accuracy as score

FINAL_SETTINGS = {
    "stem": np.False_,
    "binary": np.True_,
    "tfidf": np.True_,
    "min_df": np.int32(5),
    "metric": np.str_("cosine"),
    "k": np.int32(25),
}


def parameter_grid(grid: Any) -> tuple[dict[str, Any], ...]:
    cells = np.ndindex(*map(len, grid.values()))
    return tuple({n: grid[n][i] for n, i in zip(grid, cell, strict=True)} for cell in cells)[::-1]


def accuracy_by_k(neighbor_labels: Any, y_true: Any, ks: Any) -> dict[Any, Any]:
    return {k: score(y_pred=vote(neighbor_labels[:, :k]), y_true=y_true) for k in np.unique(ks)}


def temporal_split(frame: Any, column: str, cutoff: Any) -> Any:
    early = (frame[column] < cutoff).to_numpy()
    return frame.take(np.flatnonzero(early)), frame.take(np.flatnonzero(~early))
