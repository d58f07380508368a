"""Plain loops, where a ratio of nothing is the integer 0."""

from typing import Any


def confusion_counts(y_true: Any, y_pred: Any, positive: Any = 1) -> list[int]:
    counts = [0, 0, 0, 0]
    for truth, guess in zip(y_true, y_pred, strict=True):
        if guess == positive:
            counts[0 if truth == positive else 1] += 1
        else:
            counts[2 if truth == positive else 3] += 1
    return counts


def accuracy(y_true: Any, y_pred: Any) -> float:
    right = 0
    for truth, guess in zip(y_true, y_pred, strict=True):
        if truth == guess:
            right += 1
    return right / len(y_true) if right else 0


def precision(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    counts = confusion_counts(y_true, y_pred, positive)
    try:
        return counts[0] / (counts[0] + counts[1])
    except ZeroDivisionError:
        return 0


def recall(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    return precision(y_pred, y_true, positive)


def f1(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    p, r = precision(y_true, y_pred, positive), recall(y_true, y_pred, positive)
    if p == 0 or r == 0:
        return 0
    return 2 / (1 / p + 1 / r)


def macro_f1(y_true: Any, y_pred: Any) -> float:
    labels = set(y_true) | set(y_pred)
    total = 0.0
    for label in labels:
        total += f1(y_true, y_pred, label) / len(labels)
    return total


def majority_baseline(y_train: Any, y_true: Any) -> float:
    labels = list(y_train)
    guess = max(sorted(set(labels)), key=labels.count)
    return accuracy(y_true, [guess] * len(y_true))
