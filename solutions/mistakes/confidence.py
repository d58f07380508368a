"""Known mistakes in confidence.py. Each docstring is the hint that the student reads."""

from typing import Any

import numpy as np
import pandas as pd

from confidence import accuracy_at_confidence as right_accuracy_at_confidence
from confidence import calibration_error as right_calibration_error
from confidence import reliability_table as right_reliability_table
from confidence import vote_shares as right_vote_shares


def vote_shares__gives_counts(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """You return numbers of votes. Shares are fractions of each query's votes."""
    return right_vote_shares(neighbor_labels, classes) * neighbor_labels.shape[1]


def vote_shares__gives_percentages(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """You return percentages. Shares are fractions, from 0 to 1."""
    return 100 * right_vote_shares(neighbor_labels, classes)


def vote_shares__divides_by_classes(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """You divide by the number of classes. How many votes does each query get?"""
    return vote_shares__gives_counts(neighbor_labels, classes) / len(classes)


def vote_shares__divides_by_queries(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """You divide by the number of queries. How many votes does each query get?"""
    return vote_shares__gives_counts(neighbor_labels, classes) / len(neighbor_labels)


def vote_shares__assumes_five_votes(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """You divide by 5, but k can be anything."""
    return vote_shares__gives_counts(neighbor_labels, classes) / 5


def vote_shares__smooths(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """You give every class one extra vote. Shares here are the plain fractions."""
    votes = vote_shares__gives_counts(neighbor_labels, classes) + 1
    return votes / votes.sum(axis=1, keepdims=True)


def vote_shares__sorts_classes(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """Your columns are in sorted order. They should follow `classes` as it is given."""
    return right_vote_shares(neighbor_labels, sorted(classes))


def vote_shares__ignores_classes(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """Your columns are the labels that got votes. `classes` decides the columns and their
    order, even for a class with no vote."""
    return right_vote_shares(neighbor_labels, np.unique(neighbor_labels))


def vote_shares__drops_unvoted(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """A class that got no vote has no column in your result. It should have one of zeros."""
    shares = right_vote_shares(neighbor_labels, classes)
    return shares[:, shares.any(axis=0)]


def vote_shares__unvoted_is_nan(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """A class that got no vote has the share NaN. No votes is a share of 0."""
    shares = right_vote_shares(neighbor_labels, classes)
    return np.where(shares == 0, np.nan, shares)


def vote_shares__counts_positions(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """You count votes for 0, 1, 2 and so on, not for the labels that `classes` holds."""
    return right_vote_shares(neighbor_labels, np.arange(len(classes)))


def vote_shares__uses_bincount(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """You use each label as its own column number. Labels can be anything, and `classes` gives
    their order."""
    votes = [np.bincount(row, minlength=len(classes)) for row in neighbor_labels]
    return np.array(votes) / neighbor_labels.shape[1]


def vote_shares__is_transposed(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """Your result has a row per class. It should have a row per query."""
    return right_vote_shares(neighbor_labels, classes).T


def vote_shares__wrong_axis(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """You count down each column. A query's votes lie along its row."""
    return right_vote_shares(neighbor_labels.T, classes)


def vote_shares__truncates(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """Your shares are cut to whole numbers. Check your division, and the dtype of your result."""
    return right_vote_shares(neighbor_labels, classes).astype(int)


def vote_shares__rounds(neighbor_labels: np.ndarray, classes: Any) -> np.ndarray:
    """You round to two places, so a row need not sum to 1. Round only when you print."""
    return right_vote_shares(neighbor_labels, classes).round(2)


def prediction_confidence__gives_position(shares: np.ndarray) -> np.ndarray:
    """You return the winner's column, not its share."""
    return shares.argmax(axis=1)


def prediction_confidence__wrong_axis(shares: np.ndarray) -> np.ndarray:
    """You give one value per class. Each query's shares lie along its row."""
    return shares.max(axis=0)


def prediction_confidence__one_number(shares: np.ndarray) -> float:
    """You return the largest share of the whole array. Each query has its own."""
    return shares.max()


def prediction_confidence__second_column(shares: np.ndarray) -> np.ndarray:
    """You return the second class's share, even when another class wins."""
    return shares[:, 1]


def prediction_confidence__last_column(shares: np.ndarray) -> np.ndarray:
    """You return the last class's share, even when another class wins."""
    return shares[:, -1]


def prediction_confidence__first_column(shares: np.ndarray) -> np.ndarray:
    """You return the first class's share, even when another class wins."""
    return shares[:, 0]


def prediction_confidence__smallest(shares: np.ndarray) -> np.ndarray:
    """You return each row's smallest share. The winner has the largest."""
    return shares.min(axis=1)


def prediction_confidence__mean(shares: np.ndarray) -> np.ndarray:
    """You return each row's mean share, which is the same for every query."""
    return shares.mean(axis=1)


def prediction_confidence__margin(shares: np.ndarray) -> np.ndarray:
    """You return the winner's lead over the runner-up, not its share."""
    return np.diff(np.sort(shares))[:, -1]


def prediction_confidence__first_two_columns(shares: np.ndarray) -> np.ndarray:
    """You look at the first two classes only. There may be more."""
    return shares[:, :2].max(axis=1)


def prediction_confidence__first_or_rest(shares: np.ndarray) -> np.ndarray:
    """You compare the first class's share with all the rest together. That finds the winner only
    with two classes."""
    return np.maximum(shares[:, 0], 1 - shares[:, 0])


def prediction_confidence__one_minus_loser(shares: np.ndarray) -> np.ndarray:
    """You return 1 minus the smallest share. That is the winner's only with two classes."""
    return 1 - shares.min(axis=1)


def prediction_confidence__sorts_in_place(shares: np.ndarray) -> np.ndarray:
    """Your values are right, but you change the caller's array, as sorting in place does. Its
    columns must still stand for the classes."""
    shares.sort(axis=1)
    return shares[:, -1]


def _with_column(confidences: Any, correct: Any, **columns: Any) -> pd.DataFrame:
    return right_reliability_table(confidences, correct).assign(**columns)


def reliability_table__descends(confidences: Any, correct: Any) -> pd.DataFrame:
    """Your rows run from the highest confidence down. They should ascend."""
    return right_reliability_table(confidences, correct)[::-1].reset_index(drop=True)


def reliability_table__in_order_seen(confidences: Any, correct: Any) -> pd.DataFrame:
    """Your rows are in the order that the confidences first appear. They should ascend."""
    table = right_reliability_table(confidences, correct).set_index("confidence")
    return table.loc[pd.unique(np.asarray(confidences))].reset_index()


def reliability_table__ordered_by_count(confidences: Any, correct: Any) -> pd.DataFrame:
    """Your rows are ordered by count. They should ascend by confidence."""
    table = reliability_table__in_order_seen(confidences, correct)
    return table.sort_values("count", ascending=False, kind="stable", ignore_index=True)


def reliability_table__confidence_is_index(confidences: Any, correct: Any) -> pd.DataFrame:
    """Your confidences are the table's index, where grouping leaves them. They should be a
    column."""
    return right_reliability_table(confidences, correct).set_index("confidence")


def reliability_table__misnames_accuracy(confidences: Any, correct: Any) -> pd.DataFrame:
    """Your column of accuracies has another name than the handout gives it."""
    return right_reliability_table(confidences, correct).rename(columns={"accuracy": "mean"})


def reliability_table__returns_a_dict(confidences: Any, correct: Any) -> Any:
    """Your columns are right, but they are in a dict instead of a DataFrame."""
    return right_reliability_table(confidences, correct).to_dict("list")


def reliability_table__sums_correct(confidences: Any, correct: Any) -> pd.DataFrame:
    """Your `accuracy` is the number of right predictions, not their fraction."""
    return _with_column(confidences, correct, accuracy=lambda t: t["accuracy"] * t["count"])


def reliability_table__divides_by_all(confidences: Any, correct: Any) -> pd.DataFrame:
    """Your `accuracy` divides by all the predictions, not by those at that confidence."""
    table = reliability_table__sums_correct(confidences, correct)
    return table.assign(accuracy=table["accuracy"] / len(correct))


def reliability_table__gives_percentages(confidences: Any, correct: Any) -> pd.DataFrame:
    """Your `accuracy` is a percentage. It must be a fraction, to compare with the confidence."""
    return _with_column(confidences, correct, accuracy=lambda t: 100 * t["accuracy"])


def reliability_table__gives_error_rate(confidences: Any, correct: Any) -> pd.DataFrame:
    """Your `accuracy` measures the wrong predictions, not the right ones."""
    return _with_column(confidences, correct, accuracy=lambda t: 1 - t["accuracy"])


def reliability_table__overall_accuracy(confidences: Any, correct: Any) -> pd.DataFrame:
    """Every row has the accuracy of all predictions. Each should have that of its own."""
    return _with_column(confidences, correct, accuracy=np.mean(correct))


def reliability_table__counts_correct(confidences: Any, correct: Any) -> pd.DataFrame:
    """Your `count` covers only the right predictions. It should cover all at that confidence."""
    return _with_column(confidences, correct, count=lambda t: (t["accuracy"] * t["count"]).round())


def reliability_table__count_is_fraction(confidences: Any, correct: Any) -> pd.DataFrame:
    """Your `count` is a fraction of the predictions, not their number."""
    return _with_column(confidences, correct, count=lambda t: t["count"] / len(correct))


def reliability_table__is_cumulative(confidences: Any, correct: Any) -> pd.DataFrame:
    """Each of your rows covers its confidence and all above. It should cover that one alone."""
    table = reliability_table__sums_correct(confidences, correct)
    above = table[::-1].cumsum()
    return table.assign(count=above["count"], accuracy=above["accuracy"] / above["count"])


def reliability_table__bins(confidences: Any, correct: Any) -> pd.DataFrame:
    """You round the confidences to one place. Each distinct value needs a row of its own."""
    return right_reliability_table(np.round(confidences, 1), correct)


def reliability_table__rounds(confidences: Any, correct: Any) -> pd.DataFrame:
    """You round the confidences to two places. They should appear as they are given."""
    return right_reliability_table(np.round(confidences, 2), correct)


def reliability_table__rounds_accuracy(confidences: Any, correct: Any) -> pd.DataFrame:
    """You round the accuracies to two places. Round only when you print."""
    return _with_column(confidences, correct, accuracy=lambda t: t["accuracy"].round(2))


def reliability_table__drops_all_wrong(confidences: Any, correct: Any) -> pd.DataFrame:
    """A confidence at which every prediction was wrong gets no row. Those matter most."""
    return right_reliability_table(confidences, correct).query("accuracy > 0")


def reliability_table__sorts_one_vector(confidences: Any, correct: Any) -> pd.DataFrame:
    """You sort the confidences without `correct`, so the two no longer line up."""
    return right_reliability_table(np.sort(confidences), correct)


def reliability_table__aligns_series(confidences: Any, correct: Any) -> pd.DataFrame:
    """Two Series get paired by their indexes, as pandas does by default. Match them by
    position."""
    both = pd.DataFrame({"confidence": confidences, "correct": correct})
    return right_reliability_table(both["confidence"], both["correct"])


def _gaps(table: pd.DataFrame) -> pd.Series:
    return table["accuracy"] - table["confidence"]


def _by_count(values: pd.Series, table: pd.DataFrame) -> float:
    return float(np.average(values, weights=table["count"]))


def calibration_error__is_unweighted(table: pd.DataFrame) -> float:
    """Every row counts the same in your mean, whether it stands for one prediction or a
    thousand."""
    return _gaps(table).abs().mean()


def calibration_error__is_signed(table: pd.DataFrame) -> float:
    """Your differences keep their signs, so too much confidence in one row cancels too little
    in another."""
    return _by_count(_gaps(table), table)


def calibration_error__is_overconfidence(table: pd.DataFrame) -> float:
    """You average confidence minus accuracy with its sign, so errors in opposite directions
    cancel."""
    return -_by_count(_gaps(table), table)


def calibration_error__absolute_too_late(table: pd.DataFrame) -> float:
    """You take the absolute value after averaging, when opposite errors have already
    cancelled."""
    return abs(_by_count(_gaps(table), table))


def calibration_error__is_squared(table: pd.DataFrame) -> float:
    """You square the differences. The handout asks for their absolute values."""
    return _by_count(_gaps(table) ** 2, table)


def calibration_error__is_root_mean_square(table: pd.DataFrame) -> float:
    """You compute the root of the mean square, not the mean of the absolute differences."""
    return calibration_error__is_squared(table) ** 0.5


def calibration_error__is_the_largest(table: pd.DataFrame) -> float:
    """You return the largest difference, not the weighted mean."""
    return _gaps(table).abs().max()


def calibration_error__is_a_plain_sum(table: pd.DataFrame) -> float:
    """You add up the rows' differences, without weighting or averaging them."""
    return _gaps(table).abs().sum()


def calibration_error__is_a_weighted_sum(table: pd.DataFrame) -> float:
    """You weight the differences by count, but never divide, so more data means more error."""
    return right_calibration_error(table) * table["count"].sum()


def calibration_error__divides_by_rows(table: pd.DataFrame) -> float:
    """You divide by the number of rows. A weighted mean divides by the total of its weights."""
    return calibration_error__is_a_weighted_sum(table) / len(table)


def calibration_error__divides_twice(table: pd.DataFrame) -> float:
    """You divide by the number of rows as well as by the total count. The weights already make
    it a mean."""
    return right_calibration_error(table) / len(table)


def calibration_error__weighs_by_confidence(table: pd.DataFrame) -> float:
    """You weight the rows by confidence, not by how many predictions each stands for."""
    return right_calibration_error(table.assign(count=table["confidence"]))


def calibration_error__is_a_percentage(table: pd.DataFrame) -> float:
    """You return a percentage. The error is on the scale of the fractions in the table."""
    return 100 * right_calibration_error(table)


def calibration_error__adds_a_column(table: pd.DataFrame) -> float:
    """Your value is right, but you change the caller's table. Assigning to a column, even a new
    one, does that."""
    table["gap"] = _gaps(table).abs()
    return _by_count(table["gap"], table)


def accuracy_at_confidence__is_strict(confidences: Any, correct: Any, threshold: float) -> Any:
    """You drop predictions whose confidence equals the threshold. "At least" includes them."""
    return right_accuracy_at_confidence(confidences, correct, np.nextafter(threshold, 2))


def accuracy_at_confidence__at_most(confidences: Any, correct: Any, threshold: float) -> Any:
    """You keep the predictions at or below the threshold. It is the confident ones that stay."""
    return right_accuracy_at_confidence(-np.asarray(confidences), correct, -threshold)


def accuracy_at_confidence__below(confidences: Any, correct: Any, threshold: float) -> Any:
    """You keep the predictions below the threshold. It is the confident ones that stay."""
    return right_accuracy_at_confidence(np.asarray(confidences) < threshold, correct, 1)


def accuracy_at_confidence__exactly(confidences: Any, correct: Any, threshold: float) -> Any:
    """You keep only the predictions exactly at the threshold, not those above it too."""
    return right_accuracy_at_confidence(np.asarray(confidences) == threshold, correct, 1)


def accuracy_at_confidence__is_swapped(confidences: Any, correct: Any, threshold: float) -> Any:
    """You return the accuracy first and the coverage second. Check the handout's order."""
    return right_accuracy_at_confidence(confidences, correct, threshold)[::-1]


def accuracy_at_confidence__one_number(confidences: Any, correct: Any, threshold: float) -> Any:
    """You return only the accuracy. Without the coverage, nobody can tell what it cost."""
    return right_accuracy_at_confidence(confidences, correct, threshold)[1]


def accuracy_at_confidence__counts_kept(confidences: Any, correct: Any, threshold: float) -> Any:
    """Your coverage is the number of predictions kept, not their fraction."""
    coverage, accuracy = right_accuracy_at_confidence(confidences, correct, threshold)
    return coverage * len(correct), accuracy


def accuracy_at_confidence__dropped(confidences: Any, correct: Any, threshold: float) -> Any:
    """Your coverage is the fraction of predictions dropped, not kept."""
    coverage, accuracy = right_accuracy_at_confidence(confidences, correct, threshold)
    return coverage and 1 - coverage, accuracy


def accuracy_at_confidence__over_all(confidences: Any, correct: Any, threshold: float) -> Any:
    """Your accuracy divides by all the predictions, as if the dropped ones were wrong."""
    coverage, accuracy = right_accuracy_at_confidence(confidences, correct, threshold)
    return coverage, accuracy * coverage


def accuracy_at_confidence__unfiltered(confidences: Any, correct: Any, threshold: float) -> Any:
    """Your accuracy is that of all the predictions, not of those that were kept."""
    coverage, _ = right_accuracy_at_confidence(confidences, correct, threshold)
    return coverage, coverage and np.mean(correct)


def accuracy_at_confidence__percentages(confidences: Any, correct: Any, threshold: float) -> Any:
    """You return percentages. Both numbers are fractions, from 0 to 1."""
    return tuple(100 * x for x in right_accuracy_at_confidence(confidences, correct, threshold))


def accuracy_at_confidence__none_is_nan(confidences: Any, correct: Any, threshold: float) -> Any:
    """When no prediction is kept, your accuracy is NaN, the mean of nothing. The handout says
    what to return."""
    coverage, accuracy = right_accuracy_at_confidence(confidences, correct, threshold)
    return coverage, accuracy if coverage else np.nan


def accuracy_at_confidence__none_is_one(confidences: Any, correct: Any, threshold: float) -> Any:
    """When no prediction is kept, your accuracy is 1. The handout says what to return."""
    coverage, accuracy = right_accuracy_at_confidence(confidences, correct, threshold)
    return coverage, accuracy if coverage else 1.0


def accuracy_at_confidence__none_raises(confidences: Any, correct: Any, threshold: float) -> Any:
    """When no prediction is kept, you divide by zero. The handout says what to return."""
    coverage, accuracy = right_accuracy_at_confidence(confidences, correct, threshold)
    return coverage, accuracy * coverage / coverage


def accuracy_at_confidence__none_right(confidences: Any, correct: Any, threshold: float) -> Any:
    """When every kept prediction is wrong, your coverage is 0. They were still kept."""
    coverage, accuracy = right_accuracy_at_confidence(confidences, correct, threshold)
    return accuracy and coverage, accuracy


def accuracy_at_confidence__rounds_first(confidences: Any, correct: Any, threshold: float) -> Any:
    """You keep predictions just below the threshold, as happens when confidences are rounded
    before they are compared."""
    return right_accuracy_at_confidence(np.round(confidences, 2), correct, threshold)


def accuracy_at_confidence__needs_arrays(confidences: Any, correct: Any, threshold: float) -> Any:
    """Your function fails on a plain list, which cannot be compared with a number."""
    return right_accuracy_at_confidence(confidences >= threshold, correct, 1)


def accuracy_at_confidence__subscripts(confidences: Any, correct: Any, threshold: float) -> Any:
    """You look values up by a Series' index: `series[i]` is not its i-th value. Match the
    vectors by position."""
    looked_up = [[vector[i] for i in range(len(vector))] for vector in (confidences, correct)]
    return right_accuracy_at_confidence(looked_up[0], looked_up[1], threshold)


def accuracy_at_confidence__aligns(confidences: Any, correct: Any, threshold: float) -> Any:
    """Two Series get paired by their indexes, as pandas does by default. Match them by
    position."""
    both = pd.DataFrame({"confidence": confidences, "correct": correct})
    return right_accuracy_at_confidence(both["confidence"], both["correct"], threshold)
