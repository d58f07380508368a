"""Is a value right? First its type, then its shape, then what it holds."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

SEQUENCES = (list, tuple, np.ndarray, pd.Series, pd.Index, pd.api.extensions.ExtensionArray)


def difference(returned: Any, expected: Any) -> str | None:
    """The first way in which `returned` is wrong, or None."""
    if isinstance(returned, pd.Series) and isinstance(expected, Mapping):
        returned = returned.to_dict()
    if isinstance(returned, pd.DataFrame) and isinstance(expected, list):
        returned = returned.to_numpy()
    if _kind(returned) != _kind(expected):
        return f"It is {_kind(returned)}, but should be {_kind(expected)}."
    if isinstance(expected, pd.DataFrame):
        return difference(returned.to_dict("list"), expected.to_dict("list"))
    if sparse.issparse(expected):
        return difference(returned.toarray(), expected.toarray())
    if isinstance(expected, Mapping):
        if set(returned) != set(expected):
            return f"It has {list(returned)}, but should have {list(expected)}."
        pairs = [(returned[key], expected[key]) for key in expected]
    elif _is_sequence(expected):
        if len(returned) != len(expected):
            return f"It has {len(returned)} items along one side, but should have {len(expected)}."
        pairs = list(zip(_items(returned), _items(expected), strict=True))
    else:
        return None if _same_scalar(returned, expected) else "The values differ."
    return next(filter(None, (difference(*pair) for pair in pairs)), None)


def is_unchanged(after: Any, before: Any) -> bool:
    if sparse.issparse(before):
        same_form = (after.shape, after.dtype) == (before.shape, before.dtype)
        return same_form and (after != before).nnz == 0
    if isinstance(before, pd.Series | pd.DataFrame):
        return before.equals(after)
    if isinstance(before, np.ndarray):
        return np.array_equal(after, before)
    return after == before


def as_python(value: Any) -> str:
    """Code that makes the value, to paste into the notebook."""
    if sparse.issparse(value):
        if math.prod(value.shape) > 200:
            return f"<a sparse matrix of shape {value.shape}>"
        return f"sparse.csr_array({value.toarray().tolist()})"
    if isinstance(value, pd.DataFrame):
        text = f"pd.DataFrame({value.to_dict('list')}, index={value.index.tolist()})"
    elif isinstance(value, pd.Series):
        text = f"pd.Series({value.tolist()}, index={value.index.tolist()})"
    elif isinstance(value, np.ndarray):
        text = f"np.array({value.tolist()!r})"
    elif isinstance(value, tuple):
        text = f"({', '.join(map(as_python, value))})"
    else:
        text = repr(value.item() if isinstance(value, np.generic) else value)
    return text if len(text) <= 300 else f"{text[:100]} ..."


def _is_sequence(value: Any) -> bool:
    return isinstance(value, SEQUENCES) and getattr(value, "ndim", 1) > 0


def _items(sequence: Any) -> list[Any]:
    # The rows of an np.matrix are matrices again, however deep one goes.
    return list(np.asarray(sequence) if isinstance(sequence, np.matrix) else sequence)


def _kind(value: Any) -> str:
    if sparse.issparse(value):
        return "a sparse matrix"
    if isinstance(value, pd.DataFrame):
        return "a DataFrame"
    if isinstance(value, Mapping):
        return "a dict"
    if _is_sequence(value):
        return "a list or dense array"
    if isinstance(value, np.generic | np.ndarray):
        value = value.item()
    if isinstance(value, int | float):
        return "a number"
    return "None (is a `return` missing?)" if value is None else f"a {type(value).__name__}"


def _same_scalar(returned: Any, expected: Any) -> bool:
    if not isinstance(expected, Real):
        return returned == expected
    return math.isclose(returned, expected, rel_tol=3e-6, abs_tol=2e-6)
