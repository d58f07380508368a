"""How sure is the classifier, and should we believe it?

`confidences` (numbers) and `correct` (booleans) have one value per prediction. They are lists,
arrays or Series with any index, matched by position.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def vote_shares(neighbor_labels: np.ndarray, classes: ArrayLike) -> np.ndarray:
    """How the votes were split: from shape (queries, k) to (queries, classes).

    - **C1** `vote_shares(neighbor_labels, classes)` is queries by classes, in the order of
      `classes`: the fraction of votes for each.

    `classes` need not be sorted, and may hold a class that got no vote.

    >>> vote_shares(np.array([[1, 1, 0, 1]]), [1, 0]).tolist()
    [[0.75, 0.25]]
    """
    raise NotImplementedError


def prediction_confidence(shares: np.ndarray) -> np.ndarray:
    """How sure each vote is: from shape (queries, classes) to (queries,).

    - **C2** `prediction_confidence(shares)` is the winning share of each row.

    >>> prediction_confidence(np.array([[0.2, 0.8], [0.6, 0.4]])).tolist()
    [0.8, 0.6]
    """
    raise NotImplementedError


def reliability_table(confidences: ArrayLike, correct: ArrayLike) -> pd.DataFrame:
    """How often the predictions made at each confidence were right.

    - **C3** `reliability_table(confidences, correct)` is a DataFrame with the columns `confidence`,
      `count` and `accuracy`: one row per distinct confidence, ascending.

    Do not round the confidences or put them into bins.

    >>> reliability_table([1.0, 0.6, 0.6], [True, True, False])
       confidence  count  accuracy
    0         0.6      2       0.5
    1         1.0      1       1.0
    """
    raise NotImplementedError


def calibration_error(table: pd.DataFrame) -> float:
    """How far off the confidences are. `table` is shaped like a `reliability_table`.

    - **C4** `calibration_error(table)` is the mean absolute difference of accuracy and confidence,
      weighted by count.

    >>> table = pd.DataFrame({"confidence": [0.5, 1.0], "count": [1, 3], "accuracy": [1.0, 0.75]})
    >>> calibration_error(table)
    0.3125
    """
    raise NotImplementedError


def accuracy_at_confidence(
    confidences: ArrayLike, correct: ArrayLike, threshold: float
) -> tuple[float, float]:
    """What we get if we keep only the surer predictions.

    - **C5** `accuracy_at_confidence(confidences, correct, threshold)` returns `(coverage,
      accuracy)` of the predictions whose confidence is at least `threshold`.
    - **C6** If no confidence reaches the threshold, `accuracy_at_confidence` returns `(0.0, 0.0)`.

    Coverage is the fraction of all predictions that are kept, and accuracy is measured on those
    alone.

    >>> accuracy_at_confidence([0.6, 0.8, 1.0, 0.6], [False, True, True, True], 0.8)
    (0.5, 1.0)
    """
    raise NotImplementedError
