"""A student's own deadline, and the time at which their work was handed in."""

from datetime import datetime, timedelta

from autograder.classroom.grades.lateness import MAX_EXTRA_DAYS
from autograder.classroom.grades.state import ClassState
from autograder.classroom.store.database import Row
from autograder.classroom.store.values import Extension, HandedIn
from autograder.course.settings import LateTerms
from autograder.errors import SetupError
from autograder.tables.numbers_and_dates import parse_moment
from autograder.text import one_line


def extend(
    state: ClassState, student: str, until: str = "", days: float | None = None, reason: str = ""
) -> list[Row]:
    """To a date as staff typed it, or by days after the course's deadline."""
    policy = _policy_for(state, student)
    if bool(until) == (days is not None) or not 0 <= (days or 0) <= MAX_EXTRA_DAYS:
        raise SetupError(f"Give either a date, or from 0 to {MAX_EXTRA_DAYS} days.")
    deadline = _moment(until, policy) if until else policy.deadline + timedelta(days=days or 0)
    if deadline < policy.deadline:
        raise SetupError(f"{deadline:%d %B %Y, %H:%M} is before the course's deadline.")
    removals = [Row("extension", member, "", None) for member in state.team_of(student)]
    without = state.after(removals).deadline_of(student)
    value = Extension(
        until=deadline, reason=one_line(reason), is_kind=deadline >= (without or deadline)
    )
    return [Row("extension", student, "", value)]


def set_time(state: ClassState, student: str, typed: str) -> list[Row]:
    """It holds for the work as it is now."""
    moment = _moment(typed, _policy_for(state, student), needs_time=True)
    if not (work := state.work_of(student)).grading or not work.is_current:
        raise SetupError(f"{student}'s files are not graded yet. Grade them first.")
    return [Row("time", student, "", HandedIn(at=moment, work=work.id))]


def remove_time(state: ClassState, student: str, kind: str) -> list[Row]:
    """`kind` is `extension` or `time`."""
    if kind not in ("extension", "time") or not state.records.value(kind, student):
        raise SetupError(f"{student} has no {kind} that was decided here.")
    return [Row(kind, student, "", None)]


def _policy_for(state: ClassState, student: str) -> LateTerms:
    state.work_of(student)
    if state.policy.late is None:
        raise SetupError("The course file has no [late] policy, so nobody is late.")
    return state.policy.late


def _moment(typed: str, policy: LateTerms, needs_time: bool = False) -> datetime:
    try:
        return parse_moment(typed, policy.time_zone, policy.date_order, needs_time=needs_time)
    except ValueError as error:
        raise SetupError(f"The {'time' if needs_time else 'new deadline'}: {error}.") from error
