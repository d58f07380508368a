"""Values, written as Python that a student can paste."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

_KINDS: dict[Any, str] = {
    type(None): "None",
    str: "a string",
    int | float | Fraction | np.number | np.bool_: "a number",
    np.ndarray: "a dense array",
    pd.Series: "a Series",
    pd.DataFrame: "a DataFrame",
    sparse.sparray | sparse.spmatrix: "a sparse matrix",
}


class TooLong(Exception):
    """The value has more items than anyone would read."""


class Writer:
    def __init__(self, most_items: int, digits: int | None) -> None:
        self.items_left, self.digits = most_items, digits

    def write(self, value: Any) -> str:
        self._spend(1)
        match value:
            case np.ndarray():
                dtype = ", dtype=object" if value.dtype == object and not self.digits else ""
                return f"np.array({self._values(value)}{dtype})"
            case sparse.sparray() | sparse.csr_matrix():
                self._spend(math.prod(max(size, 1) for size in value.shape) // 2)
                kind = "array" if isinstance(value, sparse.sparray) else "matrix"
                return f"sparse.csr_{kind}({self._values(value.toarray())})"
            case pd.Series():
                return f"pd.Series({self._values(value.to_numpy())}{self._index(value)})"
            case pd.DataFrame():
                columns = (f"{n!r}: {self._values(c.to_numpy())}" for n, c in value.items())
                return f"pd.DataFrame({{{', '.join(columns)}}}{self._index(value)})"
            case list():
                return f"[{self._joined(value)}]"
            case tuple():
                return f"({self._joined(value)}{',' * (len(value) == 1)})"
            case set() if value:
                return f"{{{self._joined(sorted(value, key=repr))}}}"
            case Counter() if not self.digits:
                return f"Counter({self.write(dict(value))})"
            case dict():
                pairs = (f"{self.write(key)}: {self.write(item)}" for key, item in value.items())
                return f"{{{', '.join(pairs)}}}"
            case pd.Timestamp() | np.datetime64():
                return f"pd.Timestamp({str(pd.Timestamp(value)).removesuffix(' 00:00:00')!r})"
            case np.number() | np.bool_() | np.str_():
                return self.write(value.item()) if value.dtype.itemsize != 16 else str(value)
            case float() if self.digits:
                return repr(float(f"{value:.{self.digits}g}"))
            case str() | bytes():
                self._spend(len(value) // 8)
            case _ if isinstance(content := content_of(value), dict):
                fields = (f"{name}={self.write(item)}" for name, item in content.items())
                return f"{_stands_for(value)}({', '.join(fields)})"
            case _ if isinstance(content, list):
                return self.write(content)
            case _ if content is not None:  # The name of a variable.
                return str(content)
            case _ if _stands_for(value):
                return f"<{kind_of(value)}>"
        return repr(value)

    def _values(self, array: np.ndarray) -> str:
        if math.prod(max(size, 1) for size in array.shape) > self.items_left:
            raise TooLong
        return self.write(list(array) if array.dtype.kind == "M" else array.tolist())

    def _index(self, table: pd.Series | pd.DataFrame) -> str:
        index = self._values(table.index.to_numpy())
        return "" if index == str(list(range(len(table)))) else f", index={index}"

    def _joined(self, items: Sequence[Any]) -> str:
        return ", ".join(self.write(item) for item in items)

    def _spend(self, items: int) -> None:
        self.items_left -= items
        if self.items_left < 0:
            raise TooLong


def shown(value: Any, most_items: int = 150) -> str:
    """A result, to seven digits, or a few words about it if it is long."""
    try:
        return Writer(most_items, digits=7).write(value)
    except (TooLong, RecursionError):
        shape = getattr(value, "shape", None)
        return f"<{kind_of(value)}{f' of shape {shape}' if shape else ', too long to show'}>"


def kind_of(value: Any) -> str:
    if name := _stands_for(value):
        return "the object itself" if name == "self" else f"an object of type {name}"
    known = (words for kind, words in _KINDS.items() if isinstance(value, kind))
    return next(known, f"a {type(value).__name__}")


def content_of(value: Any) -> Any:
    """What a worker sent of a dataclass or an iterator."""
    return value.content if _stands_for(value) else None


def _stands_for(value: Any) -> str | None:
    """The type that a worker could not send. The wire's class for that is not shipped."""
    return value.type_name if type(value).__name__ == "Opaque" else None
