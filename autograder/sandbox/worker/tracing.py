"""Which of the student's lines a call ran, and the variables where it ended. For feedback only."""

import re
import sys
from collections.abc import Callable
from types import BuiltinFunctionType, FrameType, FunctionType, ModuleType
from typing import Any

from autograder.common.shown import shown

_MOST_VARIABLES = 12
_MOST_CHARACTERS = 200
_MOST_LINES_KEPT = 500
_CODE = (FunctionType, BuiltinFunctionType, ModuleType, type)


class TooManySteps(BaseException):
    """Not an Exception, so that `except Exception` does not swallow it."""


class Tracer:
    """It keeps the last call. `folder` is how the names of the student's files begin."""

    def __init__(self, folder: str, most_work: int) -> None:
        self._folder, self._steps_left = folder, most_work
        self._arguments: dict[tuple[int, int | str], Any] = {}
        self._calls = 0
        self._ran: set[tuple[str, int]] = set()
        self._end: tuple[FrameType, int] | None = None

    def run(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        self._ran, self._end = set(), None
        given: list[tuple[int | str, Any]] = [*enumerate(args), *kwargs.items()]
        self._arguments |= {(self._calls, key): value for key, value in given}
        self._calls += 1
        sys.settrace(self._on_event)
        try:
            return function(*args, **kwargs)
        except BaseException as error:
            frames, link = [], error.__traceback__
            while link:
                frames.append((link.tb_frame, link.tb_lineno))
                link = link.tb_next
            own = [pair for pair in frames if pair[0].f_code.co_filename.startswith(self._folder)]
            named = [pair for pair in own if pair[0].f_code.co_name.isidentifier()]
            self._end = named[-1] if named else None
            raise
        finally:
            sys.settrace(None)

    def report(self) -> dict[str, Any]:
        """`arguments` are as the calls have left them, by the number of the call."""
        arguments = [[*which, _text(value, 250, 2000)] for which, value in self._arguments.items()]
        if self._end is None:
            return {"arguments": arguments}
        frame, line = self._end
        variables = dict(frame.f_locals)
        own = getattr(variables.pop("self", None), "__dict__", {})
        variables |= {f"self.{name}": value for name, value in own.items()}
        values = [
            (name, value) for name, value in variables.items() if not isinstance(value, _CODE)
        ]
        file = frame.f_code.co_filename
        return {
            "file": file.removeprefix(self._folder),
            "line": line,
            "ran": sorted(number for name, number in self._ran if name == file)[:_MOST_LINES_KEPT],
            "variables": {name: _text(value) for name, value in values[:_MOST_VARIABLES]},
            "arguments": arguments,
        }

    def _on_event(self, frame: FrameType, event: str, value: object) -> Any:
        if not frame.f_code.co_filename.startswith(self._folder):
            return None
        frame.f_trace_opcodes = True  # A loop on one line has no other event.
        self._steps_left -= 1
        if self._steps_left < 0:
            raise TooManySteps
        if event == "line":
            self._ran.add((frame.f_code.co_filename, frame.f_lineno))
        elif event == "return" and frame.f_code.co_name.isidentifier():
            self._end = frame, frame.f_lineno
        return self._on_event


def _text(value: Any, most_items: int = 40, most_characters: int = _MOST_CHARACTERS) -> str:
    try:
        # An address would make two gradings of the same work differ.
        return re.sub(r" at 0x[0-9a-f]+", "", shown(value, most_items)[:most_characters])
    except Exception:
        return "?"
