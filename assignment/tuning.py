"""Choosing hyperparameters honestly."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def parameter_grid(grid: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """Every combination of one value per name, as a list of dicts, in any order.

    The grid may have any number of names, and values keep their types.

    >>> parameter_grid({"k": [1, 5], "stem": [True]})
    [{'k': 1, 'stem': True}, {'k': 5, 'stem': True}]
    """
    raise NotImplementedError


def accuracy_by_k(
    neighbor_labels: np.ndarray, y_true: ArrayLike, ks: list[int]
) -> dict[int, float]:
    """For each k in `ks`, the accuracy of voting among only the first k neighbours.

    `neighbor_labels` has shape (queries, at least the largest k), nearest first, so one search
    serves every k. `y_true` has one label per query. A tied vote goes to the smallest label.

    >>> accuracy_by_k(np.array([[0, 1, 1], [0, 0, 1]]), [1, 0], [1, 3])
    {1: 0.5, 3: 1.0}
    """
    raise NotImplementedError


def temporal_split(
    frame: pd.DataFrame, column: str, cutoff: Any
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`(past, future)`: the rows whose `column` is before `cutoff`, and the rest.

    A row at the cutoff itself is in the future. Both keep every column, and their rows stay in
    the original order. The frame need not be sorted, and may have any index.

    >>> past, future = temporal_split(pd.DataFrame({"year": [2003, 1999, 2001]}), "year", 2001)
    >>> past["year"].tolist(), future["year"].tolist()
    ([1999], [2003, 2001])
    """
    raise NotImplementedError


# Your choice, from the notebook's grid search. It needs exactly these keys: "stem", "binary" and
# "tfidf" (booleans), "min_df" and "k" (whole numbers from 1), and "metric".
FINAL_SETTINGS: dict[str, Any] = {
    # To do: fill this in.
}
