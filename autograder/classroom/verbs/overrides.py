"""Setting and removing the points that staff put in place of automatic ones."""

import math
from difflib import get_close_matches

from autograder.classroom.grades.earned import Earned
from autograder.classroom.grades.state import ClassState
from autograder.classroom.store.database import Row
from autograder.classroom.store.values import CHECK_SCOPES, EVERYONE, Override, Scope
from autograder.classroom.wording import override_in_words
from autograder.errors import SetupError
from autograder.rounding import rounded, total
from autograder.text import one_line


def override(
    state: ClassState, student: str, scope: Scope, name: str, points: float | None, reason: str
) -> list[Row]:
    """For EVERYONE, the points are a floor (a ceiling for the late penalty), for later work too.

    With None for `points`, it is the best there is: full points, or no late penalty.
    """
    if not (reason := one_line(reason)):
        raise SetupError("An override needs a reason. The student will see it.", "--reason")
    if student == EVERYONE and scope == "total":
        raise SetupError("A total is set for one student. For everyone, give extra credit.")
    if points is None and scope == "extra":
        raise SetupError("Say how many points of extra credit.", "--points")
    name = name if scope in CHECK_SCOPES else reason if scope == "extra" else ""
    value = Override(scope=scope, name=name, points=0, reason=reason, is_kind=True)
    maximum = _maximum_for(value, _earned_to_fit(state, student))
    points = (0 if scope == "late" else maximum) if points is None else points
    if not (math.isfinite(points) and 0 <= points <= maximum):
        raise SetupError(f"The points for {value.target} must be from 0 to {maximum:g}.")
    value.points = rounded(points)
    value.out_of = None if scope in ("late", "extra") else maximum
    if student != EVERYONE and scope != "extra":
        value.work = state.work_of(student).id
        earlier = state.records.value("override", student, value.subject)
        is_repeat = earlier and earlier.model_copy(update={"is_kind": True}) == value
        value.is_kind = earlier.is_kind if is_repeat else takes_nothing(state, student, value)
    return [Row("override", student, value.subject, value)]


def add_credit(state: ClassState, student: str, points: float, reason: str) -> list[Row]:
    """Credits are known by their reasons, so another for the same one would take its place."""
    [row] = override(state, student, "extra", "", points, reason)
    if (earlier := state.records.value(*row.topic)) and earlier.points != row.value["points"]:
        raise SetupError(
            f"There is extra credit of {earlier.points:g} for this reason already. "
            "Give another reason to add more, or remove that one first."
        )
    return [row]


def remove_override(state: ClassState, student: str, scope: Scope, name: str = "") -> list[Row]:
    """Without a `name`, all of the student's extra credit goes."""
    found = [
        override
        for override in state.records.values("override", student).values()
        if override.scope == scope and (override.name == name or (scope == "extra" and not name))
    ]
    if not found:
        raise SetupError("\n".join(["There is no such override.", *in_force(state, student)]))
    return [Row("override", student, override.subject, None) for override in found]


def in_force(state: ClassState, student: str | None) -> list[str]:
    lines = [
        one_line(
            f"{owner or 'everyone'}: {override.target} is {override_in_words(override, owner)}"
        )
        for owner in state.records.students_with("override")
        for override in state.records.values("override", owner).values()
        if student in (None, owner) or owner == EVERYONE
    ]
    return lines or ["No overrides are set."]


def takes_nothing(state: ClassState, student: str, override: Override) -> bool:
    """Whether the student has at least as much with this override as with none on its subject."""
    without = state.after([Row("override", student, override.subject, None)]).standing(student)
    if override.scope == "late":
        return override.points <= without.late_penalty
    if override.scope == "total":
        return override.points > 0 if without.score is None else override.points >= without.score
    checks = without.work.earned.under(override.scope, override.name)
    return override.points >= total(without.now(check).score for check in checks)


def _earned_to_fit(state: ClassState, student: str) -> Earned:
    """For the whole class, any graded work will do."""
    for name in state.students if student == EVERYONE else [student]:
        earned = state.work_of(name).earned
        if earned.max_score and (student != EVERYONE or earned.score is not None):
            return earned
    raise SetupError(f"{student or 'The class'} has no result yet. Let the batch grade it first.")


def _maximum_for(override: Override, earned: Earned) -> float:
    if override.scope not in CHECK_SCOPES:
        return earned.max_score
    if earned.score is None:
        raise SetupError("This work has no automatic score, so only the total can be set.")
    if checks := earned.under(override.scope, override.name):
        return total(check.max_score for check in checks)
    field = "id" if override.scope == "check" else override.scope
    names = {getattr(check, field) or "" for check in earned.checks}
    nearest = ", ".join(filter(None, get_close_matches(override.name, names, cutoff=0)))
    raise SetupError(f"There is no {override.scope} {override.name!r}. The nearest are {nearest}.")
