import numpy as np
import pandas as pd
import pytest
from selfcheck import checks
from selfcheck.calls import Module

metrics = Module("metrics")

TRUE = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0]
PRED = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0]
TRUE_WORDS = ["good", "good", "good", "bad", "meh"]
PRED_WORDS = ["good", "bad", "meh", "good", "bad"]
FORMS = {
    "lists": (TRUE, PRED),
    "arrays": (np.array(TRUE), np.array(PRED)),
    "Series with other indexes": (pd.Series(TRUE, index=range(10, -1, -1)), pd.Series(PRED)),
}


def case(function, rule, *values):
    return pytest.param(function, *values, marks=checks(function, rule), id=function)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("function", "expected"),
    [
        case("confusion_counts", "M3", (1, 2, 3, 5)),
        case("accuracy", "M4", 6 / 11),
        case("precision", "M5", 1 / 3),
        case("recall", "M6", 1 / 4),
        case("f1", "M7", 2 / 7),
        case("macro_f1", "M8", 10 / 21),
    ],
)
def test_labels_are_matched_by_position(function, expected, form):
    getattr(metrics, function)(*FORMS[form]).gives(expected)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        case("confusion_counts", "M3", (1, 1, 2, 1)),
        case("precision", "M5", 1 / 2),
        case("recall", "M6", 1 / 3),
        case("f1", "M7", 2 / 5),
    ],
)
def test_any_label_can_be_the_positive_one(function, expected):
    getattr(metrics, function)(TRUE_WORDS, PRED_WORDS, positive="good").gives(expected)


@pytest.mark.parametrize(
    ("function", "y_true", "y_pred"),
    [
        case("accuracy", "M1", [], []),
        case("precision", "M1", [0, 1], [0, 0]),
        case("recall", "M1", [0, 0], [0, 1]),
        case("f1", "M1", [0, 1], [1, 0]),
        case("f1", "M1", [0, 0], [0, 0]),
    ],
)
def test_a_zero_denominator_gives_zero(function, y_true, y_pred):
    getattr(metrics, function)(y_true, y_pred).gives(0.0)


@pytest.mark.parametrize(
    "function",
    [
        case(function, "M2")
        for function in ("confusion_counts", "accuracy", "precision", "recall", "f1", "macro_f1")
    ],
)
def test_different_lengths_are_refused(function):
    getattr(metrics, function)([1, 0, 1], [1]).raises(ValueError)


@checks("accuracy", "M4")
def test_accuracy_takes_any_number_of_classes():
    metrics.accuracy(["a", "b", "c", "c"], ["a", "c", "b", "c"]).gives(0.5)


@checks("macro_f1", "M8")
def test_macro_f1_includes_labels_found_in_only_one_vector():
    metrics.macro_f1(["a", "a", "b"], ["a", "a", "c"]).gives(1 / 3)


@checks("majority_baseline", "M9")
def test_the_baseline_guesses_from_the_training_labels():
    y_train = pd.Series(["bad", "good", "good"], index=[7, 8, 9])
    metrics.majority_baseline(y_train, ["bad", "bad", "good", "bad", "meh"]).gives(0.2)


@checks("majority_baseline", "M9")
def test_the_baseline_guesses_the_smallest_of_tied_labels():
    metrics.majority_baseline([5, 2, 5, 2, 0], [2, 2, 5]).gives(2 / 3)
