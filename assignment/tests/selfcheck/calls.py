"""Calling your functions. Every call is also held to the rules that all functions share."""

import copy
import tracemalloc
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from course_checks import is_unchanged
from selfcheck import LIMITS, NotStartedError, fail, memory
from selfcheck.guard import Run, TooSlow, what_happened, your_frames
from selfcheck.loader import load, notes, packed

from autograder.common.compare import difference, plain
from autograder.common.shown import TooLong, Writer, shown

SERIES_REMINDER = "\nA Series counts by position here, but `series[i]` goes by its index (rule G2)."

_endless: dict[str, str] = {}
# The functions that make a sparse matrix dense, with the bytes that they take for each cell.
dense: dict[str, float] = {}


class Module:
    """One of your files. `Module("knn").majority_vote(labels)` makes a `Call`.

    With `large`, calls get more time, and run at full speed because libraries are not watched.
    """

    def __init__(self, name: str, large: bool = False) -> None:
        self._name = name
        self._large = large

    def __getattr__(self, name: str) -> Callable[..., "Call"]:
        if name.startswith(("_", "pytest")):  # pytest probes whatever a test file holds.
            raise AttributeError(name)
        return partial(Call, name, partial(self.read, name), self._large)

    def read(self, name: str) -> Any:
        file = f"{self._name}.py"
        if file not in packed().files:
            fail(f"{file} is missing. It belongs beside README.md, under that name.")
        names = vars(load(self._name))
        if name not in names:
            fail(f"{file} does not define {name}. Was that renamed, or its line skipped?")
        return names[name]


class Call:
    """A finished call, and what can be asked of it."""

    def __init__(
        self, name: str, find: Callable[[], Any], large: bool, /, *arguments: Any, **options: Any
    ) -> None:
        listed = [*map(as_python, arguments), *(f"{k}={as_python(v)}" for k, v in options.items())]
        self.text = f"{name}({', '.join(listed)})"
        self.function = name.rpartition(".")[2]
        self._large = large
        self._reminder = SERIES_REMINDER if "pd.Series" in self.text else ""
        if self.function in _endless:
            fail(_endless[self.function])
        given = [*arguments, *options.values()]
        originals = copy.deepcopy(given)
        self._run = Run(partial(find(), *arguments, **options), watch_libraries=not large)
        with memory.measuring():
            self._run.finish_within(LIMITS["pipeline_seconds" if large else "call_seconds"])
        self._stop_if_unfinished()
        if library := self._run.forbidden_call:
            fail(
                f"{self.function} calls {library.split('._')[0].rstrip('.')}, so it would earn "
                "nothing. Write the calculation yourself (rule G5)."
            )
        for after, before in zip(given, originals, strict=True):
            if not is_unchanged(after, before):
                fail(f"{self.text}\nchanged its argument to {as_python(after)} (rule G4).")

    @property
    def value(self) -> Any:
        if self._run.error:
            fail(f"{self._accident()}{self._reminder}")
        return self._run.value

    def gives(self, expected: Any, hint: str = "") -> None:
        if problem := _difference(self.value, expected):
            self.is_wrong(f"expected {shown(expected)}\n{problem}\n{hint}".rstrip())

    def gives_one_of(self, answers: Iterable[Any], described: str) -> None:
        if all(_difference(self.value, answer) for answer in answers):
            self.is_wrong(f"expected {described}")

    def raises(self, kind: type[Exception]) -> None:
        if not isinstance(self._run.error, kind):
            self.is_wrong(f"expected it to raise {kind.__name__}")

    def is_wrong(self, reason: str) -> None:
        if self._run.error:
            fail(f"{self._accident()}\n{reason}")
        if self.value is None:
            reason += "\nIs a `return` missing?"
        fail(f"{self.text}\nreturned {shown(plain(self.value))}\n{reason}{self._reminder}")

    def then(self, method: str, *arguments: Any) -> "Call":
        """Call a method of the object that this call returned."""
        if not hasattr(self.value, method):
            self.is_wrong(f"expected a classifier, with a method {method}")
        find = partial(getattr, self.value, method)
        return Call(f"{self.text}.{method}", find, self._large, *arguments)

    def _stop_if_unfinished(self) -> None:
        error = self._run.error
        if isinstance(error, TooSlow):
            _endless[self.function] = self._accident()  # One wait for it is enough.
            fail(_endless[self.function])
        if isinstance(error, NotImplementedError) and (frames := your_frames(error)):
            if not frames[-1].line.startswith("raise"):
                return
            if frames[-1].name == self.function:
                raise NotStartedError
            fail(f"{self.function} calls {frames[-1].name}, which is not started.")

    def _accident(self) -> str:
        places = dict.fromkeys(
            f"\n  {Path(frame.filename).name}, line {frame.lineno}: {frame.line}"
            for frame in your_frames(self._run.error)[-5:]
        )
        return f"{self.text}\n{what_happened(self._run.error)}{''.join(places)}"


def note_if_dense(call: Callable[[], Call], cells: int) -> None:
    """No rule forbids a dense matrix. It costs points only if the whole corpus no longer fits."""
    tracemalloc.start()
    try:
        finished = call()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    if finished.value is not None and peak > 3 * cells and finished.function not in dense:
        dense[finished.function] = peak / cells
        notes.append(
            f"{finished.function} made a large matrix dense on the way, and used "
            f"{peak / 1e6:.0f} MB. On a large corpus that is more than grading allows."
        )


def as_python(value: Any) -> str:
    """Code that makes an argument, to paste into the notebook."""
    try:
        return Writer(most_items=150, digits=None).write(value)
    except TooLong:
        return shown(value)


def _difference(value: Any, expected: Any) -> str | None:
    """The tests write a matrix as a list of lists, where the grader has an array."""
    match expected:
        case [[int() | float(), *_], *_] if isinstance(expected, list):
            expected = np.array(expected)
    return difference(value, expected)
