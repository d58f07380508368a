"""What staff should look at in a class, and what keeps a grade from being final."""

from collections.abc import Iterable, Mapping

from autograder.classroom.grades.graded_class import NOT_YET_GRADED, Ledger
from autograder.classroom.grades.sheet import SHEET_NAME
from autograder.classroom.grades.totals import Standing
from autograder.reports import outline
from autograder.reports.class_summary import Concern, StudentRow
from autograder.results import UNTRIED_VERSIONS, Result
from autograder.text import clip, points

MAX_DETAIL_CHARACTERS = 4000
# A title, what to do, and whether it holds up a grade. The page keeps this order.
CONCERNS = {
    "hold": (
        "Held until you have looked",
        "The points may be too low through no fault of the student's. Fix the cause and run the "
        "batch again, override the part, or accept the points: "
        "autograder override OUT STUDENT --clear-hold --reason TEXT",
        True,
    ),
    "environment": (
        "Not tried with other versions of Python",
        "An environment could not be built, so these points may be too low. `autograder "
        "environment build` says why. Fix that and run the batch again, or accept all such "
        "points: autograder override OUT --everyone --clear-hold --reason TEXT",
        True,
    ),
    "waiting": ("Not graded yet", "Let the batch finish.", True),
    "fault": ("The grader failed", "Fix the cause, then run the batch again.", True),
    "upload": ("The upload could not be graded", "Settle it, or override the total.", True),
    "doubt": ("Yours to decide", "There is no final total until then.", True),
    "changed": ("An answer changed after marking", f"See the notes in {SHEET_NAME}.", True),
    "unmatched": (
        "Submitted, but not found on the roster",
        "To say who it is: autograder roster OUT --match STUDENT ROSTER_ID",
        True,
    ),
    "extension": ("An extension for nobody who submitted", "Check the spelling.", True),
    "override": ("The work changed after an override", "The override still applies.", True),
    "warning": ("A warning from the download", "Look before you return the grade.", True),
    "missing": ("On the roster, with no submission", "Their grades are left as they are.", False),
    "zero": ("No automatic points", "Was the right work handed in?", False),
    "blocked": ("A whole part could not be checked", "A file may be missing.", False),
    "limit": ("Out of time or memory", "It cost only the functions named.", False),
    "group": (
        "Perhaps a group's work",
        "To give its members: autograder roster OUT --groups FILE",
        False,
    ),
    "name": ("Matched to the roster by name alone", "Check that these are right.", False),
}
_BLOCKING = ("hold", "environment", "waiting", "fault", "upload", "doubt", "unmatched")


def concerns(
    ledger: Ledger,
    found: Mapping[str, Iterable[tuple[str, str]]],
    rows: Mapping[str, StudentRow] | None = None,
) -> dict[str, Concern]:
    """Joins each student's `concerns_about` with the roster's. People are `rows`, or else ids."""
    matching, rows = ledger.matching, rows or {}
    cases = [(key, who, detail) for who, pairs in found.items() for key, detail in pairs]
    cases += [("unmatched", who, c[0].upper() + c[1:]) for who, c in matching.unmatched.items()]
    cases += [("name", who, f"Taken for {matching.people[who]}") for who in matching.by_name]
    cases += [("group", who, "") for who in matching.possible_groups]
    joined = {key: Concern(*words) for key, words in CONCERNS.items()}
    for key, who, detail in cases:
        joined[key].add(rows.get(who, who), clip(detail, MAX_DETAIL_CHARACTERS))
    for person in matching.without_submission:
        joined["missing"].add(str(person))
    for name in ledger.extensions.unknown_students:
        joined["extension"].add(name)
    return {key: concern for key, concern in joined.items() if concern.cases}


def blockers(ledger: Ledger, standings: Iterable[Standing] | None = None) -> list[Concern]:
    """What still keeps a grade from being final, or from reaching its student."""
    marks = Concern("Written answers to mark", f"At the desk, or in {SHEET_NAME}.", True)
    found = {}
    for standing in ledger.standings() if standings is None else standings:
        found[standing.student.id] = _urgent_concerns_about(standing)
        if standing.unmarked:
            marks.add(standing.student.id)
    blocking = [concern for key, concern in concerns(ledger, found).items() if key in _BLOCKING]
    return blocking + [marks] * bool(marks.cases)


def concerns_about(standing: Standing) -> list[tuple[str, str]]:
    """Pairs of a key of CONCERNS and a detail."""
    is_graded = standing.result.score is not None and not standing.total_is_overridden
    return _urgent_concerns_about(standing) + (_oddities_in(standing.result) if is_graded else [])


def _urgent_concerns_about(standing: Standing) -> list[tuple[str, str]]:
    result = standing.result
    found = [
        ("environment", "") if hold.cause == UNTRIED_VERSIONS else ("hold", hold.message)
        for hold in standing.holds
    ]
    found += [("doubt", doubt) for doubt in standing.doubts]
    found += [("warning", warning) for warning in standing.student.warnings]
    found += [
        ("override", f"Staff set {override.target} to {points(override.points)}: {override.reason}")
        for override in standing.outdated_overrides
    ]
    if result.problem == NOT_YET_GRADED:
        found.append(("waiting", ""))
    elif result.score is None:
        key = "fault" if result.status == "grader_error" else "upload"
        found.append((key, "\n".join([result.problem or "", *result.staff_notes])))
    if changed := [check.id for check in standing.unmarked if check.id in standing.changed_answers]:
        found.append(("changed", ", ".join(changed)))
    return found


def _oddities_in(result: Result) -> list[tuple[str, str]]:
    found = []
    parts = outline.parts_of(result)
    blocked = [
        part
        for part in parts
        if all(c.outcome == "blocked" and not c.caused_by for c in part.checks)
    ]
    if parts and not any(part.score for part in parts):
        found.append(("zero", result.checks[0].message))
    elif blocked:
        names = ", ".join(part.name for part in blocked)
        found.append(("blocked", f"{names}: {blocked[0].checks[0].message}"))
    stopped = {
        f"{check.function or check.part} ({outline.OUTCOME_WORDS[check.outcome]})": None
        for check in result.checks
        if check.outcome in ("timeout", "out_of_memory") and not check.caused_by
    }
    if stopped:
        found.append(("limit", ", ".join(stopped)))
    return found
