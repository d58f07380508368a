"""How sure is the classifier, and should we believe it?

`confidences` (numbers) and `correct` (booleans) have one value per prediction. They are lists,
arrays or Series with any index, matched by position.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def vote_shares(neighbor_labels: np.ndarray, classes: ArrayLike) -> np.ndarray:
    """The fraction of each query's votes that went to each class.

    `neighbor_labels` has shape (queries, k). Returns shape (queries, classes), with columns in
    the order of `classes`, which need not be sorted and may hold a class that got no vote.

    >>> vote_shares(np.array([[1, 1, 0, 1]]), [1, 0]).tolist()
    [[0.75, 0.25]]
    """
    raise NotImplementedError


def prediction_confidence(shares: np.ndarray) -> np.ndarray:
    """The winning share of each row: from shape (queries, classes) to (queries,).

    >>> prediction_confidence(np.array([[0.2, 0.8], [0.6, 0.4]])).tolist()
    [0.8, 0.6]
    """
    raise NotImplementedError


def reliability_table(confidences: ArrayLike, correct: ArrayLike) -> pd.DataFrame:
    """How often the predictions made at each confidence were right.

    Returns the columns `confidence`, `count` and `accuracy`, with one row per distinct
    confidence, ascending. Do not round the confidences or put them into bins.

    >>> reliability_table([1.0, 0.6, 0.6], [True, True, False])
       confidence  count  accuracy
    0         0.6      2       0.5
    1         1.0      1       1.0
    """
    raise NotImplementedError


def calibration_error(table: pd.DataFrame) -> float:
    """The mean absolute difference of accuracy and confidence, weighted by count.

    `table` is shaped like the result of `reliability_table`.

    >>> table = pd.DataFrame({"confidence": [0.5, 1.0], "count": [1, 3], "accuracy": [1.0, 0.75]})
    >>> calibration_error(table)
    0.3125
    """
    raise NotImplementedError


def accuracy_at_confidence(
    confidences: ArrayLike, correct: ArrayLike, threshold: float
) -> tuple[float, float]:
    """`(coverage, accuracy)` of the predictions whose confidence is at least `threshold`.

    Coverage is the fraction of all predictions that are kept, and accuracy is measured on those
    alone. If none is kept, return `(0.0, 0.0)`.

    >>> accuracy_at_confidence([0.6, 0.8, 1.0, 0.6], [False, True, True, True], 0.8)
    (0.5, 1.0)
    """
    raise NotImplementedError
