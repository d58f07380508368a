"""One student's results and settlements of an earlier format, as attempts and gradings.

Those formats kept the files that were graded, and not the uploads. Each result becomes an attempt
that is known by its `work`, and that gives way to the upload itself when a batch finds it.
"""

import json
from datetime import UTC, datetime

from autograder.classroom.batch.grading import keep_files, keep_result, row_of
from autograder.classroom.batch.merge import key_of
from autograder.classroom.batch.reading import unusable_work
from autograder.classroom.grades.answers import answer_key
from autograder.classroom.migration.old_files import OldResult, OldSettlement
from autograder.classroom.store.database import Database, Row, content_hash
from autograder.classroom.store.facts import Attempt, Grading, Key, StoredFile
from autograder.classroom.store.values import Settlement, digest
from autograder.common.notebook.cells import read_cells
from autograder.course import Course
from autograder.judge.written import written_answers
from autograder.platforms.records import Student
from autograder.storage import hash_of
from autograder.submission import Submission

_WAS_CHOSEN = "Staff chose which files to grade."
_HAS_LAPSED = "Staff replaced an earlier upload, and a new one has come since."
_SOURCE = "the earlier release"
# The defaults of format 1. That we raised them is no edit of the course file.
_FIRST_LIMITS = {"call_seconds": 3, "idle_seconds": 3}


class OldWork:
    """`works` names the work behind each old hash, and `answers` each answer's old key anew."""

    def __init__(
        self, course: Course, database: Database, key: Key, student: Student, settled: object
    ) -> None:
        self._course, self._database, self._key, self._student = course, database, key, student
        self._settled = _settlement_in(settled or {})
        self._attempts: dict[str, Attempt] = {}
        self._gradings: list[Grading] = []
        self._order: list[str] = []
        self._chosen_in = "an earlier upload"
        self._has_lapsed = False
        self.works: dict[str | None, str] = {}
        self.answers: dict[str, str] = {}

    def take(self, results: list[OldResult]) -> None:
        earlier = self._student.model_copy(update={"submitted_at": None, "attachments": {}})
        for old in results[:-1]:
            self._take(old, earlier)
        if not results:
            self._add(self._student, {}, None, datetime.now(UTC))
            return
        last = results[-1]
        self._has_lapsed = last.result.problem == _HAS_LAPSED
        self._take(last, self._student)
        if len(results) > 1 and last.files and self._gradings[-1].layers[0][0] in self._order:
            # That release graded an emailed file alone. Today it joins the others.
            lacking = set(self._course.assignment.handed_in) - last.files.keys()
            self._gradings[-1].is_whole = not any(lacking & old.files.keys() for old in results)

    def settlement(self, value: object) -> Settlement:
        old = _settlement_in(value)
        if not old.files:
            return Settlement(use={self._chosen_in: old.use})
        order = self._order[:-1] if self._has_lapsed else self._order
        added = self._added_by_staff(old.files, datetime.now(UTC))
        return Settlement(order=[*order, added.id], files=list(old.files))

    def rows(self, is_present: bool) -> list[Row]:
        student = self._student.id
        attempts = [Row("attempt", student, name, a) for name, a in self._attempts.items()]
        gradings = [row_of(student, grading) for grading in self._gradings]
        return [
            Row("student", student, "", self._student),
            *(attempts if is_present else ()),
            *gradings,
        ]

    def _take(self, old: OldResult, student: Student) -> None:
        result, is_last = old.result, student is self._student
        known = old.key.model_dump(exclude_none=True)
        limits = self._course.settings.limits
        as_they_were = limits.model_dump() | _FIRST_LIMITS | limits.model_dump(exclude_unset=True)
        if old.key.limits == hash_of(as_they_were):
            del known["limits"]
        assumed = self._key.model_copy(update=known)
        key = key_of(result, self._course, assumed)
        key = key.model_copy(update={"corpus": old.key.corpus or key.corpus})
        work = result.submission_hash or unusable_work(old.candidates.values())
        grading = Grading(layers=[], is_whole=True, key=key, work=work, result="")
        grading.submission = result.submission_hash
        if old.files:
            keep_files(grading, self._course, self._database, old.files)
            self._read_answers_anew(old, grading)
        keep_result(grading, self._database, result)
        self.works |= dict.fromkeys([result.submission_hash, self._first_hash(old)], grading.work)
        if is_last and old.files and old.files == self._settled.files:
            self._add(student, {}, unusable_work([]), old.at)
            attempt = self._added_by_staff(old.files, old.at)
        else:
            attempt = self._add(student, old.files, grading.work, old.at)
            attempt.problem = result.problem if result.status == "needs_attention" else None
            attempt.is_result_only = result.score is not None and not old.files
        is_chosen = is_last and _WAS_CHOSEN in result.notes
        self._chosen_in = attempt.id if is_chosen else self._chosen_in
        grading.layers = [(attempt.id, self._settled.use if is_chosen else [])]
        self._gradings.append(grading)

    def _first_hash(self, old: OldResult) -> str:
        """Format 1 left the optional files out."""
        optional = self._course.layout.optional
        return Submission(
            {name: file for name, file in old.files.items() if name not in optional}
        ).hash

    def _read_answers_anew(self, old: OldResult, grading: Grading) -> None:
        """Format 1 had a pasted picture's data in the answer's text, which now only names it."""
        texts = old.result.written_answers
        for question, text in texts.items():
            if "data:image/" in text and question in grading.pictures:
                cells = read_cells(old.files[self._course.assignment.notebook or ""])
                texts[question] = written_answers(self._course.master, cells)[question]
            key = answer_key(texts[question], grading.pictures.get(question, {}))
            self.answers[f"{question} {digest(text)}"] = f"{question} {key}"

    def _added_by_staff(self, files: dict[str, bytes], at: datetime) -> Attempt:
        name = Submission(files).hash[:16]
        if name not in self._attempts:
            self._attempts[name] = self._attempt(name, self._student, files, at)
            self._attempts[name].origin, self._attempts[name].digest = "staff", name
        return self._attempts[name]

    def _add(
        self, student: Student, files: dict[str, bytes], work: str | None, at: datetime
    ) -> Attempt:
        name = f"earlier-{len(self._order) + 1}"
        self._order.append(name)
        self._attempts[name] = self._attempt(name, student, files, at)
        self._attempts[name].work = work
        return self._attempts[name]

    def _attempt(
        self, name: str, student: Student, files: dict[str, bytes], at: datetime
    ) -> Attempt:
        self._database.put(files.values())
        listed = [
            StoredFile(path, 0, len(file), content_hash(file)) for path, file in files.items()
        ]
        arrival = len(self._attempts) - 10_000  # Before any row.
        return Attempt(
            id=name, student=student, source=_SOURCE, arrival=arrival, received=at, files=listed
        )


def _settlement_in(value: object) -> OldSettlement:
    return OldSettlement.model_validate_json(json.dumps(value))
