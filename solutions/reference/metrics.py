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
    """The fraction of predictions that are right, not rounded. With no predictions, 0.0.

    >>> accuracy(["a", "b", "c", "c"], ["a", "b", "b", "c"])
    0.75
    """
    ### BEGIN SOLUTION
    y_true, y_pred = _paired(y_true, y_pred)
    return _ratio(np.sum(y_true == y_pred), len(y_true))
    ### END SOLUTION


def precision(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    """Of the examples predicted positive, the fraction that are. With none predicted, 0.0.

    >>> precision([1, 0, 0, 0], [1, 1, 0, 0])
    0.5
    """
    ### BEGIN SOLUTION
    tp, fp, _, _ = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp, tp + fp)
    ### END SOLUTION


def recall(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    """Of the positive examples, the fraction predicted so. With no positive examples, 0.0.

    >>> recall([1, 1, 1, 1], [1, 0, 0, 0])
    0.25
    """
    ### BEGIN SOLUTION
    tp, _, fn, _ = confusion_counts(y_true, y_pred, positive)
    return _ratio(tp, tp + fn)
    ### END SOLUTION


def f1(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    """The harmonic mean of precision and recall. If both are 0, 0.0.

    >>> f1([1, 1, 1, 1], [1, 0, 0, 0])
    0.4
    """
    ### BEGIN SOLUTION
    p = precision(y_true, y_pred, positive)
    r = recall(y_true, y_pred, positive)
    return _ratio(2 * p * r, p + r)
    ### END SOLUTION


def macro_f1(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The plain mean of F1, taking as positive, in turn, every label found in either vector.

    >>> round(macro_f1([0, 0, 1], [0, 0, 2]), 3)
    0.333
    """
    ### BEGIN SOLUTION
    y_true, y_pred = _paired(y_true, y_pred)
    scores = [f1(y_true, y_pred, label) for label in np.union1d(y_true, y_pred)]
    return _ratio(sum(scores), len(scores))
    ### END SOLUTION


def majority_baseline(y_train: ArrayLike, y_true: ArrayLike) -> float:
    """The accuracy on `y_true` of always guessing the commonest label of `y_train`.

    If labels tie for commonest, guess the smallest. These two vectors may differ in length.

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
