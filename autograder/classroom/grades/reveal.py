"""When a student may see what is sealed, such as their accuracy on the test set."""

from datetime import UTC, datetime, timedelta

from autograder.course.settings import Settings
from autograder.results import Result


def may_reveal(
    settings: Settings, deadline: datetime | None = None, now: datetime | None = None
) -> bool:
    """Whether a student may see what is sealed. `deadline` is theirs, if they have their own.

    With no deadline in the course file, nothing is revealed until staff say so there.
    """
    if settings.assignment.reveal != "after_deadline":
        return settings.assignment.reveal == "now"
    if settings.late is None:
        return False
    last = max(filter(None, [settings.late.deadline, deadline])).astimezone(UTC)
    # Work is on time until the end of its last minute.
    return (now or datetime.now(UTC)) >= last + timedelta(minutes=settings.late.grace_minutes + 1)


def remarks(
    result: Result,
    settings: Settings,
    deadline: datetime | None = None,
    now: datetime | None = None,
) -> list[str]:
    """Plain text to show beside a result at this moment. It is never stored in result.json."""
    return list(result.sealed.remarks) if may_reveal(settings, deadline, now) else []
