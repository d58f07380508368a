"""tuning.py: 9 points."""

from dataclasses import replace

import numpy as np
import pandas as pd

from autograder.common.compare import in_any_order
from autograder.judge.cases.recording import points
from autograder.judge.cases.topics import Edge, Recast
from autograder.sentiment.common.hyperparameters import METRICS, read_final_settings
from autograder.sentiment.suites import near_misses
from autograder.sentiment.suites.edges import (
    ANY_INTEGERS,
    CONTAINERS,
    MANY_CLASSES,
    ROUNDED,
    STRINGS,
    is_tied,
    tie,
)

BUILDING_BLOCKS = ("parameter_grid", "accuracy_by_k")


def is_reindexed(frame):
    return list(frame.index) != list(range(len(frame)))


OTHER_SIZES = Edge(
    "T1",
    "the grid does not have exactly two names",
    "A grid can have any number of names, so a fixed number of loops will not do.",
    lambda grid: len(grid) != 2,
)
NO_NAMES = Edge(
    "T1", "the grid is empty", "An empty grid has one combination: the empty dict.", share=0
)
ONE_SIDE = Edge("T3", "all rows are on one side", "The other part is then an empty frame.")
ANY_INDEX = Recast(
    Edge(
        "T3",
        "the frame's index is not 0, 1, 2 and so on",
        "An index can run backwards or repeat, so its labels are not positions.",
    ),
    lambda v: v.reset_index(drop=True) if isinstance(v, pd.DataFrame) and is_reindexed(v) else v,
)
DATES = Edge("T3", "the column holds dates", "Compare the dates as they are, with `<`.")
DESCENDING_KS = Edge(
    "T2",
    "`ks` is not in ascending order",
    "The values of k can come in any order.",
    holds=lambda case: case.arguments[2] != sorted(case.arguments[2]),
)
OTHER_LABELS = replace(
    MANY_CLASSES, applies=lambda votes: np.ndim(votes) == 2 and not np.isin(votes, [0, 1]).all()
)
MANY_KS = Edge(
    "T2", "`ks` is long", "Every k in `ks` is due.", holds=lambda case: len(case.arguments[2]) > 3
)
MISSING_TIME = Edge(
    "T3",
    "a row has no value in the column",
    "Such a row is neither before the cutoff nor from it on, and the future is all the rest.",
    share=0,
)

SCHEME = {
    "parameter_grid": (OTHER_SIZES,),
    "accuracy_by_k": (
        STRINGS,
        ANY_INTEGERS,
        OTHER_LABELS,
        *CONTAINERS,
        near_misses.NOT_A_DICT,
        ROUNDED,
    ),
    "temporal_split": (
        ANY_INDEX,
        near_misses.EXTRA_COLUMNS,
        near_misses.SPLIT_REORDERED,
        near_misses.AT_THE_CUTOFF,
        near_misses.swapped("T3"),
    ),
}


def votes_tie(case):
    votes, _, ks = case.arguments
    return any(is_tied(row[:k]) for row in votes for k in ks)


def reviews(draw, times, column):
    return pd.DataFrame({"text": draw.words(len(times)), column: times})


@points(2, "parameter_grid", rule="T1")
def test_grid_has_every_combination_once(tuning, draw):
    """Has one dict per combination, for any number of names"""
    ks = draw.sample(range(2, 40), draw.size(2, 3))
    for grid in (
        {"stem": [True, False], "k": ks},
        {"k": ks},
        {"metric": [draw.choice(METRICS)], "k": ks},
        {"metric": list(METRICS[:2]), draw.choice(["rate", "cap"]): [0.5, "auto"], "k": ks[:1]},
        {name: draw.sample(range(9), draw.size(1, 2)) for name in "zyxw"},
    ):
        assert tuning.parameter_grid(grid).matches_reference(in_any_order)
    with NO_NAMES:
        assert tuning.parameter_grid({}).matches_reference(in_any_order)


@points(2, "accuracy_by_k", rule="T2")
def test_each_k_votes_among_its_first_neighbors(tuning, draw):
    """Scores a vote among the first k neighbours, for each k"""
    binary, _, strings = draw.class_sets()
    queries, width = draw.size(3, 45), draw.size(3, 9)
    votes, y_true = draw.neighbor_labels(binary, queries, width), draw.labels(binary, queries)
    for (contained,) in draw.containers(y_true):
        assert tuning.accuracy_by_k(votes, contained, [3]).matches_reference()
    y_true = np.array(draw.labels(strings[:2], queries))
    votes = draw.neighbor_labels(strings[:2], queries, 5)
    assert tuning.accuracy_by_k(votes, y_true, [1, 3, 5]).matches_reference()
    votes, y_true = draw.neighbor_labels(binary, queries, 7), np.array(draw.labels(binary, queries))
    for ks in ([1, 3, 5], [5, 7]):
        assert tuning.accuracy_by_k(votes, y_true, ks).matches_reference()
    votes = draw.neighbor_labels(binary, queries, 11)
    for edge, ks in ((DESCENDING_KS, [7, 1]), (MANY_KS, [1, 3, 5, 7, 9, 11])):
        with edge:
            assert tuning.accuracy_by_k(votes, y_true, ks).matches_reference()


@points(1, "accuracy_by_k", rule="T2")
def test_tied_votes_go_to_the_smallest_label_at_every_k(tuning, draw):
    """Gives a tied vote to the smallest label, among any number of classes"""
    for classes in draw.class_sets():
        low, high = classes[-2:]
        tied = np.array([[high, low], [high, low], [low, high]])
        with tie("T2", votes_tie):
            assert tuning.accuracy_by_k(tied, np.array([low] * 3), [2]).matches_reference()
        votes = draw.neighbor_labels(classes, draw.size(2, 40), 4)
        y_true = np.array(draw.labels(classes, len(votes)))
        with tie("T2", votes_tie):
            assert tuning.accuracy_by_k(votes, y_true, [2, 3, 4]).matches_reference()


@points(2, "temporal_split", rule="T3")
def test_the_past_ends_before_the_cutoff(tuning, draw):
    """Splits at the cutoff, which is future, and keeps the rows' order"""
    cutoff = draw.randint(2003, 2015)
    offsets = [2, -1, 0, -2, *(draw.randint(-9, 9) for _ in range(draw.size(0, 12)))]
    frame = reviews(draw, [cutoff + offset for offset in offsets], "year")
    assert tuning.temporal_split(frame, "year", cutoff).matches_reference()
    with ONE_SIDE:
        for year in (cutoff - 20, cutoff + 20):
            assert tuning.temporal_split(frame, "year", year).matches_reference()


@points(1, "temporal_split", rule="T3")
def test_the_frame_may_have_dates_and_any_index(tuning, draw):
    """Works with dates, and with any index"""
    days = [20, 5, 15, 3, *(draw.randint(1, 28) for _ in range(draw.size(0, 12)))]
    month = f"{draw.randint(2001, 2020)}-0{draw.randint(1, 9)}"
    frame = reviews(draw, [pd.Timestamp(f"{month}-{day:02}") for day in days], "posted")
    cutoff = pd.Timestamp(f"{month}-10")
    for index in (range(len(days) + 10, 10, -1), [n // 2 for n in range(len(days))]):
        with DATES:
            split = tuning.temporal_split(frame.set_axis(index), "posted", cutoff)
            assert split.matches_reference()
    with MISSING_TIME:
        frame = reviews(draw, [1999.0, np.nan, 2005.0], "year")
        assert tuning.temporal_split(frame, "year", 2001).matches_reference()


@points(1, "FINAL_SETTINGS", rule="T4")
def test_final_settings_are_complete(tuning):
    """Has all six settings, each with a usable value"""
    assert tuning.FINAL_SETTINGS.satisfies(read_final_settings)
