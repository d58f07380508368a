"""A recursive grid, and votes taken from the confidence module."""

from typing import Any

import numpy as np

from confidence import vote_shares

FINAL_SETTINGS = {"stem": True, "binary": True, "tfidf": True}
FINAL_SETTINGS = {**FINAL_SETTINGS, "min_df": 1, "metric": "cosine", "k": 25}  # type: ignore[dict-item]


def parameter_grid(grid: Any) -> list[dict[str, Any]]:
    if not grid:
        return [{}]
    name = min(grid)
    others = parameter_grid({other: grid[other] for other in grid if other != name})
    return [rest | {name: value} for rest in others for value in grid[name]]


def accuracy_by_k(neighbor_labels: Any, y_true: Any, ks: Any) -> dict[int, float]:
    classes = np.unique(neighbor_labels)
    scores = {}
    for k in ks:
        winners = np.asarray(vote_shares(neighbor_labels[:, :k], classes)).round(9).argmax(axis=1)
        scores[k] = np.mean(classes[winners] == np.array(y_true))
    return scores


def temporal_split(frame: Any, column: str, cutoff: Any) -> Any:
    return frame[frame[column] < cutoff].copy(), frame[frame[column] >= cutoff].copy()
