"""Is a returned value right? The comparison climbs from type to shape to value."""

import math
import numbers
from collections import UserList, deque
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from .shown import content_of, kind_of, shown

# Wide enough for float32 sums, narrow enough to notice rounding to four places.
RELATIVE_TOLERANCE = 3e-6
ABSOLUTE_TOLERANCE = 1e-6

_ARRAY_LIKE = (np.matrix, pd.Index, pd.api.extensions.ExtensionArray)
_LIST_LIKE = (deque, UserList)

Comparison: TypeAlias = Callable[[Any, Any], None]
_Outcome: TypeAlias = Literal["failed", "not_attempted", "blocked"]


class Mismatch(AssertionError):
    """`summary` gives nothing of the input or the answer away. `detail` may.

    `aspect` is what differs, where that is the type, the shape or the keys.
    """

    def __init__(
        self,
        summary: str,
        detail: str = "",
        outcome: _Outcome = "failed",
        aspect: str | None = None,
    ) -> None:
        super().__init__(detail or summary)
        self.summary, self.detail, self.outcome = summary, detail or summary, outcome
        self.aspect = aspect


def same(got: Any, expected: Any, where: str = "the result") -> None:
    """Raise Mismatch unless `got` holds the values of `expected`, in any fitting container."""
    got, expected = plain(got), plain(expected)
    if (content := content_of(expected)) is not None:
        # Any container will do for an iterator's items, and only its own class for the others.
        if not isinstance(content, list) and kind_of(got) != kind_of(expected):
            raise _wrong_type(got, kind_of(expected), where)
        got, expected = got if content_of(got) is None else content_of(got), content
    if isinstance(expected, pd.Series):
        expected = expected.to_numpy()
    if isinstance(expected, np.ndarray):
        _same_values(as_array(got, expected, where), expected, where)
    elif sparse.issparse(expected):
        _same_sparse(got, expected, where)
    elif isinstance(expected, pd.DataFrame):
        _same_frame(got, expected, where)
    elif isinstance(expected, dict):
        _same_dict(got, expected, where)
    elif isinstance(expected, list | tuple):
        items = as_sequence(got, len(expected), where, kind_of(expected))
        for position, (item, wanted) in enumerate(zip(items, expected, strict=True)):
            same(item, wanted, _inside(where, position))
    else:
        _same_scalar(got, expected, where)


def difference(got: Any, expected: Any) -> str | None:
    """A sentence on the first way in which `got` is wrong, or None."""
    try:
        same(got, expected)
    except Mismatch as mismatch:
        return mismatch.detail
    return None


def plain(value: Any) -> Any:
    """A container as a worker would send it. The self-check's values come through no worker."""
    if isinstance(value, _ARRAY_LIKE):
        return np.asarray(value)
    if isinstance(value, _LIST_LIKE):
        return list(value)
    return dict(value) if isinstance(value, Mapping) and type(value) is not dict else value


def in_any_order(got: Any, expected: list[Any]) -> None:
    unmatched = list(as_sequence(got, len(expected), "the result", "a list"))
    for wanted in expected:
        found = next((n for n, item in enumerate(unmatched) if is_same(item, wanted)), None)
        if found is None:
            raise _wrong_value(f"The result lacks {shown(wanted)}.")
        del unmatched[found]


def is_same(got: Any, expected: Any) -> bool:
    return difference(got, expected) is None


def as_sequence(got: Any, length: int, where: str, wanted: str) -> Any:
    if isinstance(got := plain(got), pd.Series):
        got = got.to_numpy()
    if not isinstance(got, list | tuple | np.ndarray) or getattr(got, "ndim", 1) == 0:
        raise _wrong_type(got, wanted, where)
    if len(got) != length:
        raise _wrong_shape(f"length {len(got)}", f"length {length}", where)
    return got


def as_array(got: Any, like: np.ndarray, where: str = "the result") -> np.ndarray:
    """`got` as an array of the same shape as `like`, holding numbers if `like` does."""
    if isinstance(got := plain(got), pd.Series | pd.DataFrame):
        got = got.to_numpy()
    elif isinstance(got, list | tuple):
        items = as_sequence(got, len(like), where, "") if like.ndim else got
        if like.ndim > 1:
            rows = [as_array(row, like[0], _inside(where, n)) for n, row in enumerate(items)]
            return np.array(rows).reshape(like.shape)
        got = np.fromiter(items, object, len(items))
    elif like.ndim == 0 and not isinstance(got, np.ndarray):
        got = np.fromiter([got], object, 1).reshape(())
    if not isinstance(got, np.ndarray):
        raise _wrong_type(got, "a dense array" if sparse.issparse(got) else "an array", where)
    if got.shape != like.shape:
        raise _wrong_shape(f"shape {got.shape}", f"shape {like.shape}", where)
    if like.dtype.kind not in "biuf" or got.dtype.kind in "biuf":
        return got
    items = [_unwrapped(item) for item in got.flat]
    for item in items:
        if not isinstance(item, numbers.Real):
            raise _wrong_type(item, "a number", f"an entry of {where}")
    return np.array([_as_float(item) for item in items]).reshape(like.shape)


def _same_values(got: np.ndarray, expected: np.ndarray, where: str) -> None:
    if expected.dtype.kind == "f":
        with np.errstate(all="ignore"):
            gap = np.abs(got - expected)
        right = gap <= ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * np.abs(expected)
        right &= np.isfinite(expected)  # Everything is within an infinite tolerance.
        if not right.all():
            right = right | (got == expected) | (np.isnan(got) & np.isnan(expected))
    elif expected.dtype.kind in "biu" or got.dtype.kind == expected.dtype.kind != "O":
        right = got == expected
    else:
        pairs = zip(got.flat, expected.flat, strict=True)
        right = np.array([is_same(*pair) for pair in pairs], bool).reshape(expected.shape)
    if not right.all():
        place = tuple(np.argwhere(~right)[0].tolist())
        _same_scalar(got[place], expected[place], _inside(where, *place))
        raise _wrong_value(f"{_inside(where, *place)} is wrong.")


def _same_sparse(got: Any, expected: Any, where: str) -> None:
    if not sparse.issparse(got):
        raise _wrong_type(got, "a sparse matrix", where)
    if got.shape != expected.shape:
        raise _wrong_shape(f"shape {got.shape}", f"shape {expected.shape}", where)
    _same_values(got.toarray(), expected.toarray(), where)


def _same_frame(got: Any, expected: pd.DataFrame, where: str) -> None:
    """The index and the order of the columns do not count."""
    if not isinstance(got, pd.DataFrame):
        raise _wrong_type(got, "a DataFrame", where)
    if set(got.columns) != set(expected.columns):
        columns = (f"the columns {shown(list(frame.columns))}" for frame in (got, expected))
        raise _wrong_shape(*columns, where)  # type: ignore[call-arg]
    if len(got) != len(expected):
        raise _wrong_shape(f"{len(got)} row{'s' * (len(got) != 1)}", str(len(expected)), where)
    for name in expected.columns:
        same(got[name], expected[name], _inside(where, name))


def _same_dict(got: Any, expected: dict[Any, Any], where: str) -> None:
    if isinstance(got, pd.Series) and all(isinstance(key, str | int) for key in got.index):
        got = got.to_dict() if got.index.is_unique else got
    if not isinstance(got, dict):
        raise _wrong_type(got, "a dict", where)
    if got.keys() != expected.keys():
        missing = [key for key in expected if key not in got]
        extra = [key for key in got if key not in expected]
        fault = f"lacks the key {shown(missing[0])}" if missing else ""
        fault = fault or f"should not have the key {shown(extra[0])}"
        raise Mismatch(
            "The result has the wrong keys.", _sentence(f"{where} {fault}."), aspect="keys"
        )
    for key, wanted in expected.items():
        same(got[key], wanted, _inside(where, key))


def _same_scalar(got: Any, expected: Any, where: str) -> None:
    got, expected = _unwrapped(got), _unwrapped(expected)
    if isinstance(expected, numbers.Real):
        if not isinstance(got, numbers.Real):
            raise _wrong_type(got, "a number", where)
        allowed = ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * abs(_as_float(expected))
        is_finite = isinstance(expected, float) and math.isfinite(expected)
        is_finite |= isinstance(expected, Fraction) and isinstance(got, float)
        is_near = is_finite and abs(_as_float(got) - _as_float(expected)) <= allowed
        is_right = is_near or got == expected or (got != got and expected != expected)
    elif type(got) is type(expected):
        is_right = got == expected
    else:
        raise _wrong_type(got, kind_of(expected), where)
    if not is_right:
        raise _wrong_value(_sentence(f"{where} is {shown(got)}; expected {shown(expected)}."))


def _as_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def _inside(where: str, *keys: Any) -> str:
    """`result[0]['text']` for an item of an item of "the result"."""
    name = where.strip("`").removeprefix("the ").removesuffix(" array")
    return f"`{name}[{', '.join(map(repr, keys))}]`"


def _unwrapped(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    return value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value


def _wrong_type(got: Any, wanted: str, where: str) -> Mismatch:
    detail = _sentence(f"{where} is {kind_of(got)}; expected {wanted}.")
    return Mismatch("The result has the wrong type.", detail, aspect="type")


def _wrong_shape(got: str, wanted: str, where: str) -> Mismatch:
    detail = _sentence(f"{where} has {got}; expected {wanted}.")
    return Mismatch("The result has the wrong shape.", detail, aspect="shape")


def _wrong_value(detail: str) -> Mismatch:
    return Mismatch("The result has wrong values.", detail)


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]
