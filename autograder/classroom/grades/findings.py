"""What the view of a class needs of one automatic result."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.reports import outline
from autograder.reports.causes import causes
from autograder.results import NOT_RUN, Result
from autograder.text import clip

MAX_NOTE_CHARACTERS = 600


@dataclass
class SharedCause:
    """One cause of lost automatic points. `points` are those that it cost all its `students`."""

    key: str
    title: str
    hint: str
    was_run: bool
    points: float
    students: list[str] = field(default_factory=list)


class Findings(NamedTuple):
    """`functions` are by part and name."""

    causes: list[SharedCause]
    functions: dict[tuple[str, str], str]
    oddities: list[tuple[str, str]]
    measures: dict[str, float]
    notes: list[str]
    corpus: str
    is_practice: bool


def findings_in(result: Result) -> Findings:
    parts = outline.parts_of(result)
    words = {"passed": "passed"} | dict.fromkeys(NOT_RUN, "untried")
    return Findings(
        causes=[
            SharedCause(c.key, c.title, _note(c.hint or ""), c.outcome not in NOT_RUN, c.points)
            for c in causes(result)
        ],
        functions={
            (part.name, function.name): words.get(function.outcome, "failed")
            for part in parts
            if part.kind != "written"
            for function in part.functions
        },
        oddities=list(_oddities_in(result, parts)),
        measures=result.leaderboard | result.sealed.measures,
        notes=list(map(_note, result.staff_notes)),
        corpus=result.corpus_name or "",
        is_practice=result.practice_corpus,
    )


def _note(text: str) -> str:
    return clip(text, MAX_NOTE_CHARACTERS)


def _oddities_in(result: Result, parts: list[outline.Group]) -> Iterator[tuple[str, str]]:
    blocked = [
        p for p in parts if all(c.outcome == "blocked" and not c.caused_by for c in p.checks)
    ]
    if parts and not result.score:
        yield "zero", _note(result.checks[0].message)
    elif blocked:
        names = ", ".join(part.name for part in blocked)
        yield "blocked", _note(f"{names}: {blocked[0].checks[0].message}")
    stopped = {
        f"{check.function or check.part} ({outline.OUTCOME_WORDS[check.outcome]})": None
        for check in result.checks
        if check.outcome in ("timeout", "out_of_memory") and not check.caused_by
    }
    if stopped:
        yield "limit", ", ".join(stopped)
