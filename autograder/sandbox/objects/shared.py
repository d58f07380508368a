"""The lists, dicts and arrays of which both sides hold a copy, so that a change reaches the other.

A test passes a list, and the code sorts it in place or keeps it for later. Each message carries
what has changed since the last. Large values that no recent call has used are forgotten.
"""

import contextlib
import copy
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import is_
from typing import Any

import numpy as np
from scipy import sparse

from autograder.sandbox.objects.values import STATES
from autograder.sandbox.protocol import wire

# The message that first carried a value, and its number in that message.
Place = tuple[int, int]

_FEW_ITEMS = 1000
# A test that makes so many is going through data, and each call must be quick.
_MANY_CALLS = 500
# A model is passed again after a few other calls, and would take long to send each time.
_RECENT_CALLS = 8
_WEIGHT_OF_A_MESSAGE, _WEIGHT_OF_A_TABLE = 10, 200


@dataclass
class _Batch:
    values: dict[int, Any] = field(default_factory=dict)
    copies: dict[int, Any] = field(default_factory=dict)
    weight: int = _WEIGHT_OF_A_MESSAGE
    last_used: int = 0


class Shared:
    def __init__(self) -> None:
        self._batches: dict[int, _Batch] = {}
        self._places: dict[int, Place] = {}
        self._calls = self._calls_in_this_test = 0

    def add(self, place: Place, value: Any) -> None:
        """Also after a change that both sides know of."""
        batch = self._batches.setdefault(place[0], _Batch())
        if place[1] not in batch.values:
            batch.weight += _weight_of(value)
        batch.values[place[1]] = value
        batch.copies[place[1]] = _snapshot_of(value)
        self._places[id(value)] = place
        batch.last_used = self._calls

    def place_of(self, value: Any) -> Place | None:
        if place := self._places.get(id(value)):
            self._batches[place[0]].last_used = self._calls
        return place

    def at(self, place: Place) -> Any:
        return self._batches[place[0]].values[place[1]]

    def changes(self) -> Iterator[tuple[Place, Any]]:
        """Each changed value's place, and a copy of it as it now is."""
        for message, batch in list(self._batches.items()):
            with contextlib.suppress(Exception):  # Arrays have no truth value.
                if batch.weight > _FEW_ITEMS and batch.values == batch.copies:
                    continue
            for number, value in batch.values.items():
                if not _is_as_it_was(value, batch.copies[number]):
                    self.add((message, number), value)
                    yield (message, number), copy.copy(value)

    def change(self, place: Place, now: Any) -> None:
        value = self.at(place)
        if type(now) is not type(value):
            raise TypeError("a value cannot change its type")
        if isinstance(value, dict):
            value.clear()
            value.update(now)
        elif isinstance(value, np.ndarray):
            value[...] = now.reshape(value.shape)
        elif type(value) in STATES:
            _, read, write = STATES[type(value)]
            write(value, read(now))
        else:
            type(value).__init__(value, now)
        self.add(place, value)

    def start_a_test(self) -> None:
        self._calls_in_this_test = 0

    def start_a_call(self) -> None:
        self._calls += 1
        self._calls_in_this_test += 1

    def unused(self) -> list[int]:
        """The messages to forget: those that no recent call has used, but for a few items."""
        room, found = _FEW_ITEMS if self._calls_in_this_test < _MANY_CALLS else 0, []
        for message, batch in reversed(self._batches.items()):
            if batch.last_used < self._calls - _RECENT_CALLS:
                room -= batch.weight
                if room < 0:
                    found.append(message)
        return found

    def forget(self, messages: Iterable[int]) -> None:
        for message in messages:
            for value in self._batches.pop(message, _Batch()).values.values():
                self._places.pop(id(value), None)


def _weight_of(value: Any) -> int:
    if hasattr(value, "shape") or type(value) in STATES:
        return int(getattr(value, "size", 0)) + _WEIGHT_OF_A_TABLE
    return len(value) + 1


def _snapshot_of(value: Any) -> Any:
    if type(value) in STATES:
        return wire.encode(STATES[type(value)][1](value))
    return dict(value) if isinstance(value, dict) else value.copy()


def _is_as_it_was(value: Any, before: Any) -> bool:
    """Items are compared by identity, since `==` may be anybody's code."""
    if type(value) in STATES:
        return bool(_snapshot_of(value) == before)
    if isinstance(value, np.ndarray):
        return value.shape == before.shape and value.tobytes() == before.tobytes()
    if sparse.issparse(value):
        return bool(value.shape == before.shape and not (value != before).nnz)
    if hasattr(value, "equals"):
        return bool(value.equals(before))
    if len(value) != len(before):
        return False
    if isinstance(value, set):
        return set(map(id, value)) == set(map(id, before))
    is_same = all(map(is_, value, before))
    return is_same and (
        not isinstance(value, dict) or all(map(is_, value.values(), before.values()))
    )
