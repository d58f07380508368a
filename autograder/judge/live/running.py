"""Tests run in a fork, and the judge carries their messages to a worker and back.

A test may loop or grow on an answer that it did not expect, so the fork has limits. When a limit
ends the fork or the worker, that test has failed, and the rest start again in new ones.
"""

import builtins
import hashlib
import io
import os
import random
import signal
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np

from autograder.common.compare import Mismatch
from autograder.course import Course
from autograder.course.layout import given_data
from autograder.judge.cases.calls import FailedTest
from autograder.judge.cases.rehearsal import Rehearsal
from autograder.judge.forks import Fork
from autograder.judge.guards import guard
from autograder.judge.live.student import Student
from autograder.sandbox.objects.peer import Unreadable
from autograder.sandbox.protocol.messages import CallError, Step
from autograder.sandbox.trusted.host import SandboxFault
from autograder.sandbox.trusted.session import Session

_LARGE_MESSAGE_BYTES = 4000
_LONGEST_SILENCE_SECONDS = 1800
_BEFORE_THE_TESTS = ""
# These end a loop, or answer `hasattr`.
_NO_REFUSALS = (StopIteration, AttributeError)


@dataclass(frozen=True)
class Ending:
    """How one test ended, after so many `calls`. `place` is the last line of it that ran.

    `said` has a hash of each message that it sent. `score` is what a notebook's cell gave itself.
    """

    fault: Mismatch | CallError | None = None
    calls: int = 0
    place: tuple[str, int] = ("", 0)
    said: Sequence[bytes] = ()
    score: float | None = None
    was_stopped: bool = False


@dataclass
class Run:
    """Runs tests of one student. `seconds` is the time that one test has, besides each call's."""

    course: Course
    session: Session
    rehearsal: Rehearsal | None
    seconds: float
    patience: float = 1
    learnt: Rehearsal = field(default_factory=Rehearsal)
    borrowed: dict[str, None] = field(default_factory=dict)

    def endings(
        self,
        script: Callable[..., object],
        keys: Collection[str],
        modules: Collection[str] = (),
    ) -> dict[str, Ending]:
        """`script` runs in the fork, with a Stage and the `keys` that are still to run."""
        found: dict[str, Ending] = {}
        stop = self.session.seconds_spent + 2 * self.seconds
        while left := [key for key in keys if key not in found]:
            if self.session.seconds_spent > stop and self.patience < 1:
                return found | dict.fromkeys(left, Ending(CallError("timeout")))
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                self._load(modules)
                fork = Fork(
                    partial(_play, self, Path(folder).resolve(), found, partial(script, keys=left)),
                    2 * self.course.settings.limits.memory_mb * 2**20,
                )
                try:
                    self._carry_messages(fork, left, found)
                finally:
                    fork.end()
                    self.session.restart(self.session.lent)
        return found

    def _load(self, modules: Collection[str]) -> None:
        """Before any input, so that skipped lines may be reported."""
        self.session.restart(self.session.lent)
        for module in modules:
            with suppress(CallError):
                self.session.call([Step(module, "__name__")])

    def _carry_messages(self, fork: Fork, left: Sequence[str], found: dict[str, Ending]) -> None:
        session, limits = self.session, self.course.settings.limits
        key, said, is_large, started = (
            _BEFORE_THE_TESTS,
            list[bytes](),
            False,
            session.seconds_spent,
        )
        try:
            while message := _next_from(fork):
                match message:
                    case "start", key:
                        said, started = [], session.seconds_spent
                    case "end", Ending() as ending, learnt, borrowed:
                        self.learnt.add(learnt)
                        self.borrowed |= borrowed
                        for one in left if key == _BEFORE_THE_TESTS else {key} & {*left}:
                            found.setdefault(one, replace(ending, said=said))
                    case "say", data:
                        said.append(hashlib.sha256(data).digest())
                        is_large |= len(data) > _LARGE_MESSAGE_BYTES
                        most = max(self.seconds / 2, limits.large_call_seconds)
                        seconds = most if is_large else limits.call_seconds * self.patience
                        if (answer := session.converse(data, seconds)) is None:
                            return
                        if session.seconds_spent - started > self.seconds:
                            raise CallError("timeout")
                        fork.pipe.send(tuple(answer))
            missing = Ending(Mismatch("This test could not be set up with your code."))
            found |= {one: missing for one in left if one not in found}
        except CallError as error:
            self.patience = 0.5 if error.kind in ("timeout", "idle") else self.patience
            rest = [one for one in left if one not in found]
            for one in [key] if key in rest else rest:
                found[one] = Ending(error, len(said), said=said, was_stopped=True)


def _play(
    run: Run,
    root: Path,
    found: Mapping[str, Ending],
    script: Callable[["Stage"], object],
    pipe: Connection,
) -> None:
    try:
        stage = Stage(run, pipe, root, found)
        stage.start(_BEFORE_THE_TESTS)
        script(stage)
        pipe.send(None)
    except Unreadable as error:
        pipe.send(("unreadable", str(error)[:400]))
    except BaseException:
        pipe.send(("broken", traceback.format_exc()))


def _next_from(fork: Fork) -> Any:
    """None once the script has finished."""
    if not fork.pipe.poll(_LONGEST_SILENCE_SECONDS):
        raise SandboxFault("A test of the course's did not end.")
    try:
        message = fork.pipe.recv()
    except (EOFError, OSError):
        if (code := fork.end()) == -signal.SIGKILL:
            raise SandboxFault("A test was killed. Is the machine out of memory?") from None
        raise CallError("timeout" if code == -signal.SIGPROF else "too_large") from None
    match message:
        case "broken", str(text):
            raise SandboxFault(text)
        case "unreadable", str(text):
            raise CallError("garbled", text)
    return message


class Stage:
    """The fork's side. `figures` are the two numbers that a test last compared, if it says so.

    `stopped` are the tests that have ended an earlier fork or worker.
    """

    def __init__(self, run: Run, pipe: Connection, root: Path, found: Mapping[str, Ending]) -> None:
        self.course, self.root, self._pipe, self._seconds = run.course, root, pipe, run.seconds
        self.student = Student(self._say, root, run.course, run.rehearsal, run.session.lent)
        self.student.blind = (run.rehearsal or run.learnt).blind
        self.figures: list[Any] = []
        self.stopped = {key for key, ending in found.items() if ending.was_stopped}
        self._seeds = random.seed, np.random.seed
        self._settle_in()

    def start(self, key: str) -> None:
        self._pipe.send(("start", key))
        signal.setitimer(signal.ITIMER_PROF, self._seconds)
        seed = int.from_bytes(
            hashlib.sha256(f"{self.course.settings.seed} {key}".encode()).digest()
        )
        for set_seed in self._seeds:
            set_seed(seed % 2**32)
        self.student.start(key)
        self.figures.clear()

    def end(
        self, error: BaseException | None, is_own: Callable[[str], bool], score: float | None = None
    ) -> None:
        """`is_own` tells whether a frame's file is the test's."""
        student, fault, place = self.student, None, ("", 0)
        if isinstance(error, Unreadable):
            self._pipe.send(("unreadable", str(error)[:400]))
        if error is not None:
            frames = traceback.walk_tb(error.__traceback__)
            places = [(f.f_code.co_filename, line) for f, line in frames]
            place = next((one for one in reversed(places) if is_own(one[0])), place)
            fault = self._fault_for(error)
        ending = Ending(fault, student.calls, place, score=score)
        self._pipe.send(("end", ending, student.learnt, student.borrowed))
        student.learnt = Rehearsal()

    def _fault_for(self, error: BaseException) -> Mismatch | CallError:
        """A summary is in our own words. The detail is for staff."""
        if theirs := self.student.errors.get(id(error)):
            return theirs[1]
        if isinstance(error, CallError):
            return error
        if isinstance(error, MemoryError):
            return CallError("too_large")
        summary, last = "It gives a result that this test does not accept.", self.student.last
        title = None
        if isinstance(error, Mismatch):
            summary = error.summary
        elif "Regex pattern did not match" in str(error) or '" does not match "' in str(error):
            summary = "It raises the right kind of exception, but with another message."
            title = "raises with another message"
        elif "DID NOT RAISE" in str(error) or str(error).endswith(" not raised"):
            summary = "It returned a result where it should raise an exception."
            title = "does not refuse an invalid input"
        elif isinstance(error, AttributeError | TypeError) and "NoneType" in str(error):
            summary, title = "It returns None where the test needs a result.", "returns None"
        elif id(last) in self.student.errors and not isinstance(last, _NO_REFUSALS):
            summary = "Its last call raised an exception, and then a check of this test failed."
        elif self.figures and all(isinstance(figure, float) for figure in self.figures):
            summary = "It reaches {:.4f}, and the target is {:g}.".format(*self.figures)
            title = "misses its target"
        detail = f"{type(error).__name__}: {error}"[:2000].removesuffix(": ")
        return FailedTest(summary, detail, title)

    def _say(self, message: bytes) -> bytes:
        self._pipe.send(("say", message))
        answer, out, err, warned = self._pipe.recv()
        sys.stdout.write(out.decode(errors="replace"))
        sys.stderr.write(err.decode(errors="replace"))
        for note in warned:
            match note:
                case [str(kind), str(text)] if kind.endswith("Warning") and kind in vars(builtins):
                    warnings.warn(text, vars(builtins)[kind], stacklevel=1)
        return answer

    def _settle_in(self) -> None:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nowhere, descriptor)
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), _Unread(), _Unread()
        os.chdir(self.root)
        tempfile.tempdir = str(self.root)
        for name, content in given_data(self.course.assignment).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        folders = self.course.assignment.folders
        guard(self.root, [folders.suites, folders.student])
        random.seed, np.random.seed = (self._also_there(seed) for seed in self._seeds)

    def _also_there(self, set_seed: Callable[..., None]) -> Any:
        """A test that sets a seed means it for the student's code too."""
        module = "random" if set_seed is self._seeds[0] else "numpy.random"

        def seed(*args: Any, **kwargs: Any) -> None:
            set_seed(*args, **kwargs)
            self.student.ask("seed", module, args, kwargs)

        return seed


class _Unread(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)
