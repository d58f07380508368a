"""One cell and one row at a time."""

from typing import Any

import numpy as np
import pandas as pd


def vote_shares(neighbor_labels: Any, classes: Any) -> np.ndarray:
    shares = np.zeros((len(neighbor_labels), len(classes)))
    for (i, _), label in np.ndenumerate(neighbor_labels):
        shares[i, list(classes).index(label)] += 1 / neighbor_labels.shape[1]
    return shares


def prediction_confidence(shares: Any) -> np.ndarray:
    return np.sort(shares)[:, -1]


def reliability_table(confidences: Any, correct: Any) -> pd.DataFrame:
    rows = []
    for level in sorted(set(confidences)):
        here = np.array(correct)[np.array(confidences) == level]
        rows.append(
            pd.DataFrame({"confidence": [level], "count": len(here), "accuracy": here.mean()})
        )
    return pd.concat(rows)


def calibration_error(table: pd.DataFrame) -> float:
    rows = [table.iloc[i] for i in range(len(table))]
    return sum(
        abs(r["accuracy"] - r["confidence"]) * r["count"] / sum(table["count"]) for r in rows
    )


def accuracy_at_confidence(confidences: Any, correct: Any, threshold: float) -> Any:
    if not any(confidence >= threshold for confidence in confidences):
        return 0.0, 0.0
    table = reliability_table(confidences, correct)
    kept = table[table["confidence"] >= threshold]
    return sum(kept["count"]) / len(correct), np.average(kept["accuracy"], weights=kept["count"])
