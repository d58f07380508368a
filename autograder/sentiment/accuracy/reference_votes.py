"""What the reference pipeline makes of the dev set, and of secret sentences, for any settings."""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from autograder.corpus.loading import Corpus
from autograder.course import Course
from autograder.judge.cases.answer_cache import AnswerCache
from autograder.judge.cases.reference import Reference, reference_of
from autograder.sandbox.protocol import wire
from autograder.sentiment.accuracy.reference_vectors import ReferenceVectors
from autograder.sentiment.accuracy.ties import possible_winners
from autograder.sentiment.common.pipeline_driver import Pipeline

QUERIES_PER_BATCH = 64
_WORDS_PER_RUN = 3
# Real sentences are mixed too. Without this, any classifier would agree on the secret ones.
_CHANCE_OF_ANOTHER_CLASS = 0.5


@dataclass(frozen=True)
class Votes:
    """Per query: which classes some tie order predicts, and which the reference does."""

    possible: np.ndarray
    predicted: np.ndarray

    def allow(self, predicted: np.ndarray) -> np.ndarray:
        """Whether some order of ties gives each prediction. -1 is something that is no label."""
        return self.possible[np.arange(len(predicted)), predicted] & (predicted >= 0)


class ReferenceVotes:
    """`queries` are the dev sentences and the secret ones, shuffled together."""

    def __init__(self, course: Course, seed: int | str, n_secret: int = 256) -> None:
        self._course, corpus = course, corpus_of(course)
        self.train = corpus.train["sentence"].tolist()
        self.labels, self.classes = numbered_labels(corpus)
        rng = random.Random(f"{seed} pipeline")
        dev = corpus.dev["sentence"].tolist()
        texts = dev + [self._secret_sentence(rng, rng.choice(dev)) for _ in range(n_secret)]
        order = rng.sample(range(len(texts)), len(texts))
        self.queries = [texts[position] for position in order]
        self.is_dev = np.array(order) < len(dev)
        truth = np.searchsorted(self.labels, np.array(corpus.dev["label"].tolist()))
        self.dev_truth = truth[np.array(order)[self.is_dev]]
        self.pipeline = Pipeline(self.train, self.labels[self.classes], self.queries)
        self.vectors = ReferenceVectors(reference_of(course), self.train, self.queries)
        self._scope = ("votes", corpus.fingerprint, str(seed), n_secret)

    def votes(self, settings: dict[str, Any]) -> Votes:
        return remembered_votes(self._course, self._scope, self.vectors, self.classes, settings)

    def accuracy(self, predicted: np.ndarray) -> float:
        return float(np.mean(predicted[self.is_dev] == self.dev_truth))

    def _secret_sentence(self, rng: random.Random, like: str) -> str:
        """Runs of words from training rows, mostly of one class, as long as a dev sentence.

        A whole training row would not do: its label could be looked up.
        """
        chosen, words = self.classes[rng.randrange(len(self.train))], list[str]()
        for _ in range(10_000):
            row = rng.randrange(len(self.train))
            is_wanted = self.classes[row] == chosen or rng.random() < _CHANCE_OF_ANOTHER_CLASS
            if is_wanted and (source := self.train[row].split()):
                start = rng.randrange(max(1, len(source) - _WORDS_PER_RUN + 1))
                words += source[start : start + _WORDS_PER_RUN]
            if len(words) >= max(len(like.split()), 2 * _WORDS_PER_RUN):
                break
        return " ".join(words)


def remembered_votes(
    course: Course,
    scope: tuple[object, ...],
    vectors: ReferenceVectors,
    classes: np.ndarray,
    settings: dict[str, Any],
) -> Votes:
    """`scope` must tell these texts from all others."""

    def compute() -> Any:
        votes = vote(vectors.reference, *vectors.weighed(settings), classes, settings)
        return wire.encode([votes.possible, votes.predicted])

    cache = AnswerCache(course, *scope, sorted(settings.items()))
    stored = cache.get("votes", compute)
    cache.save()
    return Votes(*wire.decode(stored))


def vote(
    reference: Reference,
    train: sparse.csr_array,
    queries: sparse.csr_array,
    classes: np.ndarray,
    settings: dict[str, Any],
) -> Votes:
    """`classes` gives each training row's class, numbered in the sorted order of the labels."""
    rows = reference.module("knn")._distance_rows(queries, train, settings["metric"])
    n_classes = int(classes.max()) + 1
    votes = [possible_winners(row, classes, n_classes, settings["k"]) for row in rows]
    return Votes(*map(np.array, zip(*votes, strict=True)))


def corpus_of(course: Course) -> Corpus:
    assert course.corpus, "This assignment's description asks for a corpus."
    return course.corpus


def numbered_labels(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The labels in sorted order, and each training row's position among them."""
    return np.unique(np.array(corpus.train["label"].tolist()), return_inverse=True)
