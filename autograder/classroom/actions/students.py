"""Decisions about one student that set no points: an extension, a hold, who they are."""

from datetime import timedelta

from autograder.classroom.grades.deciding import Proposal
from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.lateness import MAX_EXTRA_DAYS
from autograder.classroom.grades.totals import class_hold_topic, hold_topic
from autograder.classroom.store.history import Edit
from autograder.classroom.store.values import EVERYONE, Extension
from autograder.errors import SetupError
from autograder.results import UNTRIED_VERSIONS
from autograder.tables.numbers_and_dates import parse_moment
from autograder.text import one_line


def extend(
    ledger: Ledger,
    student: str,
    until: str | None = None,
    days: float | None = None,
    reason: str = "",
) -> Proposal:
    """A date as staff typed it, or days after the course's deadline. Neither takes it away."""
    if (policy := ledger.settings.late) is None:
        raise SetupError("The course file has no [late] policy, so nobody is late.")
    ledger.standing(student)
    if not until and days is None:
        if student not in ledger.decisions.extensions:
            raise SetupError(f"{student} has no extension that was decided here.")
        return Proposal([Edit("extension", student, "", None)])
    if days is not None and (until or not 0 <= days <= MAX_EXTRA_DAYS):
        raise SetupError(f"Give either a date, or from 0 to {MAX_EXTRA_DAYS} days.")
    try:
        deadline = policy.deadline + timedelta(days=days or 0)
        deadline = parse_moment(until, policy.time_zone, policy.date_order) if until else deadline
    except ValueError as error:
        raise SetupError(f"The new deadline: {error}.") from error
    if deadline < policy.deadline:
        raise SetupError(f"{deadline:%d %B %Y, %H:%M} is before the course's deadline.")
    value = Extension(until=deadline, reason=one_line(reason))
    return Proposal([Edit("extension", student, "", value)])


def clear_hold(ledger: Ledger, student: str, reason: str) -> Proposal:
    """Accept the points of this work as they are. Work that comes later can be held again.

    For EVERYONE, it accepts the points of all work, now or later, that some environment was not
    there for.
    """
    if not (reason := one_line(reason)):
        raise SetupError("Say why with --reason. Only staff will see it.")
    if student == EVERYONE:
        if not any(hold.cause == UNTRIED_VERSIONS for s in ledger.standings() for hold in s.holds):
            raise SetupError(
                "No work is held for lack of an environment. Other holds are cleared for one "
                "student at a time."
            )
        return Proposal([Edit(*class_hold_topic(UNTRIED_VERSIONS), {"reason": reason})])
    standing = ledger.standing(student)
    if not standing.holds:
        raise SetupError(f"{student}'s work is not held.")
    work = standing.automatic.submission_hash
    return Proposal(
        [
            Edit(*hold_topic(student, hold), {"work": work, "hold": hold.message, "reason": reason})
            for hold in standing.holds
        ]
    )


def match(ledger: Ledger, student: str, roster_id: str) -> Proposal:
    return Proposal(ledger.match_edits(student, roster_id))
