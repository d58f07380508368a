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
    ### BEGIN SOLUTION
    y_true, y_pred = _paired(y_true, y_pred)
    is_positive, called_positive = y_true == positive, y_pred == positive
    tp = int(np.sum(is_positive & called_positive))
    fp = int(np.sum(~is_positive & called_positive))
    fn = int(np.sum(is_positive & ~called_positive))
    tn = int(np.sum(~is_positive & ~called_positive))
    return tp, fp, fn, tn
    ### END SOLUTION


def accuracy(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """How often the prediction is right. With no predictions, 0.0.

    - **M4** `accuracy(y_true, y_pred)` is the fraction of predictions that are right, not rounded.

    >>> accuracy(["a", "b", "c", "c"], ["a", "b", "b", "c"])
    0.75
    """
    ### BEGIN SOLUTION
    y_true, y_pred = _paired(y_true, y_pred)
    return _ratio(np.sum(y_true == y_pred), len(y_true))
    ### END SOLUTION


def precision(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    """How far a positive prediction can be trusted. With none predicted, 0.0.

    - **M5** `precision(y_true, y_pred, positive=1)` is the fraction of the examples predicted
      positive that really are.

    >>> precision([1, 0, 0, 0], [1, 1, 0, 0])
    0.5
    """
    ### BEGIN SOLUTION
    tp, fp, _, _ = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp, tp + fp)
    ### END SOLUTION


def recall(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    """How many of the positive examples are found. With no positive examples, 0.0.

    - **M6** `recall(y_true, y_pred, positive=1)` is the fraction of the positive examples that were
      predicted positive.

    >>> recall([1, 1, 1, 1], [1, 0, 0, 0])
    0.25
    """
    ### BEGIN SOLUTION
    tp, _, fn, _ = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp, tp + fn)
    ### END SOLUTION


def f1(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    """Precision and recall as one number. If both are 0, 0.0.

    - **M7** `f1(y_true, y_pred, positive=1)` is the harmonic mean of precision and recall.

    >>> f1([1, 1, 1, 1], [1, 0, 0, 0])
    0.4
    """
    ### BEGIN SOLUTION
    p = precision(y_true, y_pred, positive)
    r = recall(y_true, y_pred, positive)
    return _ratio(2 * p * r, p + r)
    ### END SOLUTION


def macro_f1(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """F1 with each label in turn as the positive one.

    - **M8** `macro_f1(y_true, y_pred)` is the plain mean of F1 over every label found in either
      vector.

    >>> round(macro_f1([0, 0, 1], [0, 0, 2]), 3)
    0.333
    """
    ### BEGIN SOLUTION
    y_true, y_pred = _paired(y_true, y_pred)
    scores = [f1(y_true, y_pred, label) for label in np.union1d(y_true, y_pred)]
    return _ratio(sum(scores), len(scores))
    ### END SOLUTION


def majority_baseline(y_train: ArrayLike, y_true: ArrayLike) -> float:
    """The accuracy that any classifier should beat.

    - **M9** `majority_baseline(y_train, y_true)` is the accuracy on `y_true` of always guessing the
      commonest training label (the smallest, if tied). These two vectors may differ in length.

    >>> majority_baseline([1, 1, 0], [0, 0, 0, 1])
    0.25
    """
    ### BEGIN SOLUTION
    labels, counts = np.unique(np.asarray(y_train), return_counts=True)
    guess = labels[np.argmax(counts)]
    return accuracy(y_true, np.full(np.shape(y_true), guess))
    ### END SOLUTION


### BEGIN SOLUTION
def _paired(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Plain arrays, because pandas would match two Series by index instead of by position."""
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    if len(y_true) != len(y_pred):
        raise ValueError(f"{len(y_true)} true labels, but {len(y_pred)} predictions")
    return y_true, y_pred


def _ratio(numerator: float, denominator: float) -> float:
    return float(numerator / denominator) if denominator else 0.0


### END SOLUTION
