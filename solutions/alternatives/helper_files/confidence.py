"""Tuples of tuples, and a table made from records."""

from statistics import fmean
from typing import Any

import pandas as pd
from toolbox import fraction_true, pairs


def vote_shares(neighbor_labels: Any, classes: Any) -> tuple[tuple[float, ...], ...]:
    return tuple(tuple(fraction_true(row == c) for c in classes) for row in neighbor_labels)


def prediction_confidence(shares: Any) -> tuple[float, ...]:
    return tuple(map(max, shares))


def reliability_table(confidences: Any, correct: Any) -> pd.DataFrame:
    def record(level: float) -> dict[str, float]:
        outcomes = [right for c, right in pairs(confidences, correct) if c == level]
        return {"confidence": level, "count": len(outcomes), "accuracy": fraction_true(outcomes)}

    table = pd.DataFrame(map(record, set(confidences)), columns=["confidence", "count", "accuracy"])
    return table.sort_values("confidence")


def calibration_error(table: pd.DataFrame) -> float:
    return fmean([abs(r.accuracy - r.confidence) for r in table.itertuples()], list(table["count"]))


def accuracy_at_confidence(confidences: Any, correct: Any, threshold: float) -> Any:
    coverage = fraction_true(c >= threshold for c in confidences)
    return coverage, fraction_true(ok for c, ok in pairs(confidences, correct) if c >= threshold)
