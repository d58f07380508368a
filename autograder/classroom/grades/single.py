"""One submission that is graded outside any class, in the course's points and with its policy."""

from collections.abc import Mapping, Sequence
from datetime import UTC
from typing import NamedTuple

from autograder.classroom.grades.lateness import Extensions, Timing, assess, read_extensions
from autograder.classroom.grades.reveal import may_reveal, remarks
from autograder.classroom.grades.totals import Standing, apply_decisions
from autograder.classroom.grades.weights import weighted
from autograder.classroom.people.matching import Directory, Matching
from autograder.classroom.people.roster import Roster
from autograder.classroom.store.decisions import Decisions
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
    """A group has the latest deadline that any of its members has."""
    if not (policy := settings.late) or not senders:
        return None
    extensions = Extensions()
    if policy.extensions:
        directory = Directory(senders, Roster(), Matching())
        extensions = read_extensions(policy.extensions, policy, directory)
    timings = (assess(sender, Person(), policy, extensions) for sender in senders)
    return min(
        timings, key=lambda t: (t.lateness.days if t.lateness else 0, -t.deadline.timestamp())
    )


def as_shown(result: Result, course: Course, timing: Timing | None = None) -> Shown:
    settings, shown, explanations = course.settings, weighted(result, course), []
    if timing and timing.lateness:
        student = Student(id=result.student, name=result.student, platform="folder")
        standing = Standing(student, student.name, result, shown)
        apply_decisions(standing, Decisions(), timing.lateness, course.master.questions)
        explanations = standing.explanations
    deadline = timing.deadline.astimezone(UTC) if timing else None
    shown.notes = [*shown.notes, *remarks(result, settings, deadline)]
    figures = result.leaderboard | (
        result.sealed.measures if may_reveal(settings, deadline) else {}
    )
    return Shown(shown, explanations, figures)
