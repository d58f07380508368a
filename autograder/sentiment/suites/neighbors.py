"""Comparisons for the kNN suite, which accept every valid order of ties."""

from typing import Any

import numpy as np

from autograder.common.compare import Comparison, Mismatch, as_array, as_sequence, is_same, same
from autograder.sentiment.accuracy.ties import possible_winners


def distances_by(metric: str, *matrices: Any) -> Comparison:
    """Euclidean distances are compared squared: a root magnifies float32's error near zero."""
    if metric != "euclidean":
        return same
    slack = 2e-6 * max(1, *(matrix.power(2).sum(axis=1).max() for matrix in matrices))

    def compare(got: Any, expected: np.ndarray, where: str = "the result") -> None:
        distances = as_array(got, expected, where).astype(float)
        with np.errstate(all="ignore"):
            is_near = (np.abs(distances**2 - expected**2) <= slack) & (distances >= 0)
        same(np.where(is_near, expected, distances), expected, where)

    return compare


def nearest_by(all_distances: np.ndarray, same_distances: Any) -> Comparison:
    """Any distinct rows will do, if they really lie at the right distances."""

    def compare(got: Any, expected: tuple[np.ndarray, np.ndarray]) -> None:
        pair = as_sequence(got, 2, "the result", "a pair (distances, indices)")
        indices = as_array(pair[1], expected[1], "the indices array")
        same_distances(pair[0], expected[0], "the distances array")
        if not np.isin(indices, np.arange(all_distances.shape[1])).all():
            raise Mismatch("The indices are not all numbers of training rows.")
        rows = indices.astype(int)
        if (np.diff(np.sort(rows, axis=1), axis=1) == 0).any():
            raise Mismatch("A training row is listed twice for one query.")
        try:
            same_distances(np.take_along_axis(all_distances, rows, axis=1), expected[0], "")
        except Mismatch:
            raise Mismatch(
                "The indices do not point at the rows that the distances are to."
            ) from None

    return compare


def votes_by(all_distances: np.ndarray, y: Any, k: int) -> Comparison:
    """Each prediction must win the vote under some order of ties."""
    labels, classes = np.unique(np.asarray(y), return_inverse=True)
    valid = [labels[possible_winners(row, classes, len(labels), k)[0]] for row in all_distances]

    def compare(got: Any, expected: np.ndarray) -> None:
        predictions = as_array(got, expected)
        if is_same(predictions, expected):
            return
        nearest_valid = [
            next((label for label in options if is_same(prediction, label)), usual)
            for prediction, options, usual in zip(predictions, valid, expected, strict=True)
        ]
        same(predictions, np.array(nearest_valid))

    return compare
