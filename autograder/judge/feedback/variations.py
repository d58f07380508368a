"""Inputs that are one step away from another, and fair: like the author's own in every way.

If all the author's lists are sorted, none here is unsorted. If two arguments always have one
length, they are cut together. Numbers stay in the author's range, and names are the author's.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from autograder.judge.cases.calls import Steps
from autograder.judge.feedback.traits import (
    EACH,
    Place,
    Trait,
    arguments_in,
    children_of,
    leaves_of,
    parts_of,
    sizes_of,
    traits_of,
)

Change = Callable[[Place, Any], Iterable[Any]]
# Of a long collection, only the first items are changed, and only large pieces are cut.
_FEW = 8
# So many inputs of one size show that the size is fixed.
_ENOUGH_TO_TELL = 3


class Variations:
    """Learnt from the author's inputs to one function."""

    def __init__(self, inputs: Sequence[Steps]) -> None:
        self._known = frozenset().union(*map(traits_of, inputs))
        self._signatures = set(map(_signature, inputs))
        self._seen: dict[Place, list[Any]] = defaultdict(list)
        for top in (argument for steps in inputs for argument in arguments_in(steps)):
            for place, value in parts_of(*top):
                self._seen[place].append(value)
        self._pools = {
            place: list({repr(v): v for v in values if _is_plain(v)}.values())
            for place, values in self._seen.items()
        }

    def is_fair(self, steps: Steps) -> bool:
        if _signature(steps) not in self._signatures:
            return False
        parts = (part for top in arguments_in(steps) for part in parts_of(*top))
        traits = (trait for trait in traits_of(steps) if trait.needs_precedent)
        return all(self._is_in_range(*part) for part in parts) and self._known.issuperset(traits)

    def smaller(self, steps: Steps) -> Iterator[Steps]:
        """The boldest first."""
        yield from self._with_axes_cut(steps)
        for number, step in enumerate(steps):
            for name in step.kwargs:
                kwargs = {key: value for key, value in step.kwargs.items() if key != name}
                yield (*steps[:number], replace(step, kwargs=kwargs), *steps[number + 1 :])
        yield from _changed(steps, self._shorter)
        yield _with_ranks(steps)
        yield from _changed(steps, _nearer_to_zero)

    def others(self, steps: Steps) -> Iterator[Steps]:
        leaves = [leaf for _, value in arguments_in(steps) for leaf in leaves_of(value)][:_FEW]
        yield from _changed(steps, lambda place, value: self._another(place, value, leaves))

    def _is_in_range(self, place: Place, value: Any) -> bool:
        if type(value) is not int:
            return True
        numbers = [seen for seen in self._pools.get(place, ()) if type(seen) is int]
        return bool(numbers) and min(numbers) <= value <= max(numbers)

    def _is_fixed(self, place: Place, axis: int) -> bool:
        sizes = [sizes_of(value)[axis : axis + 1] for value in self._seen.get(place, ())]
        return len(sizes) >= _ENOUGH_TO_TELL and len(set(sizes)) == 1

    def _with_axes_cut(self, steps: Steps) -> Iterator[Steps]:
        sized = ((place, sizes_of(value)) for place, value in arguments_in(steps))
        axes = {((*place, axis), n) for place, sizes in sized for axis, n in enumerate(sizes)}
        groups = {
            (size, frozenset(b for b, n in axes if n == size and self._go_together(a, b))): None
            for a, size in sorted(axes, key=lambda axis: (-axis[1], str(axis[0])))
        }
        for size, group in groups:
            if all(self._is_fixed(axis[:2], int(axis[2])) for axis in group):
                continue
            for kept in _parts_to_keep(size):

                def cut(
                    place: Place,
                    value: Any,
                    size: int = size,
                    group: frozenset[Place] = group,
                    kept: list[int] = kept,
                ) -> Any:
                    for axis, own in enumerate(sizes_of(value)):
                        if own == size and (*place, axis) in group:
                            value = _taken(value, axis, kept)
                    return value

                yield _mapped(steps, cut)

    def _go_together(self, one: Place, other: Place) -> bool:
        return self._known.isdisjoint([Trait("longer", one, other), Trait("longer", other, one)])

    def _shorter(self, place: Place, value: Any) -> Iterator[Any]:
        if isinstance(value, str):
            pieces = self._pieces_of(place, value)
            for kept in _parts_to_keep(len(pieces)):
                text = "".join(pieces[n] for n in kept)
                yield text if value[-1:].isspace() else text.rstrip()
        elif isinstance(value, list) and len(place) > 2:
            yield from (_taken(value, 0, kept) for kept in _parts_to_keep(len(value)))

    def _pieces_of(self, place: Place, text: str) -> list[str]:
        """A text's words, or a word's letters. A name, which the author repeats, has none."""
        seen = [value for value in self._seen.get(place, ()) if isinstance(value, str)]
        if any(len(value.split()) > 1 for value in seen):
            return re.findall(r"\S+\s*|\s+", text)
        return list(text) if len(place) == 2 and len(set(seen)) == len(seen) else []

    def _another(self, place: Place, value: Any, leaves: Sequence[Any]) -> Iterator[Any]:
        pool = self._pools.get(place, [])
        if type(value) is int:
            yield from (value + 1, value - 1, *(leaf for leaf in leaves if type(leaf) is int))
        if isinstance(value, str):
            yield from dict.fromkeys([" ".join(value.split()), value.lower()])
        if isinstance(value, np.ndarray) and value.ndim == 1 and len(place) == 2:
            yield value.tolist()
        if isinstance(value, str | int | float):
            yield from (seen for seen in pool[:_FEW] if type(seen) is type(value))
        elif isinstance(value, list | tuple) and (len(place) == 2 or isinstance(value, list)):
            kind, items = type(value), list(value)
            yield from (other(value) for other in (list, tuple) if other is not kind)
            yield kind(items[::-1])
            if not self._is_fixed(place, 0):
                for item in (*items[:2], *self._pools.get((*place, EACH), [])[:_FEW]):
                    yield from (kind([*items, item]), kind([item, *items]))
        elif isinstance(value, np.ndarray) and value.size > 1:
            for cell in range(min(value.size, _FEW)):
                other = value.copy()
                other.flat[cell] = value.flat[cell - 1]
                yield other


def size_of(steps: Steps) -> tuple[float, ...]:
    """For comparing inputs: their cells, their letters, and then how large their numbers are."""
    values = [value for _, value in arguments_in(steps)]
    arrays = [v for v in values if isinstance(v, np.ndarray) or sparse.issparse(v)]
    leaves = [leaf for v in values if not any(v is a for a in arrays) for leaf in leaves_of(v)]
    cells = len(leaves) + sum(int(np.prod(array.shape)) for array in arrays)
    letters = sum(len(leaf) for leaf in leaves if isinstance(leaf, str))
    return cells, letters, sum(abs(leaf) + (leaf < 0) for leaf in leaves if type(leaf) is int)


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return len(value) <= _FEW and all(map(_is_plain, value))
    return isinstance(value, str | int | float)


def _signature(steps: Steps) -> object:
    return tuple((step.owner, step.name, *step.given) for step in steps)


def _parts_to_keep(size: int) -> Iterator[list[int]]:
    """Nothing, either half, and then all but one piece."""
    half, piece = size // 2, 1 if size <= _FEW else size // 4
    cuts = [(0, size), (half, size), (0, half), *((n, n + piece) for n in range(0, size, piece))]
    kept = (tuple(n for n in range(size) if not start <= n < stop) for start, stop in cuts)
    yield from (list(rows) for rows in dict.fromkeys(kept) if len(rows) < size)


def _taken(value: Any, axis: int, kept: list[int]) -> Any:
    if isinstance(value, pd.DataFrame | pd.Series):
        part = value.iloc[kept]
        return part.reset_index(drop=True) if list(value.index) == [*range(len(value))] else part
    if isinstance(value, np.ndarray):
        return value.take(np.array(kept, int), axis)
    if sparse.issparse(value):
        return value[:, kept] if axis else value[kept]
    if axis:
        return type(value)(_taken(row, 0, kept) for row in value)
    items = list(value.items() if isinstance(value, dict) else value)
    items = sorted(items, key=repr) if isinstance(value, set | frozenset) else items
    return (dict if isinstance(value, dict) else type(value))(items[n] for n in kept)


def _nearer_to_zero(place: Place, value: Any) -> Iterator[int]:
    if type(value) is int:
        yield from (number for number in dict.fromkeys([0, 1, value // 2]) if number < abs(value))


def _with_ranks(steps: Steps) -> Steps:
    """1, 2, 3 and so on in place of its whole numbers, which keeps their order and their ties."""
    leaves = chain.from_iterable(leaves_of(value) for _, value in arguments_in(steps))
    ranks = {n: rank for rank, n in enumerate(sorted({n for n in leaves if type(n) is int}), 1)}

    def ranked(place: Place, value: Any) -> Any:
        if type(value) in (list, tuple):
            return type(value)(ranked(place, item) for item in value)
        return ranks[value] if type(value) is int else value

    return _mapped(steps, ranked)


def _mapped(steps: Steps, change: Callable[[Place, Any], Any]) -> Steps:
    return tuple(
        replace(
            step,
            args=step.args and tuple(change((step.name, n), v) for n, v in enumerate(step.args)),
            kwargs={key: change((step.name, key), value) for key, value in step.kwargs.items()},
        )
        for step in steps
    )


def _changed(steps: Steps, change: Change) -> Iterator[Steps]:
    """Each way of making `change` to one argument, or to one thing inside it."""
    for number, step in enumerate(steps):
        for key, value in step.given.items():
            for other in _changed_inside((step.name, key), value, change):
                given = step.given | {key: other}
                args = tuple(given[n] for n in range(len(step.args or ())))
                new = replace(step, args=args, kwargs={name: given[name] for name in step.kwargs})
                yield (*steps[:number], new, *steps[number + 1 :])


def _changed_inside(place: Place, value: Any, change: Change) -> Iterator[Any]:
    yield from change(place, value)
    if isinstance(value, pd.DataFrame) and len(value) <= _FEW:
        for name, column in value.items():
            if all(isinstance(cell, str) for cell in column):
                columns = _changed_inside((*place, str(name)), column.tolist(), change)
                whole = (cells for cells in columns if len(cells) == len(value))
                yield from (value.assign(**{str(name): list(cells)}) for cells in whole)
    if type(value) in (list, tuple, dict):
        for number, child in enumerate(children_of(place, value)[:_FEW]):
            for other in _changed_inside(*child, change):
                if isinstance(value, dict):
                    yield value | {list(value)[number]: other}
                else:
                    yield type(value)([*value[:number], other, *value[number + 1 :]])
