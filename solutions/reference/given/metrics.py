"""What a course hands out under `given`. The reference's own share helpers with other functions."""

import numpy as np
from numpy.typing import ArrayLike


def confusion_counts(
    y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1
) -> tuple[int, int, int, int]:
    pairs = zip(np.asarray(y_true), np.asarray(y_pred), strict=True)
    seen = [(true == positive, predicted == positive) for true, predicted in pairs]
    tp, fp = seen.count((True, True)), seen.count((False, True))
    return tp, fp, seen.count((True, False)), seen.count((False, False))


def accuracy(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    pairs = zip(np.asarray(y_true), np.asarray(y_pred), strict=True)
    right = [true == predicted for true, predicted in pairs]
    return float(np.mean(right)) if right else 0.0


def precision(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    tp, fp, _, _ = confusion_counts(y_true, y_pred, positive)
    return tp / (tp + fp) if tp else 0.0


def recall(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    tp, _, fn, _ = confusion_counts(y_true, y_pred, positive)
    return tp / (tp + fn) if tp else 0.0


def f1(y_true: ArrayLike, y_pred: ArrayLike, positive: int | str = 1) -> float:
    p, r = precision(y_true, y_pred, positive), recall(y_true, y_pred, positive)
    return 2 * p * r / (p + r) if p + r else 0.0


def macro_f1(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    pairs = zip(np.asarray(y_true), np.asarray(y_pred), strict=True)
    scores = [
        f1(y_true, y_pred, label) for label in sorted({one for pair in pairs for one in pair})
    ]
    return float(np.mean(scores)) if scores else 0.0
