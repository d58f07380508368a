"""The columns of Moodle's grading worksheet, in any language.

The headings are translated, but `gradingtable.php` always writes the columns in this order, where
those in brackets may be absent:

    participant, [name, ids, email], status, [opens, due, cut-off], [team], [marker], grade,
    maximum, [workflow], can be changed, [submitted, online text], graded, [feedback]
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from autograder.errors import SetupError
from autograder.platforms.people import EMAIL_COLUMNS, NAME_COLUMNS
from autograder.tables.reading import Table

# "Participant 201".
_PARTICIPANT = re.compile(r"[^\W\d][^\d@]{2,}\d+")
_NUMBER = re.compile(r"\d+([.,]\d+)?")
_TIME = re.compile(r"[^:\uff1a]*\d{4}[^:\uff1a]*\d[:.h]\d\d[^\d]*")
_NO = {"no", "nein", "non", "não", "nee", "nie", "ne", "nej", "nei", "ei", "nem", "nu"}
_NO |= {"tidak", "không", "нет", "ні", "не", "όχι", "לא", "لا", "خیر", "ไม่", "いいえ", "否"}
_NO |= {"아니오", "hay\u0131r"}


class Columns(NamedTuple):
    """None is a column that the worksheet does not have."""

    participant: int = 0
    name: int | None = None
    email: int | None = None
    status: int | None = None
    due: int | None = None
    team: int | None = None
    grade: int | None = None
    maximum: int | None = None
    can_change: int | None = None
    submitted: int | None = None


def is_english(table: Table) -> bool:
    return table.has("Identifier")


def has_participants(table: Table) -> bool:
    return len(table.header) > 4 and _all(table, 0, _PARTICIPANT.fullmatch)


def columns_of(table: Table) -> Columns:
    if not is_english(table):
        return _by_place(table)
    headings = [["Identifier"], NAME_COLUMNS, EMAIL_COLUMNS, ["Status"], ["Due date"], ["Group"]]
    headings += [["Grade"], ["Maximum grade"], ["Grade can be changed"]]
    participant, *others = (table.find_column(*names) for names in headings)
    submitted = table.find_column("Last modified (submission)")
    return Columns(participant or 0, *others)._replace(submitted=submitted)


def locked_word(table: Table, column: int) -> str | None:
    """What stands for no in the column "Grade can be changed"."""
    words = {row.cells[column] for row in table.rows} - {""}
    found = next((word for word in words if word.casefold() in _NO), None)
    if found is None and len(words) > 1:
        raise SetupError(
            f"In the column {table.header[column]!r} of {table.path}, which of "
            f"{' and '.join(map(repr, sorted(words)[:3]))} means no? Type No in its place."
        )
    return found


def _by_place(table: Table) -> Columns:
    """Everything is found from the maximum, which is the same number in every row."""
    count = len(table.header)
    maximum = next((n for n in range(2, count) if _is_the_maximum(table, n)), None)
    if maximum is None:
        return Columns()
    before = range(1, maximum - 1)
    email = next((n for n in before if any("@" in row.cells[n] for row in table.rows)), None)
    times = [n for n in range(maximum + 1, count) if _all(table, n, _is_a_time_or_none)]
    can_change = times[0] - 1 if times and times[0] - 1 > maximum else None
    return Columns(
        email=email,
        due=_due_column(table, before),
        grade=maximum - 1,
        maximum=maximum,
        can_change=can_change,
        submitted=times[0] if len(times) > 1 else None,
    )


def _is_the_maximum(table: Table, column: int) -> bool:
    is_constant = len({row.cells[column] for row in table.rows}) == 1
    is_last_number = column + 1 == len(table.header) or not _all(
        table, column + 1, _NUMBER.fullmatch
    )
    follows_grades = _all(table, column - 1, _NUMBER.fullmatch, may_be_empty=True)
    return (
        is_constant and is_last_number and follows_grades and _all(table, column, _NUMBER.fullmatch)
    )


def _due_column(table: Table, before_grade: range) -> int | None:
    dated = [n for n in before_grade if _all(table, n, _is_a_time_or_none, may_be_empty=True)]
    first = next((n for n in dated if any(row.cells[n].strip("-") for row in table.rows)), None)
    if first is None:
        return None
    while first - 1 in dated:
        first -= 1
    if not {first + 1, first + 2} <= set(dated):
        raise SetupError(
            f"{table.path} has dates near the column {table.header[first]!r}, and it is not clear "
            "which are the due dates. Give the worksheet with all its columns, as Moodle wrote it."
        )
    return first + 1


def _is_a_time_or_none(text: str) -> bool:
    return text == "-" or (len(text) < 100 and bool(_TIME.fullmatch(text)))


def _all(
    table: Table, column: int, fits: Callable[[str], object], may_be_empty: bool = False
) -> bool:
    cells = (row.cells[column] for row in table.rows)
    return all(fits(text) or (may_be_empty and not text) for text in cells)
