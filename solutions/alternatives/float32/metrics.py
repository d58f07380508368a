"""Every score is a float32, with a small constant against zero denominators."""

from typing import Any

import numpy as np


def check(y_true: Any, y_pred: Any) -> None:
    if np.shape(y_true) != np.shape(y_pred):
        raise ValueError("the shapes differ")


def over(a: Any, b: Any) -> np.float32:
    return np.float32(a) / np.float32(b + 1e-9)


def confusion_counts(y_true: Any, y_pred: Any, positive: Any = 1) -> np.ndarray:
    check(y_true, y_pred)
    cells = (np.array(y_true) != positive) + 2 * (np.array(y_pred) != positive)
    return np.bincount(cells, minlength=4).astype(np.int32)


def accuracy(y_true: Any, y_pred: Any) -> np.float32:
    check(y_true, y_pred)
    return over(np.count_nonzero(np.array(y_true) == np.array(y_pred)), len(y_true))


def precision(y_true: Any, y_pred: Any, positive: Any = 1) -> np.float32:
    c = confusion_counts(y_true, y_pred, positive)
    return over(c[0], c[:2].sum())


def recall(y_true: Any, y_pred: Any, positive: Any = 1) -> np.float32:
    c = confusion_counts(y_true, y_pred, positive)
    return over(c[0], c[::2].sum())


def f1(y_true: Any, y_pred: Any, positive: Any = 1) -> np.float32:
    both = np.array([score(y_true, y_pred, positive) for score in (precision, recall)])
    return over(2 * both.prod(), both.sum())


def macro_f1(y_true: Any, y_pred: Any) -> np.float32:
    check(y_true, y_pred)
    labels = np.unique(np.concatenate([np.array(y_true), np.array(y_pred)]))
    return over(np.sum([f1(y_true, y_pred, c) for c in labels]), labels.size)


def majority_baseline(y_train: Any, y_true: Any) -> np.float32:
    labels, codes = np.unique(np.array(y_train), return_inverse=True)
    return over((np.array(y_true) == labels[np.bincount(codes).argmax()]).sum(), len(y_true))
