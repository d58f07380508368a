"""The words and the sentence that the notebook teaches with, found in the corpus in use."""

from collections import Counter
from typing import Any, cast

import numpy as np

from autograder.corpus.labels import Label
from autograder.corpus.loading import Corpus
from autograder.course import Course
from autograder.judge.cases.answer_cache import AnswerCache
from autograder.judge.cases.reference import Reference, reference_of
from autograder.sentiment.accuracy.reference_vectors import ReferenceVectors
from autograder.sentiment.accuracy.reference_votes import corpus_of
from autograder.sentiment.common.hyperparameters import BASELINE

_LECTURE_SENTENCE = "the film was a delight -- i was riveted .", 1
_LECTURE_WORDS = ["best", "worst", "funny", "not", "the"]
_K = cast(int, BASELINE["k"])
_MOST_CANDIDATES = 1000
_READABLE_WORDS = 25


def teaching_examples(course: Course) -> dict[str, Any]:
    corpus, reference = corpus_of(course), reference_of(course)

    def find() -> dict[str, Any]:
        if corpus.is_sst2:
            return {
                "debugging": debugging_example(reference, corpus, [_LECTURE_SENTENCE]),
                "telling_words": _LECTURE_WORDS,
            }
        dev = zip(corpus.dev["sentence"].tolist(), corpus.dev["label"].tolist(), strict=True)
        shortest = sorted(dev, key=lambda row: len(row[0]))[:_MOST_CANDIDATES]
        return {
            "debugging": debugging_example(reference, corpus, shortest),
            "telling_words": telling_words(corpus),
        }

    cache = AnswerCache(course, "teaching examples", corpus.fingerprint)
    examples = cache.get("examples", find)
    cache.save()
    return dict(examples)


def debugging_example(
    reference: Reference, corpus: Corpus, candidates: list[tuple[str, Label]]
) -> dict[str, Any]:
    """The candidate that best shows a repeated word misleading the vote, until `binary` is set.

    `word` is the one that adds most to the neighbours' similarity, and `token` its stem.
    """
    sentences = [sentence for sentence, _ in candidates]
    vectors = ReferenceVectors(reference, corpus.train["sentence"].tolist(), sentences)
    labels = np.array(corpus.train["label"].tolist())
    search = reference.module("knn").nearest_neighbors
    train, queries = vectors.weighed(BASELINE)
    _, before = search(queries, train, _K)
    _, after = search(*reversed(vectors.weighed(BASELINE | {"binary": True})), _K)
    counts, tokens = vectors.counts(stem=True)
    known = np.unique(counts[: len(labels)].indices)

    ranked = []
    for n, (sentence, label) in enumerate(candidates):
        parts = (train[before[n]] * queries[[n]]).sum(axis=0)
        column = known[parts.argmax()]
        word = _as_written(reference, tokens[column], sentence)
        example = {
            "sentence": sentence,
            "label": label,
            "word": word,
            "token": tokens[column],
            "times": int(counts[len(labels) + n, column]),
            "right_before": int(np.sum(labels[before[n]] == label)),
            "right_after": int(np.sum(labels[after[n]] == label)),
        }
        ranked.append((_merit(example, parts.max() / max(parts.sum(), 1e-9)), example))
    return max(ranked, key=lambda pair: pair[0])[1]


def telling_words(corpus: Corpus) -> list[str]:
    """Four words that tell the commonest classes from the rest, and the commonest word of all."""
    by_class: dict[Label, Counter[str]] = {}
    for label, rows in corpus.train.groupby("label")["sentence"]:
        by_class[label] = Counter(w for text in rows for w in sorted(set(text.lower().split())))
    everywhere = sum(by_class.values(), Counter[str]())
    words = [word for word in everywhere if word.isalpha()] or list(everywhere)
    rankings = []
    for label, share in corpus.train["label"].value_counts(normalize=True).head(4).items():
        surplus = {
            word: (by_class[label][word] - share * everywhere[word]) / everywhere[word] ** 0.5
            for word in words
        }
        rankings.append(sorted(words, key=surplus.__getitem__, reverse=True)[:4])
    in_turn = dict.fromkeys(word for place in zip(*rankings, strict=True) for word in place)
    commonest = max(words, key=everywhere.__getitem__)
    return [*[word for word in in_turn if word != commonest][:4], commonest]


def _merit(example: dict[str, Any], share_of_similarity: float) -> tuple[float, ...]:
    gain = example["right_after"] - example["right_before"]
    return (
        example["times"] > 0,
        example["word"].isalpha(),
        example["times"] > 1,
        gain > 0,
        len(example["sentence"].split()) <= _READABLE_WORDS,
        example["right_after"] > _K / 2,
        gain,
        round(share_of_similarity, 6),
    )


def _as_written(reference: Reference, token: str, sentence: str) -> str:
    preprocess = reference.module("vectorization").preprocess
    words = dict(zip(preprocess(sentence), preprocess(sentence, False), strict=True))
    return str(words.get(token, token))
