"""A decision about one member of a group is about all of them."""

from collections.abc import Iterable
from dataclasses import replace

from autograder.classroom.grades.state import ClassState
from autograder.classroom.store.database import Row

_ON_THE_GRADE = ("mark", "override", "extension", "time", "acceptance")


def for_whole_teams(state: ClassState, decided: Iterable[Row]) -> list[Row]:
    rows = list(decided)
    copies = {
        (copy := replace(row, student=other)).topic: copy
        for row in rows
        if row.kind in _ON_THE_GRADE
        for other in state.team_of(row.student)
    }
    own = {row.topic for row in rows}
    return rows + [copy for topic, copy in copies.items() if topic not in own]
