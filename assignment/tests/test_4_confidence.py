import numpy as np
import pandas as pd
import pytest
from selfcheck import checks
from selfcheck.calls import Module

confidence = Module("confidence")

SURE = [1.0, 2 / 3, 2 / 3, 0.5, 1.0, 2 / 3]
RIGHT = [True, True, False, False, True, True]

in_each_form = pytest.mark.parametrize(
    ("confidences", "correct"),
    [(SURE, RIGHT), (pd.Series(SURE, index=[3, 4, 5, 0, 1, 2]), pd.Series(RIGHT))],
    ids=["lists", "Series with other indexes"],
)


@checks("vote_shares", "C1")
def test_shares_are_fractions_of_the_votes():
    labels = np.array([[1, 0, 1], [0, 0, 0]])
    confidence.vote_shares(labels, [0, 1]).gives([[1 / 3, 2 / 3], [1.0, 0.0]])


@checks("vote_shares", "C1")
def test_columns_follow_the_order_of_classes():
    classes = pd.Series(["pos", "meh", "neg"], index=[2, 1, 0])
    labels = np.array([["neg", "pos", "neg", "neg"]])
    confidence.vote_shares(labels, classes).gives([[0.25, 0.0, 0.75]])


@checks("prediction_confidence", "C2")
def test_confidence_is_the_winning_share():
    shares = np.array([[0.1, 0.2, 0.7], [0.4, 0.4, 0.2]])
    confidence.prediction_confidence(shares).gives([0.7, 0.4])


@checks("reliability_table", "C3")
@in_each_form
def test_the_table_has_one_row_per_confidence(confidences, correct):
    table = {"confidence": [0.5, 2 / 3, 1.0], "count": [1, 3, 2], "accuracy": [0.0, 2 / 3, 1.0]}
    confidence.reliability_table(confidences, correct).gives(pd.DataFrame(table))


@checks("calibration_error", "C4")
def test_gaps_in_both_directions_count_by_their_size():
    table = pd.DataFrame({"confidence": [0.6, 1.0], "count": [2, 8], "accuracy": [1.0, 0.75]})
    confidence.calibration_error(table).gives(0.28)


@checks("accuracy_at_confidence", "C5")
@in_each_form
def test_a_confidence_at_the_threshold_is_kept(confidences, correct):
    confidence.accuracy_at_confidence(confidences, correct, 2 / 3).gives((5 / 6, 4 / 5))


@checks("accuracy_at_confidence", "C6")
def test_keeping_nothing_gives_zeros():
    confidence.accuracy_at_confidence([0.6, 0.8], [True, True], 0.9).gives((0.0, 0.0))
