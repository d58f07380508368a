"""Carrying out packed steps. Workers do it to student code, and the judge to its own."""

import operator
import pickle
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from autograder.sandbox.protocol import wire

SELF = wire.Opaque("self")
# The type of an argument that stands for what an earlier step kept. Its content is the name.
KEPT = "kept object"


class MissingName(Exception):
    """A step named something that does not exist."""


def perform(
    steps: Sequence[list[Any]],
    objects: dict[str, Any],
    watch_arguments: bool,
    invoke: Callable[..., Any] = operator.call,
) -> tuple[Any, list[Any] | None]:
    """The last step's value, and the function and argument that changed, if one did."""
    watched = []
    for owner, name, packed, keep, gives, is_exact in steps:
        try:
            value = getattr(objects[owner], name)
        except AttributeError:
            raise MissingName(name) from None
        if packed is not None:
            decode = pickle.loads if is_exact else partial(wire.decode, is_ours=True)
            given = {key: decode(data) for key, data in packed.items()}
            before = {key: wire.encode(v) for key, v in given.items()} if is_exact else packed
            kept = {k: objects[v.content] for k, v in given.items() if _is_kept(v)}
            given |= kept
            args = [argument for key, argument in given.items() if isinstance(key, int)]
            kwargs = {key: argument for key, argument in given.items() if isinstance(key, str)}
            value = invoke(value, *args, **kwargs)
            value = value if gives is None else given[gives]
            if watch_arguments:
                watched += [
                    ([name, key], before[key], given[key]) for key in given if key not in kept
                ]
        if keep:
            objects[keep], value = value, None
        elif value is objects[owner] and name != "__iter__":
            value = SELF
    changed = (which for which, before, argument in watched if _has_changed(before, argument))
    return value, next(changed, None)


def encode_result(value: Any) -> bytes:
    try:
        return wire.encode(value)
    except (ValueError, TypeError, RecursionError):
        return wire.encode(wire.Opaque(type(value).__name__))


def _is_kept(argument: Any) -> bool:
    return isinstance(argument, wire.Opaque) and argument.type_name == KEPT


def _has_changed(before: bytes, argument: Any) -> bool:
    now = encode_result(argument)
    # Decoding may harmlessly alter an encoding, as when pandas picks another dtype.
    return now != before and now != wire.encode(wire.decode(before))
