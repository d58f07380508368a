"""How good are the predictions?

`y_true` and `y_pred` are lists, arrays or Series with any index, matched by position, and hold
integers or strings. If their lengths differ, raise ValueError. A ratio whose denominator is 0
is 0.0.
"""

import numpy as np
from numpy.typing import ArrayLike


def confusion_counts(
    y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1
) -> tuple[int, int, int, int]:
    """Count the four outcomes, as `(tp, fp, fn, tn)`. Every label but `positive` is negative.

    They are the true positives, false positives, false negatives and true negatives: see
    "Formulas" in README.md.

    >>> confusion_counts([1, 1, 1, 0], [1, 0, 0, 0])
    (1, 0, 2, 1)
    """
    raise NotImplementedError


def accuracy(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The fraction of predictions that are right, not rounded. With no predictions, 0.0.

    >>> accuracy(["a", "b", "c", "c"], ["a", "b", "b", "c"])
    0.75
    """
    raise NotImplementedError


def precision(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    """Of the examples predicted positive, the fraction that are. With none predicted, 0.0.

    >>> precision([1, 0, 0, 0], [1, 1, 0, 0])
    0.5
    """
    raise NotImplementedError


def recall(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    """Of the positive examples, the fraction predicted so. With no positive examples, 0.0.

    >>> recall([1, 1, 1, 1], [1, 0, 0, 0])
    0.25
    """
    raise NotImplementedError


def f1(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    """The harmonic mean of precision and recall. If both are 0, 0.0.

    >>> f1([1, 1, 1, 1], [1, 0, 0, 0])
    0.4
    """
    raise NotImplementedError


def macro_f1(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The plain mean of F1, taking as positive, in turn, every label found in either vector.

    >>> round(macro_f1([0, 0, 1], [0, 0, 2]), 3)
    0.333
    """
    raise NotImplementedError


def majority_baseline(y_train: ArrayLike, y_true: ArrayLike) -> float:
    """The accuracy on `y_true` of always guessing the commonest label of `y_train`.

    If labels tie for commonest, guess the smallest. These two vectors may differ in length.

    >>> majority_baseline([1, 1, 0], [0, 0, 0, 1])
    0.25
    """
    raise NotImplementedError
