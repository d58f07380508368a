"""Slow work, each in a process of its own, so that pages stay quick and no judge runs here."""

import multiprocessing
import secrets
import shutil
import signal
import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.classroom.room import Classroom
from autograder.classroom.wording import listed
from autograder.errors import SetupError
from autograder.submission import Submission

_SECONDS_TO_STOP = 10
_MOST_KEPT = 200


@dataclass
class Job:
    """One run of the work of this `name`."""

    name: str
    arguments: dict[str, Any]
    future: Future[Any]
    id: str = field(default_factory=lambda: secrets.token_hex(6))

    @property
    def is_running(self) -> bool:
        return not self.future.done()

    @property
    def problem(self) -> str | None:
        """Why it ended with no value."""
        error = None if self.is_running else self.future.exception()
        if error is None:
            return None
        if isinstance(error, SetupError | OSError):
            return str(error)
        return f"It stopped early. {type(error).__name__}: {error}"

    @property
    def value(self) -> Any:
        return None if self.is_running or self.problem else self.future.result()


class Jobs:
    """Those in one lane wait for each other."""

    def __init__(self, out: Path) -> None:
        self._out = out
        self._jobs: dict[str, Job] = {}
        self._lanes: dict[str, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(1))
        self._lock = threading.Lock()
        self._is_closed = False

    def start(self, name: str, who: str = "", lane: str = "", **arguments: Any) -> Job:
        with self._lock:
            job = Job(
                name, arguments, self._lanes[lane or name].submit(self._run, name, who, arguments)
            )
            self._jobs = dict([*self._jobs.items(), (job.id, job)][-_MOST_KEPT:])
        return job

    def start_unless_running(self, name: str) -> None:
        if not ((job := self.latest(name)) and job.is_running):
            self.start(name)

    def get(self, job_id: str) -> Job | None:
        return self._jobs.get(job_id)

    def latest(self, name: str) -> Job | None:
        return next((job for job in reversed(self._jobs.values()) if job.name == name), None)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for process in multiprocessing.active_children():
            process.terminate()
            process.join(_SECONDS_TO_STOP)
            process.kill()

    def _run(self, name: str, who: str, arguments: dict[str, Any]) -> Any:
        # With one task for a process, it ends by itself even if the desk is killed meanwhile.
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool, self._lock:
            if self._is_closed:
                raise SetupError("The desk was stopped.")
            future = pool.submit(_work, self._out, name, who, arguments)
        return future.result()


def _grade(
    room: Classroom,
    students: list[str] | None = None,
    download: Path | None = None,
    pull: bool = False,
) -> list[str]:
    """After taking in a `download`, or what is new on Canvas. Returns what staff should know."""
    lines = []
    if download:
        try:
            lines = room.receive([download], remember=False).notes
        finally:
            shutil.rmtree(download.parent)
    if pull:
        fetched = room.pull()
        lines = [*fetched.lines, *fetched.faults]
    room.grade(students)
    room.export()
    return lines


def _replay(room: Classroom, student: str, check: str) -> dict[str, Any]:
    checks, printed = room.replay(Submission(room.state().files_of(student)), check)
    return {"checks": [check.model_dump() for check in checks], "printed": printed}


def _canvas(room: Classroom, options: dict[str, Any], digest: str) -> dict[str, Any]:
    """Sends only the very plan that staff said yes to. Any other is returned for them to read."""
    from autograder.classroom.canvas.plan import PushOptions

    plan = room.plan_push(PushOptions(**options))
    if plan.digest != digest:
        lines = [*plan.lines(), *listed(plan.left, with_options=False)]
        asks = not plan.is_empty and plan.digest
        return {"lines": lines, "digest": asks, "sent": False, "failed": False}
    pushed = room.push(plan)
    return {"lines": pushed.lines, "digest": None, "sent": True, "failed": pushed.failed}


_WORK: dict[str, Callable[..., Any]] = {
    "canvas": _canvas,
    "compare": Classroom.compare,
    "export": Classroom.export,
    "grade": _grade,
    "quiz": Classroom.make_quizzes,
    "replay": _replay,
}


def _work(out: Path, name: str, who: str, arguments: dict[str, Any]) -> Any:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it cleans up.
    return _WORK[name](Classroom(out).acting(who), **arguments)
