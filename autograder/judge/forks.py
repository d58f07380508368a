"""Forks of the judge, for the course's code when student code chose what it works on.

One has none of the judge's connections and little memory, so it can harm nothing.
"""

import contextlib
import gc
import os
import resource
import signal
import warnings
import weakref
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from typing import NoReturn

import psutil


class Fork:
    """Runs `serve` with the other end of `pipe`. It ends with this object, or by `end`."""

    def __init__(self, serve: Callable[[Connection], object], most_bytes: int) -> None:
        self.pipe, theirs = Pipe()
        with warnings.catch_warnings(action="ignore"):
            process_id = os.fork()
        if not process_id:
            _run(serve, theirs, most_bytes)
        theirs.close()
        self.end = weakref.finalize(self, _end, process_id, self.pipe)


def limit(kind: int, most: int) -> None:
    with contextlib.suppress(ValueError):  # A lower limit is already set.
        resource.setrlimit(kind, (most, most))


def _run(serve: Callable[[Connection], object], pipe: Connection, most_bytes: int) -> NoReturn:
    try:
        gc.freeze()  # No finalizer of the judge's may run here.
        warnings.simplefilter("ignore")
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGPROF):
            signal.signal(number, signal.SIG_DFL)
        limit(resource.RLIMIT_AS, psutil.Process().memory_info().vms + most_bytes)
        limit(resource.RLIMIT_CORE, 0)
        os.closerange(3, pipe.fileno())
        os.closerange(pipe.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
        serve(pipe)
    finally:
        os._exit(0)


def _end(process_id: int, pipe: Connection) -> int:
    """Returns its exit code, which is negative for a signal."""
    status = 0
    with contextlib.suppress(OSError):
        os.kill(process_id, signal.SIGKILL)
        _, status = os.waitpid(process_id, 0)
    pipe.close()
    return os.waitstatus_to_exitcode(status)
