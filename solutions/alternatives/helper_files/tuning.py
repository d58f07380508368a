"""Ordered dicts, and settings that come from a dataclass."""

from collections import OrderedDict
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

from toolbox import commonest, fraction_true, pairs


@dataclass(frozen=True)
class Choice:
    k: int
    min_df: int
    stem: bool = False
    binary: bool = True
    tfidf: bool = True
    metric: str = "cosine"


FINAL_SETTINGS = asdict(Choice(k=25, min_df=5))


def parameter_grid(grid: Any) -> list[OrderedDict[str, Any]]:
    return [*map(OrderedDict, product(*(product([name], grid[name]) for name in sorted(grid))))]


def accuracy_by_k(neighbor_labels: Any, y_true: Any, ks: Any) -> OrderedDict[int, float]:
    queries = pairs(neighbor_labels, y_true)
    return OrderedDict(
        (k, fraction_true(commonest(row[:k]) == y for row, y in queries)) for k in ks
    )


def temporal_split(frame: Any, column: str, cutoff: Any) -> Any:
    return tuple(frame[(frame[column] < cutoff) == is_past] for is_past in (True, False))
