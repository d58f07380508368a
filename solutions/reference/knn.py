"""Distances, nearest neighbours and the classifier that votes among them."""

### BEGIN SOLUTION
from collections.abc import Iterator
from itertools import pairwise

### END SOLUTION
import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse


def pairwise_distances(
    queries: sparse.csr_array, train: sparse.csr_array, metric: str = "cosine"
) -> np.ndarray:
    """The distance from every query to every training row: shape (queries, train).

    - **K1** `pairwise_distances(queries, train, metric="cosine")` is dense, queries by training
      rows. Rows need not have unit length. `"cosine"` is 1 minus the cosine similarity, and 1 where
      either row is empty.
    - **K2** `"jaccard"` is on word presence: 1 minus (words in both rows) / (words in either), and
      0 for two empty rows.
    - **K3** `"euclidean"` is the straight-line distance between the rows as they are given.
    - **K4** In `pairwise_distances`, any other metric name, even `"Cosine"`, raises `ValueError`.

    See "Formulas" and "Working with sparse matrices" in REFERENCE.md.

    >>> train = sparse.csr_array([[2, 0], [0, 5], [0, 0]])
    >>> pairwise_distances(sparse.csr_array([[3, 4]]), train).round(3).tolist()
    [[0.4, 0.2, 1.0]]
    """
    ### BEGIN SOLUTION
    if metric == "cosine":
        return 1 - _dot_products(_unit_rows(queries), _unit_rows(train))
    if metric == "jaccard":
        queries, train = (queries != 0).astype(float), (train != 0).astype(float)
        in_both = _dot_products(queries, train)
        in_either = np.add.outer(queries.sum(axis=1), train.sum(axis=1)) - in_both
        return (in_either - in_both) / np.maximum(in_either, 1)
    if metric == "euclidean":
        # |q - t|² = |q|² + |t|² - 2 q·t, which rounding can push just below zero.
        squares = np.add.outer(_squared_lengths(queries), _squared_lengths(train))
        return np.sqrt(np.maximum(squares - 2 * _dot_products(queries, train), 0))
    raise ValueError(f"unknown metric {metric!r}")
    ### END SOLUTION


def nearest_neighbors(
    queries: sparse.csr_array, train: sparse.csr_array, k: int, metric: str = "cosine"
) -> tuple[np.ndarray, np.ndarray]:
    """The k training rows nearest to each query.

    - **K5** `nearest_neighbors(queries, train, k, metric="cosine")` returns `(distances, indices)`,
      each queries by k, nearest first. Equally distant rows may come in any order, and any of them
      may take the last place.
    - **K6** In `nearest_neighbors`, a k outside 1 to the number of training rows raises
      `ValueError`.

    >>> train = sparse.csr_array([[2, 0], [0, 5], [0, 0]])
    >>> distances, indices = nearest_neighbors(sparse.csr_array([[3, 4]]), train, k=2)
    >>> distances.round(3).tolist(), indices.tolist()
    ([[0.2, 0.4]], [[1, 0]])
    """
    ### BEGIN SOLUTION
    if not 1 <= k <= train.shape[0]:
        raise ValueError(f"k must be from 1 to {train.shape[0]}, not {k}")
    # For each query: measure its distance to every training row, sort, and keep the first k.
    distances, indices = [], []
    for row in _distance_rows(queries, train, metric):  # The rows of pairwise_distances(...).
        nearest = _smallest(row, k)  # The same as np.argsort(row)[:k].
        distances.append(row[nearest])
        indices.append(nearest)
    return np.array(distances), np.array(indices)
    ### END SOLUTION


def majority_vote(neighbor_labels: np.ndarray) -> np.ndarray:
    """Let the neighbours vote: from shape (queries, k), of integers or strings, to (queries,).

    - **K7** `majority_vote(neighbor_labels)` gives one label per row: the commonest.
    - **K8** A tied vote goes to the smallest label.

    >>> majority_vote(np.array([[1, 0, 1, 1], [2, 2, 1, 1]])).tolist()
    [1, 1]
    """
    ### BEGIN SOLUTION
    labels = np.unique(neighbor_labels)
    votes = [(neighbor_labels == label).sum(axis=1) for label in labels]
    # The labels are sorted and argmax takes the first maximum, so the smallest wins a tie.
    return labels[np.argmax(votes, axis=0)]
    ### END SOLUTION


def term_contributions(
    query: sparse.csr_array, neighbor: sparse.csr_array, vocabulary: dict[str, int]
) -> dict[str, float]:
    """Which words make two texts similar. Both have shape (1, vocabulary).

    - **K9** `term_contributions(query, neighbor, vocabulary)` takes two matrices of one row each.
      It returns a dict from each token that they share to its part of their cosine similarity, so
      the values sum to that similarity.

    The rows need not have unit length. Rows that share nothing give an empty dict. "Formulas" in
    REFERENCE.md says what a part is.

    >>> query, neighbor = sparse.csr_array([[3, 4]]), sparse.csr_array([[0, 2]])
    >>> term_contributions(query, neighbor, {"dull": 0, "soup": 1})
    {'soup': 0.8}
    """
    ### BEGIN SOLUTION
    parts = (_unit_rows(query) * _unit_rows(neighbor)).toarray().ravel()
    return {token: float(parts[column]) for token, column in vocabulary.items() if parts[column]}
    ### END SOLUTION


class KNNClassifier:
    """Gives each query the majority label of its k nearest training rows.

    - **K10** `KNNClassifier(k=5, metric="cosine")` has `fit(X, y)`, which returns the classifier.
    - **K11** `KNNClassifier.predict(X)` gives one label per row: the majority vote of the k nearest
      rows, by `metric`, among those that this classifier was last fitted on.

    >>> X = sparse.csr_array([[1, 0], [0, 1]])
    >>> KNNClassifier(k=1).fit(X, ["bad", "good"]).predict(sparse.csr_array([[1, 3]])).tolist()
    ['good']
    """

    def __init__(self, k: int = 5, metric: str = "cosine") -> None:
        self.k = k
        self.metric = metric

    def fit(self, X: sparse.csr_array, y: ArrayLike) -> "KNNClassifier":
        """Learn from `X`, of shape (rows, vocabulary), and return this classifier.

        `y` has one label per row, by position: a list, an array or a Series with any index.
        """
        ### BEGIN SOLUTION
        self.train = X
        self.labels = np.asarray(y)
        return self
        ### END SOLUTION

    def predict(self, X: sparse.csr_array) -> np.ndarray:
        """One label for each row of `X`: shape (queries,)."""
        ### BEGIN SOLUTION
        _, indices = nearest_neighbors(X, self.train, self.k, self.metric)
        return majority_vote(self.labels[indices])
        ### END SOLUTION


### BEGIN SOLUTION
def _dot_products(queries: sparse.csr_array, train: sparse.csr_array) -> np.ndarray:
    return (queries @ train.T).toarray()


def _squared_lengths(rows: sparse.csr_array) -> np.ndarray:
    return rows.power(2).sum(axis=1)


def _unit_rows(rows: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(_squared_lengths(rows))
    lengths[lengths == 0] = 1  # An empty row has nothing to scale.
    return sparse.diags_array(1 / lengths) @ rows


# That is the whole algorithm. The rest changes no answer: it only saves time and memory on a large
# corpus, and was not needed for full marks.


def _distance_rows(
    queries: sparse.csr_array, train: sparse.csr_array, metric: str
) -> Iterator[np.ndarray]:
    """The rows of `pairwise_distances`, without ever holding the whole matrix."""
    if metric == "cosine":
        # Only the columns of a query's own tokens add to its dot products.
        queries, by_token = _unit_rows(queries), _unit_rows(train).tocsc()
        for start, stop in pairwise(queries.indptr):
            yield 1 - by_token[:, queries.indices[start:stop]] @ queries.data[start:stop]
    else:
        for start in range(0, queries.shape[0], 32):
            yield from pairwise_distances(queries[start : start + 32], train, metric)


def _smallest(distances: np.ndarray, k: int) -> np.ndarray:
    """The positions of the k smallest distances, smallest first."""
    # The k-th smallest of a sample is no less than the k-th smallest of all, so
    # whatever lies beyond it need not be sorted.
    sample = distances[: 100 * k]
    cutoff = np.sort(sample)[k - 1]
    candidates = np.flatnonzero(distances <= cutoff)
    return candidates[np.argsort(distances[candidates], kind="stable")[:k]]


### END SOLUTION
