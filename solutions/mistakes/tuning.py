"""Known mistakes in tuning.py. Each docstring is the hint that the student reads."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from tuning import accuracy_by_k as right_accuracy_by_k
from tuning import parameter_grid as right_parameter_grid
from tuning import temporal_split as right_temporal_split

Grid = dict[str, list[Any]]


def parameter_grid__zips_values(grid: Grid) -> Any:
    """You pair the first values, then the second ones, and so on. A grid has every value with
    every other."""
    return [dict(zip(grid, values, strict=True)) for values in zip(*grid.values(), strict=False)]


def parameter_grid__one_name_each(grid: Grid) -> Any:
    """Each of your dicts sets only one name. A combination has a value for every name."""
    return [{name: value} for name, values in grid.items() for value in values]


def parameter_grid__varies_one_at_a_time(grid: Grid) -> Any:
    """You vary one name at a time and leave the others at their first values. Settings
    interact, so a grid has every combination."""
    first = {name: values[0] for name, values in grid.items()}
    return [first | change for change in parameter_grid__one_name_each(grid)]


def parameter_grid__returns_tuples(grid: Grid) -> Any:
    """Your combinations are bare values, without their names. Each should be a dict."""
    return [tuple(settings.values()) for settings in right_parameter_grid(grid)]


def parameter_grid__reuses_one_dict(grid: Grid) -> Any:
    """All your combinations are the same. Appending a dict does not copy it, so later changes
    show in every entry."""
    combinations = right_parameter_grid(grid)
    return combinations[-1:] * len(combinations)


def parameter_grid__only_two_names(grid: Grid) -> Any:
    """You combine only the first two names. A grid may have any number."""
    return right_parameter_grid(dict(list(grid.items())[:2]))


def parameter_grid__sorts_names_only(grid: Grid) -> Any:
    """Your values end up under the wrong names, as happens when the names are sorted and their
    lists are not."""
    return right_parameter_grid(dict(zip(sorted(grid), grid.values(), strict=True)))


def parameter_grid__drops_last(grid: Grid) -> Any:
    """Your last combination is missing. Check where your loop or slice ends."""
    return right_parameter_grid(grid)[:-1]


def parameter_grid__drops_false_values(grid: Grid) -> Any:
    """Values such as False and 0 are missing from your grid. They are settings like any other."""
    return right_parameter_grid({name: list(filter(None, grid[name])) for name in grid})


def parameter_grid__coerces_types(grid: Grid) -> Any:
    """Your values all turn into one type, as they do in a NumPy array. Each should keep its
    own."""
    table = np.array(parameter_grid__returns_tuples(grid))
    return [dict(zip(grid, values, strict=True)) for values in table.tolist()]


def parameter_grid__coerces_each_list(grid: Grid) -> Any:
    """Values of different types in one list turn into one type, as they do in a NumPy array.
    Each should keep its own."""
    return right_parameter_grid({name: np.array(grid[name]).tolist() for name in grid})


def parameter_grid__returns_a_generator(grid: Grid) -> Any:
    """You return a generator, which can be read only once. The handout asks for a list."""
    return (settings for settings in right_parameter_grid(grid))


def parameter_grid__empties_grid(grid: Grid) -> Any:
    """Your combinations are right, but you change the caller's dict or its lists as you go."""
    return right_parameter_grid({name: grid.pop(name) for name in list(grid)})


def _scored(voters: Callable[[int], np.ndarray], y_true: Any, ks: list[int]) -> dict[int, float]:
    """Scores the right vote among the columns that `voters(k)` chooses."""
    widths = {k: voters(k).shape[1] for k in ks}
    return {
        k: right_accuracy_by_k(voters(k), y_true, [n])[n] if n else 0.0 for k, n in widths.items()
    }


def _voted(vote: Callable[[Any], Any], labels: np.ndarray, y_true: Any, ks: list[int]) -> Any:
    return _scored(lambda k: np.array([[vote(row)] for row in labels[:, :k].tolist()]), y_true, ks)


def accuracy_by_k__uses_all_neighbors(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """All the neighbours vote, so every k gets the same accuracy."""
    return _scored(lambda _: neighbor_labels, y_true, ks)


def accuracy_by_k__one_extra(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """One neighbour too many votes for each k. Check where your slice ends."""
    return _scored(lambda k: neighbor_labels[:, : k + 1], y_true, ks)


def accuracy_by_k__one_short(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """One neighbour too few votes. A slice already stops before its end."""
    return _scored(lambda k: neighbor_labels[:, : max(k - 1, 1)], y_true, ks)


def accuracy_by_k__skips_nearest(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """The nearest neighbour gets no vote. Columns count from 0."""
    return _scored(lambda k: neighbor_labels[:, 1 : k + 1], y_true, ks)


def accuracy_by_k__uses_farthest(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """The last k neighbours vote, but each row has the nearest first."""
    return right_accuracy_by_k(neighbor_labels[:, ::-1], y_true, ks)


def accuracy_by_k__uses_only_kth(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """Only the k-th neighbour votes. All of the first k should."""
    return _scored(lambda k: neighbor_labels[:, k - 1 : k], y_true, ks)


def accuracy_by_k__keeps_narrowing(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """Once you have cut the neighbours down for one k, a larger k never gets them back."""
    return _scored(lambda k: neighbor_labels[:, : min(ks[: ks.index(k) + 1])], y_true, ks)


def accuracy_by_k__scores_neighbors(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """You measure how many neighbours have the right label. They should vote first, to give one
    prediction per query."""
    return {k: np.mean(neighbor_labels[:, :k] == np.asarray(y_true)[:, None]) for k in ks}


def accuracy_by_k__any_neighbor(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """You count a query as right if any neighbour has its label. That label has to win the
    vote."""
    matches = neighbor_labels == np.asarray(y_true)[:, None]
    return {k: matches[:, :k].any(axis=1).mean() for k in ks}


def accuracy_by_k__needs_over_half(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """You count a query as right only if its label has over half the votes. A label can win
    with fewer, by a tie or among three classes."""
    matches = neighbor_labels == np.asarray(y_true)[:, None]
    return {k: np.mean(matches[:, :k].mean(axis=1) > 0.5) for k in ks}


def accuracy_by_k__tie_to_nearest(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """A tied vote goes to whichever label comes first in the row. The handout's tie rule is
    about the labels themselves."""
    return _voted(lambda row: max(row, key=row.count), neighbor_labels, y_true, ks)


def accuracy_by_k__tie_to_largest(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """A tied vote goes to the largest label. Reread the handout's tie rule."""
    return _voted(lambda row: max(sorted(row)[::-1], key=row.count), neighbor_labels, y_true, ks)


def accuracy_by_k__assumes_0_and_1(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """Your vote can only give 0 or 1. There may be other labels, more classes, or strings."""
    return _voted(lambda row: int(np.mean(row) > 0.5), neighbor_labels, y_true, ks)


def accuracy_by_k__returns_a_list(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """You return the accuracies alone. The result should map each k to its accuracy."""
    return list(right_accuracy_by_k(neighbor_labels, y_true, ks).values())


def accuracy_by_k__keys_are_positions(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """Your keys are positions in `ks`, not the values of k."""
    return dict(enumerate(accuracy_by_k__returns_a_list(neighbor_labels, y_true, ks)))


def accuracy_by_k__tries_every_k(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """You try every k up to the largest, not just those in `ks`."""
    return right_accuracy_by_k(neighbor_labels, y_true, list(range(1, max(ks) + 1)))


def accuracy_by_k__only_first_k(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """Your result has only the first k. Do you return before the loop has finished?"""
    return right_accuracy_by_k(neighbor_labels, y_true, ks[:1])


def _rescaled(change: Callable[[float], float], labels: Any, y_true: Any, ks: list[int]) -> Any:
    return {k: change(score) for k, score in right_accuracy_by_k(labels, y_true, ks).items()}


def accuracy_by_k__gives_percentages(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """You return percentages. Accuracy here is a fraction, from 0 to 1."""
    return _rescaled(lambda score: 100 * score, neighbor_labels, y_true, ks)


def accuracy_by_k__gives_counts(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """You return the number of right predictions, not their fraction."""
    return _rescaled(lambda score: score * len(y_true), neighbor_labels, y_true, ks)


def accuracy_by_k__gives_error_rates(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """You measure the predictions that are wrong, not those that are right."""
    return _rescaled(lambda score: 1 - score, neighbor_labels, y_true, ks)


def accuracy_by_k__rounds(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """You round to two places, but close values of k differ by less."""
    return _rescaled(lambda score: round(score, 2), neighbor_labels, y_true, ks)


def accuracy_by_k__subscripts_series(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """You look labels up by a Series' index: `y_true[i]` is not its i-th value. Match them with
    the rows by position."""
    return right_accuracy_by_k(neighbor_labels, [y_true[i] for i in range(len(y_true))], ks)


def accuracy_by_k__sorts_ks_in_place(neighbor_labels: Any, y_true: Any, ks: list[int]) -> Any:
    """Your accuracies are right, but you change the caller's list of ks, as sorting in place
    does."""
    ks.sort()
    return right_accuracy_by_k(neighbor_labels, y_true, ks)


def temporal_split__cutoff_is_past(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """You put rows at the cutoff itself in the past. They are not before it."""
    return frame[frame[column] <= cutoff], frame[frame[column] > cutoff]


def temporal_split__loses_cutoff_rows(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """Rows at the cutoff itself are in neither part. Every row belongs in exactly one."""
    return frame[frame[column] < cutoff], frame[frame[column] > cutoff]


def temporal_split__cutoff_in_both(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """Rows at the cutoff itself are in both parts, so you would test on training data."""
    return frame[frame[column] <= cutoff], frame[frame[column] >= cutoff]


def temporal_split__is_swapped(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """You return the future first, so you would train on it."""
    return right_temporal_split(frame, column, cutoff)[::-1]


def temporal_split__sorts_rows(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """Your rows come out sorted by time. They should keep their original order."""
    return right_temporal_split(frame.sort_values(column, kind="stable"), column, cutoff)


def temporal_split__sorts_by_index(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """Your rows come out sorted by index. They should keep their original order."""
    return right_temporal_split(frame.sort_index(kind="stable"), column, cutoff)


def _cut_at(position: int, frame: pd.DataFrame) -> Any:
    return frame.iloc[:position], frame.iloc[position:]


def temporal_split__cuts_by_count(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """Your parts have the right sizes, but you cut the frame at one position. It need not be
    sorted."""
    return _cut_at((frame[column] < cutoff).sum(), frame)


def temporal_split__cuts_at_first_future(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """You cut the frame at its first future row. It need not be sorted, so past rows can follow."""
    return _cut_at((frame[column] < cutoff).cummin().sum(), frame)


def temporal_split__bisects(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """You find one cut by binary search, which works only on a sorted frame."""
    return _cut_at(frame[column].searchsorted(cutoff), frame)


def temporal_split__drops_by_index(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """You lose future rows that share an index label with a past row. An index need not be
    unique."""
    past = frame[frame[column] < cutoff]
    return past, frame.drop(past.index)


def temporal_split__positions_as_labels(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """You use row positions as index labels. They agree only under the default index."""
    is_past = frame[column] < cutoff
    return frame.loc[np.flatnonzero(is_past)], frame.loc[np.flatnonzero(~is_past)]


def temporal_split__drops_the_column(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """The time column is missing from your parts. They should hold whole rows."""
    return tuple(part.drop(columns=column) for part in right_temporal_split(frame, column, cutoff))


def temporal_split__only_the_column(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """Your parts hold only the time column. They should hold whole rows."""
    return tuple(part[column] for part in right_temporal_split(frame, column, cutoff))


def temporal_split__index_becomes_column(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """Your parts have an extra column: resetting an index keeps the old one as a column."""
    return right_temporal_split(frame.reset_index(), column, cutoff)


def temporal_split__adds_a_column(frame: pd.DataFrame, column: str, cutoff: Any) -> Any:
    """Your parts are right, but you change the caller's frame. Assigning to a column, even a new
    one, does that."""
    parts = right_temporal_split(frame, column, cutoff)
    frame["is_past"] = frame[column] < cutoff
    return parts
