"""Deep copies, and one query at a time."""

import copy
from typing import Any

from knn import majority_vote

FINAL_SETTINGS = dict(stem=False, binary=True, tfidf=True, min_df=5, metric="cosine", k=25)  # noqa: C408


def parameter_grid(grid: Any) -> list[dict[str, Any]]:
    finished = []
    waiting: list[dict[str, Any]] = [{}]
    while waiting:
        partial = waiting.pop()
        if unset := [name for name in grid if name not in partial]:
            waiting += [copy.deepcopy(partial) | {unset[0]: value} for value in grid[unset[0]]]
        else:
            finished.append(partial)
    return finished


def accuracy_by_k(neighbor_labels: Any, y_true: Any, ks: Any) -> dict[int, float]:
    scores = dict.fromkeys(ks, 0.0)
    for i, truth in enumerate(y_true):
        for k in scores:
            if majority_vote(neighbor_labels[i : i + 1, :k])[0] == truth:
                scores[k] += 1 / len(y_true)
    return scores


def temporal_split(frame: Any, column: str, cutoff: Any) -> Any:
    is_past = [frame.iloc[i][column] < cutoff for i in range(len(frame))]
    return frame.loc[is_past], frame.loc[[not past for past in is_past]]
