"""The sentences of the contest, and the classifier that every entry's features go into."""

import random
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from autograder.common.compare import Mismatch
from autograder.course import Course
from autograder.judge.cases.reference import reference_of
from autograder.sentiment.accuracy.held_out_score import HeldOutScore
from autograder.sentiment.accuracy.reference_vectors import ReferenceVectors, count_rows, weigh
from autograder.sentiment.accuracy.reference_votes import corpus_of, numbered_labels, vote
from autograder.sentiment.common.hyperparameters import BASELINE
from autograder.text import clip

FEATURES_PER_TEXT = 20
FEATURES_PER_WORD = 10
MOST_DIFFERENT_FEATURES = 1_000_000
# As numbers of four bytes, so many fit into one reply of a worker.
_FEATURES_PER_BATCH = 400_000
_SENTENCES_COMPARED = 2000

Numberer = Callable[[list[str], np.ndarray], Any]


# Students are told these. Better ones would be the answer to FINAL_SETTINGS.
SETTINGS = {name: value for name, value in BASELINE.items() if name != "stem"}


class Contest:
    """An entry gets train, dev and test shuffled together, and no label of any."""

    def __init__(self, course: Course, seed: int | str) -> None:
        self._corpus = corpus = corpus_of(course)
        self._reference, self._settings = reference_of(course), SETTINGS
        frames = [corpus.train, corpus.dev, corpus.test if corpus.test_labels else None]
        self._texts = [text for f in frames if f is not None for text in f["sentence"].tolist()]
        positions = range(len(self._texts))
        self._order = random.Random(f"{seed} challenge").sample(positions, len(positions))

    def counts(self, number: Numberer) -> sparse.csr_array:
        """A row for each text. `number` answers as `Numbering.rows` does, but is not trusted."""
        batches = [_checked(number(*batch), *batch) for batch in self._batches()]
        lengths, numbers = map(np.concatenate, zip(*batches, strict=True))
        ends = np.cumsum([0, *lengths.tolist()], dtype=np.int32)
        entries = np.ones(len(numbers), np.int32), numbers, ends
        shuffled = sparse.csr_array(entries, shape=(len(lengths), numbers.max(initial=0) + 1))
        shuffled.sum_duplicates()
        return shuffled[np.argsort(self._order)]

    def scores(self, counts: sparse.csr_array) -> tuple[HeldOutScore, HeldOutScore | None]:
        """On dev, and on test if staff hold its labels."""
        corpus, (labels, classes) = self._corpus, numbered_labels(self._corpus)
        train, queries = weigh(
            self._reference, counts[: len(classes)], counts[len(classes) :], self._settings
        )
        predicted = labels[
            vote(self._reference, train, queries, classes, self._settings).predicted
        ].tolist()
        on_dev, on_test = predicted[: len(corpus.dev)], predicted[len(corpus.dev) :]
        dev = HeldOutScore.of(on_dev, corpus.dev["label"].tolist())
        return dev, HeldOutScore.of(on_test, corpus.test_labels) if corpus.test_labels else None

    def matches(self, counts: sparse.csr_array) -> int:
        """How often a query shares a feature with a training row. The search takes that long."""
        end_of_train = counts.indptr[len(self._corpus.train)]
        in_train = np.bincount(counts.indices[:end_of_train], minlength=counts.shape[1])
        return int(in_train[counts.indices[end_of_train:]].sum())

    def is_bag_of_words(self, counts: sparse.csr_array) -> bool:
        """Whether the features are just the words, tokens or stems, under whatever names."""
        return _pattern(counts[-_SENTENCES_COMPARED:]) in self._plain_patterns

    @cached_property
    def _plain_patterns(self) -> list[list[int]]:
        texts = self._texts[-_SENTENCES_COMPARED:]
        vectors = ReferenceVectors(self._reference, texts, [])
        plain = [vectors.counts(stem)[0] for stem in (True, False)]
        plain += [count_rows([case(t).split() for t in texts], {}) for case in (str, str.lower)]
        return [_pattern(counts) for counts in plain]

    def _batches(self) -> Iterator[tuple[list[str], np.ndarray]]:
        """Texts, and how many features each may have."""
        texts, allowed, total = list[str](), list[int](), 0
        for position in self._order:
            text = self._texts[position]
            most = min(
                FEATURES_PER_TEXT + FEATURES_PER_WORD * len(text.split()), _FEATURES_PER_BATCH
            )
            if total + most > _FEATURES_PER_BATCH:
                yield texts, np.array(allowed)
                texts, allowed, total = [], [], 0
            texts.append(text)
            allowed.append(most)
            total += most
        yield texts, np.array(allowed)


def _checked(reply: Any, texts: list[str], allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    wrong_type = Mismatch("features must return a list of strings, for every text.")
    if not isinstance(reply, list) or len(reply) != 2:
        raise wrong_type
    if not all(isinstance(a, np.ndarray) and a.ndim == 1 and a.dtype.kind == "i" for a in reply):
        raise wrong_type
    lengths, numbers = reply
    for text, length, most in zip(texts, lengths.tolist(), allowed.tolist(), strict=False):
        if length > most:
            raise Mismatch(f"features gave more than {most} strings for {clip(text, 80)!r}.")
    is_whole = len(lengths) == len(texts) and lengths.min() >= 0 and lengths.sum() == len(numbers)
    if not is_whole or numbers.min(initial=0) < 0:
        raise wrong_type
    if numbers.max(initial=0) >= MOST_DIFFERENT_FEATURES:
        raise Mismatch(f"features gave more than {MOST_DIFFERENT_FEATURES:,} different strings.")
    return lengths, numbers


def _pattern(counts: sparse.csr_array) -> list[int]:
    """How many rows each feature is in, sorted. Renaming the features does not change it."""
    return sorted(np.unique(counts.indices, return_counts=True)[1].tolist())
