"""Moodle: its download, its grading worksheet, and the zip that it hands back to students."""

import re
from collections.abc import Sequence

from autograder.common.uploads.file_tree import folder_of
from autograder.platforms.base import Platform
from autograder.platforms.naming import Naming, Piece
from autograder.platforms.people import (
    EMAIL_COLUMNS,
    IDENTITY_COLUMNS,
    NAME_COLUMNS,
    Person,
    cell,
    letters_of,
    names_agree,
)
from autograder.platforms.records import Student, Upload
from autograder.tables.reading import Row, Table, name_key

# The number is a participant's or a team's. The team of those who are in none has no number.
_FILE_NAME = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)", re.DOTALL
)
# "Participant 201", in any language.
_PARTICIPANT = re.compile(r"[^\W\d][^\d@]{2,}\d+")
# "Submitted - Extension granted until: Monday, 9 March 2026, 11:59 PM". Only it has a year.
_EXTENSION = re.compile(r":\s+([^:\n]*\b\d{4}\b.*?)(?: -(?: |$)|$)", re.MULTILINE)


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
        if table.has("Identifier") and any("lastmodified" in name_key(t) for t in table.header):
            return True
        return any(student.platform == self.name for student in students) and _is_translated(table)

    def people_in(self, table: Table, students: Sequence[Student]) -> list[tuple[Row, Person]]:
        identifier = table.find_column("Identifier") or 0
        name, group = table.find_column(*NAME_COLUMNS), table.find_column("Group")
        if _is_translated(table):
            name, group = _translated_name_and_group(table, students)
        email = table.find_column(*EMAIL_COLUMNS)
        submitted, status = map(table.find_column, ("Last modified (submission)", "Status"))
        people = []
        for row in table.rows:
            if number := re.search(r"\d+$", row.cells[identifier]):
                extension = _EXTENSION.search(cell(row, status))
                person = Person(
                    name=cell(row, name),
                    platform_id=number[0],
                    email=cell(row, email),
                    submitted=cell(row, submitted).strip("-"),
                    extended_until=extension[1] if extension else "",
                    group=cell(row, group),
                )
                people.append((row, person))
        return people

    def maximum_column(self, table: Table, grade_column: int) -> int | None:
        found = super().maximum_column(table, grade_column)
        if found is None and not table.has("Grade"):
            # A translated worksheet keeps the order of its columns.
            return min(grade_column + 1, len(table.header) - 1)
        return found

    def why_locked(self, table: Table, row: Row) -> str | None:
        is_locked = cell(row, table.find_column("Grade can be changed")).casefold() == "no"
        return "Moodle has locked the grade" if is_locked else None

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


def _is_translated(table: Table) -> bool:
    return (
        len(table.header) > 4
        and not any(table.has(name) for name in IDENTITY_COLUMNS if name != "ID")
        and all(_PARTICIPANT.fullmatch(row.cells[0]) for row in table.rows)
    )


def _translated_name_and_group(
    table: Table, students: Sequence[Student]
) -> tuple[int | None, int | None]:
    """Names come second, unless they are hidden. Teams are where the download's names stand."""
    senders = {letters_of(student.name) for student in students} - {""}
    for column in range(1, len(table.header)):
        if any(letters_of(row.cells[column]) in senders for row in table.rows):
            return (1, None) if column == 1 else (None, column)
    return None, None
