"""The types that are copied as they are: how each is taken apart, and how it is built again.

Building gets parts from the other side, which may be hostile. It runs no code of theirs.
"""

import datetime
import random
import re
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from scipy import sparse

from autograder.sandbox.protocol import wire


class Form(NamedTuple):
    """`parts` gives some lists of values, and `build` takes them."""

    parts: Callable[[Any], Sequence[Sequence[Any]]]
    build: Callable[..., Any]
    is_mutable: bool = False


def _of_items(kind: Callable[..., Any], is_mutable: bool = False) -> Form:
    return Form(lambda items: [items], kind, is_mutable)


def _of_fields(build: Callable[..., Any], *names: str) -> Form:
    return Form(lambda value: [[getattr(value, n) for n in names]], lambda fields: build(*fields))


def _of_text(build: Callable[[str], Any]) -> Form:
    return Form(lambda value: [[str(value)]], lambda fields: build(*fields))


def _of_pairs(kind: Callable[..., Any], is_mutable: bool = True) -> Form:
    def build(keys: list[Any], values: list[Any]) -> Any:
        return kind(dict(zip(keys, values, strict=True)))

    return Form(lambda mapping: [mapping.keys(), mapping.values()], build, is_mutable)


def _array_parts(array: np.ndarray) -> list[Sequence[Any]]:
    if array.dtype.kind in "OST":
        return [array.shape, [array.dtype.kind], array.ravel().tolist()]
    return [[wire.encode(np.asarray(array))]]


def _array(first: list[Any], kind: Sequence[str] = (), items: Sequence[Any] = ()) -> Any:
    if not kind:
        return wire.decode(*first)
    objects = np.fromiter(items, object, len(items)).reshape(first)
    return objects.astype({"O": object, "S": bytes, "T": str}[kind[0]])


def _column_parts(column: Any) -> list[Sequence[Any]]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return [[column.codes, column.categories, column.ordered], []]
    return [[str(column.dtype)], column.tolist()]


def _column(fields: list[Any], items: list[Any]) -> Any:
    return pd.Categorical.from_codes(*fields) if fields[1:] else pd.array(items, *fields)


def _cells(column: pd.Series | pd.Index) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _index_parts(index: pd.Index) -> list[Sequence[Any]]:
    if isinstance(index, pd.RangeIndex):
        return [index.names, [range(index.start, index.stop, index.step)], []]
    levels = [_cells(index.get_level_values(level)) for level in range(index.nlevels)]
    is_timed = isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex)
    return [index.names, levels, [index.freqstr] if is_timed else []]


def _index(names: list[Any], levels: list[Any], frequency: list[str | None]) -> pd.Index:
    if len(levels) > 1:
        return pd.MultiIndex.from_arrays(levels, names=names)
    dtype = getattr(levels[0], "dtype", None)
    index = pd.Index(levels[0], dtype, name=names[0], tupleize_cols=False)
    return type(index)(index, freq=frequency[0]) if any(frequency) else index


def _series(cells: Any, index: pd.Index, name: Any = None) -> pd.Series:
    return pd.Series(cells, index, cells.dtype, name)


def _frame(axes: list[pd.Index], columns: list[Any]) -> pd.DataFrame:
    rows = pd.RangeIndex(len(axes[0]))
    frame = pd.DataFrame({n: _series(cells, rows) for n, cells in enumerate(columns)}, rows)
    frame.index, frame.columns = axes
    return frame


def _sparse(fields: list[Any]) -> Any:
    name, encoded = fields
    if not re.fullmatch(r"(bsr|coo|csc|csr|dia|dok|lil)_(array|matrix)", name):
        raise wire.WireError("unknown kind of matrix")
    return getattr(sparse, name)(wire.decode(encoded))


def _timestamp(fields: list[Any]) -> pd.Timestamp:
    instant, zone = pd.Timestamp(fields[0]), fields[1]
    return instant.tz_localize("UTC").tz_convert(zone) if zone else instant


def _of_state(kind: type) -> Form:
    make, read, write = STATES[kind]

    def build(fields: list[bytes]) -> Any:
        write(made := make(), wire.decode(fields[0]))
        return made

    return Form(lambda value: [[wire.encode(read(value))]], build, is_mutable=True)


# Sources of random numbers: how to make one, and to read and write its state.
STATES: dict[type, tuple[Callable[..., Any], ...]] = {
    random.Random: (random.Random, random.Random.getstate, random.Random.setstate),
    np.random.RandomState: (
        np.random.RandomState,
        np.random.RandomState.get_state,
        np.random.RandomState.set_state,
    ),
    np.random.Generator: (
        np.random.default_rng,
        lambda source: source.bit_generator.state,
        lambda source, state: setattr(source.bit_generator, "state", state),
    ),
}
_CLOCK = ("hour", "minute", "second", "microsecond", "tzinfo")
_EXACT: dict[type, Form] = {
    list: _of_items(list, is_mutable=True),
    set: _of_items(set, is_mutable=True),
    tuple: _of_items(tuple),
    frozenset: _of_items(frozenset),
    deque: Form(lambda d: [d, [d.maxlen]], lambda items, most: deque(items, *most), True),
    bytearray: Form(lambda data: [[bytes(data)]], lambda fields: bytearray(*fields), True),
    dict: _of_pairs(dict),
    Counter: _of_pairs(Counter),
    OrderedDict: _of_pairs(OrderedDict),
    MappingProxyType: _of_pairs(MappingProxyType, is_mutable=False),
    defaultdict: Form(
        lambda mapping: [[mapping.default_factory], mapping.keys(), mapping.values()],
        lambda factory, keys, values: defaultdict(factory[0], zip(keys, values, strict=True)),
        is_mutable=True,
    ),
    type({}.keys()): _of_items(lambda keys: dict.fromkeys(keys).keys()),
    type({}.values()): _of_items(lambda values: dict(enumerate(values)).values()),
    type({}.items()): _of_items(lambda pairs: dict(pairs).items()),
    int: Form(lambda number: [[hex(number)]], lambda digits: int(digits[0], 16)),
    complex: _of_fields(complex, "real", "imag"),
    Fraction: _of_fields(Fraction, "numerator", "denominator"),
    Decimal: _of_text(Decimal),
    range: _of_fields(range, "start", "stop", "step"),
    slice: _of_fields(slice, "start", "stop", "step"),
    re.Pattern: _of_fields(re.compile, "pattern", "flags"),
    datetime.date: _of_fields(datetime.date, "year", "month", "day"),
    datetime.time: _of_fields(datetime.time, *_CLOCK),
    datetime.datetime: _of_fields(datetime.datetime, "year", "month", "day", *_CLOCK),
    datetime.timedelta: _of_fields(datetime.timedelta, "days", "seconds", "microseconds"),
    datetime.timezone: Form(lambda z: [[z.utcoffset(None)]], lambda f: datetime.timezone(*f)),
    ZoneInfo: _of_text(ZoneInfo),
    **{kind: _of_state(kind) for kind in STATES},
    np.ndarray: Form(_array_parts, _array, is_mutable=True),
    np.matrix: Form(_array_parts, lambda *parts: np.asmatrix(_array(*parts))),
    pd.Series: Form(lambda s: [[_cells(s), s.index, s.name]], lambda f: _series(*f), True),
    pd.DataFrame: Form(
        lambda frame: [frame.axes, [_cells(column) for _, column in frame.items()]], _frame, True
    ),
    pd.Timestamp: Form(lambda time: [[time.to_datetime64(), time.tzinfo]], _timestamp),
    pd.Timedelta: Form(lambda span: [[span.to_timedelta64()]], lambda f: pd.Timedelta(*f)),
    pd.Period: Form(lambda period: [[str(period), period.freqstr]], lambda f: pd.Period(*f)),
    pd.Interval: _of_fields(pd.Interval, "left", "right", "closed"),
}
_FAMILIES: dict[type, Form] = {
    np.generic: Form(lambda one: _array_parts(np.asarray(one)), lambda *p: _array(*p)[()]),
    np.dtype: _of_text(np.dtype),
    pd.Index: Form(_index_parts, _index),
    pd.api.extensions.ExtensionArray: Form(_column_parts, _column),
    **dict.fromkeys(
        (sparse.sparray, sparse.spmatrix),
        Form(lambda matrix: [[type(matrix).__name__, wire.encode(matrix)]], _sparse, True),
    ),
}
FORMS = {kind.__name__: form for kind, form in (_EXACT | _FAMILIES).items()}
# Each side has its own of these, so only the name crosses.
CONSTANTS: dict[str, Any] = {
    **{kind.__name__: kind for kind in (*_EXACT, bool, bytes, float, str, type(None), object)},
    **{str(one): one for one in (..., NotImplemented, pd.NA, pd.NaT)},
}


def form_name(kind: type) -> str | None:
    if kind in _EXACT:
        return kind.__name__
    return next((family.__name__ for family in _FAMILIES if issubclass(kind, family)), None)
