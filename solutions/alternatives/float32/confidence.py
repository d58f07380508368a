"""Shares and tables in float32."""

from typing import Any

import numpy as np
import pandas as pd


def vote_shares(neighbor_labels: Any, classes: Any) -> np.ndarray:
    return (neighbor_labels[..., None] == np.array(classes)).mean(axis=1, dtype=np.float32)


def prediction_confidence(shares: Any) -> np.ndarray:
    return np.array(shares, np.float32).max(-1)


def reliability_table(confidences: Any, correct: Any) -> pd.DataFrame:
    levels, group, n = np.unique(np.array(confidences), return_inverse=True, return_counts=True)
    columns = np.column_stack([levels, n, np.bincount(group, np.array(correct)) / n])
    return pd.DataFrame(columns, columns=["confidence", "count", "accuracy"], dtype=np.float32)


def calibration_error(table: pd.DataFrame) -> np.float32:
    confidence, n, accuracy = table[["confidence", "count", "accuracy"]].to_numpy(np.float32).T
    return abs(confidence - accuracy) @ n / n.sum()


def accuracy_at_confidence(confidences: Any, correct: Any, threshold: float) -> np.ndarray:
    sure = np.array(confidences) >= threshold
    right = np.array(correct)[sure].sum()
    return np.array([sure.sum() / max(sure.size, 1), right / max(sure.sum(), 1)], np.float32)
