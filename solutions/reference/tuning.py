"""Choosing hyperparameters honestly."""

### BEGIN SOLUTION
from itertools import product

### END SOLUTION
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

### BEGIN SOLUTION
from knn import majority_vote
from metrics import accuracy

### END SOLUTION


def parameter_grid(grid: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """Every combination of one value per name.

    - **T1** `parameter_grid(grid)` takes a dict of lists, and returns a list with one dict per
      combination, in any order.

    The grid may have any number of names, and values keep their types.

    >>> parameter_grid({"k": [1, 5], "stem": [True]})
    [{'k': 1, 'stem': True}, {'k': 5, 'stem': True}]
    """
    ### BEGIN SOLUTION
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    ### END SOLUTION


def accuracy_by_k(
    neighbor_labels: np.ndarray, y_true: ArrayLike, ks: list[int]
) -> dict[int, float]:
    """The accuracy for each k in `ks`, from one search.

    - **T2** `accuracy_by_k(neighbor_labels, y_true, ks)` returns a dict from each k to the accuracy
      of voting among the first k neighbours. A tied vote goes to the smallest label.

    `neighbor_labels` has shape (queries, at least the largest k), nearest first. `y_true` has one
    label per query.

    >>> accuracy_by_k(np.array([[0, 1, 1], [0, 0, 1]]), [1, 0], [1, 3])
    {1: 0.5, 3: 1.0}
    """
    ### BEGIN SOLUTION
    return {k: accuracy(y_true, majority_vote(neighbor_labels[:, :k])) for k in ks}
    ### END SOLUTION


def temporal_split(
    frame: pd.DataFrame, column: str, cutoff: Any
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split the rows by the time in their `column`.

    - **T3** `temporal_split(frame, column, cutoff)` returns `(past, future)`: the rows before
      `cutoff` and the rest, each in its original order. The frame need not be sorted, and may have
      any index.

    A row at the cutoff itself is in the future. Both frames keep every column.

    >>> past, future = temporal_split(pd.DataFrame({"year": [2003, 1999, 2001]}), "year", 2001)
    >>> past["year"].tolist(), future["year"].tolist()
    ([1999], [2003, 2001])
    """
    ### BEGIN SOLUTION
    is_past = frame[column] < cutoff
    return frame[is_past], frame[~is_past]
    ### END SOLUTION


# Your choice, from the notebook's grid search.
# - **T4** `FINAL_SETTINGS` is a dict with the keys `stem`, `binary` and `tfidf` (booleans),
#   `min_df` and `k` (whole numbers from 1), and `metric` (one of the three names).
FINAL_SETTINGS: dict[str, Any] = {
    ### BEGIN SOLUTION
    "stem": False,
    "binary": True,
    "tfidf": True,
    "min_df": 5,
    "metric": "cosine",
    "k": 25,
    ### END SOLUTION
}
