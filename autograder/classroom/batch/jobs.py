"""Grades in parallel: one process with one judge for each job. Jobs never write to OUT."""

import multiprocessing
import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from typing import Protocol

from autograder.errors import SetupError
from autograder.results import Result
from autograder.submission import Submission

MAX_SECONDS_PER_SUBMISSION = 3600
_SECONDS_TO_CLEAN_UP = 3


class Grader(Protocol):
    def grade(self, submission: Submission, student: str) -> Result: ...


OpenGrader = Callable[[], AbstractContextManager[Grader]]


@dataclass(frozen=True)
class Task:
    student: str
    submission: Submission
    is_retry: bool = False


@dataclass(frozen=True)
class Fault:
    """A job ended without a result."""

    cause: str


def grade_all(
    tasks: Iterable[Task], open_grader: OpenGrader, jobs: int
) -> Generator[tuple[Task, Result | Fault]]:
    """Each task's outcome as it finishes. A task is drawn, and a job started, only when needed.

    `open_grader` must be picklable. Close the iterator to stop the jobs.
    """
    waiting = iter(tasks)
    retries: list[Task] = []
    idle: list[_Job] = []
    busy: dict[_Job, Task] = {}
    try:
        while True:
            while len(busy) < jobs and (task := retries.pop() if retries else next(waiting, None)):
                job = idle.pop() if idle else _Job(open_grader)
                busy[job] = task
                job.give(task)
            if not busy:
                return
            job = _first_to_finish(list(busy))
            outcome = job.outcome()
            task = busy.pop(job)
            if isinstance(outcome, Result) and outcome.status != "grader_error":
                idle.append(job)
            else:
                # Whatever went wrong may have left this judge unfit for the next student.
                _stop([job])
            if isinstance(outcome, Fault) and not task.is_retry:
                retries.append(replace(task, is_retry=True))
            else:
                yield task, outcome
    finally:
        _stop([*idle, *busy])


class _Job:
    def __init__(self, open_grader: OpenGrader) -> None:
        # Spawned, so that it holds neither OUT's lock nor other students' work.
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,))
        self.process.start()
        theirs.close()
        self.deadline = 0.0
        self._send(pickle.dumps(open_grader))

    def give(self, task: Task) -> None:
        self.deadline = time.monotonic() + MAX_SECONDS_PER_SUBMISSION
        self._send(task)

    def _send(self, message: object) -> None:
        with suppress(ConnectionError):  # `outcome` reports a job that has died.
            self.connection.send(message)

    def outcome(self) -> Result | Fault:
        try:
            if not self.connection.poll():
                return Fault("The grading process stopped answering.")
            reply: Result | Fault | SetupError = self.connection.recv()
        except (EOFError, OSError):
            return Fault("The grading process died. The machine may be short of memory.")
        if isinstance(reply, SetupError):
            raise reply
        return reply


def _first_to_finish(jobs: list[_Job]) -> _Job:
    oldest = min(jobs, key=lambda job: job.deadline)
    ready = wait([job.connection for job in jobs], max(oldest.deadline - time.monotonic(), 0))
    return next((job for job in jobs if job.connection in ready), oldest)


def _stop(jobs: list[_Job]) -> None:
    for job in jobs:
        job.process.terminate()
    for job in jobs:
        wait([job.process.sentinel], timeout=_SECONDS_TO_CLEAN_UP)
        if job.process.pid:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(job.process.pid, signal.SIGKILL)
        job.process.kill()
        job.process.join()
        job.connection.close()


def _serve(connection: Connection) -> None:
    """In a session of its own, a job takes Ctrl-C from the batch alone, and ends as one group."""
    os.setsid()
    os.set_inheritable(connection.fileno(), False)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt, EOFError, ConnectionError):
        # Both are read before anything heavy is imported, so that the batch does not wait.
        recipe, task = connection.recv(), connection.recv()
        try:
            with pickle.loads(recipe)() as grader:
                while True:
                    connection.send(_grade(grader, task))
                    task = connection.recv()
        except (EOFError, ConnectionError):
            raise
        except (SetupError, OSError) as error:
            connection.send(SetupError(str(error)))


def _grade(grader: Grader, task: Task) -> Result | Fault:
    try:
        return grader.grade(task.submission, task.student)
    except Exception:
        return Fault(traceback.format_exc())


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
        time.sleep(_SECONDS_TO_CLEAN_UP)
        os.killpg(os.getpid(), signal.SIGKILL)
