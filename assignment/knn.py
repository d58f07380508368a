"""Distances, nearest neighbours and the classifier that votes among them."""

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
    raise NotImplementedError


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
    raise NotImplementedError


def majority_vote(neighbor_labels: np.ndarray) -> np.ndarray:
    """Let the neighbours vote: from shape (queries, k), of integers or strings, to (queries,).

    - **K7** `majority_vote(neighbor_labels)` gives one label per row: the commonest.
    - **K8** A tied vote goes to the smallest label.

    >>> majority_vote(np.array([[1, 0, 1, 1], [2, 2, 1, 1]])).tolist()
    [1, 1]
    """
    raise NotImplementedError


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
    raise NotImplementedError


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
        raise NotImplementedError

    def predict(self, X: sparse.csr_array) -> np.ndarray:
        """One label for each row of `X`: shape (queries,)."""
        raise NotImplementedError
