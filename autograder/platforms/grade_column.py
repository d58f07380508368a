"""Finding this assignment's column in a platform's gradebook export, and how it is written."""

import re
from dataclasses import dataclass

from autograder.errors import SetupError
from autograder.platforms.known import platform_named
from autograder.platforms.people import IDENTITY_COLUMNS, cell, points_possible_row
from autograder.tables.numbers_and_dates import parse_number
from autograder.tables.reading import Row, Table, name_key

MAX_CHOICES_SHOWN = 30


class WhichColumn(SetupError):
    """`choices` are the titles of the columns that could take the grades."""

    def __init__(self, message: str, choices: list[str]) -> None:
        super().__init__(message, "--column")
        self.choices = choices


@dataclass(frozen=True)
class GradeColumn:
    """A column's points possible are the same for all, or stand in another column."""

    index: int
    title: str
    points_possible: str
    maximum_column: int | None
    decimal_mark: str
    other_assignments: frozenset[int]

    def maximum_in(self, row: Row) -> str:
        return self.points_possible or cell(row, self.maximum_column)


def find_grade_column(table: Table, layout: str, wanted: str | None) -> GradeColumn:
    platform = platform_named(layout)
    headings = {
        index: found.groupdict()
        for index, title in enumerate(table.header)
        if (found := re.fullmatch(platform.grade_heading, title, re.IGNORECASE))
    }
    if not headings and (by_place := platform.grade_column(table)) is not None:
        headings = {by_place: {}}
    index = _choose(table, layout, headings, wanted)
    points_row = points_possible_row(table)
    points = cell(points_row, index) if points_row else headings.get(index, {}).get("points")
    maximum_column = platform.maximum_column(table, index)
    mark = _decimal_mark(table, [index, maximum_column, *headings])
    others = frozenset(headings) - {index, maximum_column}
    return GradeColumn(index, table.header[index], points or "", maximum_column, mark, others)


def same_number(text: str, number: float) -> bool:
    try:
        return parse_number(text) == number
    except ValueError:
        return False


def _choose(
    table: Table, layout: str, headings: dict[int, dict[str, str]], wanted: str | None
) -> int:
    identity = set(map(name_key, IDENTITY_COLUMNS))
    others = [
        i for i, title in enumerate(table.header) if title and name_key(title) not in identity
    ]
    # Where the platform's headings are known, no other column can take a grade.
    choices = list(headings) if headings and layout != "plain" else others
    if wanted is None:
        found = list(headings)
    else:
        found = [
            index
            for index in choices
            for names in [(table.header[index], *map(headings.get(index, {}).get, ("title", "id")))]
            if name_key(wanted) in (name_key(name) for name in names if name)
        ]
    if len(found) == 1:
        return found[0]
    titles = [table.header[index] for index in found or choices]
    listed = "".join(f"\n  {title}" for title in titles[:MAX_CHOICES_SHOWN])
    if not listed:
        raise SetupError(f"{table.path} has no column for grades. Add the assignment, and export.")
    cause = f"has no column {wanted!r} for grades" if wanted and not found else "leaves it open"
    question = f"Which column? {table.path} {cause}. Name one of these:{listed}"
    raise WhichColumn(question, titles)


def _decimal_mark(table: Table, columns: list[int | None]) -> str:
    """The mark that the file's own grades use. Failing that, semicolons go with decimal commas."""
    for column in dict.fromkeys(columns):
        for row in table.rows:
            if decimal := re.fullmatch(r"[\d., ]*\d([.,])\d{1,2}", cell(row, column)):
                return decimal[1]
    return "," if table.layout.separator == ";" else "."
