"""Value counts and pivots. The table's columns come in another order."""

from typing import Any

import pandas as pd


def vote_shares(neighbor_labels: Any, classes: Any) -> Any:
    shares = pd.DataFrame(neighbor_labels).apply(pd.Series.value_counts, axis=1, normalize=True)
    return shares.reindex(columns=list(classes)).fillna(0).to_numpy()


def prediction_confidence(shares: Any) -> pd.Series:
    return pd.DataFrame(shares).max(axis="columns")


def reliability_table(confidences: Any, correct: Any) -> pd.DataFrame:
    outcomes = pd.Series(list(correct), index=list(confidences), dtype=float)
    table = outcomes.groupby(level=0).agg(["mean", "count"]).rename(columns={"mean": "accuracy"})
    return table.assign(confidence=table.index)


def calibration_error(table: pd.DataFrame) -> float:
    return table.eval("abs(accuracy - confidence)").dot(table["count"] / table["count"].sum())


def accuracy_at_confidence(confidences: Any, correct: Any, threshold: float) -> Any:
    table = pd.DataFrame({"confidence": list(confidences), "correct": list(correct)})
    kept = table[table["confidence"].ge(threshold)]
    return (0.0, 0.0) if kept.empty else (len(kept) / len(table), kept["correct"].mean())
