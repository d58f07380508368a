"""A graded class, with all that staff have decided about it."""

import copy
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Self

from autograder.classroom.grades.lateness import Extensions, Timing, assess, read_extensions
from autograder.classroom.grades.reveal import remarks
from autograder.classroom.grades.totals import Standing, apply_decisions
from autograder.classroom.grades.weights import weighted
from autograder.classroom.people.matching import NOT_ENROLLED, Directory, Matching, match_roster
from autograder.classroom.people.roster import Roster
from autograder.classroom.store.decisions import Decisions
from autograder.classroom.store.history import Edit, default_name
from autograder.classroom.store.records import ClassRecord, load_class, load_result
from autograder.classroom.store.result_store import ResultStore, files_in
from autograder.classroom.store.values import EVERYONE
from autograder.course import Course
from autograder.errors import SetupError
from autograder.platforms.people import Person
from autograder.platforms.records import Student
from autograder.results import Result
from autograder.submission import Submission

NOT_YET_GRADED = "The batch has not graded this yet."


class Ledger:
    """Results are read one at a time, so memory hardly grows with the class.

    `who` signs the decisions that are made through it. With a `record`, it opens a class whose
    batch has not finished too.
    """

    def __init__(self, out: Path, course: Course, *, record: ClassRecord | None = None) -> None:
        self.out = out
        self.course, self.settings = course, course.settings
        self.who = default_name()
        self.record = record or load_class(out)
        self.decisions = Decisions.load(out)
        self.roster = Roster.load(out)
        self.without_time: set[str] = set()

    @property
    def roster(self) -> Roster:
        return self._roster

    @roster.setter
    def roster(self, roster: Roster) -> None:
        self._roster = roster
        self._forget_matching()

    @cached_property
    def students(self) -> dict[str, Student]:
        return {student.id: student for student in self.record.students}

    @cached_property
    def matching(self) -> Matching:
        return match_roster(self.record.students, self.roster, self.decisions.matches)

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.record.students, self.roster, self.matching)

    @cached_property
    def extensions(self) -> Extensions:
        if not (self.settings.late and self.extensions_file):
            return Extensions()
        return read_extensions(self.extensions_file, self.settings.late, self.directory)

    @property
    def extensions_file(self) -> Path | None:
        return self.settings.late.extensions if self.settings.late else None

    def check(self) -> None:
        """Raise now what would otherwise stop a command half way."""
        _ = self.directory, self.extensions

    def take(self, decisions: Decisions) -> None:
        if decisions.matches != self.decisions.matches:
            self._forget_matching()
        self.decisions = decisions

    def with_decisions(self, decisions: Decisions) -> Self:
        other = copy.copy(self)
        other.take(decisions)
        return other

    def concerned_since(self, earlier: Self) -> list[str]:
        """The students whose standing the decisions since then may have changed."""
        old, new = earlier.decisions, self.decisions
        found = {student for student, number in new.last_about.items() if number > old.last}
        if EVERYONE in found:
            return list(self.students)
        if items := {n for n in old.items | new.items if old.items.get(n) != new.items.get(n)}:
            found |= {student for student in new.marks if items & new.items_of(student)}
        if old.matches != new.matches:
            before, after = earlier.matching.people, self.matching.people
            found |= {s for s in before | after if before.get(s) != after.get(s)}
        return [student for student in self.students if student in found]

    def match_edits(self, typed: str, roster_id: str) -> list[Edit]:
        student = self.directory.require(typed)
        matches = self.decisions.matches | {student: roster_id}
        matching = match_roster(self.record.students, self.roster, matches)
        if roster_id != NOT_ENROLLED and student not in matching.people:
            cause = matching.unmatched.get(student, "no roster has been read")
            raise SetupError(f"As {roster_id!r}, {student} is still unmatched: {cause}.")
        return [Edit("match", student, "", roster_id)]

    def standings(self) -> Iterator[Standing]:
        return map(self.standing, self.students)

    def standing(self, student_id: str, automatic: Result | None = None) -> Standing:
        """`automatic` spares reading the student's result, where the caller has it."""
        if (student := self.students.get(student_id)) is None:
            raise SetupError(f"No student in {self.out} has the id {student_id}.")
        automatic = automatic or self._result_of(student.id)
        result = weighted(automatic, self.course)
        person = self.matching.people.get(student.id, Person())
        is_group = student.members or self.matching.teammates.get(student.id)
        name = student.name if is_group else person.name or student.name
        standing = Standing(student, name, automatic, result)
        standing.work = self._earlier_hashes(student.id, automatic)
        timing = self._timing_of(standing, person)
        apply_decisions(
            standing,
            self.decisions,
            timing.lateness if timing else None,
            self.course.master.questions,
        )
        result.notes += remarks(automatic, self.settings, timing.deadline if timing else None)
        return standing

    def _forget_matching(self) -> None:
        for name in ("matching", "directory", "extensions"):
            vars(self).pop(name, None)

    def _result_of(self, student: str) -> Result:
        try:
            return load_result(self.out, student)
        except FileNotFoundError as error:
            if self.record.finished:
                raise SetupError(
                    f"{error.filename} is missing. Run `autograder batch` to grade it again."
                ) from error
        return Result(
            student=student,
            status="needs_attention",
            problem=NOT_YET_GRADED,
            score=None,
            max_score=0,
            checks=[],
            rubric_version="",
        )

    def _earlier_hashes(self, student: str, automatic: Result) -> set[str]:
        """Earlier releases kept other files with the same work, and so knew it by another hash."""
        holds = (v for topic, v in self.decisions.cleared_holds.items() if topic.student == student)
        decided_on = {o.submission_hash for o in self.decisions.overrides.get(student, [])}
        decided_on |= {cleared["work"] for cleared in holds}
        if decided_on <= {None, automatic.submission_hash}:
            return set()
        from autograder.intake.submissions import hash_without_optional_files, without_given_code

        store = ResultStore(self.out, student)
        files = files_in(store.sources)
        own = without_given_code(self.course, files)
        same = {
            attempt.result.submission_hash or ""
            for attempt in store.attempts()
            if own and without_given_code(self.course, attempt.files) == own
        }
        return {hash_without_optional_files(self.course, Submission(files)), *same}

    def _timing_of(self, standing: Standing, person: Person) -> Timing | None:
        if (policy := self.settings.late) is None:
            return None
        student, overrides = standing.student, self.decisions.overrides
        extension = self.decisions.extensions.get(student.id)
        granted = extension.until.astimezone(policy.time_zone) if extension else None
        teammates = self.matching.teammates.get(student.id, ())
        timing = assess(student, person, policy, self.extensions, teammates, granted)
        is_settled = any(o.scope == "late" for o in overrides.get(student.id, [])) or any(
            o.scope == "late" and not o.points for o in overrides.get(EVERYONE, [])
        )
        if timing.doubt and not is_settled:
            standing.doubts.append(timing.doubt)
        if timing.untimed and not is_settled:
            self.without_time.add(student.id)
        return timing
