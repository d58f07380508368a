"""Starting the interpreter that servers are forked from, with none of our variables or files."""

import contextlib
import gc
import os
import pickle
import pkgutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NoReturn

import psutil

from autograder.sandbox.confinement.visibility import library_path

# The package's neighbours stay off the path, since they may be another Python's libraries.
_BOOTSTRAP = """
import gc, importlib.util, pkgutil, sys
gc.disable()  # Imports make little garbage. It is turned on again after them.
_, function, descriptor, package, *libraries = sys.argv
spec = importlib.util.spec_from_file_location("autograder", f"{package}/__init__.py")
sys.modules["autograder"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["autograder"])
sys.path += libraries
pkgutil.resolve_name(function)(int(descriptor))
"""
_MAIN = "autograder.sandbox.worker.origin:main"
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_ENVIRONMENT = {
    "JOBLIB_MULTIPROCESSING": "0",
    "LOKY_MAX_CPU_COUNT": "1",
    "MALLOC_ARENA_MAX": "1",
    # Memory that is freed stays with the worker for a while: fresh pages are slow to come by.
    "MALLOC_MMAP_THRESHOLD_": str(8 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(32 * 2**20),
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "Agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
_forked_early: list["Origin"] = []


class Origin:
    """The trusted side's handle on `worker/origin.py`."""

    def __init__(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._control, self._theirs = socket.socketpair()
        self._process: subprocess.Popen[bytes] | psutil.Process

    @classmethod
    def start(cls, python: Path | None = None) -> "Origin":
        """`python` is another interpreter, with libraries of its own."""
        if _forked_early and not python:
            return _forked_early.pop()
        origin = cls()
        with origin._theirs as theirs:
            origin._process = subprocess.Popen(
                _command(_MAIN, theirs.fileno(), python),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=origin._log,
                env=_environment(),
                cwd="/",
                start_new_session=True,
            )
        return origin

    @classmethod
    def _fork(cls) -> "Origin":
        main, origin = pkgutil.resolve_name(_MAIN), cls()
        with origin._theirs as theirs:
            if (process_id := os.fork()) == 0:
                os.setsid()
                os.chdir("/")
                nowhere = os.open(os.devnull, os.O_RDWR)
                for number, target in enumerate([nowhere, nowhere, origin._log.fileno()]):
                    os.dup2(target, number)
                os.closerange(3, theirs.fileno())
                os.closerange(theirs.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
                main(theirs.detach())
        origin._process = psutil.Process(process_id)
        return origin

    def new_server(self) -> socket.socket:
        """If none could start, the connection is closed, and the `log` says why."""
        ours, theirs = socket.socketpair()
        with theirs, contextlib.suppress(ConnectionError):
            socket.send_fds(self._control, [b"+"], [theirs.fileno()])
        return ours

    def log(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")[-2000:]

    def close(self) -> None:
        """Close its servers first."""
        self._control.shutdown(socket.SHUT_WR)
        self._process.wait()
        self._control.close()
        self._log.close()


def start_over(main: str) -> NoReturn:
    """Run this program again as `main(arguments)`, on libraries that it shares with its origin.

    The new interpreter is as clean as any origin's. It takes our variables back after the fork.
    """
    with tempfile.TemporaryFile() as kept:
        pickle.dump((main, sys.argv, sys.path, dict(os.environ)), kept)
        kept.seek(0)
        os.set_inheritable(kept.fileno(), True)
        os.execve(sys.executable, _command(f"{__name__}:_go_on", kept.fileno()), _environment())


def _go_on(descriptor: int) -> NoReturn:
    _forked_early.append(Origin._fork())
    with os.fdopen(descriptor, "rb") as kept:
        main, sys.argv, sys.path, variables = pickle.load(kept)
    os.environ.clear()
    os.environ.update(variables)
    time.tzset()
    gc.freeze()
    gc.enable()
    sys.exit(pkgutil.resolve_name(main)(sys.argv[1:]))


def _command(function: str, descriptor: int, python: Path | None = None) -> list[str]:
    search_path = [str(Path(__file__).parents[2]), *([] if python else library_path())]
    arguments = [function, str(descriptor), *search_path]
    return [str(python or sys.executable), "-sP", "-c", _BOOTSTRAP, *arguments]


def _environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _INHERITED if name in os.environ} | _ENVIRONMENT
