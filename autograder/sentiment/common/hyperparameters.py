"""The pipeline's six settings, and reading them from a student's FINAL_SETTINGS."""

import numbers
from typing import Any

import numpy as np
import pandas as pd

from autograder.common.compare import Mismatch, plain

METRICS = ("cosine", "jaccard", "euclidean")
BASELINE = {"stem": True, "binary": False, "tfidf": True, "min_df": 1, "metric": "cosine", "k": 5}


def read_final_settings(value: Any) -> dict[str, Any]:
    """Raises Mismatch. A row of a results table will do, with its floats and extra columns."""
    value = plain(value)
    if isinstance(value, pd.Series) and all(isinstance(key, str) for key in value.index):
        value = value.to_dict()
    if value is None or (isinstance(value, dict) and all(v is None for v in value.values())):
        raise Mismatch("FINAL_SETTINGS is not filled in yet.", outcome="not_attempted")
    if not isinstance(value, dict):
        raise Mismatch("FINAL_SETTINGS must be a dict.")
    if missing := [key for key in BASELINE if key not in value]:
        raise Mismatch(f"FINAL_SETTINGS lacks {', '.join(map(repr, missing))}.")
    return {key: _checked(key, value[key]) for key in BASELINE}


def _checked(key: str, value: Any) -> Any:
    is_number = isinstance(value, numbers.Real | np.bool_)
    if key == "metric":
        if isinstance(value, str) and value in METRICS:
            return str(value)
        wanted = f"one of {', '.join(map(repr, METRICS))}"
    elif isinstance(BASELINE[key], bool):
        if is_number and value in (0, 1):
            return bool(value)
        wanted = "True or False"
    else:
        if is_number and not isinstance(value, bool | np.bool_) and value >= 1 and value % 1 == 0:
            return int(min(value, 10**9))
        wanted = "a whole number from 1"
    raise Mismatch(f"FINAL_SETTINGS[{key!r}] must be {wanted}.")
