"""A class at one revision. Every standing is a pure function of its rows."""

import copy
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from autograder.classroom.grades import attempts, work
from autograder.classroom.grades.answers import with_its_mark
from autograder.classroom.grades.earned import Earned
from autograder.classroom.grades.lateness import (
    Extensions,
    Timing,
    assess,
    of_a_group,
    read_extensions,
)
from autograder.classroom.grades.reveal import may_reveal
from autograder.classroom.grades.totals import Standing
from autograder.classroom.grades.variants import is_own_id, on_the_variants, short_id
from autograder.classroom.grades.weights import weighted_checks
from autograder.classroom.grades.work import Work
from autograder.classroom.people.matching import Directory, Matching, match_roster
from autograder.classroom.store.database import Database, Row
from autograder.classroom.store.facts import Attempt, Grading, Policy
from autograder.classroom.store.records import Records, bears_on_standings
from autograder.classroom.store.values import EVERYONE, Settlement
from autograder.errors import SetupError
from autograder.platforms.people import Person
from autograder.platforms.records import Student
from autograder.quiz.paper import Quiz
from autograder.results import Result

# Rows of these kinds change only the student whom they name, unless that is everyone.
_ON_THE_TOTAL = frozenset({"override", "acceptance", "returned"})
_ON_THE_WORK = frozenset({"grading", "mark", "note", "extension", "time", "settlement"})
_WORKED_OUT = (
    "students",
    "matching",
    "directory",
    "extensions",
    "question_maxima",
    "usual",
    "_teams",
    "typed_times",
)


class ClassState:
    """Any thread may read it. What it has worked out passes to the next, where it still holds."""

    def __init__(self, database: Database) -> None:
        self.database, self.records = database, Records()
        self._earned: dict[str, Earned] = {}
        self._works: dict[str, Work] = {}
        self._standings: dict[str, Standing] = {}

    def after(self, rows: Sequence[Row]) -> Self:
        if not rows:
            return self
        other = copy.copy(self)
        other.records = self.records.after(rows)
        other._works, other._standings = dict(self._works), dict(self._standings)
        for row in filter(bears_on_standings, rows):
            other._forget(row)
        return other

    def concerned_by(self, rows: Iterable[Row]) -> list[str]:
        """The students whose standing these rows may change."""
        changes = list(filter(bears_on_standings, rows))
        if all(row.student and row.kind in _ON_THE_TOTAL | _ON_THE_WORK for row in changes):
            return [name for name in {row.student: 0 for row in changes} if name in self.students]
        return list(self.students)

    @property
    def policy(self) -> Policy:
        return self.records.policy

    @cached_property
    def students(self) -> dict[str, Student]:
        orders = {name: self.attempts_of(name) for name in self.records.students_with("attempt")}
        return {name: attempts.record_of(orders[name]) for name in sorted(orders) if orders[name]}

    @property
    def former_students(self) -> list[Student]:
        """Those whose attempts staff have left out. Their ids are never given to others."""
        gone = (name for name in self.records.students_with("student") if name not in self.students)
        return [Student(**self.records.value("student", name)) for name in gone]

    @cached_property
    def matching(self) -> Matching:
        return self.matching_of(list(self.students.values()))

    def matching_of(self, students: Sequence[Student]) -> Matching:
        told = {
            who: self.records.value("match", who) for who in self.records.students_with("match")
        }
        return match_roster(students, self.records.roster, told)

    @cached_property
    def directory(self) -> Directory:
        return Directory(list(self.students.values()), self.records.roster, self.matching)

    @cached_property
    def extensions(self) -> Extensions:
        late, file = self.policy.late, self.policy.extensions
        if not (late and file):
            return Extensions()
        return read_extensions(late, self.directory, self.database.file(file))

    @cached_property
    def question_maxima(self) -> dict[str, float]:
        """What each written question is worth in this course."""
        blanks = [question.blank_check() for question in self.policy.questions]
        checks = weighted_checks(blanks, self.policy.assignment)
        return {blank.id: 0 for blank in blanks} | {check.id: check.max_score for check in checks}

    @cached_property
    def typed_times(self) -> dict[tuple[str, datetime | None], int]:
        """Each student's time in any extensions file, with the revision that first had it."""
        since: dict[tuple[str, datetime | None], int] = {}
        for revision, policy in self.records.past("policy"):
            if policy.late and policy.extensions:
                with suppress(SetupError):  # A row may have come to name two students.
                    file = self.database.file(policy.extensions)
                    for typed in read_extensions(
                        policy.late, self.directory, file
                    ).submitted.items():
                        since.setdefault(typed, revision)
        return since

    @cached_property
    def usual(self) -> work.Usual:
        students, wanted = self.students, self.policy.assignment.handed_in
        sent = (self.records.values("attempt", name).values() for name in students)
        counts = Counter(name for own in sent for name in {n for a in own for n in a.names})
        platforms = Counter(student.platform for student in students.values())
        files = frozenset(name for name in wanted if 2 * counts[name] >= len(students))
        return work.Usual(max(sorted(platforms), key=platforms.__getitem__), files)

    @property
    def standings(self) -> list[Standing]:
        return [self.standing(student) for student in self.students]

    def standing(self, student: str) -> Standing:
        if student not in self._standings:
            self._standings[student] = Standing(self.work_of(student), self.records)
        return self._standings[student]

    def work_of(self, student: str) -> Work:
        if student not in self.students:
            raise SetupError(f"No student has the id {student}. grades.csv lists the ids.")
        if student not in self._works:
            self._works[student] = self._worked_out(self.students[student])
        return self._works[student]

    def team_of(self, student: str) -> list[str]:
        """Where a platform lists each member of a group, all of them. They have one grade."""
        own = self.students.get(student)
        return self._teams[own.group] if own and own.group and not own.members else [student]

    @cached_property
    def _teams(self) -> dict[str, list[str]]:
        teams = defaultdict(list)
        for student in self.students.values():
            if student.group and not student.members:
                teams[student.group].append(student.id)
        return teams

    def settlement_of(self, student: str) -> Settlement:
        return self.records.value("settlement", student) or Settlement()

    def attempts_of(self, student: str) -> list[Attempt]:
        """Oldest first."""
        known = self.records.values("attempt", student).values()
        return attempts.in_order(known, self.settlement_of(student).order)

    def layers_of(self, student: str) -> list[attempts.Layer]:
        return attempts.layers_of(self.attempts_of(student), self.settlement_of(student))

    def gradings_of(self, student: str) -> list[Grading]:
        return list(self.records.values("grading", student).values())

    def grading_of(self, student: str) -> Grading | None:
        """Of the files that count now: the latest under today's course, or else the latest."""
        layers = self.layers_of(student)
        fitting = [g for g in self.gradings_of(student)[::-1] if attempts.is_read_from(g, layers)]
        current = (g for g in fitting if not work.changes_since(g.key, self.policy))
        return next(current, fitting[0] if fitting else None)

    def versions_of(self, student: str) -> list[Grading]:
        """The last grading of each different work. The one that counts comes last."""
        counted = filter(None, [self.grading_of(student)])
        by_work: dict[str, Grading] = {}
        for grading in (*self.gradings_of(student), *counted):
            by_work.pop(grading.work, None)
            by_work[grading.work] = grading
        versions = list(by_work.values())
        return [grading for grading in versions[:-1] if grading.submission] + versions[-1:]

    def files_of(self, student: str) -> dict[str, bytes]:
        """As they were graded."""
        grading = self.work_of(student).grading
        return self.database.files(grading.files) if grading else {}

    def quiz_of(self, student: str) -> Quiz | None:
        """Unless it was made from work that no longer counts."""
        quiz = self.records.value("quiz", student)
        return quiz if quiz and quiz.work == self.work_of(student).id else None

    def earned_by(self, student: str, grading: Grading | None) -> Earned:
        name = f"{grading.result} {grading.pictures}" if grading else student
        if name not in self._earned:
            load = partial(_result_of, self.database.path, student, grading)
            read = partial(_files_in, self.database.path)
            self._earned[name] = Earned(load, read, self.policy.assignment, grading)
        return self._earned[name]

    def sharing_an_id(self, student: str, question: str) -> list[str]:
        """The others who typed the id that this student did, unless it is known to be theirs."""
        found = self.work_of(student)
        variant = found.earned.variants.get(question)
        if not variant or is_own_id(found, self.directory, variant.typed_id):
            return []
        group, others = found.student.group, self._typed_ids[question, short_id(variant.typed_id)]
        return [
            s for s in others if s != student and not (group and self.students[s].group == group)
        ]

    @cached_property
    def _typed_ids(self) -> dict[tuple[str, str], list[str]]:
        students = defaultdict(list)
        for student in self.students:
            for question, variant in self.work_of(student).earned.variants.items():
                students[question, short_id(variant.typed_id)].append(student)
        return students

    def deadline_of(self, student: str) -> datetime | None:
        timing = self._timing(self.students[student], None)
        return timing.deadline if timing else None

    def _forget(self, row: Row) -> None:
        vars(self).pop("_typed_ids", None)
        if row.kind == "policy":
            self._earned = {}
        if row.kind not in _ON_THE_TOTAL | _ON_THE_WORK | {"item"}:
            for name in _WORKED_OUT:
                vars(self).pop(name, None)
        if row.student != EVERYONE and row.kind in _ON_THE_TOTAL | _ON_THE_WORK:
            self._standings.pop(row.student, None)
            if row.kind in _ON_THE_WORK:
                self._works.pop(row.student, None)
        else:
            self._standings = {}
            self._works = self._works if row.kind in _ON_THE_TOTAL else {}

    def _worked_out(self, student: Student) -> Work:
        order, current = self.attempts_of(student.id), self.grading_of(student.id)
        grading = current or next(reversed(self.gradings_of(student.id)), None)
        members = self.matching.members(student.id)
        is_group = student.members or len(members) > 1
        name = members[0].name if members and not is_group else ""
        earned = self.earned_by(student.id, grading)
        found = Work(student, name or student.name, earned, order, grading, bool(current), members)
        found.team = self.team_of(student.id)
        found.answers = {
            question: with_its_mark(self.records, student.id, question, written)
            for question, written in earned.written.items()
        }
        as_sent = attempts.sending_of(order, grading.files.values() if grading else ())
        found.timing = self._timing(as_sent, found)
        deadline, clock = (
            found.timing.deadline if found.timing else None,
            self.records.value("clock"),
        )
        now = datetime.fromisoformat(clock) if clock else None
        if grading and may_reveal(self.policy.reveal, self.policy.late, deadline, now):
            found.remarks = grading.sealed.remarks
        depth = len(current.layers) if current else 1
        rivals = attempts.rivals(order, self.settlement_of(student.id).order, depth)
        applied = [policy for _, policy in self.records.past("policy")]
        found.questions = [
            *work.on_the_files(found, rivals),
            *work.on_the_missing_files(found, self.usual, self.policy.assignment.handed_in),
            *work.on_the_grading(found, self.policy),
            *work.on_the_release(found, applied),
            *work.on_the_person(student.id, self.matching),
            *(on_the_variants(found, self.directory) if earned.variants else ()),
            *work.on_the_time(found.timing, self.extensions.unknown_students),
        ]
        return found

    def _timing(self, student: Student, found: Work | None) -> Timing | None:
        if (late := self.policy.late) is None:
            return None
        typed = self.records.value("time", student.id)
        typed_time = typed.at if typed and found and found.is_named(typed.work) else None
        members = self.matching.members(student.id) or [Person()]
        listed = self._roster_times(members[0])
        team = self.team_of(student.id)
        extensions = self.extensions.of_a_group(team)

        def timing_for(who: str) -> Timing:
            sender, people = student.model_copy(update={"id": who}), self.matching.members(who)
            granted = self.records.value("extension", who)
            return assess(sender, people, late, extensions, granted, typed_time, list(listed))

        timing = of_a_group(list(map(timing_for, team)))
        if found and timing.is_from_roster:
            return replace(timing, doubt=_doubt_on_roster_time(found, listed))
        if found and timing.is_from_file and self._has_uploaded_since(found, timing.submitted):
            doubt = "New files have come since the extensions file gave this time."
            return replace(timing, doubt=doubt)
        return timing

    def _roster_times(self, person: Person) -> dict[str, int]:
        """Each time that a worksheet has given, with the revision that first had it."""
        since: dict[str, int] = {}
        for revision, roster in self.records.past("roster") if person.submitted else ():
            if time := roster.times.get(person.platform_id):
                since.setdefault(time, revision)
        return since

    def _has_uploaded_since(self, found: Work, time: datetime | None) -> bool:
        sent = [attempt for attempt in found.attempts if attempt.origin == "platform"]
        typed_at = self.typed_times.get((found.student.id, time), 0)
        return len(sent) > 1 and sent[-1].arrival > typed_at and sent[-1].code != sent[-2].code


def _doubt_on_roster_time(found: Work, since: dict[str, int]) -> str | None:
    """A worksheet has only the time of the last upload, which must be the one that counts."""
    sent = [attempt for attempt in found.attempts if attempt.origin == "platform"]
    if len(since) > len(sent):
        return "The worksheet shows a newer upload, but the class has no new files."
    read = [revision for revision in since.values() if sent[1:] and revision > sent[-2].arrival]
    if len(sent) > 1 and len(read) < 2 and max(since.values(), default=0) < sent[-1].arrival:
        return "New files have come since the worksheet was read. Read a newer one."
    return None


def _files_in(database: Path, hashes: Mapping[str, str]) -> dict[str, bytes]:
    return Database(database).files(hashes)


def _result_of(database: Path, student: str, grading: Grading | None) -> Result:
    if grading is None:
        return Result(
            student=student,
            status="needs_attention",
            problem="This work has not been graded yet.",
            score=None,
            max_score=0,
            checks=[],
            rubric_version="",
        )
    result = Database(database).result(grading.result)
    result.sealed = grading.sealed
    return result
