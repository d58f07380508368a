"""What a platform's module may say. Each default is right for plain folders and plain tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from autograder.common.uploads.file_tree import File, Node
from autograder.platforms.naming import Naming
from autograder.platforms.people import Person, people_in
from autograder.platforms.records import Student, Upload
from autograder.results import Result
from autograder.tables.reading import Row, Table

# How sure a platform is that a download is its own. File names give a share between these.
BY_INDEX_FILE, BY_SHAPE = 2.0, 0.5
_PAPERWORK = frozenset({".csv", ".tsv", ".xlsx", ".txt", ".md", ".html", ".toml", ".json", ".ini"})


def is_paperwork(node: Node) -> bool:
    name = node.name.lower()
    return isinstance(node, File) and PurePosixPath(name).suffix in _PAPERWORK and ".py" not in name


@dataclass
class DownloadFolder:
    """The folder of a download in which the students stand.

    `handed_in` are the files that each should have. `notes` are added to, for staff.
    """

    name: str
    nodes: Sequence[Node]
    handed_in: Sequence[str]
    location: Path | None = None
    assignment: str | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def work(self) -> list[Node]:
        return [node for node in self.nodes if not is_paperwork(node)]

    def file(self, name: str) -> File | None:
        return next((n for n in self.nodes if n.name == name and isinstance(n, File)), None)


@dataclass(frozen=True)
class Returned:
    """One student's feedback, as a page and as what the page was made from."""

    student: Student
    result: Result
    explanations: Sequence[str]
    page: str


class CannotReturn(Exception):
    """Why a platform's own way of returning feedback does not reach a student."""


class Platform:
    name = "plain"
    # Whether its formats are known from its own source or documentation.
    confirmed = True
    # Such ids mean nothing outside the platform, and could equal somebody's student number.
    has_internal_ids = False
    # Whether its export names people by the ids in its download.
    export_shares_ids = True
    # Whether a group's submission comes under the id of a member, or under an id of the group's.
    group_id_is_members: bool | None = None
    # Whether staff can extend a student's deadline there, and its download does not show that.
    hides_extensions = False
    naming: Naming | None = None
    # How its export heads an assignment's column, with `title` and perhaps `id` and `points`.
    grade_heading = r"(?P<title>grade|score|points|mark)"
    # A second zip of feedback, for a platform that cannot take the pages as they are.
    return_zip: str | None = None

    def claim(self, folder: DownloadFolder) -> float:
        """How sure it is that this is its download. 0 is not at all."""
        return self.naming.share(folder.work or folder.nodes) if self.naming else 0

    def split(self, folder: DownloadFolder) -> tuple[list[Upload], list[Node]]:
        """The uploads, and whatever staff put beside them."""
        if not self.naming:
            return [], list(folder.nodes)
        others = [node for node in folder.nodes if not self.naming.parse(node)]
        return self.naming.uploads(folder.nodes), others

    def owns_export(self, table: Table, students: Sequence[Student]) -> bool:
        return False

    def people_in(self, table: Table, students: Sequence[Student]) -> list[tuple[Row, Person]]:
        return people_in(table)

    def grade_column(self, table: Table) -> int | None:
        """Where no heading tells."""
        return None

    def maximum_column(self, table: Table, grade_column: int) -> int | None:
        return table.find_column("Maximum grade", "Max points", "Out of")

    def locked_rows(self, table: Table) -> set[int]:
        """The lines in which the platform would not take a grade."""
        return set()

    def page_names(self, student: Student, people: Sequence[Person]) -> list[str]:
        """Where the feedback page stands in feedback.zip. `people` are those that it is for."""
        return [f"{student.id}.html"]

    def return_advice(self, has_roster: bool) -> list[str]:
        """What staff do with the zip."""
        return []

    def returned_file(self, returned: Returned) -> tuple[str, bytes]:
        """The student's file in `return_zip`. Raises CannotReturn."""
        raise CannotReturn("the platform has no way to")
