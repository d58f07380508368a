"""A decision about one member of a group is about all of them."""

from collections.abc import Iterable
from dataclasses import replace

from autograder.classroom.grades.answers import beside
from autograder.classroom.grades.state import ClassState
from autograder.classroom.store.database import Row
from autograder.classroom.store.values import Mark

_ON_THE_GRADE = ("mark", "override", "extension", "time", "acceptance")


def for_whole_teams(state: ClassState, decided: Iterable[Row], who: str) -> list[Row]:
    rows = [_with_the_teams_marks(state, row, who) for row in decided]
    copies = {
        (copy := replace(row, student=other)).topic: copy
        for row in rows
        if row.kind in _ON_THE_GRADE
        for other in state.team_of(row.student)
    }
    own = {row.topic for row in rows}
    return rows + [copy for topic, copy in copies.items() if topic not in own]


def _with_the_teams_marks(state: ClassState, row: Row, who: str) -> Row:
    """A teammate may have a mark of their own, which this marker has not seen."""
    if row.kind != "mark" or not row.value or row.undoes:
        return row
    seen, items = state.records.value(*row.topic), state.records.values("item")
    for other in state.team_of(row.student):
        theirs = state.records.value("mark", other, row.subject)
        if theirs and theirs != seen:
            row = replace(row, value=beside(theirs, Mark(**row.value), row.source or who, items))
    return row
