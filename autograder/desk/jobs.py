"""Slow work, each in a process of its own, so that pages stay quick and no judge runs here."""

import multiprocessing
import secrets
import signal
import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.classroom import actions
from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.store.records import exclusive_use
from autograder.errors import SetupError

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

    def get(self, job_id: str) -> Job | None:
        return self._jobs.get(job_id)

    def latest(self, name: str, **arguments: Any) -> Job | None:
        named = (job for job in reversed(self._jobs.values()) if job.name == name)
        return next((job for job in named if arguments.items() <= job.arguments.items()), None)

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


def _replay(ledger: Ledger, student: str, check: str) -> dict[str, Any]:
    checks, printed = actions.replay(ledger, student, check)
    return {"checks": [check.model_dump() for check in checks], "printed": printed}


def _compare(ledger: Ledger) -> None:
    from autograder.classroom.similarity.comparing import compare_class

    compare_class(ledger)


def _canvas(ledger: Ledger, options: dict[str, Any], digest: str) -> dict[str, Any]:
    """Sends only the very plan that staff said yes to. Any other is returned for them to read."""
    from autograder.classroom.canvas.plan import PushOptions, make_plan
    from autograder.classroom.canvas.push import note_agreement, push

    actions.require_finished(ledger)
    with exclusive_use(ledger.out):
        plan = make_plan(ledger, PushOptions(**options))
        note_agreement(ledger, plan)
        if plan.digest != digest:
            asks = not plan.is_empty and plan.digest
            return {"lines": plan.lines(), "digest": asks, "sent": False, "failed": False}
        pushed = push(ledger, plan)
    return {"lines": pushed.lines, "digest": None, "sent": True, "failed": pushed.failed}


_WORK: dict[str, Callable[..., Any]] = {
    "canvas": _canvas,
    "compare": _compare,
    "refresh": actions.refresh_files,
    "regrade": actions.regrade,
    "replay": _replay,
}


def _work(out: Path, name: str, who: str, arguments: dict[str, Any]) -> Any:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it cleans up.
    return _WORK[name](actions.open_class(out).ledger(who), **arguments)
