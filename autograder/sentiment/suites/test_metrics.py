"""metrics.py: 15 points."""

from dataclasses import replace

import numpy as np
import pytest

from autograder.judge.cases.recording import points
from autograder.judge.cases.topics import Edge, rule
from autograder.sentiment.suites import helpers
from autograder.sentiment.suites.edges import CONTAINERS, LABELS, ROUNDED, is_tied, tie

BUILDING_BLOCKS = (
    "confusion_counts",
    "accuracy",
    "precision",
    "recall",
    "f1",
    "macro_f1",
    "majority_baseline",
)
SAME_JOB = [("precision", "recall")]
HELPERS = helpers.OF_LABELS
SCHEME = dict.fromkeys(BUILDING_BLOCKS, (*LABELS, *CONTAINERS, ROUNDED))

DEFINITIONS = {"precision": "M5", "recall": "M6", "f1": "M7"}

LENGTHS = Edge(
    "M2",
    "the vectors differ in length",
    "Compare the lengths first, and raise ValueError. `zip` stops at the shorter vector, NumPy "
    "stretches one of length 1, and `assert` raises another exception.",
    is_shared=True,
)
ZERO = Edge("M1", "a denominator is 0", "Test for that before you divide, and return 0.0.")
NO_LABELS = replace(ZERO, when="a vector is empty", share=0)
ONE_CLASS = Edge("M3", "only one class occurs", "All four counts are due, even those that are 0.")
OTHER_POSITIVE = Edge(
    "M3",
    "`positive` is given",
    "Any label can be the positive one, even 0, and every other label is then negative.",
    holds=lambda case: case.steps[0].kwargs,
)
ONE_SIDED = Edge(
    "M8", "a label is in only one vector", "Take the labels of `y_true` and of `y_pred` together."
)
ABSENT_GUESS = Edge(
    "M9", "the guess is not among the true labels", "Then no guess is right, and the accuracy is 0."
)


def matches_for_any_positive(function, draw, own_rule="M3"):
    other_positive = replace(OTHER_POSITIVE, rule=own_rule)
    binary, integers, strings = draw.class_sets()
    for vectors in draw.containers(*draw.outcomes(binary, 1)):
        assert function(*vectors).matches_reference()
    with other_positive:
        assert function(*map(np.array, draw.outcomes(binary, 0)), positive=0).matches_reference()
    assert function(*draw.outcomes([0, 1, 2], 1)).matches_reference()
    for classes, container in ((integers, np.array), (strings, draw.series)):
        positive = draw.choice(classes)
        vectors = map(container, draw.outcomes(classes, positive))
        with other_positive:
            assert function(*vectors, positive=positive).matches_reference()
    return True


def refuses_unequal_lengths(function, draw):
    # NumPy stretches a vector of length 1 to fit, and zip stops early; neither complains.
    longer = draw.labels([0, 1], draw.size(3, 9))
    with LENGTHS:
        assert function(longer, longer[:-1]).raises(ValueError)
        assert function(longer[:-1], longer).raises(ValueError)
        assert function([1], longer).raises(ValueError)
    return True


@points(1, "confusion_counts", rule="M3")
def test_confusion_counts_come_in_order(metrics, draw):
    """Returns (tp, fp, fn, tn), with every other label as negative"""
    assert matches_for_any_positive(metrics.confusion_counts, draw)


@points(1, "confusion_counts", rule="M2")
def test_confusion_counts_need_equal_lengths(metrics, draw):
    """Refuses vectors of different lengths, but not an absent class"""
    assert refuses_unequal_lengths(metrics.confusion_counts, draw)
    for label in (0, 1):
        only = [label] * draw.size(2, 9)
        with ONE_CLASS:
            assert metrics.confusion_counts(only, only).matches_reference()


@points(1, "accuracy", rule="M4")
def test_accuracy_is_the_fraction_right(metrics, draw):
    """Is the unrounded fraction of right predictions, for any labels"""
    binary, integers, strings = draw.class_sets()
    for vectors in draw.containers(*draw.outcomes(binary, 1)):
        assert metrics.accuracy(*vectors).matches_reference()
    for classes in (integers, strings):
        assert metrics.accuracy(*draw.outcomes(classes, classes[1])).matches_reference()
    assert metrics.accuracy([0, 1, 2], [0, 2, 0]) == 1 / 3


@points(1, "accuracy", rule="M2")
def test_accuracy_at_the_edges(metrics, draw):
    """Refuses vectors of different lengths, and is 0.0 for no predictions"""
    assert refuses_unequal_lengths(metrics.accuracy, draw)
    with LENGTHS:
        assert metrics.accuracy([], [1]).raises(ValueError)
    with ZERO:
        assert metrics.accuracy([], []) == 0.0
    labels = draw.labels([0, 1], draw.size(2, 9))
    with rule("M4"):
        assert metrics.accuracy(labels, labels) == 1.0


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=points(1, name, rule=own)) for name, own in DEFINITIONS.items()],
)
def test_definition(metrics, draw, name):
    """Follows the definition, for any positive label"""
    assert matches_for_any_positive(getattr(metrics, name), draw, DEFINITIONS[name])


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=points(1, name, rule="M1")) for name in DEFINITIONS],
)
def test_edges(metrics, draw, name):
    """Is 0.0 when the denominator is 0, and refuses vectors of different lengths"""
    function = getattr(metrics, name)
    mixed = draw.labels([0, 1], draw.size(2, 9))
    negatives, flipped = [0] * len(mixed), [1 - label for label in mixed]
    with ZERO:
        assert function(mixed, negatives) == 0.0
        assert function(np.array(negatives), np.array(mixed)) == 0.0
        assert function(negatives, negatives) == 0.0
    with ZERO if name == "f1" else rule(DEFINITIONS[name]):
        assert function(mixed, flipped) == 0.0
    with rule(DEFINITIONS[name]):
        assert function(mixed, mixed) == 1.0
        # A guard against 0 must leave other small denominators alone.
        few_right = [1, 1, 1, 0, *negatives], [1, 0, 0, 1, *[1] * len(mixed)]
        assert function(*few_right).matches_reference()
    assert refuses_unequal_lengths(function, draw)


@points(2, "macro_f1", rule="M8")
def test_macro_f1_is_the_plain_mean(metrics, draw):
    """Is the plain mean of each label's F1"""
    binary, integers, strings = draw.class_sets()
    assert metrics.macro_f1(*draw.outcomes(binary, 1)).matches_reference()
    assert metrics.macro_f1(*draw.outcomes(strings, strings[0])).matches_reference()
    for vectors in draw.containers(*draw.outcomes(integers, integers[1])):
        assert metrics.macro_f1(*vectors).matches_reference()
    for _ in range(2):
        assert metrics.macro_f1(*draw.outcomes(binary, 1)).matches_reference()


@points(1, "macro_f1", rule="M8")
def test_macro_f1_covers_labels_from_either_vector(metrics, draw):
    """Counts a label that is in only one vector, and refuses different lengths"""
    a, b, c = draw.sample(range(9), 3)
    shared = draw.labels([a, b], draw.size(2, 9))
    with ONE_SIDED:
        assert metrics.macro_f1([*shared, a], [*shared, c]).matches_reference()
        assert metrics.macro_f1([*shared, c], [*shared, a]).matches_reference()
    assert metrics.macro_f1([a, a], [a, a]) == 1.0
    assert refuses_unequal_lengths(metrics.macro_f1, draw)
    with ZERO:
        assert metrics.macro_f1([], []) == 0.0


@points(1, "majority_baseline", rule="M9")
def test_baseline_guesses_the_commonest_training_label(metrics, draw):
    """Guesses the commonest training label, and is scored on y_true"""
    for classes in draw.class_sets():
        rare, common = classes[:2]
        y_train = [rare, *draw.shuffled([*classes[1:], *[common] * draw.size(1, 9)])]
        y_true = draw.shuffled([common] * draw.size(1, 4) + [rare] * draw.size(2, 19))
        for vectors in draw.containers(y_train, y_true):
            assert metrics.majority_baseline(*vectors).matches_reference()
    # The commonest label need not be a majority, the median, or in y_true at all.
    with ABSENT_GUESS:
        assert metrics.majority_baseline([1, 2, 0, 2, 0, 1, 2], [0, 1, 1]) == 0.0
        # Cut to the width of y_true's labels, the guess would become one of them.
        assert metrics.majority_baseline(["funny", "fun", "funny"], ["fun", "bad"]) == 0.0
    y_true = draw.shuffled([0] * draw.size(1, 4) + [1] * draw.size(2, 19))
    for vectors in draw.containers([1, 0, 0, 0, 1], y_true):
        assert metrics.majority_baseline(*vectors).matches_reference()


@points(1, "majority_baseline", rule="M9")
def test_baseline_takes_the_smallest_of_tied_labels(metrics, draw):
    """Guesses the smallest label when training labels tie"""
    for *others, low, high in draw.class_sets():
        y_true = draw.shuffled([low] * draw.size(1, 4) + [high] * draw.size(2, 19))
        for y_train in ([high, low, low, high], [low, high, high, low]):
            with tie("M9", lambda case: is_tied(case.arguments[0])):
                assert metrics.majority_baseline(y_train + others, y_true).matches_reference()
    with NO_LABELS:
        assert metrics.majority_baseline(draw.labels([0, 1], draw.size(3, 9)), []) == 0.0
