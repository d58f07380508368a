"""Runs the course's code on arguments that student code chose, where that can harm nothing.

It is a fork of the judge with none of its connections, and little time and memory.
"""

import contextlib
import gc
import os
import resource
import signal
import warnings
import weakref
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, Pipe
from typing import Any, NoReturn

import numpy as np
import psutil
from scipy import sparse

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
        self._pipe: Connection | None = None
        self._stop: Callable[[], object] = lambda: None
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
        pipe = self._pipe = self._pipe or self._start()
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
        self._stop()
        self._pipe = None

    def _start(self) -> Connection:
        ours, theirs = Pipe()
        with warnings.catch_warnings(action="ignore"):
            process_id = os.fork()
        if not process_id:
            _serve(theirs, self._functions)
        theirs.close()
        self._stop = weakref.finalize(self, _end, process_id, ours)
        return ours


def _end(process_id: int, pipe: Connection) -> None:
    pipe.close()
    with contextlib.suppress(OSError):
        os.kill(process_id, signal.SIGKILL)
        os.waitpid(process_id, 0)


def _serve(pipe: Connection, functions: Sequence[Function]) -> NoReturn:
    try:
        gc.disable()  # No finalizer of the judge's may run here.
        warnings.simplefilter("ignore")
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGPROF):
            signal.signal(number, signal.SIG_DFL)
        _limit(resource.RLIMIT_AS, psutil.Process().memory_info().vms + _MOST_BYTES)
        _limit(resource.RLIMIT_CPU, _SECONDS_IN_ALL)
        _limit(resource.RLIMIT_FSIZE, 0)
        _limit(resource.RLIMIT_CORE, 0)
        os.closerange(3, pipe.fileno())
        os.closerange(pipe.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
        while True:
            number, arguments, takes_arrays = pipe.recv()
            signal.setitimer(signal.ITIMER_PROF, SECONDS_PER_CALL)
            pipe.send_bytes(_answer(functions[number], arguments, takes_arrays))
    finally:
        os._exit(0)


def _limit(kind: int, most: int) -> None:
    with contextlib.suppress(ValueError):  # A lower limit is already set.
        resource.setrlimit(kind, (most, most))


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
