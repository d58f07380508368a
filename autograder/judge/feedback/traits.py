"""General properties of an input, such as being empty, unsorted or tied.

They do two jobs. A derived input is fair if it has none that all the author's inputs lack. And a
hint can name the one that the failing inputs share.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, permutations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from autograder.judge.cases.calls import Steps

# A function, one of its arguments, and then the way into that: EACH for any item, or a key.
Place = tuple[int | str, ...]
EACH = "*"
_MOST_CELLS = 3000

# Of two that fit equally well, the earlier is named. One that is not here never is.
WORDS = {
    "empty": "{0} is empty",
    "empty row": "{0} has an empty row",
    "one item": "{0} has one item",
    "zero": "{0} is 0",
    "negative": "{0} is negative",
    "in": "{0} is in {1}",
    "not in": "{0} is not in {1}",
    "first": "{0} equals the first item of {1}",
    "last": "{0} equals the last item of {1}",
    "above": "no item of {1} is as large as {0}",
    "below": "no item of {1} is as small as {0}",
    "several times": "{0} is in {1} more than once",
    "once": "{0} is in {1} exactly once",
    "between": "{0} lies between two items of {1}",
    "not under": "no item of {1} is larger than {0}",
    "not over": "no item of {1} is smaller than {0}",
    "repeats": "{0} has an item more than once",
    "thrice": "{0} has an item three times or more",
    "run": "{0} has equal items side by side",
    "scattered": "{0} has equal items with others between them",
    "distinct": "{0} has no repeated item",
    "not ascending": "{0} is not in ascending order",
    "uneven spaces": "{0} has white space other than one space between words",
    "capitals": "{0} has capital letters",
    "list": "{0} is a list",
    "tuple": "{0} is a tuple",
    "ndarray": "{0} is an array",
    "Series": "{0} is a pandas Series",
    "several items": "{0} has more than one item",
    "not empty": "{0} is not empty",
}
_OF_ORDER = ("run", "scattered", "not ascending", "not descending")
_OF_ITEMS = ("empty", "zero", "negative", "uneven spaces", "capitals")
# A small input has these by being small, so the author's inputs need not.
_HARMLESS = {"one item", "first", "last", "once", "between", "distinct", "not under", "not over"}


class Trait(NamedTuple):
    kind: str
    place: Place
    other: Place = ()

    @property
    def needs_precedent(self) -> bool:
        return self.kind not in _HARMLESS

    def words(self, name_of: Callable[[Place], str]) -> str | None:
        is_inside = len(self.place) > 2
        if self.kind not in (_OF_ITEMS if is_inside else WORDS):
            return None
        names = [f"`{name_of(place[:2])}`" for place in (self.place, self.other) if place]
        return "something in " * is_inside + WORDS[self.kind].format(*names)


def arguments_in(steps: Steps) -> list[tuple[Place, Any]]:
    return [((step.name, key), value) for step in steps for key, value in step.given.items()]


def traits_of(steps: Steps) -> frozenset[Trait]:
    arguments = arguments_in(steps)
    found = {
        Trait(kind, place)
        for top, argument in arguments
        for place, value in parts_of(top, argument)
        for kind in _kinds_of(value)
    }
    leaves = [list(leaves_of(value)) for _, value in arguments]
    for one, other in permutations(range(len(arguments)), 2):
        (place, value), (other_place, other_value) = arguments[one], arguments[other]
        if sizes_of(other_value):
            kinds = _relations(value, leaves[one], leaves[other], sizes_of(other_value))
            found |= {Trait(kind, place, other_place) for kind in kinds}
    axes = [
        ((*p, axis), size) for p, value in arguments for axis, size in enumerate(sizes_of(value))
    ]
    found |= {Trait("longer", a, b) for (a, m), (b, n) in permutations(axes, 2) if m > n}
    return frozenset(found)


def sizes_of(value: Any) -> tuple[int, ...]:
    """Along each axis that can be cut. A frame's columns and a record's fields cannot."""
    if isinstance(value, pd.DataFrame | pd.Series | dict | set | frozenset):
        return (len(value),)
    if isinstance(value, list | tuple):
        widths = {len(row) if isinstance(row, list) else None for row in value}
        width = widths.pop() if len(widths) == 1 else None
        return (len(value),) if width is None else (len(value), width)
    return tuple(value.shape) if isinstance(value, np.ndarray) or sparse.issparse(value) else ()


def children_of(place: Place, value: Any) -> list[tuple[Place, Any]]:
    """A tuple inside something else is taken for a record, whose fields differ."""
    if isinstance(value, pd.DataFrame):
        return [((*place, str(name)), column) for name, column in value.items()]
    if isinstance(value, tuple) and len(place) > 2:
        return [((*place, number), field) for number, field in enumerate(value)]
    return [((*place, EACH), item) for item in _items(value)]


def parts_of(place: Place, value: Any) -> Iterator[tuple[Place, Any]]:
    """The value, and all that is inside it."""
    yield place, value
    for child in children_of(place, value):
        yield from parts_of(*child)


def leaves_of(value: Any) -> Iterator[Any]:
    return (part for _, part in parts_of((), value) if isinstance(part, str | int | float))


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _items(value: Any) -> Sequence[Any]:
    if isinstance(value, np.ndarray | pd.Series) and value.ndim and value.size <= _MOST_CELLS:
        return value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list | tuple) else ()


def _kinds_of(value: Any) -> Iterator[str]:
    yield type(value).__name__
    if is_number(value):
        yield from _those_of(negative=value < 0, zero=value == 0, nan=value != value)
    elif isinstance(value, str):
        yield from _those_of(empty=not value, capitals=value != value.lower())
        yield from ["uneven spaces"] * (value != " ".join(value.split()))
    elif sizes := sizes_of(value):
        yield "empty" if 0 in sizes else "not empty"
        yield from {1: ["one item"], 0: []}.get(sizes[0], ["several items"])
        if sparse.issparse(value):
            rows = sparse.csr_array(value)
            yield from ["empty row"] * (0 in np.diff(rows.indptr))
            yield from ["empty column"] * (len(set(rows.indices)) < sizes[1])
        elif items := _items(value):
            kinds = _kinds_of_items(items)
            yield from (k for k in kinds if k not in _OF_ORDER or not isinstance(value, dict | set))


def _kinds_of_items(items: Sequence[Any]) -> Iterator[str]:
    keys = list(map(repr, items))
    counts = sorted(Counter(keys).values(), reverse=True)
    runs = sum(one == other for one, other in pairwise(keys))
    yield "repeats" if counts[0] > 1 else "distinct"
    yield from _those_of(thrice=counts[0] > 2, run=runs, scattered=len(keys) - runs > len(counts))
    yield from ["tie for commonest"] * (counts[1:2] == counts[:1] != [1])
    yield from ["ragged"] * (len({len(item) for item in items if isinstance(item, list)}) > 1)
    with suppress(TypeError, ValueError):
        yield from ["not ascending"] * any(one > other for one, other in pairwise(items))
        yield from ["not descending"] * any(one < other for one, other in pairwise(items))
    if all(map(is_number, items)):
        yield from ["tie for largest"] * (list(items).count(max(items)) > 1)
        yield from ["tie for smallest"] * (list(items).count(min(items)) > 1)
        yield from ["not numbered"] * (sorted(items) != list(range(len(items))))
        yield from ["not shares"] * (not math.isclose(sum(items), 1, abs_tol=1e-6))


def _relations(
    value: Any, own: list[Any], others: list[Any], sizes: Sequence[int]
) -> Iterator[str]:
    """Of an argument to a collection, by the leaves of each."""
    if whole := [leaf for leaf in own if type(leaf) is int]:
        for axis, size in enumerate(sizes):
            yield from [f"reaches {axis}"] * (max(whole) >= size)
            yield from [f"exceeds {axis}"] * (max(whole) > size)
    if sizes_of(value):
        yield from ["has others"] * (not set(own) <= set(others))
    elif isinstance(value, str) or is_number(value):
        like = [leaf for leaf in others if isinstance(leaf, str) == isinstance(value, str)]
        is_other_kind = isinstance(value, float) and not any(isinstance(n, float) for n in like)
        if others and (not like or is_other_kind):
            return
        count = like.count(value)
        yield from ("in", "once" if count == 1 else "several times") if count else ["not in"]
        if is_number(value):
            least, most = min(like, default=math.inf), max(like, default=-math.inf)
            yield from _those_of(above=value > most, below=value < least)
            yield from _those_of(first=like[:1] == [value], last=like[-1:] == [value])
            yield from _those_of(between=least < value < most and not count)
            yield from ["not under"] * (value >= most) + ["not over"] * (value <= least)


def _those_of(**kinds: object) -> list[str]:
    return [kind for kind, holds in kinds.items() if holds]
