"""Plain loops, with the other modules imported whole."""

from typing import Any

import knn
import metrics


def parameter_grid(grid: Any) -> list[dict[str, Any]]:
    combinations: list[dict[str, Any]] = [{}]
    for name in grid:
        combinations = [{name: value, **old} for value in grid[name] for old in combinations]
    return combinations


def accuracy_by_k(neighbor_labels: Any, y_true: Any, ks: Any) -> dict[int, float]:
    result = {}
    for k in ks:
        guesses = knn.majority_vote([list(row)[:k] for row in neighbor_labels])
        result[k] = metrics.accuracy(list(y_true), guesses)
    return result


def temporal_split(frame: Any, column: str, cutoff: Any) -> list[Any]:
    past: list[int] = []
    future: list[int] = []
    for i, when in enumerate(frame[column]):
        (past if when < cutoff else future).append(i)
    return [frame.iloc[past], frame.iloc[future]]


FINAL_SETTINGS = {"k": 25, "metric": "cosine", "min_df": 5, "stem": False}
FINAL_SETTINGS["binary"] = FINAL_SETTINGS["tfidf"] = True
