"""One pass over a class: grades whoever has no result under the current key."""

import re
import shlex
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from tqdm import tqdm

from autograder.classroom.batch.jobs import Fault, OpenGrader, Task, grade_all
from autograder.classroom.batch.old_marks import follow_pictures
from autograder.classroom.batch.unchanged_uploads import reader_version, stamp_of
from autograder.classroom.grades.totals import class_hold_topic
from autograder.classroom.store import records
from autograder.classroom.store.decisions import Decisions
from autograder.classroom.store.result_store import CAUSES, Key, ResultStore
from autograder.classroom.store.settlements import load_settlement, settled_submission
from autograder.common.uploads.file_tree import Folder, UploadProblem
from autograder.course import Course
from autograder.errors import SetupError
from autograder.judge import plugins
from autograder.judge.versions.environments import fingerprint
from autograder.platforms.records import Upload
from autograder.results import UNTRIED_VERSIONS, Result, Status
from autograder.storage import hash_of, save_json
from autograder.submission import Submission
from autograder.text import printable

_SECONDS_BETWEEN_COUNTS = 0.2


@dataclass
class Summary:
    """What one run did, by student id. `closing_lines` come from the hand-back."""

    record: records.ClassRecord
    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)
    closing_lines: list[str] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)
    has_stored: bool = False


class BatchRun:
    def __init__(self, out: Path, course: Course, summary: Summary) -> None:
        self._out = out
        self._course, settings, corpus = course, course.settings, course.corpus
        self._reader = reader_version(course)
        cleared = Decisions.load(out).cleared_holds
        self._waits_for_environments = class_hold_topic(UNTRIED_VERSIONS) not in cleared
        self._summary = summary
        self._keys: dict[str, Key] = {}
        self._base_key = Key(
            rubric=course.rubric_version,
            seed=hash_of(settings.seed),
            limits=hash_of(settings.limits.model_dump()),
            corpus=corpus.fingerprint if corpus else "",
            environments=fingerprint(course),
            plugins=hash_of(plugins.inputs(course)),
        )

    def grade(self, uploads: Sequence[Upload], open_judge: OpenGrader, jobs: int) -> None:
        with (
            self._counting(len(uploads)) as count_one,
            closing(grade_all(self._tasks(uploads, count_one), open_judge, jobs)) as outcomes,
        ):
            for task, outcome in outcomes:
                with self._isolating(task.student):
                    self._save(task, outcome)
                count_one()

    @contextmanager
    def _counting(self, total: int) -> Iterator[Callable[[], None]]:
        """Shows progress on the terminal, and in a file for other processes."""
        progress, written_at = records.Progress(done=0, total=total), time.monotonic()
        save_json(self._out / records.PROGRESS_NAME, progress)

        def count_one() -> None:
            nonlocal written_at
            bar.update()
            progress.done += 1
            if time.monotonic() - written_at > _SECONDS_BETWEEN_COUNTS:
                save_json(self._out / records.PROGRESS_NAME, progress)
                written_at = time.monotonic()

        with tqdm(total=total, desc="Grading", unit="student", disable=None) as bar:
            yield count_one

    def _tasks(self, uploads: Sequence[Upload], count_one: Callable[[], object]) -> Iterator[Task]:
        """Uploads are read one at a time, as jobs come free, so that memory stays flat."""
        for upload in uploads:
            task = None
            with self._isolating(upload.student.id):
                task = self._task_for(upload.student.id, upload.folder)
            if task:
                yield task
            else:
                count_one()

    def _task_for(self, student: str, upload: Folder) -> Task | None:
        store = ResultStore(self._out, student)
        stamp = stamp_of(
            upload, load_settlement(self._out, student).model_dump_json(), self._reader
        )
        old = store.intact_key()
        if is_unfinished := self._was_not_tried_everywhere(store):
            old = None
        if not (stamp and old and old.stamp == stamp and self._is_current(old)):
            try:
                submission = settled_submission(self._course, self._out, student, upload)
            except UploadProblem as problem:
                self._set_aside(student, problem)
                return None
            update = {
                "submission": submission.hash,
                "intake": hash_of(submission.notes, *submission.holds),
                "stamp": stamp,
            }
            self._keys[student] = self._base_key.model_copy(update=update)
            if is_unfinished or not store.reuse(self._keys[student]):
                return Task(student, submission)
        self._summary.unchanged.append(student)
        return None

    def _was_not_tried_everywhere(self, store: ResultStore) -> bool:
        """Such work is graded again, since the environment may be there now."""
        result = store.result() if self._waits_for_environments else None
        return bool(result and any(hold.cause == UNTRIED_VERSIONS for hold in result.holds))

    def _is_current(self, key: Key) -> bool:
        return all(getattr(key, name) == getattr(self._base_key, name) for name in CAUSES)

    def _save(self, task: Task, outcome: Result | Fault) -> None:
        if isinstance(outcome, Fault):
            outcome = self._ungraded(task.student, "grader_error", outcome.cause)
        key = self._keys.get(task.student, self._base_key)
        self._summary.has_stored = True
        store = ResultStore(self._out, task.student)
        follow_pictures(self._course, self._out, store.result(), outcome, task.submission)
        store.save(key, outcome, task.submission.files)
        if outcome.status == "grader_error":
            self._summary.faults[task.student] = outcome.problem or ""
        else:
            self._summary.graded.append(task.student)

    @contextmanager
    def _isolating(self, student: str) -> Iterator[None]:
        """A bug of ours that one upload brings out withholds that grade, and stops no other."""
        try:
            yield
        except (OSError, SetupError):
            raise
        except Exception:
            cause = printable(traceback.format_exc())
            self._save(Task(student, Submission({})), Fault(cause))

    def _ungraded(self, student: str, status: Status, problem: str) -> Result:
        from autograder.judge.grading import ungraded

        return ungraded(self._course, student, status, problem)

    def _set_aside(self, student: str, problem: UploadProblem) -> None:
        store = ResultStore(self._out, student)
        intake = hash_of(str(problem), Submission(problem.candidates).hash)
        key = self._base_key.model_copy(update={"intake": intake})
        if store.reuse(key):
            return
        result = self._ungraded(student, "needs_attention", str(problem))
        settle = shlex.join(["autograder", "settle", str(self._out), student])
        copies = {}
        for number, (path, content) in enumerate(problem.candidates.items(), start=1):
            name = f"{number}_" + re.sub(r"[^\w.-]", "_", PurePosixPath(path).name)[-50:]
            copies[name] = content
            result.staff_notes.append(
                f"To grade {path} (see {store.candidates.relative_to(self._out) / name}): "
                f"{settle} --use={shlex.quote(path)}"
            )
        result.staff_notes.append(f"To grade other files instead: {settle} --replace-with PATH")
        self._summary.has_stored = True
        store.save(key, result, copies)
