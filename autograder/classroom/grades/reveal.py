"""When a student may see what is sealed, such as their accuracy on the test set."""

from datetime import UTC, datetime, timedelta

from autograder.course.settings import LateTerms, Reveal


def may_reveal(
    choice: Reveal, late: LateTerms | None, deadline: datetime | None, now: datetime | None
) -> bool:
    """`deadline` is the student's, if they have their own.

    With no deadline in the course file, nothing is revealed until staff say so there.
    """
    if choice != "after_deadline":
        return choice == "now"
    if late is None or now is None:
        return False
    last = max(filter(None, [late.deadline, deadline])).astimezone(UTC)
    # Work is on time until the end of its last minute.
    return now >= last + timedelta(minutes=late.grace_minutes + 1)
