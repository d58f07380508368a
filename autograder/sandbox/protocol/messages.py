"""What a session is asked, and what it answers."""

import pickle
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from autograder.sandbox.protocol import wire

CallErrorKind = Literal[
    "raised",  # `detail` is the exception's message
    "missing",  # `detail` is the name that does not exist
    "withheld",  # `detail` is the library function that was called
    "timeout",
    "idle",  # it slept or waited
    "deadline",  # the whole run was out of time
    "memory",
    "output",
    "disk",
    "too_large",
    "crashed",  # `detail` says how the process ended
    "garbled",
]


@dataclass(frozen=True)
class Step:
    """`owner.name(*args, **kwargs)`, or just `owner.name` if `args` is None.

    The owner is a loaded module, or the result of an earlier step that was kept under that name.
    Its value is the argument that it `gives`, if any, as the call has left it. One that `is_exact`
    has arguments of types that the wire would change, such as dates.
    """

    owner: str
    name: str
    args: tuple[Any, ...] | None = None
    kwargs: dict[str, Any] = field(default_factory=dict)
    keep: str | None = None
    gives: int | str | None = None
    is_exact: bool = False

    @property
    def given(self) -> dict[int | str, Any]:
        """Each argument, by its position or its name."""
        return dict([*enumerate(self.args or ()), *self.kwargs.items()])

    @cached_property
    def packed(self) -> list[Any]:
        if self.args is None:
            return [self.owner, self.name, None, self.keep, None, False]
        encode = pickle.dumps if self.is_exact else wire.encode
        encoded = {key: encode(value) for key, value in self.given.items()}
        return [self.owner, self.name, encoded, self.keep, self.gives, self.is_exact]


class Frame(NamedTuple):
    file: str
    line: int
    function: str


@dataclass(frozen=True)
class Reply:
    """The last step's value, and the function and argument (position or name) that changed.

    Replies with the same `hash` were the same bytes.
    """

    value: Any
    changed: tuple[str, int | str] | None = None
    hash: bytes | None = field(default=None, compare=False, repr=False)
    printed: tuple[bytes, bytes] = field(default=(b"", b""), compare=False, repr=False)


@dataclass(eq=False)
class CallError(Exception):
    """Student code gave no value. All but `kind` is the worker's word, and may quote its input."""

    kind: CallErrorKind
    detail: str = ""
    classes: tuple[str, ...] = ()
    frames: tuple[Frame, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return CallError, (self.kind, self.detail, self.classes, self.frames)


class Skip(NamedTuple):
    """A top-level statement that was passed over. `reason` completes "because ..."."""

    file: str
    line: int
    reason: str
