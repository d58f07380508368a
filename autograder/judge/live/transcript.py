"""A test's calls as steps, which can be made again by themselves, shrunk, and shown."""

import copy
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, is_dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from autograder.judge.cases.calls import Steps
from autograder.sandbox.objects.handles import Handle, handle_of
from autograder.sandbox.protocol import wire
from autograder.sandbox.protocol.messages import Step
from autograder.sandbox.protocol.steps import KEPT

_MOST_STEPS = 30
_AS_THEY_WERE = (
    *(type(None), bool, int, float, str, bytes, Fraction),
    *(np.ndarray, pd.Series, pd.DataFrame, sparse.csr_array),
)
_SHOWABLE = (date, datetime, timedelta, Decimal, pd.Timestamp, sparse.csr_matrix, range, complex)


@dataclass
class Entry:
    """A call, and the `objects` that it touched. With no `step`, it cannot be written down."""

    step: Step | None
    objects: set[str]
    result: Any = None


class Transcript:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._names: dict[Handle, str] = {}
        self._modules: dict[Handle, str] = {}
        self._found_as: dict[Handle, tuple[Handle, str]] = {}

    def is_module(self, handle: Handle, name: str) -> None:
        self._modules[handle] = name

    def found(self, value: Any, owner: Handle, name: str) -> None:
        """A function or a method is written down when it is called."""
        if (handle := handle_of(value)) and callable(value):
            self._found_as[handle] = owner, name
        else:
            self.end(self.begin(owner, name, None, {}), value)

    def begin(
        self,
        target: Handle,
        name: str,
        args: Sequence[Any] | None,
        kwargs: dict[str, Any],
        is_wanted: bool = True,
    ) -> Entry:
        """Before the call, which may change its arguments."""
        if name == "__call__" and target in self._found_as:
            target, name = self._found_as[target]
        given = [*(args or ()), *kwargs.values()]
        objects = {self._name_of(one) for one in filter(None, map(handle_of, given))}
        owner = self._modules.get(target) or self._name_of(target)
        step = None
        values = [value for value in given if not handle_of(value)]
        if is_wanted and _holds_only(values, (*_AS_THEY_WERE, *_SHOWABLE)):
            copies = {key: self._copy(value) for key, value in kwargs.items()}
            step = Step(owner, name, None if args is None else tuple(map(self._copy, args)), copies)
            step = replace(step, is_exact=not _holds_only(values, _AS_THEY_WERE))
        self.entries.append(Entry(step, objects | ({owner} - set(self._modules.values()))))
        return self.entries[-1]

    def end(self, entry: Entry, result: Any) -> None:
        entry.result = result
        if (handle := handle_of(result)) and handle not in self._names:
            name = self._names[handle] = f"{type(result).__name__.lower()} {len(self._names)}"
            entry.objects.add(name)
            entry.step = entry.step and replace(entry.step, keep=name)

    def steps_to(self, entry: Entry, for_its_value: bool = False) -> Steps | None:
        """With the earlier calls that touched its objects. None if one cannot be written down."""
        objects, chosen = set(entry.objects), [entry]
        earlier = self.entries[: self._place_of(entry)] if objects else []
        for other in reversed(earlier):
            if other.objects & objects and len(chosen) <= _MOST_STEPS:
                objects |= other.objects
                chosen.insert(0, other)
        steps = [one.step for one in chosen if one.step]
        if len(steps) < len(chosen) or len(steps) > _MOST_STEPS:
            return None
        if objects - {step.keep for step in steps}:  # One came inside a list, say.
            return None
        if for_its_value or is_dataclass(type(entry.result)) or isinstance(entry.result, tuple):
            steps[-1] = replace(steps[-1], keep=None)
        return tuple(_with_short_names(_with_iteration_joined(steps, entry.result)))

    def _place_of(self, entry: Entry) -> int:
        return next(n for n in reversed(range(len(self.entries))) if self.entries[n] is entry)

    def _name_of(self, handle: Handle) -> str:
        if handle not in self._names and handle in self._found_as:
            entry = self.begin(*self._found_as[handle], None, {})
            name = self._names[handle] = f"{self._found_as[handle][1].lower()}_ {len(self._names)}"
            entry.objects.add(name)
            entry.step = entry.step and replace(entry.step, keep=name)
        return self._names.setdefault(handle, f"unknown {len(self._names)}")

    def _copy(self, value: Any) -> Any:
        if handle := handle_of(value):
            return wire.Opaque(KEPT, self._name_of(handle))
        return copy.deepcopy(value)


def _holds_only(value: Any, kinds: tuple[type, ...]) -> bool:
    """A Counter is showable, but the wire would make it a dict."""
    if type(value) in (list, tuple, set):
        return all(_holds_only(item, kinds) for item in value)
    if type(value) is dict or (type(value) is Counter and date in kinds):
        return all(_holds_only(pair, kinds) for pair in value.items())
    is_huge = type(value) is int and value.bit_length() > wire.MAX_INTEGER_BITS
    is_of_objects = type(value) is np.ndarray and value.dtype == object
    is_known = type(value) in kinds or issubclass(type(value), np.number)
    return is_known and not is_huge and (not is_of_objects or _holds_only(value.tolist(), kinds))


def _with_iteration_joined(steps: list[Step], result: Any) -> list[Step]:
    """An iterator that was read to its end is one step, which gives all its items."""
    if type(result) is not StopIteration:
        return steps
    owner = steps[-1].owner
    others = [step for step in steps if step.owner != owner]
    return [*others, Step(owner, "__iter__", ())]


def _with_short_names(steps: list[Step]) -> Iterator[Step]:
    names: dict[str | None, str] = {}
    taken = {word for step in steps for word in (step.owner, step.name)}
    for kept in filter(None, (step.keep for step in steps)):
        word = kept.partition(" ")[0].lstrip("_")
        free = (n for n in (word, *(f"{word}{n}" for n in range(2, 99))) if n not in taken)
        names[kept] = next(free)
        taken.add(names[kept])

    def renamed(value: Any) -> Any:
        return wire.Opaque(KEPT, names[value.content]) if type(value) is wire.Opaque else value

    for step in steps:
        yield replace(
            step,
            owner=names.get(step.owner, step.owner),
            args=step.args and tuple(map(renamed, step.args)),
            kwargs={key: renamed(value) for key, value in step.kwargs.items()},
            keep=names.get(step.keep),
        )
