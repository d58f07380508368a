"""Setting, removing and listing the points that staff put in place of automatic ones."""

import math
from difflib import get_close_matches

from autograder.classroom.grades.deciding import Proposal
from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.totals import checks_under
from autograder.classroom.grades.weights import weighted
from autograder.classroom.store.history import Edit
from autograder.classroom.store.values import CHECK_SCOPES, EVERYONE, Override, Scope
from autograder.errors import SetupError
from autograder.results import Result
from autograder.rounding import rounded
from autograder.text import one_line, out_of, points


def override(
    ledger: Ledger, student: str, scope: Scope, name: str, points: float | None, reason: str
) -> Proposal:
    """For EVERYONE, the points are a floor (a ceiling for the late penalty), for later work too.

    With None for `points`, it is the best there is: full points, or no late penalty.
    """
    if not (reason := one_line(reason)):
        raise SetupError("An override needs a --reason. The student will see it.")
    if student == EVERYONE and scope == "total":
        raise SetupError("A total is set for one student. For everyone, give extra credit.")
    name = name if scope in CHECK_SCOPES else reason if scope == "extra" else ""
    result = _result_to_fit(ledger, student)
    value = Override(scope=scope, name=name, points=0, reason=reason)
    maximum = rounded(_maximum_for(value, result))
    if points is None and scope == "extra":
        raise SetupError("Say how many points of extra credit.")
    points = (0 if scope == "late" else maximum) if points is None else points
    if not (math.isfinite(points) and 0 <= points <= maximum):
        raise SetupError(f"The points for {value.target} must be from 0 to {maximum:g}.")
    value.points = rounded(points)
    value.out_of = None if scope in ("late", "extra") else maximum
    value.submission_hash = None if student == EVERYONE else result.submission_hash
    return Proposal([Edit("override", student, value.subject, value)])


def waive(ledger: Ledger, student: str, scope: Scope, name: str, reason: str) -> Proposal:
    return override(ledger, student, scope, name, None, reason)


def extra_credit(ledger: Ledger, student: str, points: float, reason: str) -> Proposal:
    """Credits for different reasons add up. One for the same reason takes the other's place."""
    return override(ledger, student, "extra", "", points, reason)


def removal(ledger: Ledger, student: str, scope: Scope, name: str = "") -> Proposal:
    """Without a `name`, all of the student's extra credit goes."""
    found = [
        override
        for override in ledger.decisions.overrides.get(student, [])
        if override.scope == scope and (override.name == name or (scope == "extra" and not name))
    ]
    if not found:
        raise SetupError("\n".join(["There is no such override.", *describe(ledger, student)]))
    return Proposal([Edit("override", student, override.subject, None) for override in found])


def describe(ledger: Ledger, student: str | None) -> list[str]:
    lines = [
        one_line(f"{owner or 'everyone'}: {override.target} is {in_words(override, owner)}")
        for owner, overrides in ledger.decisions.overrides.items()
        for override in overrides
        if student in (None, owner) or owner == EVERYONE
    ]
    return lines or ["No overrides are set."]


def in_words(override: Override, owner: str) -> str:
    bound = {"late": "at most ", "extra": ""}.get(override.scope, "at least ")
    most = override.out_of
    amount = points(override.points) if most is None else out_of(override.points, most)
    return f"{bound * (owner == EVERYONE)}{amount}: {override.reason}"


def _result_to_fit(ledger: Ledger, student: str) -> Result:
    """The student's result in today's points. For the whole class, any graded one will do."""
    for name in ledger.students if student == EVERYONE else [student]:
        result = ledger.standing(name).automatic
        if result.max_score and (student != EVERYONE or result.score is not None):
            return weighted(result, ledger.course)
    raise SetupError(f"{student or 'The class'} has no result yet. Let the batch grade it first.")


def _maximum_for(override: Override, result: Result) -> float:
    if override.scope not in CHECK_SCOPES:
        return result.max_score
    if result.score is None:
        raise SetupError(f"{result.student} has no automatic score, so only the total can be set.")
    if checks := checks_under(override, result.checks):
        return sum(check.max_score for check in checks)
    attribute = "id" if override.scope == "check" else override.scope
    names = {getattr(check, attribute) or "" for check in result.checks}
    nearest = ", ".join(filter(None, get_close_matches(override.name, names, cutoff=0)))
    raise SetupError(f"There is no {override.scope} {override.name!r}. The nearest are {nearest}.")
