"""Generators over pairs, and a named tuple."""

from statistics import fmean, harmonic_mean
from typing import Any, NamedTuple

from toolbox import commonest, fraction_true, pairs


class Outcomes(NamedTuple):
    tp: int
    fp: int
    fn: int
    tn: int


def confusion_counts(y_true: Any, y_pred: Any, positive: Any = 1) -> Outcomes:
    cells = [(p == positive, t == positive) for t, p in pairs(y_true, y_pred)]
    return Outcomes(*(cells.count((p, t)) for p in (True, False) for t in (True, False)))


def accuracy(y_true: Any, y_pred: Any) -> float:
    return fraction_true(t == p for t, p in pairs(y_true, y_pred))


def precision(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    return fraction_true(t == p for t, p in pairs(y_true, y_pred) if p == positive)


def recall(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    return fraction_true(t == p for t, p in pairs(y_true, y_pred) if t == positive)


def f1(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    return harmonic_mean([rate(y_true, y_pred, positive) for rate in (precision, recall)])


def macro_f1(y_true: Any, y_pred: Any) -> float:
    labels = {label for pair in pairs(y_true, y_pred) for label in pair}
    return fmean([f1(y_true, y_pred, label) for label in labels] or [0])


def majority_baseline(y_train: Any, y_true: Any) -> float:
    guess = commonest(y_train)
    return fraction_true(label == guess for label in y_true)
