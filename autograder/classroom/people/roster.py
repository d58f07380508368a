"""Who is enrolled: read from a platform's gradebook export, or from any list of students."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from pydantic import Field

from autograder.classroom.store.decisions import StaffFile
from autograder.errors import SetupError
from autograder.platforms.known import PLATFORMS, platform_named
from autograder.platforms.people import IDENTITY_COLUMNS, Person
from autograder.platforms.records import Student
from autograder.tables.reading import Row, Table, read_table


class Roster(StaffFile):
    """`layout` names the platform that wrote it. `groups` has an id of each member, by group."""

    file_name: ClassVar[str] = "roster.json"
    layout: str = "plain"
    people: list[Person] = Field(default_factory=list)
    groups: dict[str, list[str]] = Field(default_factory=dict)

    @property
    def has_times(self) -> bool:
        return any(person.submitted or person.extended_until for person in self.people)

    def replacing(self, earlier: "Roster") -> "Roster":
        """Lateness rests on a roster's times, so one without them does not take its place."""
        return earlier if earlier.has_times and not self.has_times else self.with_groups_of(earlier)

    def with_groups_of(self, earlier: "Roster") -> "Roster":
        """An export that says nothing of groups leaves them as they were."""
        return self.model_copy(update={"groups": self.groups or earlier.groups})


@dataclass(frozen=True)
class RosterFile:
    """A person in several sections may have several rows."""

    table: Table
    layout: str
    rows: dict[Person, list[Row]]

    @property
    def roster(self) -> Roster:
        groups = defaultdict(list)
        for person in self.rows:
            if person.group:
                groups[person.group].append(next(iter(person.identifiers), person.name))
        return Roster(layout=self.layout, people=list(self.rows), groups=groups)


def read_roster(path: Path, students: Sequence[Student]) -> RosterFile:
    table = read_table(path, IDENTITY_COLUMNS)
    owners = (platform for platform in PLATFORMS if platform.owns_export(table, students))
    platform = next(owners, platform_named("plain"))
    rows = defaultdict(list)
    for row, person in platform.people_in(table, students):
        rows[person].append(row)
    if not rows:
        raise SetupError(f"{path} lists no students.")
    return RosterFile(table, platform.name, dict(rows))


def read_groups(path: Path) -> Roster:
    listed = read_roster(path, [])
    if not listed.roster.groups:
        raise SetupError(f"{path} names no groups. It needs a column such as Group or Team.")
    return listed.roster
