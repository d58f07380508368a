"""Comparisons for the kNN suite, which accept every valid order of ties."""

from typing import Any

import numpy as np

from autograder.common.compare import Comparison, Mismatch, as_array, as_sequence, is_same, same
from autograder.judge.cases.calls import ByInput, Case
from autograder.sentiment.accuracy.ties import possible_winners


def _distances_by(metric: str, *matrices: Any) -> Comparison:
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


def _nearest_by(all_distances: np.ndarray, same_distances: Any) -> Comparison:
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


def _votes_by(all_distances: np.ndarray, y: Any, k: int) -> Comparison:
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


def model_in(case: Case) -> tuple[Any, Any, np.ndarray]:
    """The reference's classifier, its last labels, and the distances of the queries."""
    knn, built = case.reference_module("knn"), case.steps[0]
    train, y = next(s.args for s in case.steps[::-1] if (s.owner, s.name) == ("model", "fit")) or ()
    model = knn.KNNClassifier(**built.kwargs)
    return model, np.asarray(y), knn.pairwise_distances(case.arguments[-1], train, model.metric)


def _metric_of(case: Case) -> str:
    return case.steps[0].kwargs.get("metric", "cosine")


def _distances(case: Case) -> Comparison:
    return _distances_by(_metric_of(case), *case.arguments[:2])


def _nearest(case: Case) -> Comparison:
    knn = case.reference_module("knn")
    return _nearest_by(
        knn.pairwise_distances(*case.arguments[:2], _metric_of(case)), _distances(case)
    )


def _votes(case: Case) -> Comparison:
    model, y, distances = model_in(case)
    return _votes_by(distances, y, model.k)


DISTANCES, NEAREST, VOTES = map(ByInput, (_distances, _nearest, _votes))
