"""What runs inside a confined process: it calls student code and sends back plain data.

Student code shares this process and can rewrite all of it. So nothing here is a verdict.
"""

import builtins
import contextlib
import functools
import importlib
import io
import os
import random
import resource
import signal
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterable
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

import numpy as np

from autograder.common.loader import Loader, Skipped, describe
from autograder.sandbox.protocol import wire
from autograder.sandbox.protocol.channel import MAX_REPLY_BYTES, Channel
from autograder.sandbox.protocol.steps import MissingName, encode_result, perform
from autograder.sandbox.worker import withheld
from autograder.sandbox.worker.answering import Answerer
from autograder.sandbox.worker.tracing import TooManySteps, Tracer

WHERE_SIGNAL = signal.SIGUSR2
MAX_OUTPUT_BYTES = 256 * 2**20
_KEPT_OUTPUT_BYTES = 2000
_KEPT_FRAMES = 8
# For a test that reads what was printed. Two of these and a piece of an answer fit into one reply.
_OUTPUT_BYTES_FOR_A_TEST, _PIECE_BYTES = 2**18, 2**20
_KEPT_WARNINGS = 20


class _Refusal(BaseException):
    """Ends a call with a kind of error and its detail."""


class _Output(io.RawIOBase):
    """Counts what is printed, and keeps only the start."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor, self.total, self.start = descriptor, 0, b""
        self.room = _KEPT_OUTPUT_BYTES

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stay open: a wrapper of the student's own closes us when it is dropped."""

    def fileno(self) -> int:
        return self.descriptor

    def write(self, data: Any) -> int:
        self.total += len(data)
        self.start += bytes(data[: self.room - len(self.start)])
        if self.total > MAX_OUTPUT_BYTES:
            raise _Refusal("output", "")
        return len(data)


class _WorkersLoader(Loader):
    def execute(self, code: CodeType, namespace: dict[str, Any]) -> None:
        attempts = len(withheld.attempts)
        try:
            super().execute(code, namespace)
        except BaseException as error:
            used = withheld.attempts[attempts:]
            del withheld.attempts[attempts:]  # A skipped line is no function's doing.
            if used and isinstance(error, withheld.Withheld):
                raise Skipped(f"it uses {used[0]}, which is not allowed") from None
            raise


class Worker:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.objects: dict[str, Any] = {}
        self.outputs = _Output(1), _Output(2)
        self.answerer: Answerer | None = None
        skipped, self.lent = channel.receive()
        self.loader = _WorkersLoader(channel.send, set(skipped), self._lend)

    def serve(self) -> NoReturn:
        random.seed(0)  # A regrade gives the same points even to code that shuffles.
        np.random.seed(0)
        builtins.input = _refuse_input
        signal.signal(WHERE_SIGNAL, self._say_where)
        withheld.star_imports.clear()
        self.loader.install()
        while True:
            for action, *arguments in self.channel.receive():
                self._answer(getattr(self, f"_{action}"), arguments)

    def _answer(self, action: Callable[..., list[Any]], arguments: list[Any]) -> None:
        self._renew_streams()
        self.cpu_seconds = 0.0
        withheld.attempts.clear()
        try:
            reply = ["value", *action(*arguments)]
        except BaseException as error:
            reply = ["error", *self._explain(error)]
        self.channel.queue(*reply, self.cpu_seconds, *self._take_output())

    def _renew_streams(self) -> None:
        """Student code may have detached or replaced the last ones."""
        sys.stdout, sys.stderr = self.streams = [
            io.TextIOWrapper(raw, "utf-8", "replace")  # type: ignore[type-var]
            for raw in self.outputs
        ]

    def _converse(self, message: bytes) -> NoReturn:
        """Answer a test until the judge ends this worker, or a limit does."""
        warned: deque[list[str]] = deque(maxlen=_KEPT_WARNINGS)
        started = _cpu_seconds()

        def transport(said: bytes) -> bytes:
            nonlocal started
            if withheld.attempts:
                raise withheld.Withheld
            for start in range(0, len(said), _PIECE_BYTES):
                end, seconds = start + _PIECE_BYTES, _cpu_seconds() - started
                notes = [[kind, text[:400]] for kind, text in warned]
                piece = wire.encode([said[start:end], end >= len(said), notes])
                self.channel.send("value", piece, None, seconds, *self._take_output())
                warned.clear()
                [(_, heard)] = self.channel.receive()
                started = _cpu_seconds()
            return heard

        for raw in self.outputs:
            raw.room = _OUTPUT_BYTES_FOR_A_TEST
        self.answerer = Answerer(transport, self.loader, self._explain, warned)
        while True:
            message = transport(self.answerer.answer(message))

    def _load(self, name: str, source: str | None) -> list[Any]:
        if source is None:
            self.objects[name] = self._timed(importlib.import_module, name)
        else:
            module = self.objects[name] = sys.modules.setdefault(name, ModuleType(name))
            self._timed(self.loader.run, source, name, module)
        return [wire.encode(None), None]

    def _call(self, steps: list[list[Any]], watch_arguments: bool, most_work: int) -> list[Any]:
        self.tracer = Tracer(f"{self.loader.folder}{os.sep}", most_work)
        invoke = functools.partial(self._timed, *([self.tracer.run] if most_work else []))
        value, changed = perform(steps, self.objects, watch_arguments, invoke)
        if withheld.attempts:
            raise withheld.Withheld
        data = encode_result(value)
        if len(data) > MAX_REPLY_BYTES - 2**14:
            raise _Refusal("too_large", type(value).__name__)
        return [data, changed]

    def _trace(self) -> list[Any]:
        return [wire.encode(self.tracer.report()), None]

    def _timed(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        started = _cpu_seconds()
        try:
            return function(*args, **kwargs)
        finally:
            self.cpu_seconds += _cpu_seconds() - started

    def _explain(self, error: BaseException) -> list[Any]:
        """The kind of error, its detail, the exception's classes, and the student's frames."""
        frames = self._own_frames(traceback.walk_tb(error.__traceback__))
        classes = [cls.__name__ for cls in type(error).__mro__]
        error.__traceback__ = None  # Frees what a runaway function was holding.
        if withheld.attempts:
            return ["withheld", withheld.attempts[0], classes, frames]
        if isinstance(error, NameError) and withheld.star_imports:
            return ["withheld", withheld.star_imports[-1], classes, frames]
        if isinstance(error, MissingName):
            return ["missing", str(error), classes, frames]
        if isinstance(error, TooManySteps):
            return ["timeout", "", classes, frames]
        if isinstance(error, _Refusal):
            return [*error.args, classes, frames]
        kind = "memory" if isinstance(error, MemoryError) else "raised"
        return [kind, describe(error), classes, frames]

    def _own_frames(self, frames: Iterable[tuple[FrameType, int]]) -> list[list[Any]]:
        prefix = f"{self.loader.folder}{os.sep}"
        return [
            [frame.f_code.co_filename.removeprefix(prefix), line, frame.f_code.co_qualname]
            for frame, line in frames
            if line and frame.f_code.co_filename.startswith(prefix)
        ][-_KEPT_FRAMES:]

    def _say_where(self, signal_number: int, frame: FrameType | None) -> None:
        self.channel.send("where", self._own_frames(list(traceback.walk_stack(frame))[::-1]))
        os._exit(0)

    def _take_output(self) -> list[bytes]:
        for stream, raw in zip(self.streams, self.outputs, strict=True):
            raw.total = 0
            with contextlib.suppress(ValueError):
                stream.flush()
        taken = [raw.start for raw in self.outputs]
        for raw in self.outputs:
            raw.start = b""
        return taken

    def _lend(self, module: ModuleType) -> None:
        """Replace the lent functions with ones that ask the session for the answer."""
        for name in self.lent.get(module.__name__, ()):

            def borrowed(*args: Any, _name: str = name, **kwargs: Any) -> Any:
                if self.answerer:
                    return self.answerer.ask("borrow", module.__name__, _name, args, kwargs)
                self.channel.send("borrow", module.__name__, _name, wire.encode([args, kwargs]))
                succeeded, answer = self.channel.receive()
                if not succeeded:
                    raise ValueError(f"{_name} cannot take these arguments")
                return answer

            setattr(module, name, borrowed)


def _cpu_seconds() -> float:
    """Under a CPU limit, `time.process_time` moves only when the kernel's clock ticks."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime


def _refuse_input(prompt: object = "") -> NoReturn:
    raise EOFError("nobody is there to answer input() during grading")
