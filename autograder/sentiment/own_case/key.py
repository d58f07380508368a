"""The cases of a corpus, and all that is true of each under any order of ties."""

import json
from collections.abc import Iterator
from typing import Any, cast

import numpy as np
from pydantic import BaseModel

from autograder.course import Course
from autograder.errors import SetupError
from autograder.judge.cases.answer_cache import AnswerCache
from autograder.judge.cases.reference import reference_of
from autograder.sentiment.accuracy.reference_vectors import ReferenceVectors
from autograder.sentiment.accuracy.reference_votes import Votes, corpus_of, numbered_labels, vote
from autograder.sentiment.accuracy.ties import TIE_TOLERANCE
from autograder.sentiment.common.case_answers import K, sign
from autograder.sentiment.common.hyperparameters import BASELINE

_CHANGES: list[dict[str, Any]] = [
    *({"binary": True}, {"stem": False}, {"tfidf": False}, {"min_df": 5}),
    *({"metric": "jaccard"}, {"k": 1}, {"k": 25}),
]
_MOST_CASES = 1000
_MOST_TIED_ROWS = 30


class Neighbor(BaseModel):
    """`parts` are the shared tokens, largest first. `words` are all right names for the largest."""

    row: int
    is_tied: bool
    parts: dict[str, float]
    words: list[str]


class OwnCase(BaseModel):
    """A dev `row`, with the labels that it may get after each change."""

    row: int
    neighbors: list[Neighbor]
    labels_after: list[list[int | str]]


class Truth(BaseModel):
    """`right_after` has the fewest and the most right dev predictions after each change."""

    cases: list[OwnCase]
    are_wrong: bool
    changes: list[dict[str, Any]]
    right_before: int
    right_after: list[tuple[int, int]]


def truth_of(course: Course) -> Truth:
    cache = AnswerCache(course, "own cases", corpus_of(course).fingerprint)
    stored = cache.get("truth", lambda: _Finder(course).truth().model_dump_json())
    cache.save()
    return Truth(**json.loads(stored))


def key_for(course: Course, truth: Truth) -> dict[str, Any]:
    corpus, changes = corpus_of(course), truth.changes
    ranges = zip(changes, truth.right_after, strict=True)
    return {
        "format": 1,
        "corpus": corpus.fingerprint,
        "dev_size": len(corpus.dev),
        "labels": numbered_labels(corpus)[0].tolist(),
        "changes": changes,
        "accuracies": sorted(sign(c, n) for c, (low, high) in ranges for n in range(low, high + 1)),
        "cases": [_signs_of(case, changes) for case in truth.cases],
    }


def _signs_of(case: OwnCase, changes: list[dict[str, Any]]) -> dict[str, Any]:
    row, after = case.row, zip(changes, case.labels_after, strict=True)
    return {
        "row": row,
        "sure": sorted(sign(row, n.row) for n in case.neighbors if not n.is_tied),
        "tied": sorted(sign(row, n.row) for n in case.neighbors if n.is_tied),
        "words": sorted(sign(row, n.row, word) for n in case.neighbors for word in n.words),
        "labels": sorted(sign(row, change, label) for change, labels in after for label in labels),
    }


class _Finder:
    def __init__(self, course: Course) -> None:
        self._corpus, self._reference = corpus_of(course), reference_of(course)
        self._train, self._dev = (
            frame["sentence"].tolist() for frame in (self._corpus.train, self._corpus.dev)
        )
        self._vectors = ReferenceVectors(self._reference, self._train, self._dev)
        self._labels, self._classes = numbered_labels(self._corpus)
        self._truth = np.searchsorted(self._labels, np.array(self._corpus.dev["label"].tolist()))

    def truth(self) -> Truth:
        """If the baseline gets nothing wrong that can be explained, any sentence will do."""
        changes = list(filter(self._is_possible, _CHANGES))
        before, after = self._votes({}), [self._votes(change) for change in changes]
        wrong = list(self._explained(np.flatnonzero(~self._may_be_right(before)), after))
        if not (cases := wrong or list(self._explained(np.arange(len(self._dev)), after))):
            raise SetupError(
                f"In {self._corpus.name}, no dev sentence shares words with {K} training rows, so "
                'there is no case to look into. Take "case" out of the course file.'
            )
        right = [(self._may_be_right(votes), votes.possible.sum(axis=1) == 1) for votes in after]
        return Truth(
            cases=cases,
            are_wrong=bool(wrong),
            changes=changes,
            right_before=int(np.sum(before.predicted == self._truth)),
            right_after=[(int(np.sum(may & is_sure)), int(may.sum())) for may, is_sure in right],
        )

    def _is_possible(self, change: dict[str, Any]) -> bool:
        train, _ = self._vectors.weighed(BASELINE | change | {"tfidf": False})
        return train.shape[0] >= cast(int, (BASELINE | change)["k"]) and train.shape[1] > 0

    def _votes(self, change: dict[str, Any]) -> Votes:
        settings = BASELINE | change
        return vote(self._reference, *self._vectors.weighed(settings), self._classes, settings)

    def _may_be_right(self, votes: Votes) -> np.ndarray:
        return votes.allow(self._truth)

    def _explained(self, rows: np.ndarray, after: list[Votes]) -> Iterator[OwnCase]:
        """Those whose neighbours all share a word with them, and are not one of a crowd."""
        train, dev = self._vectors.weighed(BASELINE)
        counts, tokens = self._vectors.counts(stem=True)
        known = np.array(tokens, dtype=object)[np.unique(counts[: len(self._train)].indices)]
        rows = rows[:_MOST_CASES]
        searches = self._reference.module("knn")._distance_rows(dev[rows], train, "cosine")
        for row, distances in zip(rows.tolist(), searches, strict=True):
            last = np.partition(distances, K - 1)[K - 1]
            near = np.flatnonzero(distances <= last + TIE_TOLERANCE)
            if last > 1 - 2 * TIE_TOLERANCE or len(near) > _MOST_TIED_ROWS:
                continue
            neighbors = []
            for other in near[np.argsort(distances[near].round(9), kind="stable")].tolist():
                shared = (train[[other]] * dev[[row]]).tocoo()
                parts = dict(zip(known[shared.col], shared.data.tolist(), strict=True))
                is_tied = len(near) > K and distances[other] >= last - TIE_TOLERANCE
                neighbors.append(self._neighbor(row, other, bool(is_tied), parts))
            labels = [self._labels[votes.possible[row]].tolist() for votes in after]
            yield OwnCase(row=row, neighbors=neighbors, labels_after=labels)

    def _neighbor(self, row: int, other: int, is_tied: bool, parts: dict[str, float]) -> Neighbor:
        """The token may be given as its stem, or as either sentence spells it."""
        parts = dict(sorted(parts.items(), key=lambda item: -item[1]))
        largest = [token for token in parts if parts[token] >= max(parts.values()) - TIE_TOLERANCE]
        preprocess = self._reference.module("vectorization").preprocess
        text = f"{self._dev[row]} {self._train[other]}"
        spellings = zip(preprocess(text), preprocess(text, False), strict=True)
        words = [*largest, *(word for token, word in spellings if token in largest)]
        return Neighbor(row=other, is_tied=is_tied, parts=parts, words=list(dict.fromkeys(words)))
