"""Reports its progress, and tries a grid whenever it is imported."""

import itertools
import sys
from pprint import pprint
from typing import Any

from sklearn.model_selection import ParameterGrid  # noqa: F401

from knn import *  # noqa: F403
from metrics import *  # noqa: F403


def parameter_grid(grid: Any) -> list[dict[str, Any]]:
    names = list(grid)[::-1]
    combos = itertools.product(*[grid[name] for name in names])
    out = [{names[i]: combo[i] for i in range(len(names))} for combo in combos]
    pprint(out)
    return out


def accuracy_by_k(neighbor_labels: Any, y_true: Any, ks: Any) -> dict[int, float]:
    results = {}
    for k in sorted(ks, reverse=True):
        neighbor_labels = neighbor_labels[:, :k]
        results[k] = accuracy(y_true, majority_vote(neighbor_labels))  # noqa: F405
        sys.stderr.write(f"k={k}: {results[k]:.1%}\n")
    return results


def temporal_split(frame: Any, column: str, cutoff: Any) -> Any:
    frame.info()
    return frame.query(f"`{column}` < @cutoff"), frame.query(f"`{column}` >= @cutoff")


tried = parameter_grid({"stem": [False], "binary": [True], "tfidf": [True], "min_df": [1, 5]})
FINAL_SETTINGS = {**tried[-1], "metric": "cosine", "k": 25}
print("FINAL_SETTINGS =", FINAL_SETTINGS)
