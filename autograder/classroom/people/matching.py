"""Which submission is whose. Ids come before names, and a doubt is never settled by a guess."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Generic, TypeVar

from autograder.classroom.store.facts import Roster
from autograder.errors import SetupError
from autograder.platforms.known import platform_named
from autograder.platforms.people import Person, name_keys, names_agree
from autograder.platforms.records import Student

Item = TypeVar("Item")

NOT_ENROLLED = "none"
# What stands for a name under blind marking.
_HIDDEN_NAME = "participant"


def id_key(value: str) -> str:
    """An id, whatever a spreadsheet did to its case, leading zeros or decimals."""
    key = unicodedata.normalize("NFKC", value).strip().lstrip("#").casefold()
    number = re.fullmatch(r"0*(\d+?)(?:[.,]0+)?", key)
    return number[1] if number else key


class Index(Generic[Item]):
    def __init__(self, items: Iterable[Item], keys_of: Callable[[Item], Iterable[str]]) -> None:
        self._items: dict[str, list[Item]] = defaultdict(list)
        for item in items:
            for key in filter(None, keys_of(item)):
                self._items[key].append(item)

    def find(self, keys: Iterable[str]) -> list[Item]:
        return list(dict.fromkeys(item for key in keys for item in self._items.get(key, ())))


@dataclass
class Matching:
    """By student id: the person on the roster, or why there is none.

    A group's one submission has a first member in `people`, and the rest in `teammates`.
    `rivals` are the other submissions that match one of its people.
    `possible_groups` came under one person's id but another name, with no members known.
    """

    people: dict[str, Person] = field(default_factory=dict)
    unmatched: dict[str, str] = field(default_factory=dict)
    rivals: dict[str, list[str]] = field(default_factory=dict)
    by_name: list[str] = field(default_factory=list)
    without_submission: list[Person] = field(default_factory=list)
    teammates: dict[str, list[Person]] = field(default_factory=dict)
    possible_groups: list[str] = field(default_factory=list)

    @property
    def unplaced(self) -> list[str]:
        """The submissions whose people are not known."""
        return [*self.unmatched, *self.rivals]

    def members(self, student: str) -> list[Person]:
        """Everybody who gets this submission's grade."""
        first = self.people.get(student)
        return [first, *self.teammates.get(student, ())] if first else []


class _Basis(IntEnum):
    """What a match rests on."""

    STAFF, ID, EMAIL, GROUP, NAME = range(5)


@dataclass(frozen=True)
class _Found:
    """The people of a submission. With a `doubt`, they are only those who might be."""

    basis: _Basis
    people: list[Person]
    doubt: str = ""
    may_be_group: bool = False


def match_roster(students: Sequence[Student], roster: Roster, told: Mapping[str, str]) -> Matching:
    """`told` gives the roster's id, or a group's ids with commas, where staff had to say."""
    matching = Matching()
    if not roster.people:
        return matching
    finder = _PersonFinder(roster)
    found = {
        student.id: finder.find(student, told.get(student.id))
        for student in students
        if told.get(student.id) != NOT_ENROLLED
    }
    claims: dict[Person, list[str]] = defaultdict(list)
    for student, claim in found.items():
        for person in () if claim.doubt else claim.people:
            claims[person].append(student)
    for student, claim in found.items():
        if claim.doubt:
            matching.unmatched[student] = claim.doubt
        elif others := [s for person in claim.people for s in claims[person] if s != student]:
            matching.rivals[student] = list(dict.fromkeys(others))
        else:
            matching.people[student], *matching.teammates[student] = claim.people
            if claim.basis == _Basis.NAME:
                matching.by_name.append(student)
            if claim.may_be_group:
                matching.possible_groups.append(student)
    claimed = {person for claim in found.values() for person in claim.people}
    matching.without_submission = [person for person in roster.people if person not in claimed]
    return matching


def _one_of(basis: _Basis, people: list[Person]) -> _Found:
    if len(people) == 1:
        return _Found(basis, people)
    choices = " or ".join(map(str, people[:5]))
    return _Found(basis, people, f"could be {choices}" if people else "not on the roster")


class _PersonFinder:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._by_platform_id = Index(roster.people, lambda person: [id_key(person.platform_id)])
        self._by_id = Index(roster.people, lambda person: map(id_key, person.identifiers))
        self._by_name = Index(roster.people, lambda person: name_keys(person.name))
        self._groups = Index(roster.groups, lambda name: name_keys(name)[1:])

    def find(self, student: Student, told: str | None) -> _Found:
        if told:
            each = [_one_of(_Basis.STAFF, self._with_id(typed)) for typed in told.split(",")]
            people = list(dict.fromkeys(person for one in each for person in one.people))
            return next((one for one in each if one.doubt), _Found(_Basis.STAFF, people))
        if student.members:
            members = [person for id_ in student.members for person in self._with_id(id_)]
            return _Found(_Basis.ID, members, "" if members else "not on the roster")
        platform = platform_named(student.platform)
        shares_ids = student.platform == self._roster.layout and platform.export_shares_ids
        own_id = [id_key(student.platform_id or "")]
        if shares_ids and student.platform_id:
            # The platform's id decides: a namesake with another id is another person.
            return self._checked_by_name(student, self._by_platform_id.find(own_id))
        if not platform.has_internal_ids and (people := self._by_id.find(own_id)):
            return self._checked_by_name(student, people)
        if people := self._by_id.find([id_key(student.email or "")]):
            return _one_of(_Basis.EMAIL, people)
        namesakes = self._by_name.find(name_keys(student.name))
        if not namesakes and (members := self._members_of(student.name)):
            return _Found(_Basis.GROUP, members)
        return _one_of(_Basis.NAME, [p for p in namesakes if not (p.email and student.email)])

    def _checked_by_name(self, student: Student, people: list[Person]) -> _Found:
        """Canvas and Moodle name a group's files like a person's, so an id is not enough."""
        by_id = _one_of(_Basis.ID, people)
        id_is_members = platform_named(student.platform).group_id_is_members
        if id_is_members is None or any(names_agree(student.name, p.name) for p in people):
            return by_id
        members = self._members_of(student.name)
        if members and not id_is_members:
            return _Found(_Basis.GROUP, members)
        if by_id.doubt:
            return by_id
        if people[0] in members:
            return _Found(_Basis.GROUP, list(dict.fromkeys(people + members)))
        if id_is_members:
            is_named = bool(student.upload_name and people[0].name and not student.submitted_at)
            return _Found(_Basis.ID, people, may_be_group=is_named)
        is_blind = not people[0].name or student.name.casefold() == _HIDDEN_NAME
        if is_blind and not self._roster.groups:
            return by_id
        doubt = f"has the number of {people[0]} but another name, so it may be a team's"
        return _Found(_Basis.ID, people, doubt)

    def _with_id(self, typed: str) -> list[Person]:
        keys = [id_key(typed)]
        return self._by_platform_id.find(keys) or self._by_id.find(keys)

    def _members_of(self, group: str) -> list[Person]:
        """Nobody, unless just one group has this name."""
        names = self._groups.find(name_keys(group)[1:])
        ids = self._roster.groups[names[0]] if len(names) == 1 else []
        found = (self._with_id(id_) or self._by_name.find(name_keys(id_)) for id_ in ids)
        return list(dict.fromkeys(people[0] for people in found if len(people) == 1))


class Directory:
    """Finds the student whom staff mean by an id, an email address or a name."""

    def __init__(self, students: Sequence[Student], roster: Roster, matching: Matching) -> None:
        known = {student.id: student for student in students}

        def ids(id_: str) -> Iterable[str]:
            student, members = known[id_], matching.members(id_)
            on_roster = {person.platform_id for person in members} - {""}
            # A Moodle team's number is not that of the participant who happens to share it.
            own = (id_, "" if on_roster else student.platform_id or "")
            theirs = (value for person in members for value in person.identifiers)
            return map(id_key, (*own, student.email or "", *theirs))

        def names(id_: str) -> Iterable[str]:
            everyone = (known[id_].name, *(person.name for person in matching.members(id_)))
            return (key for name in everyone for key in name_keys(name))

        self.students, self._matching = known, matching
        self._by_id = Index(known, ids)
        self._by_name = Index(known, names)
        self._enrolled_by_id = Index(roster.people, lambda person: map(id_key, person.identifiers))
        self._enrolled_by_name = Index(roster.people, lambda person: name_keys(person.name))

    def find(self, typed: str) -> str | None:
        if typed in self.students:
            return typed
        found = self._by_id.find([id_key(typed)])
        if not found:
            found = self._by_name.find(name_keys(typed))
            if len(namesakes := self._enrolled_by_name.find(name_keys(typed))) > 1:
                found = list(map(str, namesakes))
        if len(found) > 1:
            raise SetupError(f"{typed!r} could be {' or '.join(found[:5])}. Give the id.")
        return found[0] if found else None

    def is_enrolled(self, typed: str) -> bool:
        by_name = self._enrolled_by_name.find(name_keys(typed))
        return bool(by_name or self._enrolled_by_id.find([id_key(typed)]))

    def require(self, typed: str) -> str:
        if (student := self.find(typed)) is None:
            raise SetupError(f"No student is called {typed!r}. grades.csv lists the ids.")
        return student

    def require_whole(self, typed: str) -> str:
        """For a change of the grade, a group must be named as such, and not by one member."""
        student = self.require(typed)
        if len(members := self._matching.members(student)) > 1 and typed != student:
            raise SetupError(
                f"{'; '.join(map(str, members))} are a group, and have one grade. To change it for "
                f"all of them, give the id {student}. Change one member's on your platform."
            )
        return student
