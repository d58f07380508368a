"""What a course hands out under `given`. The reference's own would give other functions away."""

import numpy as np
from scipy import sparse


def pairwise_distances(
    queries: sparse.csr_array, train: sparse.csr_array, metric: str = "cosine"
) -> np.ndarray:
    if metric not in ("cosine", "jaccard", "euclidean"):
        raise ValueError(f"unknown metric {metric!r}")
    if metric == "jaccard":
        queries, train = (queries != 0).astype(float), (train != 0).astype(float)
    dots = (queries @ train.T).toarray()
    of_queries, of_train = (queries * queries).sum(axis=1), (train * train).sum(axis=1)
    if metric == "cosine":
        return 1 - dots / np.maximum(np.outer(of_queries**0.5, of_train**0.5), 1e-300)
    total = np.add.outer(of_queries, of_train)
    if metric == "jaccard":
        return (total - 2 * dots) / np.maximum(total - dots, 1)
    return np.sqrt(np.maximum(total - 2 * dots, 0))


def nearest_neighbors(
    queries: sparse.csr_array, train: sparse.csr_array, k: int, metric: str = "cosine"
) -> tuple[np.ndarray, np.ndarray]:
    if not 1 <= k <= train.shape[0]:
        raise ValueError(f"k must be from 1 to {train.shape[0]}, not {k}")
    distances, indices = [], []
    for start in range(0, queries.shape[0], 64):  # A few at a time, to save memory.
        for row in pairwise_distances(queries[start : start + 64], train, metric):
            near = np.flatnonzero(row <= np.partition(row, k - 1)[k - 1])
            indices.append(near[np.argsort(row[near], kind="stable")[:k]])
            distances.append(row[indices[-1]])
    return np.array(distances), np.array(indices)


def term_contributions(
    query: sparse.csr_array, neighbor: sparse.csr_array, vocabulary: dict[str, int]
) -> dict[str, float]:
    first, second = query.toarray().ravel(), neighbor.toarray().ravel()
    shared = {token: first[n] * second[n] for token, n in vocabulary.items()}
    whole = np.linalg.norm(first) * np.linalg.norm(second)
    return {token: float(part / whole) for token, part in shared.items() if part}
