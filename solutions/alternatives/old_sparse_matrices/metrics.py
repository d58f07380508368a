"""Every score is read off a sparse confusion matrix."""

from typing import Any

import numpy as np
from scipy.sparse import dok_matrix


def confusion(y_true: Any, y_pred: Any, *more: Any) -> tuple[np.ndarray, dict[Any, int]]:
    place = {label: i for i, label in enumerate({*y_true, *y_pred, *more})}
    table = dok_matrix((len(place), len(place)))
    for true, pred in zip(y_true, y_pred, strict=True):
        table[place[true], place[pred]] += 1
    return table.toarray(), place


def divide(top: Any, bottom: Any) -> Any:
    return np.divide(top, bottom, out=np.zeros(np.shape(top)), where=bottom != 0)[()]


def confusion_counts(y_true: Any, y_pred: Any, positive: Any = 1) -> tuple[float, ...]:
    table, place = confusion(y_true, y_pred, positive)
    i = place[positive]
    tp, predicted, real = table[i, i], table[:, i].sum(), table[i].sum()
    return tp, predicted - tp, real - tp, table.sum() - predicted - real + tp


def accuracy(y_true: Any, y_pred: Any) -> float:
    table, _ = confusion(y_true, y_pred)
    return divide(table.trace(), table.sum())


def precision(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    table, place = confusion(y_true, y_pred, positive)
    return divide(table.diagonal(), table.sum(axis=0))[place[positive]]


def recall(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    table, place = confusion(y_true, y_pred, positive)
    return divide(table.diagonal(), table.sum(axis=1))[place[positive]]


def f1_by_label(table: np.ndarray) -> np.ndarray:
    return divide(2 * table.diagonal(), (table + table.T).sum(axis=0))


def f1(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    table, place = confusion(y_true, y_pred, positive)
    return f1_by_label(table)[place[positive]]


def macro_f1(y_true: Any, y_pred: Any) -> float:
    table, place = confusion(y_true, y_pred)
    return divide(f1_by_label(table).sum(), len(place))


def majority_baseline(y_train: Any, y_true: Any) -> float:
    from knn import majority_vote

    return accuracy(y_true, majority_vote(np.array([list(y_train)])).repeat(len(y_true)))
