"""Runs the course's code on arguments that student code chose, in a fork with little time."""

import contextlib
import resource
import signal
from collections.abc import Callable, Sequence
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, NoReturn

import numpy as np
from scipy import sparse

from autograder.judge.forks import Fork, limit
from autograder.judge.guards import guard
from autograder.sandbox.protocol import wire

SECONDS_PER_CALL = 2.0
_SECONDS_IN_ALL = 20
_MOST_BYTES = 512 * 2**20
_MOST_DEATHS = 2

Function = Callable[..., Any]


class ReferenceProcess:
    """It starts when first needed, and ends with this object."""

    def __init__(self) -> None:
        self._functions: list[Function] = []
        self._fork: Fork | None = None
        self._deaths = 0

    def prepare(self, functions: Sequence[Function]) -> None:
        """A fork can run only what was loaded before it, so name at once all that may be asked."""
        if new := [function for function in functions if function not in self._functions]:
            self._functions += new
            self.close()

    def call(self, function: Function, arguments: bytes, takes_arrays: bool = False) -> Any:
        """`arguments` is the encoded `[args, kwargs]`. Raises ValueError if there is no answer."""
        if self._deaths >= _MOST_DEATHS:
            raise ValueError("too large to lend")
        self.prepare([function])
        self._fork = self._fork or Fork(partial(_serve, self._functions), _MOST_BYTES)
        pipe = self._fork.pipe
        try:
            pipe.send((self._functions.index(function), arguments, takes_arrays))
            answer = pipe.recv_bytes()
        except (EOFError, OSError):
            self._deaths += 1
            self.close()
            raise ValueError("too large to lend") from None
        if not answer:
            raise ValueError("the reference refuses these arguments, or they are too large")
        return wire.decode(answer)

    def close(self) -> None:
        if self._fork:
            self._fork.end()
        self._fork = None


def _serve(functions: Sequence[Function], pipe: Connection) -> NoReturn:
    limit(resource.RLIMIT_CPU, _SECONDS_IN_ALL)
    limit(resource.RLIMIT_FSIZE, 0)
    guard(None)
    while True:
        number, arguments, takes_arrays = pipe.recv()
        signal.setitimer(signal.ITIMER_PROF, SECONDS_PER_CALL)
        pipe.send_bytes(_answer(functions[number], arguments, takes_arrays))


def _answer(function: Function, arguments: bytes, takes_arrays: bool) -> bytes:
    """The student's own function may well take other containers than the reference's does."""
    conversions = (_as_array, lambda value: value, _as_sparse)
    for convert in conversions if takes_arrays else conversions[1:2]:
        with contextlib.suppress(Exception):
            args, kwargs = wire.decode(arguments)
            return wire.encode(function(*map(convert, args), **kwargs))
    return b""


def _as_array(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, list) else value


def _as_sparse(value: Any) -> Any:
    return sparse.csr_array(value) if getattr(value, "ndim", 0) == 2 else value
