"""Grading whoever has no result for the files and the course as they are now."""

import os
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from autograder import paths
from autograder.classroom.batch.jobs import Fault, Task, grade_all
from autograder.classroom.batch.reading import read, unusable_work
from autograder.classroom.book import Book
from autograder.classroom.grades.state import ClassState
from autograder.classroom.store.database import Database, Row, content_hash, hashes_of, result_bytes
from autograder.classroom.store.facts import Grading, Setup
from autograder.course import Course
from autograder.course.layout import given_files
from autograder.errors import SetupError
from autograder.intake.submissions import work_in
from autograder.judge.versions.environments import fingerprint
from autograder.judge.written import illustrated_answers
from autograder.results import Result, Status
from autograder.storage import file_hash, hash_of
from autograder.text import printable

if TYPE_CHECKING:
    from autograder.judge.grading import Judge


@dataclass
class Summary:
    """What one run did, by student id."""

    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)


class GradingRun:
    """`course` must be the one that `state` has applied."""

    def __init__(self, book: Book, state: ClassState, course: Course) -> None:
        self._book, self._state, self._course = book, state, course
        self._machine = fingerprint(course), _reader_version(course)
        self._summary = Summary()
        self._begun: dict[str, Grading] = {}

    def grade(self, students: Sequence[str], jobs: int | None) -> Summary:
        jobs = jobs or _jobs_that_fit(self._course.settings.limits.memory_mb)
        setup, out = self._state.records.setup, self._book.out
        open_judge = partial(judge_for, self._course, setup, out)
        with (
            tqdm(total=len(students), desc="Grading", unit="student", disable=None) as bar,
            closing(grade_all(self._tasks(students, bar.update), open_judge, jobs)) as outcomes,
        ):
            for task, outcome in outcomes:
                with self._isolating(task.student):
                    self._save(task.student, outcome)
                bar.update()
        return self._summary

    def _tasks(self, students: Sequence[str], count_one: Callable[[], object]) -> Iterator[Task]:
        """Uploads are read one at a time, as jobs come free, so that memory stays flat."""
        for student in students:
            task = None
            with self._isolating(student):
                task = self._task_for(student)
            if task:
                yield task
            else:
                count_one()

    def _task_for(self, student: str) -> Task | None:
        state, database = self._state, self._book.database
        order, layers = state.attempts_of(student)[::-1], state.layers_of(student)
        key, grading = state.policy.key, state.grading_of(student)
        kinds = {question.kind for question in state.standing(student).questions}
        # The environment that was missing may be there now.
        is_unfinished = "environment" in kinds or self._has_failed(student, grading)
        is_current = grading and (grading.key, grading.machine) == (key, self._machine)
        if order[0].is_result_only or (is_current and not is_unfinished):
            self._summary.unchanged.append(student)
            return None
        begun = Grading(
            layers=layers, is_whole=False, key=key, machine=self._machine, work="", result=""
        )
        self._begun[student] = begun
        chosen = [(attempt, paths) for attempt, (_, paths) in zip(order, layers, strict=True)]
        reading = read(self._course, database, chosen)
        begun.layers, begun.is_whole = layers[: reading.depth], reading.is_whole
        if (submission := reading.submission) is None:
            database.put(reading.candidates.values())
            begun.candidates = hashes_of(reading.candidates)
            begun.work = order[0].work or unusable_work(reading.candidates.values())
            self._save(student, self._ungraded(student, "needs_attention", reading.problem))
            return None
        keep_files(begun, self._course, database, submission.files)
        begun.submission = hash_of(submission.hash, submission.notes, *submission.holds)
        same = [g for g in state.gradings_of(student) if _is_alike(g, begun)]
        if is_unfinished or not same or self._has_failed(student, same[-1]):
            return Task(student, submission)
        begun.result, begun.sealed = same[-1].result, same[-1].sealed
        self._book.add([row_of(student, self._begun.pop(student))])
        self._summary.unchanged.append(student)
        return None

    def _save(self, student: str, outcome: Result | Fault) -> None:
        if isinstance(outcome, Fault):
            outcome = self._ungraded(student, "grader_error", outcome.cause)
        if outcome.status == "grader_error":
            self._summary.faults[student] = outcome.problem or ""
        elif outcome.status == "graded":
            self._summary.graded.append(student)
        grading, before = self._begun[student], self._state.grading_of(student)
        if before and before.model_copy(update={"result": ""}) == grading:
            earlier = self._book.database.result(before.result)
            if _verdict_of(earlier) == _verdict_of(outcome):
                return  # A retry that ended the same way adds nothing.
        keep_result(grading, self._book.database, outcome)
        self._book.add([row_of(student, grading)])
        del self._begun[student]

    def _has_failed(self, student: str, grading: Grading | None) -> bool:
        return self._state.earned_by(student, grading).status == "grader_error"

    @contextmanager
    def _isolating(self, student: str) -> Iterator[None]:
        """A bug of ours that one upload brings out withholds that grade, and stops no other."""
        try:
            yield
        except (OSError, SetupError):
            raise
        except Exception:
            if student not in self._begun:
                raise
            self._save(student, Fault(printable(traceback.format_exc())))

    def _ungraded(self, student: str, status: Status, problem: str) -> Result:
        from autograder.judge.grading import ungraded

        return ungraded(self._course, student, status, problem)


def keep_files(
    grading: Grading, course: Course, database: Database, files: Mapping[str, bytes]
) -> None:
    notebook = files.get(course.assignment.notebook or "", b"")
    has_pictures = b"attachment:" in notebook or b"data:image" in notebook
    answers = illustrated_answers(course.master, notebook) if has_pictures else {}
    database.put([*files.values(), *(p for own in answers.values() for p in own.pictures.values())])
    grading.work, grading.files = work_in(course, files), hashes_of(files)
    grading.pictures = {question: hashes_of(own.pictures) for question, own in answers.items()}
    grading.illustrated = {question: own.text for question, own in answers.items()}


def keep_result(grading: Grading, database: Database, result: Result) -> None:
    database.put([content := result_bytes(result)])
    grading.result, grading.sealed = content_hash(content), result.sealed


def row_of(student: str, grading: Grading) -> Row:
    return Row("grading", student, hash_of(grading.model_dump())[:16], grading)


def _is_alike(one: Grading, other: Grading) -> bool:
    """Whether the judge would be asked the same."""
    is_same_machine = one.machine[0] == other.machine[0]
    return is_same_machine and (one.submission, one.key) == (other.submission, other.key)


def _verdict_of(result: Result) -> object:
    return result.status, result.score, result.holds, result.problem


def _reader_version(course: Course) -> str:
    """Of all that decides what an upload becomes. The rubric's covers `common` and the stubs."""
    assignment = course.assignment
    sources = [
        *sorted((paths.PACKAGE / "intake").glob("*.py")),
        Path(__file__).with_name("reading.py"),
    ]
    choices = sorted(assignment.omitted), list(given_files(assignment))
    return hash_of(list(map(file_hash, sources)), choices, course.layout)[:12]


def judge_for(course: Course, setup: Setup, out: Path, allow_unconfined: bool = False) -> "Judge":
    """Its workers can read neither the class nor its inputs."""
    from autograder.judge.grading import Judge  # Slow, and an unchanged class does not need it.

    private = [out.resolve(), *(out.resolve() / path for path in setup.inputs)]
    return Judge(course, allow_unconfined or setup.allow_unconfined, private=private)


def _jobs_that_fit(memory_mb: int) -> int:
    import psutil

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().total // (memory_mb * 2**20)))
