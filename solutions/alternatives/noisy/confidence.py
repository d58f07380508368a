"""Prints its tables, and leaves a file behind."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

pd.set_option("display.width", 200)


def vote_shares(neighbor_labels: Any, classes: Any) -> np.ndarray:
    votes = np.array([np.count_nonzero(neighbor_labels == c, axis=1) for c in classes]).T
    print(votes)
    return votes / votes.sum(axis=1, keepdims=True)


def prediction_confidence(shares: Any) -> np.ndarray:
    print("winners", np.argmax(shares, axis=1))
    return shares[np.arange(len(shares)), np.argmax(shares, axis=1)]


def reliability_table(confidences: Any, correct: Any) -> pd.DataFrame:
    df = pd.DataFrame(list(zip(confidences, correct, strict=True)), columns=["confidence", "ok"])
    table = df.groupby("confidence", as_index=False).agg(count=("ok", len), accuracy=("ok", "mean"))
    Path("reliability.txt").write_text(table.to_string())
    return table


def calibration_error(table: pd.DataFrame) -> float:
    table = table.copy()
    table["gap"] = abs(table["confidence"] - table["accuracy"]) * table["count"]
    print(table)
    return table["gap"].sum() / table["count"].sum()


def accuracy_at_confidence(confidences: Any, correct: Any, threshold: float) -> Any:
    mask = np.array(confidences) >= threshold
    result = np.mean(mask), np.mean(np.array(correct)[mask])  # Warns when nothing is kept.
    return tuple(np.nan_to_num(result))
