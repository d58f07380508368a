"""One submission that is graded outside any class, in the course's points and with its policy."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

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
from autograder.classroom.grades.work import Work
from autograder.classroom.people.matching import Directory, Matching
from autograder.classroom.store.facts import Roster
from autograder.classroom.store.records import Records
from autograder.course import Course
from autograder.course.settings import Settings
from autograder.platforms.people import Person
from autograder.platforms.records import Student
from autograder.results import Result


class Shown(NamedTuple):
    """A result as its student sees it."""

    result: Result
    explanations: Sequence[str] = ()
    leaderboard: Mapping[str, float] | None = None


def timing_of(senders: Sequence[Student], settings: Settings) -> Timing | None:
    if not (policy := settings.late) or not senders:
        return None
    extensions = Extensions()
    if policy.extensions:
        extensions = read_extensions(policy, Directory(senders, Roster(), Matching()))
    extensions = extensions.of_a_group([sender.id for sender in senders])
    return of_a_group([assess(sender, [Person()], policy, extensions) for sender in senders])


def as_shown(result: Result, course: Course, timing: Timing | None = None) -> Shown:
    settings, figures = course.settings, result.leaderboard
    student = Student(id=result.student, name=result.student, platform="folder")
    earned = Earned(lambda: result, lambda _: {}, course.assignment, None)
    work = Work(student, student.name, earned, timing=timing)
    deadline = timing.deadline if timing else None
    if may_reveal(settings.assignment.reveal, settings.late, deadline, datetime.now(UTC)):
        work.remarks, figures = result.sealed.remarks, figures | result.sealed.measures
    standing = Standing(work, Records())
    return Shown(standing.result, standing.explanations, figures)
