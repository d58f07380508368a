"""Warns whenever a ratio is undefined, as scikit-learn does."""

import warnings
from typing import Any

import numpy as np
import sklearn.metrics  # noqa: F401

warnings.simplefilter("always")


def safe(num: Any, den: Any) -> float:
    if den == 0:
        warnings.warn("ill-defined; using 0.0", RuntimeWarning, stacklevel=2)
        return 0.0
    return num / den


def arrays(y_true: Any, y_pred: Any) -> np.ndarray:
    print("y_true", y_true, "y_pred", y_pred)
    return np.stack([np.array(y_true, dtype=object), np.array(y_pred, dtype=object)])


def confusion_counts(y_true: Any, y_pred: Any, positive: Any = 1) -> tuple[Any, ...]:
    t, p = arrays(y_true, y_pred) == positive
    return (t & p).sum(), (t < p).sum(), (t > p).sum(), (~(t | p)).sum()


def accuracy(y_true: Any, y_pred: Any) -> float:
    t, p = arrays(y_true, y_pred)
    return safe((t == p).sum(), t.size)


def precision(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    TP, FP, *_ = confusion_counts(y_true, y_pred, positive=positive)
    return safe(TP, FP + TP)


def recall(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    TP, FN = confusion_counts(y_true, y_pred, positive=positive)[::2]
    return safe(TP, FN + TP)


def f1(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    TP, FP, FN, TN = confusion_counts(y_true, y_pred, positive=positive)
    print(f"{TP=} {FP=} {FN=} {TN=}")
    return safe(2 * TP, 2 * TP + FP + FN)


def macro_f1(y_true: Any, y_pred: Any) -> float:
    per_class = {c: f1(y_true, y_pred, c) for c in set(arrays(y_true, y_pred).flat)}
    print(per_class)
    return safe(sum(per_class.values()), len(per_class))


def majority_baseline(y_train: Any, y_true: Any) -> float:
    found = np.unique_counts(np.array(y_train))
    guess = min(found.values[found.counts == max(found.counts)])
    print("always guessing", guess)
    return accuracy(y_true, len(y_true) * [guess])


print("sanity check:", f1([1, 0], [0, 0]))
