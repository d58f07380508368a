"""Each count is a pass of its own, by position."""

from typing import Any


def how_many(y_true: Any, y_pred: Any, test: Any) -> int:
    if len(y_true) != len(y_pred):
        raise ValueError("Lengths differ")
    truths, guesses = list(y_true), list(y_pred)
    return len([i for i in range(len(truths)) if test(truths[i], guesses[i])])


def confusion_counts(y_true: Any, y_pred: Any, positive: Any = 1) -> tuple[int, ...]:
    return (
        how_many(y_true, y_pred, lambda t, p: t == positive and p == positive),
        how_many(y_true, y_pred, lambda t, p: t != positive and p == positive),
        how_many(y_true, y_pred, lambda t, p: t == positive and p != positive),
        how_many(y_true, y_pred, lambda t, p: t != positive and p != positive),
    )


def accuracy(y_true: Any, y_pred: Any) -> float:
    return how_many(y_true, y_pred, lambda t, p: t == p) / max(len(y_true), 1)


def precision(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    return confusion_counts(y_true, y_pred, positive)[0] / max(list(y_pred).count(positive), 1)


def recall(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    return confusion_counts(y_true, y_pred, positive)[0] / max(list(y_true).count(positive), 1)


def f1(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    arguments = y_true, y_pred, positive
    if precision(*arguments) + recall(*arguments) == 0:
        return 0.0
    return (
        2
        * precision(*arguments)
        * recall(*arguments)
        / (precision(*arguments) + recall(*arguments))
    )


def macro_f1(y_true: Any, y_pred: Any) -> float:
    labels = dict.fromkeys(list(y_true) + list(y_pred))
    return sum(f1(y_true, y_pred, label) for label in labels) / max(len(labels), 1)


def majority_baseline(y_train: Any, y_true: Any) -> float:
    ranking = sorted(sorted(set(y_train)), key=list(y_train).count, reverse=True)
    return accuracy(y_true, [ranking[0] for _ in y_true])
