"""How late each submission is, and what that costs."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from autograder.classroom.people.matching import Directory
from autograder.classroom.store.values import Extension
from autograder.course.settings import LateTerms
from autograder.errors import SetupError
from autograder.platforms.known import platform_named
from autograder.platforms.people import (
    EMAIL_COLUMNS,
    ID_COLUMNS,
    NAME_COLUMNS,
    Person,
    cell,
    is_summary,
)
from autograder.platforms.records import Student
from autograder.tables.numbers_and_dates import parse_moment, parse_number
from autograder.tables.reading import Table, read_table

STUDENT_COLUMNS = (*ID_COLUMNS, *EMAIL_COLUMNS, *NAME_COLUMNS)
DEADLINE_COLUMNS = (
    "deadline",
    "new deadline",
    "extended deadline",
    "due",
    "due date",
    "new due date",
    "until",
)
DAYS_COLUMNS = ("days", "extra days", "extension days")
SUBMITTED_COLUMNS = ("submitted", "submitted at")
MAX_EXTRA_DAYS = 366
_SOUNDS_LIKE_A_DEADLINE = re.compile(r"due|deadline|until|exten|new|revised|final", re.IGNORECASE)


@dataclass(frozen=True)
class Lateness:
    days: int
    percent: float
    submitted: datetime
    deadline: datetime

    def __str__(self) -> str:
        return (
            f"{self.days} day{'s' * (self.days != 1)} late (handed in "
            f"{self.submitted:%Y-%m-%d %H:%M %Z}, due {self.deadline:%Y-%m-%d %H:%M %Z})"
        )


@dataclass
class Extensions:
    """By student id: a later deadline, and a time of submission that staff typed."""

    deadlines: dict[str, datetime] = field(default_factory=dict)
    submitted: dict[str, datetime] = field(default_factory=dict)
    unknown_students: list[str] = field(default_factory=list)

    def of_a_group(self, members: Sequence[str]) -> "Extensions":
        """A time that was typed for one member is that of them all."""
        typed = [self.submitted[member] for member in members if member in self.submitted]
        return replace(self, submitted=dict.fromkeys(members, min(typed)) if typed else {})


@dataclass(frozen=True)
class Timing:
    """When work was handed in, and the student's own `deadline`.

    Where lateness costs points, it may be `untimed`, or there may be another `doubt`. Late work
    `may_be_extended` on a platform whose download would not show that.
    """

    deadline: datetime
    submitted: datetime | None = None
    lateness: Lateness | None = None
    doubt: str | None = None
    untimed: bool = False
    may_be_extended: bool = False
    is_from_roster: bool = False
    is_from_file: bool = False


def assess(
    student: Student,
    members: Sequence[Person],
    policy: LateTerms,
    extensions: Extensions,
    granted: Extension | None = None,
    typed: datetime | None = None,
    on_rosters: Sequence[str] = (),
) -> Timing:
    """The latest deadline that anything gives, unless staff `granted` an earlier one on purpose.

    `on_rosters` are the times that worksheets have given, in whatever order they were read.
    """
    zone, order = policy.time_zone, policy.date_order
    deadlines = [policy.deadline + (student.extension or timedelta()), student.due_at]
    if student.late_by is not None and student.submitted_at:
        deadlines = [student.submitted_at.astimezone(zone) - student.late_by]
    deadlines += [extensions.deadlines.get(student.id), granted.until if granted else None]
    unreadable = None
    for text in filter(None, (own for one in members for own in (one.due, one.extended_until))):
        try:
            deadlines.append(parse_moment(text, zone, order))
        except ValueError as error:
            unreadable = f"The student's own deadline, on the roster: {error}."
    latest = max(filter(None, deadlines), key=lambda deadline: deadline.astimezone(UTC))
    deadline = (granted.until if granted and not granted.is_kind else latest).astimezone(zone)
    costs = bool(policy.percent_per_day and policy.max_percent)
    if student.platform_deducts:
        return Timing(deadline, student.submitted_at)
    is_from_file = costs and not typed and student.id in extensions.submitted
    typed = typed or extensions.submitted.get(student.id)
    try:
        submitted = typed or submission_time(student, on_rosters, policy)
    except ValueError as error:
        return Timing(deadline, doubt=f"The time of submission: {error}." if costs else None)
    if submitted is None:
        doubt = "The download says late, but not when." if costs and student.late else None
        return Timing(deadline, doubt=doubt, untimed=costs and student.late is None)
    lateness = lateness_of(submitted, deadline, policy)
    if costs and lateness and unreadable and not granted and student.id not in extensions.deadlines:
        return Timing(deadline, submitted, doubt=unreadable)
    is_from_roster = costs and not (typed or student.submitted_at)
    is_told = granted or policy.extensions or not platform_named(student.platform).hides_extensions
    return Timing(
        deadline,
        submitted,
        lateness,
        may_be_extended=bool(costs and lateness and not is_told),
        is_from_roster=is_from_roster,
        is_from_file=is_from_file,
    )


def of_a_group(timings: Sequence[Timing]) -> Timing:
    """A group has the latest deadline that any of its members has."""
    kindest = max(timings, key=lambda timing: timing.deadline.timestamp())
    return replace(kindest, may_be_extended=all(timing.may_be_extended for timing in timings))


def lateness_of(submitted: datetime, deadline: datetime, policy: LateTerms) -> Lateness | None:
    """Seconds are ignored. Each day begun counts, and ends at the deadline's time on the clock."""
    submitted = submitted.astimezone(policy.time_zone).replace(second=0, microsecond=0)
    # Python compares times of one zone by their clock faces, so compare in UTC.
    instant = submitted.astimezone(UTC)
    if instant - deadline.astimezone(UTC) <= timedelta(minutes=policy.grace_minutes):
        return None
    days = max(1, (submitted.date() - deadline.date()).days)
    if instant > (deadline + timedelta(days=days)).astimezone(UTC):
        days += 1
    percent = min(days * policy.percent_per_day, policy.max_percent)
    return Lateness(days, percent, submitted, deadline)


def submission_time(
    student: Student, on_rosters: Sequence[str], policy: LateTerms
) -> datetime | None:
    """The download's time, or else a worksheet's latest. Local times are the course's."""
    if moment := student.submitted_at:
        local = [moment.replace(tzinfo=policy.time_zone, fold=fold) for fold in (0, 1)]
        if name := student.time_zone_name:
            if named := [time for time in local if time.tzname() == name]:
                return named[0]
            if not moment.tzinfo:
                raise ValueError(f"{name!r} does not tell the time zone, and is not the course's")
        return moment if moment.tzinfo else local[0]
    read = partial(parse_moment, zone=policy.time_zone, order=policy.date_order, needs_time=True)
    return max(map(read, on_rosters), key=datetime.timestamp, default=None)


def read_extensions(
    policy: LateTerms, directory: Directory, content: bytes | None = None
) -> Extensions:
    """The policy's file, or the `content` that it had."""
    names = (*DEADLINE_COLUMNS, *DAYS_COLUMNS, *SUBMITTED_COLUMNS)
    table = read_table(policy.extensions or Path(), (*STUDENT_COLUMNS, *names), content)
    if not any(map(table.has, names)):
        table.column("deadline", "days", "submitted")
    kinds = (DEADLINE_COLUMNS, DAYS_COLUMNS, SUBMITTED_COLUMNS)
    columns = [table.find_column(*kind) for kind in kinds]
    _refuse_a_second_deadline(table, columns)
    found = [column for column in map(table.find_column, STUDENT_COLUMNS) if column is not None]
    who_columns = found or [table.column("student")]
    extensions = Extensions()
    for row in table.rows:
        # Ids come first, and a name counts only where the row has no id.
        identity = [text for column in who_columns if (text := cell(row, column))]
        if is_summary(*identity):
            continue
        try:
            if not identity:
                raise ValueError("the row names no student")
            typed = identity[0]
            deadline, submitted = _times_in([cell(row, c) for c in columns], policy)
            if (student := directory.find(typed)) is None:
                if not directory.is_enrolled(typed):
                    extensions.unknown_students.append(typed)
                continue
            _refuse_another_student(student, identity[1:], directory)
            for times, time in (
                (extensions.deadlines, deadline),
                (extensions.submitted, submitted),
            ):
                if time and times.setdefault(student, time) != time:
                    raise ValueError(f"an earlier row gives {student} another time. Keep one")
        except (ValueError, SetupError) as error:
            raise SetupError(f"{table.where(row)}: {str(error).rstrip('.')}.") from error
    return extensions


def _refuse_a_second_deadline(table: Table, columns: list[int | None]) -> None:
    """Beside `Due date`, a column such as `Extended to` is likelier to be the one meant."""
    if (deadline := columns[0]) is None:
        return
    for other, title in enumerate(table.header):
        if other not in columns and _SOUNDS_LIKE_A_DEADLINE.search(title):
            cells = [(row.cells[other], row.cells[deadline]) for row in table.rows]
            if any(
                text != read and re.search(r"\d", text) and _is_date(text) for text, read in cells
            ):
                raise table.which_of(
                    deadline, other, "Name the right one `deadline`, and delete the other."
                )


def _is_date(text: str) -> bool:
    try:
        return bool(parse_moment(text, UTC, "day-first"))
    except ValueError:
        return False


def _refuse_another_student(student: str, others: list[str], directory: Directory) -> None:
    for typed in others:
        with suppress(SetupError):  # A namesake, whom the id has told apart.
            if directory.find(typed) not in (None, student):
                raise ValueError(f"the id is {student}'s, but {typed!r} is another student")


def _times_in(cells: list[str], policy: LateTerms) -> tuple[datetime | None, datetime | None]:
    until, days, submitted = cells
    zone, order = policy.time_zone, policy.date_order
    deadline = parse_moment(until, zone, order) if until else None
    if days:
        extra = parse_number(days.lower().removesuffix("s").removesuffix("day"), MAX_EXTRA_DAYS)
        if not 0 <= extra <= MAX_EXTRA_DAYS:
            raise ValueError(f"days must be from 0 to {MAX_EXTRA_DAYS}, not {days}")
        extended = policy.deadline + timedelta(days=extra)
        if deadline not in (None, extended):
            raise ValueError("the deadline and the days disagree. Keep one")
        deadline = extended
    if deadline and deadline < policy.deadline:
        raise ValueError(
            f"{deadline:%d %B %Y, %H:%M} is before the course's deadline, so it is no extension"
        )
    return deadline, parse_moment(submitted, zone, order, needs_time=True) if submitted else None
