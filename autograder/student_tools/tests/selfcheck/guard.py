"""The grader's limits, imitated in a way that works on every operating system."""

import contextlib
import ctypes
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

from selfcheck import FACTS, FOLDER, LIMITS

POLL_SECONDS = 0.1
# Watching slows Python down, so it ends well before it could cost a call its time.
WATCHED_SECONDS = 0.3
FORBIDDEN_LIBRARIES = tuple(f"{name}." for name in FACTS["forbidden"])
FORBIDDEN_EVENTS = {
    *("socket.connect", "socket.getaddrinfo"),
    *("subprocess.Popen", "os.system", "os.fork"),
    *("_posixsubprocess.fork_exec", "_winapi.CreateProcess"),
}
IMPORTING = ("importlib._bootstrap",)
OFF_THE_CLOCK = (*IMPORTING, "selfcheck.loader", "bdb", "pydevd")  # Imports and debuggers.

# The built-in names of your code, by which its frames are known. The loader fills them in.
YOUR_BUILTINS: dict[str, Any] = {}


class TooSlow(BaseException):
    """Not an Exception, so that `except Exception` in an endless loop does not swallow it."""


class Run(threading.Thread):
    """One piece of your code, in a thread of its own so that it can be left behind."""

    def __init__(
        self, action: Callable[[], Any], watch_libraries: bool = True, is_a_test: bool = False
    ) -> None:
        super().__init__(daemon=True)
        self.action, self.is_a_test = action, is_a_test
        self.watch_libraries = watch_libraries
        self.value: Any = None
        self.error: BaseException | None = None
        self.forbidden_call: str | None = None

    def finish_within(self, seconds: float) -> "Run":
        """As in grading, CPU time and time asleep count. Waiting for a busy computer does not."""
        worked = slept = 0.0
        clock = time.process_time()
        self.start()
        while worked < seconds and slept < LIMITS["idle_seconds"]:
            self.join(POLL_SECONDS)
            if not self.is_alive():
                return self
            before, clock = clock, time.process_time()
            if _is_on_the_clock(sys._current_frames().get(self.ident)):
                worked += clock - before
                slept += POLL_SECONDS * (clock - before < POLL_SECONDS / 50)
            self.watch_libraries &= worked < WATCHED_SECONDS
        _interrupt(self)
        self.join(1)
        # In Python 3.11, an interruption that a sleeping thread has not taken stalls every
        # profiled call, until some thread takes one.
        with contextlib.suppress(TooSlow):
            _interrupt(threading.current_thread())
        self.error = self.error or TooSlow()
        return self

    def run(self) -> None:
        if self.watch_libraries:
            sys.setprofile(self._note_forbidden_call)
        try:
            self.value = self.action()
        except BaseException as error:
            self.error = error

    def _note_forbidden_call(self, frame: FrameType, event: str, _: object) -> None:
        if not self.watch_libraries:
            sys.setprofile(None)
        if event != "call" or self.forbidden_call:
            return
        module = f"{frame.f_globals.get('__name__')}."
        if module.startswith(FORBIDDEN_LIBRARIES) and not _is_inside(frame, IMPORTING):
            self.forbidden_call = module


def your_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.walk_tb(error.__traceback__)
    return traceback.StackSummary.extract(
        (frame, line) for frame, line in frames if frame.f_builtins is YOUR_BUILTINS
    )


def what_happened(error: BaseException) -> str:
    if isinstance(error, TooSlow):
        return "did not finish in time"
    if isinstance(error, SystemExit):
        return "tried to exit Python"
    raised = f"raised {type(error).__name__}: {str(error)[:300]}".removesuffix(": ")
    if isinstance(error, OSError):
        return f"{raised} (grading gives your code no corpus, network or other processes)"
    return raised


def _interrupt(thread: threading.Thread) -> None:
    raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc
    raise_in_thread(ctypes.c_ulong(thread.ident), ctypes.py_object(TooSlow))


def _is_on_the_clock(frame: FrameType | None) -> bool:
    while frame is not None and frame.f_builtins is not YOUR_BUILTINS:
        if frame.f_globals.get("__name__") in OFF_THE_CLOCK:
            return False
        frame = frame.f_back
    return True


def is_importing() -> bool:
    return _is_inside(sys._getframe(), IMPORTING)


def _is_inside(frame: FrameType | None, modules: tuple[str, ...]) -> bool:
    while frame is not None:
        if frame.f_globals.get("__name__") in modules:
            return True
        frame = frame.f_back
    return False


def _is_yours(frame: FrameType) -> bool:
    return any(inner.f_builtins is YOUR_BUILTINS for inner, _ in traceback.walk_stack(frame))


def _is_corpus_file(name: object) -> bool:
    if not isinstance(name, str | os.PathLike):
        return False
    path = Path(name).resolve()
    is_given = any(path == FOLDER / file for file in FACTS["data_files"])
    return "nltk_data" in path.parts or (path.is_relative_to(FOLDER / "data") and not is_given)


def _refuse_what_grading_refuses(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" and event not in FORBIDDEN_EVENTS:
        return
    thread = threading.current_thread()
    if not isinstance(thread, Run) or (thread.is_a_test and not _is_yours(sys._getframe())):
        return
    if _is_inside(sys._getframe(), (*IMPORTING, "bdb")):
        return
    if event != "open" or _is_corpus_file(arguments[0]):
        raise PermissionError(str(arguments[0]) if event == "open" else event)


sys.addaudithook(_refuse_what_grading_refuses)
