"""Plain data as bytes: MessagePack, extended with tuples, arrays, sparse matrices and frames.

Encoding flattens subclasses to their values, and anything else to its type's name. Decoding
trusts nothing: it returns plain data or raises WireError.
"""

import datetime
import io
import math
import numbers
from collections import Counter, UserList, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, is_dataclass
from dataclasses import fields as fields_of
from decimal import Decimal
from enum import Enum, IntEnum
from fractions import Fraction
from itertools import islice
from typing import Any

import msgpack
import numpy as np
import pandas as pd
from scipy import sparse

MAX_DEPTH = 12
MAX_OBJECTS = 20_000
MAX_CELLS = 5_000_000
# Python refuses to print an integer of more than 4,300 digits.
MAX_INTEGER_BITS = 14_000
# Keys can be chosen so that their hashes collide, which makes a dict or a set quadratic.
_MOST_KEYS_OF_ONE_HASH = 100
_MOST_CHARACTERS = 64
_NUMERIC_KINDS = "biufMm"
_KEY_TYPES = (str, bytes, numbers.Real, np.bool_, type(None), pd.Timestamp)


class WireError(Exception):
    """The bytes are not valid plain data."""


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data. Its type alone proves nothing.

    `content` has a dataclass's fields, an iterator's items, or the name of an Enum's member.
    """

    type_name: str
    content: Any = None


class _Kind(IntEnum):
    TUPLE = 1
    SET = 2
    NUMBERS = 3
    STRINGS = 4
    OBJECTS = 5
    SPARSE = 6
    SERIES = 7
    FRAME = 8
    TIMESTAMP = 9
    OPAQUE = 10
    INTEGER = 11
    FRACTION = 12
    DECIMAL = 13
    SPAN = 14


def encode(value: Any, depth: int = 0) -> bytes:
    if depth > MAX_DEPTH:
        raise ValueError("the value is nested too deeply")
    return msgpack.packb(
        value, default=lambda odd: _flatten(odd, depth), strict_types=True, unicode_errors="replace"
    )


def _flatten(value: Any, depth: int) -> Any:
    def extension(kind: _Kind, *fields: Any) -> msgpack.ExtType:
        return msgpack.ExtType(kind, encode(list(fields), depth + 1))

    match value:
        case np.ndarray():
            return extension(*_array_fields(np.asarray(value)))
        case tuple():
            return extension(_Kind.TUPLE, *value)
        case str():
            return str.__str__(value)
        case np.bool_():
            return bool(value)
        case datetime.date() | np.datetime64():
            return extension(_Kind.TIMESTAMP, pd.Timestamp(value).isoformat())
        case int() | np.integer() if abs(int(value)) < 2**63:
            return int(value)
        case int() | np.integer() if int(value).bit_length() <= MAX_INTEGER_BITS:
            return extension(_Kind.INTEGER, hex(int(value)))
        case Fraction() if max(map(int.bit_length, value.as_integer_ratio())) <= MAX_INTEGER_BITS:
            return extension(_Kind.FRACTION, value.numerator, value.denominator)
        case Decimal() if value.is_finite() and len(str(value)) < _MOST_CHARACTERS:
            return extension(_Kind.DECIMAL, str(value))
        case datetime.timedelta():
            return extension(_Kind.SPAN, value.days, value.seconds, value.microseconds)
        case numbers.Real() if not isinstance(value, int):
            return float(value)
        case sparse.sparray() | sparse.spmatrix():
            rows = _canonical_csr(value)
            return extension(_Kind.SPARSE, list(rows.shape), rows.data, rows.indices, rows.indptr)
        case pd.Series():
            return extension(_Kind.SERIES, value.to_numpy(), value.index.to_numpy())
        case pd.DataFrame():
            columns = [column.to_numpy() for _, column in value.items()]
            return extension(_Kind.FRAME, list(value.columns), value.index.to_numpy(), columns)
        case pd.Index() | pd.api.extensions.ExtensionArray():
            return extension(*_array_fields(np.asarray(value)))
        case Mapping():
            return dict(value.items())
        case list() | deque() | UserList():
            return list(value)
        case set() | frozenset():
            return extension(_Kind.SET, *sorted(value, key=repr))
        case Opaque():
            return extension(_Kind.OPAQUE, value.type_name, value.content)
    return extension(_Kind.OPAQUE, type(value).__name__, _content_of(value))


def _content_of(value: Any) -> Any:
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if is_dataclass(type(value)):
        return {
            field.name: getattr(value, field.name) for field in fields_of(value) if field.compare
        }
    if isinstance(value, Iterator) and not isinstance(value, io.IOBase):
        items = list(islice(value, MAX_OBJECTS))
        return items if len(items) < MAX_OBJECTS else None
    return None


def _array_fields(array: np.ndarray) -> tuple[Any, ...]:
    if array.dtype.kind in _NUMERIC_KINDS:
        return _Kind.NUMBERS, list(array.shape), array.dtype.str, array.tobytes()
    kind = _Kind.STRINGS if array.dtype.kind == "U" else _Kind.OBJECTS
    return kind, list(array.shape), array.ravel().tolist()


def _canonical_csr(matrix: Any) -> Any:
    rows = matrix.tocsr()
    if not (rows.has_canonical_format and rows.data.all()):
        rows = rows.copy()
        rows.sum_duplicates()
        rows.eliminate_zeros()
    return rows


def decode(data: bytes | memoryview, is_ours: bool = False) -> Any:
    """Data that `is_ours` is spared the one check that copies all of it."""
    try:
        return _Decoder(is_ours).unpack(data)
    except WireError:
        raise
    except Exception as error:  # NumPy, SciPy and pandas each refuse bad parts in their own way.
        raise WireError(f"malformed data ({type(error).__name__})") from error


class _Decoder:
    def __init__(self, is_ours: bool) -> None:
        self.is_ours = is_ours
        self.depth = 0
        self.objects = 0
        self.cells = 0

    def unpack(self, data: bytes | memoryview) -> Any:
        if len(data) > 1024 and not self.is_ours:
            # Headers can claim far more than follows; a dry run finds out without allocating.
            dry_run = msgpack.Unpacker(max_buffer_size=len(data))
            dry_run.feed(data)
            dry_run.skip()
        return msgpack.unpackb(
            data,
            ext_hook=self._extension,
            object_pairs_hook=_checked_dict,
            strict_map_key=False,
            timestamp=1,
        )

    def _extension(self, kind: int, data: bytes) -> Any:
        self.depth += 1
        self.objects += 1
        if self.depth > MAX_DEPTH or self.objects > MAX_OBJECTS:
            raise WireError("too many nested objects")
        fields = self.unpack(data)
        self.depth -= 1
        match kind, fields:
            case _Kind.NUMBERS, [list(shape), str(dtype), bytes(raw)] if len(dtype) < 12:
                if dtype[1] in _NUMERIC_KINDS and "," not in dtype:
                    return np.frombuffer(raw, dtype).reshape(self._checked(shape)).copy()
            case _Kind.TUPLE, list():
                return tuple(fields)
            case _Kind.STRINGS, [list(shape), list(items)] if all(type(s) is str for s in items):
                self._checked([len(items), max(map(len, items), default=0)])
                return np.array(items, dtype=str).reshape(self._checked(shape))
            case _Kind.OBJECTS, [list(shape), list(items)]:
                return np.fromiter(items, object, len(items)).reshape(self._checked(shape))
            case _Kind.SPARSE, [list(shape), np.ndarray(), np.ndarray(), np.ndarray()]:
                return _checked_csr(shape, *fields[1:])
            case _Kind.SERIES, [np.ndarray() as values, np.ndarray() as index]:
                return pd.Series(values, index=index, copy=False)
            case _Kind.FRAME, [list(names), np.ndarray() as index, list(columns)]:
                if all(isinstance(c, np.ndarray) and c.shape == index.shape for c in columns):
                    if not _are_keys(names) or len(set(names)) < len(names):
                        return Opaque("DataFrame with repeated or unusual column names")
                    return pd.DataFrame(dict(zip(names, columns, strict=True)), index=index)
            case _Kind.SET, list():
                return set(fields) if _are_keys(fields) else Opaque("set with unusual items")
            case _Kind.INTEGER, [str(digits)]:
                if (number := int(digits, 16)).bit_length() <= MAX_INTEGER_BITS:
                    return number
            case _Kind.TIMESTAMP, [str(text)] if len(text) < _MOST_CHARACTERS:
                return pd.Timestamp(text)
            case _Kind.FRACTION, [int(numerator), int(denominator)]:
                return Fraction(numerator, denominator)
            case _Kind.DECIMAL, [str(text)] if len(text) < _MOST_CHARACTERS:
                if (exact := Decimal(text)).is_finite():
                    return exact
            case _Kind.SPAN, [int(days), int(seconds), int(microseconds)]:
                return datetime.timedelta(days, seconds, microseconds)
            case _Kind.OPAQUE, [str(name), content]:
                return Opaque(name[:80], content)
        raise WireError("unknown kind of object")

    def _checked(self, shape: list[int]) -> list[int]:
        """An empty array can claim any shape, so count a zero dimension as one."""
        if len(shape) > 8 or any(type(size) is not int or size < 0 for size in shape):
            raise WireError("impossible shape")
        self.cells += math.prod(max(size, 1) for size in shape)
        if self.cells > MAX_CELLS:
            raise WireError("too many cells")
        return shape


def opaque_parts(value: Any) -> Iterator[Opaque]:
    """Whatever in a decoded value did not cross as it was."""
    match value:
        case Opaque():
            yield from [value] if value.content is None else opaque_parts(value.content)
        case dict():
            yield from opaque_parts(list(value.values()))
        case pd.Series() | pd.DataFrame():
            yield from opaque_parts(value.to_numpy())
        case np.ndarray() if value.dtype == object:
            yield from opaque_parts(value.tolist())
        case list() | tuple():
            for item in value:
                yield from opaque_parts(item)


def _checked_dict(pairs: list[tuple[Any, Any]]) -> dict[Any, Any] | Opaque:
    return dict(pairs) if _are_keys([key for key, _ in pairs]) else Opaque("dict with unusual keys")


def _are_keys(keys: Sequence[Any]) -> bool:
    if not all(map(_is_key, keys)):
        return False
    is_few = len(keys) <= _MOST_KEYS_OF_ONE_HASH
    return is_few or max(Counter(map(hash, keys)).values()) <= _MOST_KEYS_OF_ONE_HASH


def _is_key(key: Any) -> bool:
    return all(map(_is_key, key)) if isinstance(key, tuple) else isinstance(key, _KEY_TYPES)


def _checked_csr(
    shape: list[int], data: np.ndarray, indices: np.ndarray, indptr: np.ndarray
) -> sparse.csr_array:
    """SciPy's compiled routines trust these arrays, so bad ones could corrupt our memory."""
    matrix = sparse.csr_array((data, indices, indptr), shape=tuple(shape))
    indices, indptr = matrix.indices, matrix.indptr
    in_range = indices.size == 0 or (indices.min() >= 0 and indices.max() < shape[-1])
    if data.dtype.kind not in "biuf" or not in_range or (indptr[1:] < indptr[:-1]).any():
        raise WireError("inconsistent sparse matrix")
    return matrix
