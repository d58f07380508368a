"""Known mistakes in knn.py. Each docstring is the hint that the student reads."""

from collections import Counter
from collections.abc import Callable
from typing import Any, ClassVar, TypeAlias

import numpy as np
from scipy import sparse

from knn import KNNClassifier as right_KNNClassifier
from knn import majority_vote as right_majority_vote
from knn import nearest_neighbors as right_nearest_neighbors
from knn import pairwise_distances as right_pairwise_distances
from knn import term_contributions as right_term_contributions

Matrix: TypeAlias = sparse.csr_array
Vocabulary = dict[str, int]
METRICS = ("cosine", "jaccard", "euclidean")


class _Pairs:
    """The terms of the distance formulas, each shaped to broadcast to queries by train."""

    def __init__(self, queries: Matrix, train: Matrix) -> None:
        self.dots = (queries @ train.T).toarray()
        self.shared = (abs(queries.sign()) @ abs(train.sign()).T).toarray()
        self.q_length, self.t_length = _norms(queries)[:, None], _norms(train)[None, :]
        self.q_sum, self.t_sum = queries.sum(axis=1)[:, None], train.sum(axis=1)[None, :]
        self.q_size, self.t_size = np.diff(queries.indptr)[:, None], np.diff(train.indptr)[None, :]
        self.either = self.q_size + self.t_size - self.shared


def _norms(rows: Matrix) -> np.ndarray:
    return np.sqrt(rows.power(2).sum(axis=1))


def _over(top: np.ndarray, bottom: np.ndarray, if_undefined: float = 0) -> np.ndarray:
    return np.where(bottom == 0, if_undefined, top / np.where(bottom == 0, 1, bottom))


def _wrong_for(
    wrong: str, queries: Matrix, train: Matrix, metric: str, formula: Callable[[_Pairs, Any], Any]
) -> np.ndarray:
    """The right distances, unless `metric` is the `wrong` one: then `formula(pairs, right)`."""
    right = right_pairwise_distances(queries, train, metric)
    return formula(_Pairs(queries, train), right) if metric == wrong else right


def pairwise_distances__cosine_similarity(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """For cosine you return the similarity, which is large for close rows. A distance is small
    for them."""
    return _wrong_for("cosine", queries, train, metric, lambda _, right: 1 - right)


def pairwise_distances__cosine_negated(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """For cosine you return minus the similarity. The order is right, but a row should be at
    distance 0 from itself."""
    return _wrong_for("cosine", queries, train, metric, lambda _, right: right - 1)


def pairwise_distances__cosine_unscaled(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """You take the dot product as the cosine similarity. That holds only for rows of unit
    length, and these need not be."""
    return _wrong_for("cosine", queries, train, metric, lambda p, _: 1 - p.dots)


def pairwise_distances__scales_only_query(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """For cosine you divide by the query's length, but not by the training row's."""
    return _wrong_for("cosine", queries, train, metric, lambda p, _: 1 - _over(p.dots, p.q_length))


def pairwise_distances__scales_only_train(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """For cosine you divide by the training row's length, but not by the query's."""
    return _wrong_for("cosine", queries, train, metric, lambda p, _: 1 - _over(p.dots, p.t_length))


def pairwise_distances__cosine_lacks_root(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """For cosine you divide by the rows' squared lengths, not by their lengths."""
    return _wrong_for(
        "cosine", queries, train, metric, lambda p, d: 1 - _over(1 - d, p.q_length * p.t_length)
    )


def pairwise_distances__cosine_by_sums(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """For cosine you divide by the rows' sums, not by their Euclidean lengths."""
    return _wrong_for(
        "cosine", queries, train, metric, lambda p, _: 1 - _over(p.dots, p.q_sum * p.t_sum)
    )


def pairwise_distances__cosine_adds_norms(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """For cosine you divide by the sum of the two lengths. Try it on a row and itself."""
    return _wrong_for(
        "cosine", queries, train, metric, lambda p, _: 1 - _over(p.dots, p.q_length + p.t_length)
    )


def pairwise_distances__cosine_clamped(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """Your cosine is wrong for rows shorter than 1, because you never divide by less than 1.
    Only a length of 0 needs a guard."""
    return _wrong_for(
        "cosine",
        queries,
        train,
        metric,
        lambda p, _: 1 - p.dots / (p.q_length * p.t_length).clip(1),
    )


def pairwise_distances__cosine_empty_nan(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """The cosine distance to an empty row comes out as NaN, because its length is 0. The
    handout says what it should be."""
    return _wrong_for(
        "cosine", queries, train, metric, lambda p, d: np.where(p.q_size * p.t_size, d, np.nan)
    )


def pairwise_distances__cosine_empty_zero(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """You put an empty row at cosine distance 0, which makes it everything's nearest neighbour.
    It is the similarity that is 0."""
    return _wrong_for(
        "cosine", queries, train, metric, lambda p, d: np.where(p.q_size * p.t_size, d, 0)
    )


def pairwise_distances__cosine_two_empty(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """You put two empty rows at cosine distance 0. That is Jaccard's rule; cosine's differs."""
    return _wrong_for("cosine", queries, train, metric, lambda p, d: np.where(p.either, d, 0))


def pairwise_distances__jaccard_similarity(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """For Jaccard you return the similarity, which is large for close rows. A distance is small
    for them."""
    return _wrong_for("jaccard", queries, train, metric, lambda _, right: 1 - right)


def pairwise_distances__jaccard_overlap(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """For Jaccard you return the share of words in common. That is the similarity, not the
    distance."""
    return _wrong_for("jaccard", queries, train, metric, lambda p, _: _over(p.shared, p.either))


def pairwise_distances__jaccard_on_counts(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """Your Jaccard distance depends on the values in the rows. It should ask only whether each
    word is present."""

    def on_counts(pairs: _Pairs, _: Any) -> np.ndarray:
        return 1 - _over(pairs.dots, pairs.q_sum + pairs.t_sum - pairs.dots, 1)

    return _wrong_for("jaccard", queries, train, metric, on_counts)


def pairwise_distances__jaccard_capped(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """For Jaccard you cap values at 1, which leaves fractions as they are. A word is present
    however small its weight."""
    if metric == "jaccard":
        queries, train = queries.minimum(1), train.minimum(1)
    return pairwise_distances__jaccard_on_counts(queries, train, metric)


def pairwise_distances__jaccard_truncated(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """For Jaccard you treat a word whose weight is below 1 as absent. Any weight but 0 means
    that it is present."""
    if metric == "jaccard":
        queries, train = queries.astype(int), train.astype(int)
    return right_pairwise_distances(queries, train, metric)


def pairwise_distances__jaccard_weighted(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """You compute the weighted Jaccard distance, from the smaller and larger of each count.
    Here only presence matters."""

    def weighted(pairs: _Pairs, _: Any) -> np.ndarray:
        smaller = (pairs.q_sum + pairs.t_sum - _manhattan(queries, train)) / 2
        return 1 - _over(smaller, pairs.q_sum + pairs.t_sum - smaller, 1)

    return _wrong_for("jaccard", queries, train, metric, weighted)


def pairwise_distances__jaccard_union(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """Your "words in either" counts the shared words twice, once for each row."""
    return _wrong_for(
        "jaccard", queries, train, metric, lambda p, _: 1 - _over(p.shared, p.either + p.shared, 1)
    )


def pairwise_distances__jaccard_is_dice(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """For Jaccard you compute the Dice distance, which gives shared words double weight."""
    return _wrong_for("jaccard", queries, train, metric, lambda _, right: right / (2 - right))


def pairwise_distances__jaccard_boolean(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """You never find more than one shared word. A product of boolean matrices is boolean, so it
    cannot count."""

    def boolean(pairs: _Pairs, _: Any) -> np.ndarray:
        shared = np.minimum(pairs.shared, 1)
        return 1 - _over(shared, pairs.q_size + pairs.t_size - shared, 1)

    return _wrong_for("jaccard", queries, train, metric, boolean)


def pairwise_distances__jaccard_empty_nan(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """The Jaccard distance of two empty rows comes out as NaN, from 0 / 0. The handout says
    what it should be."""
    return _wrong_for("jaccard", queries, train, metric, lambda p, d: np.where(p.either, d, np.nan))


def pairwise_distances__jaccard_empty_one(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """You put two empty rows at Jaccard distance 1, but they hold the same set of words."""
    return _wrong_for("jaccard", queries, train, metric, lambda p, d: np.where(p.either, d, 1))


def pairwise_distances__jaccard_one_empty(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """Your Jaccard distance is 0 when either row is empty. That rule is for two empty rows."""
    return _wrong_for(
        "jaccard", queries, train, metric, lambda p, d: np.where(p.q_size * p.t_size, d, 0)
    )


def pairwise_distances__euclidean_squared(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """You return the square of the Euclidean distance. The order is right, but not the values."""
    return _wrong_for("euclidean", queries, train, metric, lambda _, right: right**2)


def _manhattan(queries: Matrix, train: Matrix) -> np.ndarray:
    def from_query(query: Matrix) -> np.ndarray:
        near = train[:, query.indices].toarray()
        return abs(train).sum(axis=1) + (abs(near - query.data) - abs(near)).sum(axis=1)

    return np.array([from_query(queries[[row]]) for row in range(queries.shape[0])])


def pairwise_distances__is_manhattan(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """For Euclidean you add up absolute differences. That is the distance along the axes, not
    along the straight line."""
    return _wrong_for("euclidean", queries, train, metric, lambda *_: _manhattan(queries, train))


def pairwise_distances__euclidean_scaled(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """You scale the rows to unit length before the Euclidean distance. It is on the rows as
    they are given."""
    if metric == "euclidean":
        queries, train = (
            Matrix(m * _over(np.ones(1), _norms(m))[:, None]) for m in (queries, train)
        )
    return right_pairwise_distances(queries, train, metric)


def pairwise_distances__assumes_unit_rows(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """Your Euclidean distance takes every row's length to be 1, but rows can have any length."""
    return _wrong_for(
        "euclidean", queries, train, metric, lambda p, _: np.sqrt(np.maximum(2 - 2 * p.dots, 0))
    )


def pairwise_distances__euclidean_one_dot(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """Your Euclidean distance subtracts the dot product only once. Expand the square again, and
    try it on a row and itself."""
    return _wrong_for("euclidean", queries, train, metric, lambda p, d: np.sqrt(d**2 + p.dots))


def pairwise_distances__euclidean_adds(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """Your Euclidean distance is the length of the rows' sum, not of their difference."""
    return right_pairwise_distances(queries, -train if metric == "euclidean" else train, metric)


def pairwise_distances__euclidean_binary(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """Your Euclidean distance is on word presence. Only Jaccard is; this one uses the values."""
    return _wrong_for(
        "euclidean", queries, train, metric, lambda p, _: np.sqrt(p.either - p.shared)
    )


def pairwise_distances__ignores_metric(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """You return cosine distances, whatever `metric` says."""
    return right_pairwise_distances(queries, train)


def pairwise_distances__wrong_default(queries: Any, train: Any, metric: str = "euclidean") -> Any:
    """When `metric` is not given, you use Euclidean. Compare your default with the handout's."""
    return right_pairwise_distances(queries, train, metric)


def pairwise_distances__accepts_any_name(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """An unknown metric raises no ValueError, so a typing slip would go unnoticed. What happens
    when none of the three names matches?"""
    return right_pairwise_distances(queries, train, metric if metric in METRICS else "cosine")


def pairwise_distances__unknown_key_error(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """An unknown metric raises KeyError. The handout names the exception to raise."""
    if metric not in METRICS:
        raise KeyError(metric)
    return right_pairwise_distances(queries, train, metric)


def pairwise_distances__is_transposed(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """Your result has a row per training row. It should have a row per query."""
    return right_pairwise_distances(queries, train, metric).T


def pairwise_distances__ignores_case(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """You accept a metric's name in any letter case. Only the three names as written are valid."""
    return right_pairwise_distances(queries, train, metric.lower())


def pairwise_distances__is_sparse(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """Your distances are right, but sparse. Few distances are 0, so they should be dense."""
    return Matrix(right_pairwise_distances(queries, train, metric))


def pairwise_distances__truncates(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """Your distances lose their fractions when the rows hold integers. Check the dtype of your
    result."""
    return right_pairwise_distances(queries, train, metric).astype(queries.dtype)


def pairwise_distances__binarizes_inputs(queries: Any, train: Any, metric: str = "cosine") -> Any:
    """For Jaccard you change the caller's own matrices in place, which spoils any later
    distance."""
    if metric == "jaccard":
        queries.data[:] = train.data[:] = 1
    return right_pairwise_distances(queries, train, metric)


def _picked(queries: Matrix, train: Matrix, k: int, metric: str, pick: Callable[..., Any]) -> Any:
    """`pick` chooses columns from each query's training rows, ranked nearest first."""
    right_nearest_neighbors(queries[:1], train, k, metric)
    distances = right_pairwise_distances(queries, train, metric)
    indices = pick(np.argsort(distances, axis=1, kind="stable"))
    return np.take_along_axis(distances, indices, axis=1), indices


def nearest_neighbors__farthest(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """You return the farthest rows. These are distances, not similarities: small means near."""
    return _picked(queries, train, k, metric, lambda ranked: ranked[:, ::-1][:, :k])


def nearest_neighbors__last_k(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """You take the wrong end of the sorted distances, and so return the farthest rows."""
    return _picked(queries, train, k, metric, lambda ranked: ranked[:, -k:])


def nearest_neighbors__skips_first(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """You leave out the nearest row. Queries are not training rows, so there is no "self" to
    skip."""
    return _picked(queries, train, k, metric, lambda ranked: ranked[:, 1 : k + 1])


def nearest_neighbors__one_short(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """You return one neighbour too few. A slice already stops before its end."""
    return _picked(queries, train, k, metric, lambda ranked: ranked[:, : k - 1])


def nearest_neighbors__one_extra(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """You return one neighbour too many. Check where your slice ends."""
    return _picked(queries, train, k, metric, lambda ranked: ranked[:, : k + 1])


def nearest_neighbors__reversed(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """You find the right rows, but put the nearest last."""
    return tuple(part[:, ::-1] for part in right_nearest_neighbors(queries, train, k, metric))


def nearest_neighbors__by_index(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """You find the right rows, but list them by row number instead of nearest first."""
    return _picked(queries, train, k, metric, lambda ranked: np.sort(ranked[:, :k]))


def nearest_neighbors__unsorted(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """You find the right rows, but not nearest first. A partition promises no order within the
    part that it selects."""
    distances = right_pairwise_distances(queries, train, metric)
    return _picked(queries, train, k, metric, lambda _: np.argpartition(distances, k - 1)[:, :k])


def nearest_neighbors__skips_equal(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """You pass over training rows at distance 0. A row that equals the query is its nearest
    neighbour."""
    distances = right_pairwise_distances(queries, train, metric)
    order = np.argsort(np.where(distances < 1e-9, np.inf, distances))
    return _picked(queries, train, k, metric, lambda _: order[:, :k])


def nearest_neighbors__repeats_rows(
    queries: Any, train: Any, k: int, metric: str = "cosine"
) -> Any:
    """Of equally distant rows you list the first several times, as happens when a row is looked
    up by its distance."""
    distances, _ = right_nearest_neighbors(queries, train, k, metric)
    every = right_pairwise_distances(queries, train, metric)
    return distances, (distances[:, :, None] == every[:, None, :]).argmax(axis=2)


def nearest_neighbors__swapped(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """You return the indices first and the distances second. Check the handout's order."""
    return right_nearest_neighbors(queries, train, k, metric)[::-1]


def nearest_neighbors__only_index(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """You return only the indices. The caller needs the distances as well."""
    return right_nearest_neighbors(queries, train, k, metric)[1]


def nearest_neighbors__from_one(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """Your indices count from 1, but they will index rows, which count from 0."""
    distances, indices = right_nearest_neighbors(queries, train, k, metric)
    return distances, indices + 1


def nearest_neighbors__similarity(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """Your rows are right, but you return 1 minus their distances."""
    distances, indices = right_nearest_neighbors(queries, train, k, metric)
    return 1 - distances, indices


def nearest_neighbors__mismatched(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """Your indices are right, but your distances are those of the first k training rows, not of
    the rows that you chose."""
    _, indices = right_nearest_neighbors(queries, train, k, metric)
    return right_pairwise_distances(queries, train[:k], metric), indices


def nearest_neighbors__all_columns(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """Your indices are right, but you return the distances to every training row."""
    _, indices = right_nearest_neighbors(queries, train, k, metric)
    return right_pairwise_distances(queries, train, metric), indices


def nearest_neighbors__squeezes(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """With one query, or with k = 1, your results lose a dimension. They are always queries by
    k."""
    return tuple(part.squeeze() for part in right_nearest_neighbors(queries, train, k, metric))


def nearest_neighbors__only_cosine(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """You search by cosine, whatever `metric` says."""
    return right_nearest_neighbors(queries, train, k)


def nearest_neighbors__wrong_default(
    queries: Any, train: Any, k: int, metric: str = "euclidean"
) -> Any:
    """When `metric` is not given, you use Euclidean. Compare your default with the handout's."""
    return right_nearest_neighbors(queries, train, k, metric)


def nearest_neighbors__any_k(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """An impossible k gets an answer instead of a ValueError. A slice never complains about its
    bounds."""
    return _picked(queries, train, 1, metric, lambda ranked: ranked[:, :k])


def nearest_neighbors__large_k(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """A k above the number of training rows gets an answer instead of a ValueError."""
    return right_nearest_neighbors(queries, train, min(k, train.shape[0]), metric)


def nearest_neighbors__small_k(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """A k below 1 gets an answer instead of a ValueError. The range has two ends."""
    return _picked(queries, train, max(k, 1), metric, lambda ranked: ranked[:, :k])


def nearest_neighbors__zero_k(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """k = 0 gets an answer instead of a ValueError. No neighbours cannot vote."""
    return _picked(queries, train, k or 1, metric, lambda ranked: ranked[:, :k])


def nearest_neighbors__refuses_all(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """A k equal to the number of training rows fails, but it is allowed. Check your bound, and
    any position that you pass to a partition."""
    if k == train.shape[0]:
        raise ValueError("k is too large")
    return right_nearest_neighbors(queries, train, k, metric)


def nearest_neighbors__refuses_one(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """You refuse k = 1, but it is allowed."""
    return right_nearest_neighbors(queries, train, 0 if k == 1 else k, metric)


def nearest_neighbors__k_by_query(queries: Any, train: Any, k: int, metric: str = "cosine") -> Any:
    """You refuse a k above the number of queries. Neighbours come from the training rows."""
    return right_nearest_neighbors(queries, train, 0 if k > queries.shape[0] else k, metric)


def _each_row(choose: Callable[[Any], Any], neighbor_labels: np.ndarray) -> np.ndarray:
    return np.array([choose(row) for row in neighbor_labels.tolist()])


def majority_vote__tie_to_nearest(neighbor_labels: np.ndarray) -> np.ndarray:
    """A tied vote goes to whichever label comes first in the row. The handout's tie rule is
    about the labels themselves."""
    return _each_row(lambda row: max(row, key=row.count), neighbor_labels)


def majority_vote__tie_to_farthest(neighbor_labels: np.ndarray) -> np.ndarray:
    """A tied vote goes to whichever label comes last in the row. The handout's tie rule is
    about the labels themselves."""
    return majority_vote__tie_to_nearest(neighbor_labels[:, ::-1])


def majority_vote__tie_to_largest(neighbor_labels: np.ndarray) -> np.ndarray:
    """A tied vote goes to the largest label. Reread the handout's tie rule."""
    return _each_row(lambda row: max(row, key=lambda x: (row.count(x), x)), neighbor_labels)


def majority_vote__tie_as_text(neighbor_labels: np.ndarray) -> np.ndarray:
    """A tie between integers can go to the larger, as it does when they are ordered as text or
    taken in the order of a set."""
    return _each_row(lambda row: max(sorted(row, key=str), key=row.count), neighbor_labels)


def majority_vote__tie_to_any_smallest(neighbor_labels: np.ndarray) -> np.ndarray:
    """A tied vote goes to the smallest label of the whole row, even one with fewer votes. Only
    the tied labels can win."""

    def choose(row: list[Any]) -> Any:
        (label, most), *others = Counter(row).most_common()
        return min(row) if others and others[0][1] == most else label

    return _each_row(choose, neighbor_labels)


def majority_vote__takes_nearest(neighbor_labels: np.ndarray) -> np.ndarray:
    """You return the nearest neighbour's label. All k neighbours should have a vote."""
    return neighbor_labels[:, 0]


def majority_vote__takes_largest(neighbor_labels: np.ndarray) -> np.ndarray:
    """You return each row's largest label. Compare the labels' counts, not the labels."""
    return _each_row(max, neighbor_labels)


def majority_vote__takes_smallest(neighbor_labels: np.ndarray) -> np.ndarray:
    """You return each row's smallest label, even when another has more votes."""
    return _each_row(min, neighbor_labels)


def majority_vote__takes_rarest(neighbor_labels: np.ndarray) -> np.ndarray:
    """You return the label with the fewest votes, not the most."""
    return _each_row(lambda row: min(sorted(row), key=row.count), neighbor_labels)


def majority_vote__takes_median(neighbor_labels: np.ndarray) -> np.ndarray:
    """You return the middle label of each row. With three classes it need not be the commonest."""
    return _each_row(lambda row: sorted(row)[(len(row) - 1) // 2], neighbor_labels)


def majority_vote__weighs_by_rank(neighbor_labels: np.ndarray) -> np.ndarray:
    """You give nearer neighbours more weight. Here each has one vote."""
    return _each_row(
        lambda row: max(
            sorted(row), key=lambda label: sum(1 / n for n, x in enumerate(row, 1) if x == label)
        ),
        neighbor_labels,
    )


def majority_vote__rounds_the_mean(neighbor_labels: np.ndarray) -> np.ndarray:
    """You round the mean label. Labels are names, not amounts: the mean of 0 and 2 is no vote
    for 1, and strings have no mean."""
    return np.round(neighbor_labels.mean(axis=1)).astype(int)


def majority_vote__assumes_0_and_1(neighbor_labels: np.ndarray) -> np.ndarray:
    """Your vote can only give 0 or 1. There may be other labels, more classes, or strings."""
    return (neighbor_labels.mean(axis=1) > 0.5).astype(int)


def majority_vote__half_is_enough(neighbor_labels: np.ndarray) -> np.ndarray:
    """Your vote can only give 0 or 1, and a tie goes to 1. There may be other labels, and the
    tie rule is different."""
    return (neighbor_labels.mean(axis=1) >= 0.5).astype(int)


def majority_vote__uses_bincount(neighbor_labels: np.ndarray) -> np.ndarray:
    """Your counting works only for integers from 0 up, as `np.bincount` does. Labels may be
    negative, or strings."""
    return np.array([np.bincount(row).argmax() for row in neighbor_labels])


def majority_vote__casts_to_int(neighbor_labels: np.ndarray) -> np.ndarray:
    """Your function fails on string labels. Treat labels as names to count, not as numbers."""
    return right_majority_vote(neighbor_labels).astype(int)


def majority_vote__cuts_strings(neighbor_labels: np.ndarray) -> np.ndarray:
    """Your string labels are cut short. A NumPy string array has a fixed width, set when it is
    made."""
    winners = right_majority_vote(neighbor_labels)
    return winners.astype(np.array(winners[0]).dtype)


def majority_vote__keeps_first_letters(neighbor_labels: np.ndarray) -> np.ndarray:
    """Your string labels are cut to one letter, the width of an array made with `dtype=str`."""
    winners = right_majority_vote(neighbor_labels)
    return winners.astype("U1") if winners.dtype.kind == "U" else winners


def majority_vote__returns_position(neighbor_labels: np.ndarray) -> np.ndarray:
    """You return the winner's position among all the sorted labels, not the label itself."""
    return np.searchsorted(np.unique(neighbor_labels), right_majority_vote(neighbor_labels))


def majority_vote__returns_row_position(neighbor_labels: np.ndarray) -> np.ndarray:
    """You return the winner's position among its row's distinct labels, not the label itself."""
    return _each_row(lambda row: np.unique(row, return_counts=True)[1].argmax(), neighbor_labels)


def majority_vote__returns_count(neighbor_labels: np.ndarray) -> np.ndarray:
    """You return the winner's number of votes, not its label."""
    return _each_row(lambda row: max(Counter(row).values()), neighbor_labels)


def majority_vote__wrong_axis(neighbor_labels: np.ndarray) -> np.ndarray:
    """You vote down each column. A query's neighbours lie along its row."""
    return right_majority_vote(neighbor_labels.T)


def majority_vote__sorts_in_place(neighbor_labels: np.ndarray) -> np.ndarray:
    """Your votes are right, but you change the caller's array, as sorting in place does. Its rows
    must stay nearest first."""
    neighbor_labels.sort(axis=1)
    return right_majority_vote(neighbor_labels)


def _times(factor: float, query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    parts = right_term_contributions(query, neighbor, vocabulary)
    return {token: part * factor for token, part in parts.items()}


def term_contributions__unscaled(query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    """Your values sum to the dot product. That is the cosine similarity only for rows of unit
    length, and these need not be."""
    return _times(_norms(query)[0] * _norms(neighbor)[0], query, neighbor, vocabulary)


def term_contributions__query_only(query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    """You divide by the query's length, but not by the neighbour's."""
    return _times(_norms(neighbor)[0], query, neighbor, vocabulary)


def term_contributions__other_only(query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    """You divide by the neighbour's length, but not by the query's."""
    return _times(_norms(query)[0], query, neighbor, vocabulary)


def term_contributions__lacks_root(query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    """You divide by the rows' squared lengths, not by their lengths."""
    return _times(1 / (_norms(query)[0] * _norms(neighbor)[0] or 1), query, neighbor, vocabulary)


def term_contributions__sums_to_1(query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    """Your values sum to 1. They should sum to the similarity, so that a weak match shows."""
    total = sum(right_term_contributions(query, neighbor, vocabulary).values())
    return _times(1 / (total or 1), query, neighbor, vocabulary)


def term_contributions__cut_rows(query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    """Your lengths cover only the shared tokens. The other tokens make a row longer too."""
    return right_term_contributions(query * neighbor.sign(), neighbor * query.sign(), vocabulary)


def term_contributions__presence(query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    """Every shared token gets the same part, as if the rows held only ones. Their values
    matter."""
    return right_term_contributions(query.sign(), neighbor.sign(), vocabulary)


def _padded(rows: Any, query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    present = set(rows.indices.tolist())
    zeros = {token: 0.0 for token, column in vocabulary.items() if column in present}
    return zeros | right_term_contributions(query, neighbor, vocabulary)


def term_contributions__all_tokens(query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    """Your dict has every token of the vocabulary. Only the shared ones belong in it."""
    return dict.fromkeys(vocabulary, 0.0) | right_term_contributions(query, neighbor, vocabulary)


def term_contributions__either_row(query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    """Your dict has the tokens of either row. Only those in both belong in it."""
    return _padded(query + neighbor, query, neighbor, vocabulary)


def term_contributions__all_query(query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    """Your dict has all the query's tokens, even those that the neighbour lacks."""
    return _padded(query, query, neighbor, vocabulary)


def term_contributions__by_column(query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    """Your keys are column numbers. An explanation needs the tokens."""
    parts = right_term_contributions(query, neighbor, vocabulary)
    return {vocabulary[token]: part for token, part in parts.items()}


def term_contributions__key_order(query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    """You take a column's token from its position in the dict. The dict's value is the column,
    and the two need not agree."""
    return right_term_contributions(query, neighbor, {t: i for i, t in enumerate(vocabulary)})


def term_contributions__drops_small(query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    """You leave out shared tokens whose part is small. Every shared token belongs in the dict."""
    parts = right_term_contributions(query, neighbor, vocabulary)
    return {token: part for token, part in parts.items() if part > 1e-3}


def term_contributions__rounds(query: Matrix, neighbor: Matrix, vocabulary: Vocabulary) -> Any:
    """You round the parts, so they no longer sum to the similarity."""
    parts = right_term_contributions(query, neighbor, vocabulary)
    return {token: round(part, 3) for token, part in parts.items()}


class KNNClassifier__fit_returns_none(right_KNNClassifier):
    """Your `fit` returns nothing, so `KNNClassifier().fit(X, y).predict(X)` cannot work."""

    def fit(self, X: Matrix, y: Any) -> Any:
        super().fit(X, y)


class KNNClassifier__ignores_k(right_KNNClassifier):
    """Five neighbours vote, whatever `k` says."""

    def __init__(self, k: int = 5, metric: str = "cosine") -> None:
        super().__init__(5, metric)


class KNNClassifier__asks_only_nearest(right_KNNClassifier):
    """You predict the nearest row's label, whatever `k` says. All k neighbours should vote."""

    def __init__(self, k: int = 5, metric: str = "cosine") -> None:
        super().__init__(1, metric)


class KNNClassifier__one_extra_neighbor(right_KNNClassifier):
    """One neighbour too many takes part in your vote."""

    def __init__(self, k: int = 5, metric: str = "cosine") -> None:
        super().__init__(k + 1, metric)


class KNNClassifier__makes_k_odd(right_KNNClassifier):
    """With an even `k`, one neighbour too few votes. Ties need no avoiding: they have a rule."""

    def __init__(self, k: int = 5, metric: str = "cosine") -> None:
        super().__init__(k if k % 2 else k - 1, metric)


class KNNClassifier__ignores_metric(right_KNNClassifier):
    """You search by cosine, whatever `metric` says. Does the search ever hear of it?"""

    def __init__(self, k: int = 5, metric: str = "cosine") -> None:
        super().__init__(k)


class KNNClassifier__wrong_default_k(right_KNNClassifier):
    """When `k` is not given, three neighbours vote. Compare your default with the handout's."""

    def __init__(self, k: int = 3, metric: str = "cosine") -> None:
        super().__init__(k, metric)


class KNNClassifier__wrong_default_metric(right_KNNClassifier):
    """When `metric` is not given, you use Euclidean. Compare your default with the handout's."""

    def __init__(self, k: int = 5, metric: str = "euclidean") -> None:
        super().__init__(k, metric)


class KNNClassifier__keeps_first_fit(right_KNNClassifier):
    """A second `fit` has no effect. It should replace what the classifier knew."""

    def fit(self, X: Matrix, y: Any) -> Any:
        return self if hasattr(self, "train") else super().fit(X, y)


class KNNClassifier__accumulates_fits(right_KNNClassifier):
    """A second `fit` adds to the rows of the first. It should replace them."""

    def fit(self, X: Matrix, y: Any) -> Any:
        if hasattr(self, "train"):
            X, y = sparse.vstack([self.train, X], format="csr"), [*self.labels, *y]
        return super().fit(X, y)


class KNNClassifier__shares_state(right_KNNClassifier):
    """Fitting one classifier changes another. What it learns belongs on the instance, not on
    the class or the module."""

    learned: ClassVar[dict[str, Any]] = {}

    def fit(self, X: Matrix, y: Any) -> Any:
        self.learned.update(X=X, y=y)
        return self

    def predict(self, X: Matrix) -> np.ndarray:
        super().fit(**self.learned)
        return super().predict(X)


class _Voter(right_KNNClassifier):
    """Keeps `y` as it was given, and leaves the vote to `decide`."""

    decide: Callable[..., Any]

    def fit(self, X: Matrix, y: Any) -> Any:
        self.y = y
        return super().fit(X, y)

    def predict(self, X: Matrix) -> Any:
        return self.decide(*right_nearest_neighbors(X, self.train, self.k, self.metric))


class KNNClassifier__subscripts_series(_Voter):
    """You look labels up by a Series' index: `y[i]` is not its i-th value. Neighbours are found
    by position."""

    def decide(self, distances: np.ndarray, indices: np.ndarray) -> Any:
        return right_majority_vote(np.array([[self.y[i] for i in row] for row in indices]))


class KNNClassifier__needs_an_array(_Voter):
    """Your classifier works only when `y` is a NumPy array. A list or a Series cannot be
    indexed by a 2-D array."""

    def decide(self, distances: np.ndarray, indices: np.ndarray) -> Any:
        return right_majority_vote(self.y[indices])


class KNNClassifier__votes_on_indices(_Voter):
    """You vote on the neighbours' row numbers, not on their labels."""

    def decide(self, distances: np.ndarray, indices: np.ndarray) -> Any:
        return right_majority_vote(indices)


class KNNClassifier__does_not_vote(_Voter):
    """You return all the neighbours' labels. Each query needs one."""

    def decide(self, distances: np.ndarray, indices: np.ndarray) -> Any:
        return self.labels[indices]


class KNNClassifier__tie_to_nearest(_Voter):
    """A tied vote goes to the nearer neighbour's label. The handout's tie rule is about the
    labels themselves."""

    def decide(self, distances: np.ndarray, indices: np.ndarray) -> Any:
        return majority_vote__tie_to_nearest(self.labels[indices])


class KNNClassifier__tie_to_largest(_Voter):
    """A tied vote goes to the largest label. Reread the handout's tie rule."""

    def decide(self, distances: np.ndarray, indices: np.ndarray) -> Any:
        return majority_vote__tie_to_largest(self.labels[indices])


class KNNClassifier__weighs_by_distance(_Voter):
    """You give nearer neighbours more weight. Here each has one vote."""

    def decide(self, distances: np.ndarray, indices: np.ndarray) -> Any:
        classes = np.unique(self.labels)
        votes = [((self.labels[indices] == c) / (distances + 1e-9)).sum(axis=1) for c in classes]
        return classes[np.argmax(votes, axis=0)]


class KNNClassifier__predicts_positions(right_KNNClassifier):
    """You predict each label's position among the sorted labels, not the label itself."""

    def fit(self, X: Matrix, y: Any) -> Any:
        return super().fit(X, np.unique(y, return_inverse=True)[1])


class KNNClassifier__casts_to_int(right_KNNClassifier):
    """Your classifier fails on string labels. Treat labels as names to count, not as numbers."""

    def fit(self, X: Matrix, y: Any) -> Any:
        return super().fit(X, np.asarray(y).astype(int))
