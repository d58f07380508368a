"""Calling your functions. Every call is also held to the rules that all functions share."""

import copy
import traceback
import tracemalloc
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from selfcheck import FOLDER, NotStartedError, fail
from selfcheck.compare import as_python, difference, is_unchanged
from selfcheck.guard import SMALL_SECONDS, Run, TooSlow, what_happened, your_frames
from selfcheck.loader import load

LARGE_SECONDS = 200
SERIES_REMINDER = "\nA Series counts by position here, but `series[i]` goes by its index (rule G2)."

_endless: dict[str, str] = {}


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
        if not (FOLDER / file).is_file():
            fail(f"{file} is missing. It belongs beside README.md, under that name.")
        try:
            names = vars(load(self._name))
        except (SyntaxError, ValueError) as error:
            problem = "".join(traceback.format_exception_only(error))
        else:
            if name in names:
                return names[name]
            problem = f"It does not define {name}. Was that renamed, or its line skipped?"
        fail(f"{file} cannot be tested yet.\n{problem}")


class Call:
    """A finished call, and what can be asked of it."""

    def __init__(
        self, name: str, find: Callable[[], Any], large: bool, /, *arguments: Any, **options: Any
    ) -> None:
        shown = [*map(as_python, arguments), *(f"{k}={as_python(v)}" for k, v in options.items())]
        self.text = f"{name}({', '.join(shown)})"
        self._function = name.rpartition(".")[2]
        self._large = large
        self._reminder = SERIES_REMINDER if "pd.Series" in self.text else ""
        if self._function in _endless:
            fail(_endless[self._function])
        given = [*arguments, *options.values()]
        originals = copy.deepcopy(given)
        self._run = Run(partial(find(), *arguments, **options), watch_libraries=not large)
        self._run.finish_within(LARGE_SECONDS if large else SMALL_SECONDS)
        self._stop_if_unfinished()
        if library := self._run.forbidden_call:
            fail(
                f"{self._function} calls {library.split('._')[0].rstrip('.')}, so it would earn "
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
        if problem := difference(self.value, expected):
            self.is_wrong(f"expected {as_python(expected)}\n{problem}\n{hint}".rstrip())

    def gives_one_of(self, answers: Iterable[Any], described: str) -> None:
        if all(difference(self.value, answer) for answer in answers):
            self.is_wrong(f"expected {described}")

    def raises(self, kind: type[Exception]) -> None:
        if not isinstance(self._run.error, kind):
            self.is_wrong(f"expected it to raise {kind.__name__}")

    def is_wrong(self, reason: str) -> None:
        if self._run.error:
            fail(f"{self._accident()}\n{reason}")
        fail(f"{self.text}\nreturned {as_python(self.value)}\n{reason}{self._reminder}")

    def then(self, method: str, *arguments: Any) -> "Call":
        """Call a method of the object that this call returned."""
        if not hasattr(self.value, method):
            self.is_wrong(f"expected a classifier, with a method {method}")
        find = partial(getattr, self.value, method)
        return Call(f"{self.text}.{method}", find, self._large, *arguments)

    def _stop_if_unfinished(self) -> None:
        error = self._run.error
        if isinstance(error, TooSlow):
            _endless[self._function] = self._accident()  # One wait for it is enough.
            fail(_endless[self._function])
        if isinstance(error, NotImplementedError) and (frames := your_frames(error)):
            if not frames[-1].line.startswith("raise"):
                return
            if frames[-1].name == self._function:
                raise NotStartedError
            fail(f"{self._function} calls {frames[-1].name}, which is not started.")

    def _accident(self) -> str:
        places = dict.fromkeys(
            f"\n  {Path(frame.filename).name}, line {frame.lineno}: {frame.line}"
            for frame in your_frames(self._run.error)[-5:]
        )
        return f"{self.text}\n{what_happened(self._run.error)}{''.join(places)}"


def stays_sparse(call: Callable[[], Call], cells: int) -> None:
    """Fail if the call holds as much memory as a dense matrix with that many cells would."""
    tracemalloc.start()
    try:
        finished = call()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    if finished.value is not None and peak > 3 * cells:
        fail(
            f"{finished.text}\nused {peak / 1e6:.0f} MB, so it made a large matrix dense on the "
            "way. On a whole corpus that takes gigabytes, far more than grading allows."
        )
