"""Moodle: its download, its grading worksheet, and the zip that it hands back to students."""

import re
from collections.abc import Iterable, Sequence

from autograder.common.uploads.file_tree import folder_of
from autograder.platforms import moodle_worksheet as worksheet
from autograder.platforms.base import Platform
from autograder.platforms.naming import Naming, Piece
from autograder.platforms.people import (
    IDENTITY_COLUMNS,
    Person,
    cell,
    letters_of,
    names_agree,
)
from autograder.platforms.records import Student, Upload
from autograder.tables.numbers_and_dates import in_figures
from autograder.tables.reading import Row, Table, name_key

# The number is a participant's or a team's. The team of those who are in none has no number.
_FILE_NAME = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)", re.DOTALL
)
# "Submitted - Extension granted until: Monday, 9 March 2026, 11:59 PM". Only it has a year.
_STATUS_PARTS = re.compile(r"\n| -(?: |$)")
_BEFORE_THE_DATE = re.compile(r"^[^\d]*[:\uff1a]\s*")


def _gather(by_student: dict[str, list[Piece]]) -> list[Upload]:
    return [
        Upload(pieces[0].sender(Moodle.name), folder_of([piece.contents() for piece in pieces]))
        for pieces in by_student.values()
    ]


class Moodle(Platform):
    name = "moodle"
    has_internal_ids = True
    group_id_is_members = False
    naming = Naming(lambda node: _FILE_NAME.fullmatch(node.name), _gather)
    grade_heading = r"(?P<title>grade)"

    def owns_export(self, table: Table, students: Sequence[Student]) -> bool:
        if worksheet.is_english(table):
            return any("lastmodified" in name_key(title) for title in table.header)
        if not worksheet.has_participants(table):
            return False
        is_bare = not any(table.has(name) for name in IDENTITY_COLUMNS if name != "ID")
        is_expected = is_bare and any(student.platform == self.name for student in students)
        return is_expected or worksheet.columns_of(table).can_change is not None

    def people_in(self, table: Table, students: Sequence[Student]) -> list[tuple[Row, Person]]:
        columns = worksheet.columns_of(table)
        name, team, statuses = columns.name, columns.team, [columns.status]
        if not worksheet.is_english(table):
            name, team = _name_and_team(table, students)
            statuses = [n for n in range(1, columns.grade or 0) if n not in (name, team)]
        return [
            (
                row,
                Person(
                    name=cell(row, name),
                    platform_id=number[0],
                    email=cell(row, columns.email),
                    submitted=in_figures(cell(row, columns.submitted).strip("-")),
                    due=in_figures(cell(row, columns.due).strip("-")),
                    extended_until=in_figures(_extension_in(cell(row, n) for n in statuses)),
                    group=cell(row, team),
                ),
            )
            for row in table.rows
            if (number := re.search(r"\d+$", row.cells[columns.participant]))
        ]

    def grade_column(self, table: Table) -> int | None:
        return worksheet.columns_of(table).grade

    def maximum_column(self, table: Table, grade_column: int) -> int | None:
        return worksheet.columns_of(table).maximum or super().maximum_column(table, grade_column)

    def locked_rows(self, table: Table) -> set[int]:
        column = worksheet.columns_of(table).can_change
        word = None if column is None else worksheet.locked_word(table, column)
        return {row.line for row in table.rows if cell(row, column) == word}

    def page_names(self, student: Student, people: Sequence[Person]) -> list[str]:
        """Moodle hands out files by participant number, so a team's own number must not be used."""
        owners = [(p.name or "Participant", p.platform_id) for p in people if p.platform_id]
        is_team = bool(people) and not any(names_agree(student.name, p.name) for p in people)
        if not owners and (not student.platform_id or (is_team and people[0].group)):
            return super().page_names(student, people)
        return [
            f"{_plain(name)}_{number}_assignsubmission_file_/feedback.html"
            for name, number in owners or [(student.name, student.platform_id or "")]
        ]

    def return_advice(self, has_roster: bool) -> list[str]:
        advice = ['In Moodle, give that zip to "Upload multiple feedback files in a zip".']
        if not has_roster:
            advice.append(
                "If teams handed this in, first read the grading worksheet as the roster, and "
                "make this again. Otherwise a team's page goes to the participant with its number."
            )
        return advice


def _plain(name: str) -> str:
    return "".join(c if c.isprintable() and c not in "/\\:_" else " " for c in name)


def _extension_in(statuses: Iterable[str]) -> str:
    """It follows a dash or a colon, which tells it from a cell that is only a date."""
    for status in statuses:
        for place, part in enumerate(_STATUS_PARTS.split(status)):
            if re.search(r"(?<!\d)\d{4}(?!\d)", part) and (place or _BEFORE_THE_DATE.match(part)):
                return _BEFORE_THE_DATE.sub("", part).strip()
    return ""


def _name_and_team(table: Table, students: Sequence[Student]) -> tuple[int | None, int | None]:
    """Names come second, unless they are hidden. Teams are where the download's names stand."""
    senders = {letters_of(student.name) for student in students} - {""}
    for column in range(1, len(table.header)):
        if any(letters_of(row.cells[column]) in senders for row in table.rows):
            return (1, None) if column == 1 else (None, column)
    return None, None
