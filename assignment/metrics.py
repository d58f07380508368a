"""How good are the predictions?

`y_true` and `y_pred` are lists, arrays or Series with any index, matched by position, and hold
integers or strings. These rules hold for every function here:

- **M1** A ratio whose denominator is 0 is 0.0. That includes the accuracy and the macro-F1 of no
  predictions.
- **M2** `y_true` and `y_pred` of different lengths raise `ValueError`.
"""

import numpy as np
from numpy.typing import ArrayLike


def confusion_counts(
    y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1
) -> tuple[int, int, int, int]:
    """Count the true positives, false positives, false negatives and true negatives.

    - **M3** `confusion_counts(y_true, y_pred, positive=1)` returns `(tp, fp, fn, tn)`. Every label
      other than `positive` counts as negative.

    "Formulas" in REFERENCE.md explains the four.

    >>> confusion_counts([1, 1, 1, 0], [1, 0, 0, 0])
    (1, 0, 2, 1)
    """
    raise NotImplementedError


def accuracy(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """How often the prediction is right. With no predictions, 0.0.

    - **M4** `accuracy(y_true, y_pred)` is the fraction of predictions that are right, not rounded.

    >>> accuracy(["a", "b", "c", "c"], ["a", "b", "b", "c"])
    0.75
    """
    raise NotImplementedError


def precision(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    """How far a positive prediction can be trusted. With none predicted, 0.0.

    - **M5** `precision(y_true, y_pred, positive=1)` is the fraction of the examples predicted
      positive that really are.

    >>> precision([1, 0, 0, 0], [1, 1, 0, 0])
    0.5
    """
    raise NotImplementedError


def recall(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    """How many of the positive examples are found. With no positive examples, 0.0.

    - **M6** `recall(y_true, y_pred, positive=1)` is the fraction of the positive examples that were
      predicted positive.

    >>> recall([1, 1, 1, 1], [1, 0, 0, 0])
    0.25
    """
    raise NotImplementedError


def f1(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    """Precision and recall as one number. If both are 0, 0.0.

    - **M7** `f1(y_true, y_pred, positive=1)` is the harmonic mean of precision and recall.

    >>> f1([1, 1, 1, 1], [1, 0, 0, 0])
    0.4
    """
    raise NotImplementedError


def macro_f1(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """F1 with each label in turn as the positive one.

    - **M8** `macro_f1(y_true, y_pred)` is the plain mean of F1 over every label found in either
      vector.

    >>> round(macro_f1([0, 0, 1], [0, 0, 2]), 3)
    0.333
    """
    raise NotImplementedError


def majority_baseline(y_train: ArrayLike, y_true: ArrayLike) -> float:
    """The accuracy that any classifier should beat.

    - **M9** `majority_baseline(y_train, y_true)` is the accuracy on `y_true` of always guessing the
      commonest training label (the smallest, if tied). These two vectors may differ in length.

    >>> majority_baseline([1, 1, 0], [0, 0, 0, 1])
    0.25
    """
    raise NotImplementedError
