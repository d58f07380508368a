"""Grades a class: whoever has no result yet for this upload, rubric, seed, limits and corpus."""

import errno
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from tqdm import tqdm

from autograder.classroom import handback, records
from autograder.classroom.changes import change_of
from autograder.classroom.downloads import open_download
from autograder.classroom.enrolment import enrol
from autograder.classroom.jobs import Fault, Task, grade_all
from autograder.classroom.result_store import Key, ResultStore, digest
from autograder.classroom.settlements import settled_submission
from autograder.classroom.uploads import Upload, UploadProblem
from autograder.corpus import Corpus
from autograder.errors import SetupError
from autograder.judge.grading import Judge, ungraded
from autograder.judge.rubric import rubric_version
from autograder.judge.submission import Submission
from autograder.settings import Settings


@dataclass
class Summary:
    """What one run did, by student id. `closing_lines` come from the hand-back."""

    record: records.ClassRecord
    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)
    closing_lines: list[str] = field(default_factory=list)


def grade_class(
    downloads: Sequence[Path],
    out: Path,
    corpus: Corpus,
    settings: Settings,
    *,
    jobs: int = 1,
    assignment: str | None = None,
    allow_unconfined: bool = False,
) -> Summary:
    """Grade `downloads` into `out`. A student's upload in a later download wins."""
    for download in downloads:
        _refuse_overlap(download.resolve(), out.resolve())
    with ExitStack() as stack:
        opened = [stack.enter_context(open_download(path, out, assignment)) for path in downloads]
        out.mkdir(mode=0o700, parents=True, exist_ok=True)
        stack.enter_context(records.exclusive_use(out))
        known = _known_students(out)
        uploads = enrol([download.uploads for download in opened], known)
        present = {upload.student.id for upload in uploads}
        record = records.ClassRecord(
            finished=False,
            students=[upload.student for upload in uploads],
            absent=[student for student in known if student.id not in present],
            notes=[note for download in opened for note in download.notes],
        )
        if record.absent:
            record.notes.append(_absence_note(record.absent))
        summary = Summary(record)
        private = [path.resolve() for path in (out, *downloads)]
        open_judge = partial(Judge, corpus, settings, allow_unconfined, private=private)
        try:
            record.save(out)
            _Run(out, corpus, settings, summary).grade(uploads, open_judge, jobs)
            changes = (change_of(ResultStore(out, student.id)) for student in record.students)
            record.changes = [change for change in changes if change]
            record.finished = True
            record.save(out)
            summary.closing_lines = handback.refresh(out, settings)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise SetupError(
                "The disk is full. Finished results are kept: make room and run this again."
            ) from error
    return summary


def _refuse_overlap(download: Path, out: Path) -> None:
    if download == out or any(download.is_relative_to(out / n) for n in ("students", "sources")):
        raise SetupError(f"Grading into {out} would overwrite {download}. Choose another --out.")


def _known_students(out: Path) -> list[records.Student]:
    if not (out / records.RECORD_NAME).exists():
        out.chmod(0o700)
        return []
    record = records.ClassRecord.load(out)
    return record.students + record.absent


def _absence_note(absent: Sequence[records.Student]) -> str:
    some = ", ".join(student.id for student in absent[:5]) + (", ..." if len(absent) > 5 else "")
    return (
        f"Left out of the grades, since only an earlier download held them: {some} "
        f"({len(absent)} in all). Their results are kept. To count them, name both downloads."
    )


class _Run:
    def __init__(self, out: Path, corpus: Corpus, settings: Settings, summary: Summary) -> None:
        self._out = out
        self._corpus = corpus
        self._summary = summary
        self._base_key = Key(
            rubric=rubric_version(),
            seed=digest(settings.seed),
            limits=digest(settings.limits.model_dump()),
            corpus=corpus.fingerprint,
        )

    def grade(self, uploads: Sequence[Upload], open_judge: Callable[[], Judge], jobs: int) -> None:
        with (
            tqdm(total=len(uploads), desc="Grading", unit="student", disable=None) as bar,
            closing(grade_all(self._tasks(uploads, bar.update), open_judge, jobs)) as outcomes,
        ):
            for task, outcome in outcomes:
                if isinstance(outcome, Fault):
                    outcome = ungraded(task.student, "grader_error", outcome.cause, self._corpus)
                key = self._key_of(task.submission)
                ResultStore(self._out, task.student).save(key, outcome, task.submission.files)
                if outcome.status == "grader_error":
                    self._summary.faults[task.student] = outcome.problem or ""
                else:
                    self._summary.graded.append(task.student)
                bar.update()

    def _tasks(self, uploads: Sequence[Upload], count_one: Callable[[], object]) -> Iterator[Task]:
        """Uploads are read one at a time, as jobs come free, so that memory stays flat."""
        for upload in uploads:
            student = upload.student.id
            try:
                submission = settled_submission(self._out, student, upload.folder)
            except UploadProblem as problem:
                self._set_aside(student, problem)
            else:
                if not ResultStore(self._out, student).holds(self._key_of(submission)):
                    yield Task(student, submission)
                    continue
                self._summary.unchanged.append(student)
            count_one()

    def _key_of(self, submission: Submission) -> Key:
        update = {"submission": submission.hash, "intake": digest(submission.notes)}
        return self._base_key.model_copy(update=update)

    def _set_aside(self, student: str, problem: UploadProblem) -> None:
        store = ResultStore(self._out, student)
        intake = digest(str(problem), Submission(problem.candidates).hash)
        key = self._base_key.model_copy(update={"intake": intake})
        if store.holds(key):
            return
        result = ungraded(student, "needs_attention", str(problem), self._corpus)
        settle = shlex.join(["autograder", "settle", str(self._out), student])
        copies = {}
        for number, (path, content) in enumerate(problem.candidates.items(), start=1):
            name = f"{number}_" + re.sub(r"[^\w.-]", "_", PurePosixPath(path).name)[-50:]
            copies[name] = content
            result.staff_notes.append(
                f"To grade {path} (copied to {store.candidates / name}): "
                f"{settle} --use={shlex.quote(path)}"
            )
        result.staff_notes.append(f"To grade other files instead: {settle} --replace-with PATH")
        store.save(key, result, copies)
