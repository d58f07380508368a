"""The people in a table, such as a gradebook's export, and telling whether two names are one."""

import re
import unicodedata

from pydantic import BaseModel

from autograder.errors import SetupError
from autograder.tables.reading import Row, Table, name_key
from autograder.tables.writing import from_cell

ID_COLUMNS = (
    *(
        "Canvas user ID",
        "ID",
        "Identifier",
        "Student ID",
        "SID",
        "User ID",
        "Username",
        "Login",
        "NetID",
    ),
    *("SIS User ID", "SIS Login ID", "OrgDefinedId", "ID number", "Student number"),
)
EMAIL_COLUMNS = ("Email", "Email address")
NAME_COLUMNS = ("Full name", "Student name", "Name", "Student")
FIRST_NAME_COLUMNS = ("First name", "Given name")
LAST_NAME_COLUMNS = ("Last name", "Surname", "Family name")
IDENTITY_COLUMNS = (
    *ID_COLUMNS,
    *EMAIL_COLUMNS,
    *NAME_COLUMNS,
    *FIRST_NAME_COLUMNS,
    *LAST_NAME_COLUMNS,
)
GROUP_COLUMNS = ("Group", "Group name", "Team", "Team name")
_SUMMARY = re.compile(
    r"(?P<certain>(grand |class |sub ?)?(totals?|averages?)( students| count)?)"
    r"|sum|mean|median|count|avg|minimum|maximum",
    re.IGNORECASE,
)


class Person(BaseModel, frozen=True):
    """`platform_id` is the id that the platform's download uses too; `ids` are all the others.

    `submitted`, `due` and `extended_until` are times as an export wrote them. Empty is unknown.
    """

    name: str = ""
    platform_id: str = ""
    ids: tuple[str, ...] = ()
    email: str = ""
    submitted: str = ""
    due: str = ""
    extended_until: str = ""
    group: str = ""

    @property
    def identifiers(self) -> list[str]:
        return [value for value in (self.platform_id, *self.ids, self.email) if value]

    def __str__(self) -> str:
        known_as = next(iter(self.identifiers), "")
        return f"{self.name} ({known_as})" if self.name and known_as else self.name or known_as


def points_possible_row(table: Table) -> Row | None:
    return next((row for row in table.rows if "pointspossible" in map(name_key, row.cells)), None)


def people_in(table: Table, own_id: str | None = None) -> list[tuple[Row, Person]]:
    """Rows that name nobody, such as Canvas's points or a `Total` below, are left out.

    `own_id` is the column with the ids that the platform's download uses.
    """
    if not any(map(table.has, IDENTITY_COLUMNS)):
        raise SetupError(
            f"{table.path} has no column that names students. Its header (line "
            f"{table.layout.header_line}) needs one such as ID, Username, Email or Name."
        )
    own_column = table.find_column(own_id) if own_id else None
    id_columns = [table.find_column(name) for name in ID_COLUMNS]
    email, first, last = (
        table.find_column(*names)
        for names in (EMAIL_COLUMNS, FIRST_NAME_COLUMNS, LAST_NAME_COLUMNS)
    )
    name, student = table.find_column(*NAME_COLUMNS[:-1]), table.find_column("Student")
    if name is None:
        name = student
    else:
        id_columns.append(student)
    # A platform's export may have a column of notes by this name.
    group = None if own_id else table.find_column(*GROUP_COLUMNS)
    points_row = points_possible_row(table)
    people = []
    for row in table.rows:
        ids = (cell(row, column).lstrip("#") for column in id_columns if column != own_column)
        in_parts = ", ".join(filter(None, [cell(row, last), cell(row, first)]))
        person = Person(
            name=in_parts if first is not None and last is not None else cell(row, name),
            platform_id=cell(row, own_column),
            ids=tuple(filter(None, ids)),
            email=cell(row, email),
            group=cell(row, group),
        )
        if str(person) and row != points_row and not is_summary(person.name, *person.identifiers):
            people.append((row, person))
    return people


def is_summary(*identity: str) -> bool:
    """Whether a row's names and ids are only a label such as `Total`, perhaps with a count."""
    filled = [text for text in identity if text]
    words = [" ".join(found) for text in filled if (found := re.findall(r"[^\W\d_]+", text))]
    if len(words) != 1 or not (label := _SUMMARY.fullmatch(words[0])):
        return False
    # Sum with an id is a student. So is `total1`.
    is_word = not any(re.search(r"[^\W\d]\d", text) for text in filled)
    return is_word and (bool(label["certain"]) or len(filled) == 1)


def cell(row: Row, column: int | None) -> str:
    return "" if column is None else from_cell(row.cells[column])


def name_keys(name: str) -> list[str]:
    """A name without accents, in any order of words, and run together as Canvas's files have it."""
    decomposed = unicodedata.normalize("NFKD", name).casefold()
    words = re.findall(r"[^\W_]+", "".join(c for c in decomposed if not unicodedata.combining(c)))
    return [" ".join(sorted(words)), "".join(words)] if words else []


def letters_of(name: str) -> str:
    """The same for a name in any order, with or without its spaces."""
    return "".join(sorted("".join(name_keys(name)[1:])))


def names_agree(one: str, other: str) -> bool:
    """A middle name may be left out."""
    words = [set("".join(name_keys(name)[:1]).split()) for name in (one, other)]
    fewer, more = sorted(words, key=len)
    return letters_of(one) == letters_of(other) or (len(fewer) > 1 and fewer <= more)
