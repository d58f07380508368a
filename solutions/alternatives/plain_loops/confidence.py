"""Plain loops; pandas only holds the table."""

from typing import Any

import pandas


def vote_shares(neighbor_labels: Any, classes: Any) -> list[list[float]]:
    return [[list(row).count(c) / len(row) for c in classes] for row in neighbor_labels]


def prediction_confidence(shares: Any) -> list[float]:
    return [max(row) for row in shares]


def reliability_table(confidences: Any, correct: Any) -> Any:
    groups: dict[float, list[bool]] = {}
    for confidence, right in zip(confidences, correct, strict=True):
        groups.setdefault(confidence, []).append(right)
    rows = [[c, len(groups[c]), sum(groups[c]) / len(groups[c])] for c in sorted(groups)]
    return pandas.DataFrame(rows, columns=["confidence", "count", "accuracy"])


def calibration_error(table: Any) -> float:
    error = total = 0
    for _, row in table.iterrows():
        error += row["count"] * abs(row["accuracy"] - row["confidence"])
        total += row["count"]
    return error / total


def accuracy_at_confidence(confidences: Any, correct: Any, threshold: float) -> list[float]:
    kept = [right for c, right in zip(confidences, correct, strict=True) if c >= threshold]
    if len(kept) == 0:
        return [0, 0]
    return [len(kept) / len(correct), sum(kept) / len(kept)]
