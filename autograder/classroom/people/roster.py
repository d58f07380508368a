"""Who is enrolled: read from a platform's gradebook export, or from any list of students."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.people.matching import Index, id_key
from autograder.classroom.store.facts import Roster
from autograder.errors import SetupError
from autograder.platforms.known import PLATFORMS, platform_named
from autograder.platforms.people import IDENTITY_COLUMNS, Person, name_keys
from autograder.platforms.records import Student
from autograder.tables.reading import Row, Table, read_table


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


def read_roster(
    path: Path, students: Sequence[Student], content: bytes | None = None
) -> RosterFile:
    table = read_table(path, IDENTITY_COLUMNS, content)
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


def joined(known: Roster, new: Roster) -> Roster:
    """Sections add up. Of somebody who is in both, the new list's word counts where it has one."""
    same = counterparts(known, new)
    updated = {old: _updated(old, person, new.layout) for person, old in same.items()}
    people = [updated.get(person, person) for person in known.people]
    people += [person for person in new.people if person not in same]
    listed = {id_key(member) for members in new.groups.values() for member in members}
    groups = {
        name: [member for member in members if id_key(member) not in listed]
        for name, members in known.groups.items()
    }
    for name, members in new.groups.items():
        groups[name] = sorted({*groups.get(name, ()), *members})
    layout = known.layout if new.layout == "plain" else new.layout
    groups = {name: members for name, members in groups.items() if members}
    return Roster(layout=layout, people=list(dict.fromkeys(people)), groups=groups)


def counterparts(known: Roster, new: Roster) -> dict[Person, Person]:
    """For those of the new list who are known: by an id, or by a name that nothing contradicts."""

    def keys(person: Person, layout: str) -> Iterable[str]:
        is_private = known.layout != new.layout and platform_named(layout).has_internal_ids
        return map(id_key, (*person.ids, person.email, "" if is_private else person.platform_id))

    by_id = Index(known.people, lambda person: keys(person, known.layout))
    by_own_id = Index(known.people, lambda person: [id_key(person.platform_id)])
    by_name = Index(known.people, lambda person: name_keys(person.name))
    namesakes = Index(new.people, lambda person: name_keys(person.name))
    everyone, found = set(known.people), {}
    for person in new.people:
        same = [person] if person in everyone else []
        same = same or by_own_id.find([id_key(person.platform_id)])
        same = same or [
            p for p in by_id.find(keys(person, new.layout)) if _may_be(p, person, False)
        ]
        if not same and len(namesakes.find(name_keys(person.name))) == 1:
            same = [p for p in by_name.find(name_keys(person.name)) if _may_be(p, person, True)]
        if len(same) == 1:
            found[person] = same[0]
    return found


def _may_be(one: Person, other: Person, is_by_name: bool) -> bool:
    fields = ("platform_id", "email", "ids") if is_by_name else ("platform_id",)
    return not any(getattr(one, name) and getattr(other, name) for name in fields)


def _updated(old: Person, new: Person, layout: str) -> Person:
    """A plain list says nothing of the times that only a platform knows."""
    news = {name: value for name, value in new if value}
    if layout != "plain":
        news |= {"due": new.due, "extended_until": new.extended_until}
    return old.model_copy(update=news | {"ids": tuple(dict.fromkeys([*old.ids, *new.ids]))})
