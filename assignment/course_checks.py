"""Given code: what the notebook's test cells use to check your answers. Do not edit it."""

import contextlib
import copy
import io
import math
import traceback
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

SEQUENCES = (list, tuple, np.ndarray, pd.Series, pd.Index, pd.api.extensions.ExtensionArray)


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """What Jupyter shows: the message, and the line of the test cell."""
        line = traceback.extract_tb(self.__traceback__)[-2].line
        return [f"Not passed: {self}", f"The check: {line}"]


def expect(function: Callable[..., Any], *arguments: Any, gives: Any, rule: str) -> None:
    """Raise CheckFailed unless `function(*arguments)` returns what `gives` holds."""
    name, given = getattr(function, "__name__", "your function"), copy.deepcopy(arguments)
    try:
        # nbgrader fails a test cell that writes to stderr, and a warning is not a mistake.
        with contextlib.redirect_stderr(io.StringIO()) as warnings:
            returned = function(*given)
    except NotImplementedError:
        raise CheckFailed(f"{name} is not written yet.") from None
    print(warnings.getvalue(), end="")
    if problem := difference(returned, gives):
        raise CheckFailed(f"{name} returned {problem}. See rule {rule}.")
    if any(map(_has_changed, given, arguments)):
        raise CheckFailed(f"{name} changed its argument. See rule N0.")


def difference(value: Any, expected: Any) -> str | None:
    """The first way in which `value` is wrong (type, then shape, then content), or None."""
    if type(value) is type(expected) and type(value) in (int, float, str) and value == expected:
        return None
    if isinstance(expected, pd.DataFrame):
        if not isinstance(value, pd.DataFrame):
            return f"{_kind(value)} instead of a DataFrame"
        if len(value) != len(expected):
            return f"{_counted(len(value), 'row')} instead of {len(expected)}"
        return _named_difference(value, expected, "column")
    if isinstance(expected, Mapping):
        if not isinstance(value, Mapping | pd.Series):
            return f"{_kind(value)} instead of a dict"
        return _named_difference(value, expected, "key")
    if isinstance(expected, SEQUENCES):
        if not isinstance(value, SEQUENCES) or getattr(value, "ndim", 1) == 0:
            return f"{_kind(value)} instead of a list or an array"
        if len(value) != len(expected):
            return f"{_counted(len(value), 'value')} instead of {len(expected)}"
        return next(filter(None, map(difference, _plain(value), _plain(expected))), None)
    if not isinstance(value, Real | str | np.bool_):
        return f"{_kind(value)} instead of {expected!r}"
    value, expected = _plain(value), _plain(expected)
    if isinstance(value, float) and isinstance(expected, Real):
        same = math.isclose(value, expected, abs_tol=1e-6)
    else:
        same = value == expected
    return None if same else f"{value!r:.80} instead of {expected!r}"


def _named_difference(value: Any, expected: Any, noun: str) -> str | None:
    names, wanted = list(value.keys()), list(expected.keys())
    if sorted(map(str, names)) != sorted(wanted):
        return f"the {noun}s {names!r:.200} instead of {wanted!r}"
    for name in wanted:
        if problem := difference(value[name], expected[name]):
            return f"{problem} in the {noun} {name!r}"
    return None


def _has_changed(after: Any, before: Any) -> bool:
    if isinstance(before, pd.DataFrame):
        return not before.equals(after)
    return not np.array_equal(before, after)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray | pd.Series) else value


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _kind(value: Any) -> str:
    return "None" if value is None else f"a value of type {type(value).__name__}"
