"""Runs a listing, and notes the values that it passes. This source runs inside a worker."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

MOST_EVENTS = 400
_MOST_ITEMS_TO_WRITE = 9
_MOST_ITEMS_TO_FOLLOW = 40
_LARGEST_NUMBER = 3000
_LARGEST_DENOMINATOR = 12

# The number of a spot, its value as a student would write it, and whether it is hard by hand.
_events: list[tuple[int, str | None, bool]] = []
_made_a_set: list[bool] = []


class _TooLong(BaseException):
    """Not an Exception, so that `except Exception` does not swallow it."""


class _Hard(Exception):
    pass


class _Unwritable(Exception):
    pass


def load(source: str, order: int) -> ModuleType:
    """With an `order` of 1 or -1, sets give their items sorted, or in reverse."""

    class Ordered(set[Any]):
        def __iter__(self) -> Iterator[Any]:
            return iter(sorted(super().__iter__(), key=repr)[::order])

        def pop(self) -> Any:
            self.remove(first := next(iter(self)))
            return first

    def seen(spot: int, value: Any = None) -> Any:
        if len(_events) >= MOST_EVENTS:
            raise _TooLong
        _events.append((spot, *written(value)))
        if type(value) is set:
            _made_a_set.append(True)
            return Ordered(value) if order else value
        return value

    module = ModuleType(__name__)
    vars(module)["_seen_"] = seen
    _made_a_set.clear()
    exec(source, vars(module))
    _events.clear()
    return module


def report(result: Any) -> list[Any]:
    return [[*map(list, _events), [-1, *written(result)]], bool(_made_a_set)]


def written(value: Any) -> tuple[str | None, bool]:
    """The text is None for what nobody would write down, such as a long list or an object."""
    left = [_MOST_ITEMS_TO_FOLLOW]
    try:
        text = _text(value, left)
    except (_Hard, RecursionError):
        return None, True
    except _Unwritable:
        return None, False
    is_short = _MOST_ITEMS_TO_FOLLOW - left[0] <= _MOST_ITEMS_TO_WRITE and len(text) <= 70
    return text if is_short else None, False


def _text(value: Any, left: list[int]) -> str:
    if isinstance(value, pd.Series) and value.index.inferred_type == "string":
        value = value.to_dict() if value.index.is_unique else value
    if sparse.issparse(value) or isinstance(value, np.ndarray | pd.Series | pd.DataFrame):
        if math.prod(value.shape) > left[0]:
            raise _Hard
        dense = value.toarray() if sparse.issparse(value) else np.asarray(value)
        text = _text(dense.tolist(), left)
        if isinstance(value, pd.DataFrame):
            raise _Unwritable
        return text
    if isinstance(value, Mapping):
        pairs = (f"{_text(key, left)}: {_text(item, left)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(_text(item, left) for item in value))}}}" if value else "set()"
    if isinstance(value, list | tuple):
        items = ", ".join(_text(item, left) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    left[0] -= 1
    if left[0] < 0:
        raise _Hard
    return _single(value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value)


def _single(value: Any) -> str:
    if value is None or isinstance(value, bool | str):
        return repr(value)
    if not isinstance(value, int | float | Fraction):
        raise _Unwritable
    if not -_LARGEST_NUMBER < value < _LARGEST_NUMBER:
        raise _Hard
    number = float(value)
    if abs(number - round(number, 2 if abs(number) < 10 else 1 if abs(number) < 100 else 0)) < 1e-7:
        return repr(value if isinstance(value, int) else round(number, 2) + 0.0)
    if abs(number - (simple := Fraction(number).limit_denominator(_LARGEST_DENOMINATOR))) < 1e-7:
        return str(simple)
    raise _Hard
