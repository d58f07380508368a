"""A batch from end to end: the inputs, the record of the class, grading and hand-back."""

import errno
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path

from autograder.classroom import exports
from autograder.classroom.batch.changes import change_of
from autograder.classroom.batch.grading_pass import BatchRun, Summary
from autograder.classroom.batch.inputs import joined, open_inputs, require_nothing_lost, upload_of
from autograder.classroom.batch.jobs import Grader, OpenGrader
from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.moves import take_in_first_totals
from autograder.classroom.store import records
from autograder.classroom.store.result_store import ResultStore
from autograder.classroom.store.setup import Setup, remember_corpus, remember_course
from autograder.course import Course
from autograder.course.settings import Settings
from autograder.errors import SetupError
from autograder.storage import write_atomically


def grade_class(
    downloads: Sequence[Path],
    out: Path,
    course: Course,
    *,
    jobs: int = 1,
    assignment: str | None = None,
    allow_unconfined: bool = False,
    only: bool = False,
) -> Summary:
    """Grade `downloads`, and unless `only` the class's earlier inputs. The newest upload wins."""
    setup, named = Setup.load(out), [path.resolve() for path in downloads]
    gone = [path for path in setup.inputs if not path.exists() and path not in named]
    doubt = _doubt_about(setup, gone)
    kept = [] if only else [path for path in setup.inputs if path not in gone]
    setup.inputs = joined(kept, named)
    if only or [path for path in setup.inputs if path in kept] != kept:
        setup.arrivals = {}  # Staff have said which order counts.
    if not setup.inputs:
        raise SetupError(f"{doubt if out.exists() else ''} Name the submissions to grade.".strip())
    for path in setup.inputs:
        _refuse_overlap(path, out.resolve())
    setup.assignment, setup.allow_unconfined = assignment or setup.assignment, allow_unconfined
    remember_corpus(setup, course)
    with ExitStack() as stack:
        if out.exists():
            stack.enter_context(records.exclusive_use(out))
        started = (out / records.RECORD_NAME).exists()
        before = records.ClassRecord.load(out) if started else records.ClassRecord()
        known = before.students + before.absent
        inputs = stack.enter_context(open_inputs(course, setup, out, known))
        if doubt and not only:
            require_nothing_lost(course, out, inputs, setup.inputs, before, doubt)
        present = {upload.student.id for upload in inputs.uploads}
        record = records.ClassRecord(
            finished=False,
            students=[upload.student for upload in inputs.uploads],
            absent=[student for student in known if student.id not in present],
            notes=inputs.notes,
        )
        if record.absent:
            record.notes.append(_absence_note(record.absent))
        Ledger(out, course, record=record).check()
        records.make_private(out)
        stack.enter_context(records.exclusive_use(out))
        stack.enter_context(_explaining_a_full_disk())
        take_in_first_totals(Ledger(out, course, record=before))
        summary = Summary(record, inputs=setup.inputs)
        with _started(out, setup, course.settings, summary):
            run = BatchRun(out, course, summary)
            run.grade(inputs.uploads, _judge_opener(out, course, setup), jobs)
        changes = (change_of(ResultStore(out, student.id)) for student in record.students)
        record.changes = [change for change in changes if change]
        record.finished = True
        with records.writing_reports(out):
            record.save(out)
            (out / records.PROGRESS_NAME).unlink(missing_ok=True)
            summary.closing_lines += exports.refresh(out, course)
    return summary


def grade_student(out: Path, student: str, course: Course) -> Summary:
    """One student of a finished class, from the inputs that it remembers."""
    summary = Summary(records.load_class(out))
    with (
        records.exclusive_use(out),
        upload_of(course, out, student) as upload,
        _explaining_a_full_disk(),
    ):
        if upload is None:
            raise SetupError(
                f"The class's inputs have moved, or no longer hold {student}. "
                "Run `autograder batch` with them."
            )
        summary.record = record = records.load_class(out)
        with records.writing_reports(out):
            take_in_first_totals(Ledger(out, course))
            try:
                open_judge = _judge_opener(out, course, Setup.load(out))
                BatchRun(out, course, summary).grade([upload], open_judge, jobs=1)
            finally:
                (out / records.PROGRESS_NAME).unlink(missing_ok=True)
            record.students = [upload.student if s.id == student else s for s in record.students]
            record.save(out)
            summary.closing_lines = exports.refresh(out, course)
    return summary


@contextmanager
def _started(out: Path, setup: Setup, settings: Settings, summary: Summary) -> Iterator[None]:
    """Mark the class as being graded. If that fails before any result is stored, put all back."""
    paths = [out / name for name in (records.RECORD_NAME, Setup.file_name, records.PROGRESS_NAME)]
    kept = {path: path.read_bytes() for path in paths if path.exists()}
    with records.writing_reports(out):
        setup.save(out)
        summary.closing_lines += remember_course(out, settings)
        summary.record.save(out)
    try:
        yield
    except SetupError:
        for path in () if summary.has_stored else paths:
            if path in kept:
                write_atomically(path, kept[path])
            else:
                path.unlink(missing_ok=True)
        raise


@contextmanager
def _explaining_a_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise SetupError(
            "The disk is full. Finished results are kept: make room and run this again."
        ) from error


def _doubt_about(setup: Setup, gone: Sequence[Path]) -> str:
    if gone:
        return f"The class was graded from {', '.join(map(str, gone))}, which is gone."
    return "" if setup.inputs else "The class has no record of its inputs."


def _judge_opener(out: Path, course: Course, setup: Setup) -> OpenGrader:
    private = [out.resolve(), *setup.inputs]
    return partial(_open_judge, course, setup.allow_unconfined, private)


def _open_judge(
    course: Course, allow_unconfined: bool, private: list[Path]
) -> AbstractContextManager[Grader]:
    from autograder.judge.grading import Judge  # Slow, and an unchanged class does not need it.

    return Judge(course, allow_unconfined, private=private)


def _refuse_overlap(download: Path, out: Path) -> None:
    if download == out or any(download.is_relative_to(out / n) for n in records.PRIVATE_FOLDERS):
        raise SetupError(f"Grading into {out} would overwrite {download}. Choose another --out.")


def _absence_note(absent: Sequence[records.Student]) -> str:
    some = ", ".join(student.id for student in absent[:5]) + (", ..." if len(absent) > 5 else "")
    return (
        f"Left out of the grades, since no input holds them any more: {some} ({len(absent)} in "
        "all). Their results are kept. To count them, name a download that has them."
    )
