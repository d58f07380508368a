"""Accepting an open question, saying who somebody is, and taking any decision back."""

from collections.abc import Collection, Sequence

from autograder.classroom.grades.questions import ACCEPT
from autograder.classroom.grades.state import ClassState
from autograder.classroom.people.matching import NOT_ENROLLED
from autograder.classroom.store.database import Row
from autograder.classroom.store.records import Decision
from autograder.classroom.store.values import EVERYONE, Acceptance
from autograder.errors import SetupError
from autograder.text import one_line


def accept(
    state: ClassState,
    student: str,
    kinds: Collection[str],
    about: str | None = None,
    reason: str = "",
) -> list[Row]:
    """For one student, it holds for the work as it is now. For EVERYONE, for later work too."""
    standings = state.standings if student == EVERYONE else [state.standing(student)]
    asked = [
        q for s in standings for q in s.questions if q.kind in kinds and about in (None, q.about)
    ]
    found = [q for q in asked if ACCEPT in q.replies and (q.is_shared or student != EVERYONE)]
    if asked and not found:
        is_personal = any(ACCEPT in question.replies for question in asked)
        way = "for one student at a time" if is_personal else "in another way"
        raise SetupError(f"This question is answered {way}. `autograder questions` shows how.")
    if not found:
        raise SetupError(f"{student or 'The class'} has no such open question.")
    work = None if student == EVERYONE else standings[0].work.id
    value = Acceptance(reason=one_line(reason), work=work)
    return [Row(*topic, value) for topic in dict.fromkeys(q.topic(student) for q in found)]


def match(state: ClassState, pairs: Sequence[tuple[str, str]]) -> list[Row]:
    """Each pair is a student and an id on the roster, a group's ids with commas, or `none`."""
    told = {state.directory.require(typed): roster_id for typed, roster_id in pairs}
    rows = [Row("match", student, "", roster_id) for student, roster_id in told.items()]
    matching = state.after(rows).matching
    for student, roster_id in told.items():
        if roster_id != NOT_ENROLLED and not (
            student in matching.people or student in matching.rivals
        ):
            cause = matching.unmatched.get(student, "no roster has been read")
            raise SetupError(f"As {roster_id!r}, {student} is still unmatched: {cause}.")
    return rows


def undo(state: ClassState, number: int) -> list[Row]:
    """Put back the value from before, with all that one command decided but a sheet's marks."""
    decisions = state.records.decisions
    if not 1 <= number <= len(decisions):
        raise SetupError(f"There is no decision {number}. The history lists them.")
    decision = decisions[number - 1]
    if not stands(state, decision):
        last = state.records.decisions_on(decision.row.topic)[-1]
        if last.row.undoes == number:
            raise SetupError(
                f"Decision {number} has been undone already, by decision {last.number}."
            )
        raise SetupError(
            f"Decision {number} no longer stands: {last.row.who} changed the same thing in "
            f"decision {last.number}. Undo that one first."
        )
    together = [d for d in decisions if d.row.step == decision.row.step and not d.row.source]
    return [
        Row(*d.row.topic, d.before, d.number) for d in together or [decision] if stands(state, d)
    ]


def stands(state: ClassState, decision: Decision) -> bool:
    return bool(state.records.decisions_on(decision.row.topic)[-1].row.value == decision.row.value)
