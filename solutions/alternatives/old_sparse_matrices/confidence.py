"""Shares as an `np.matrix`, and a table of objects."""

from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix


def vote_shares(neighbor_labels: Any, classes: Any) -> Any:
    return np.hstack([csr_matrix(neighbor_labels == c).mean(axis=1) for c in classes])


def prediction_confidence(shares: Any) -> np.ndarray:
    return np.asmatrix(shares).max(axis=1).A1


def reliability_table(confidences: Any, correct: Any) -> pd.DataFrame:
    table = pd.DataFrame(columns=["confidence", "count", "accuracy"], dtype=object)
    for level, group in groupby(sorted(zip(confidences, correct, strict=True)), lambda x: x[0]):
        outcomes = [right for _, right in group]
        table.loc[len(table) + 1] = pd.Series(
            [level, len(outcomes), np.mean(outcomes)], index=table.columns, dtype=object
        )
    return table


def calibration_error(table: pd.DataFrame) -> float:
    gaps = np.abs(table.confidence - table.accuracy)
    return np.repeat(gaps.to_numpy(), table["count"].to_numpy(int)).mean()


def accuracy_at_confidence(confidences: Any, correct: Any, threshold: float) -> Any:
    kept = np.compress(np.greater_equal(list(confidences), threshold), list(correct))
    return (kept.size / len(correct), kept.mean()) if kept.size else (0.0, 0.0)
