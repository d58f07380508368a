"""Attempts that were not written for the grader, measured against verdicts fixed by reading.

They lie in natural/SET/NAME/ beside the reference's folder. Each has verdicts.toml, and may have
corrections.toml, with a table for each verdict that proved wrong and the input that shows it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, RootModel

from autograder.authoring.proof.claims import Claim
from autograder.authoring.proof.trials import Graded, Scope, Trial, points_lost
from autograder.course.description import Assignment
from autograder.course.rubric import rule_id
from autograder.results import Check
from autograder.submission import Submission
from autograder.toml_files import read_toml


class Verdict(BaseModel, frozen=True, extra="forbid"):
    """A `near_miss` is right on ordinary input, and breaks one rule."""

    verdict: Literal["right", "wrong"]
    rules: tuple[str, ...] = ()
    near_miss: bool = False
    why: str = ""
    input: str = ""


@dataclass(frozen=True)
class JudgedFunction:
    """One function of one submission, as it was graded."""

    name: str
    verdict: Verdict
    checks: Sequence[Check]

    @property
    def lost(self) -> float:
        return points_lost(self.checks)

    @property
    def is_under_half(self) -> bool:
        return 2 * self.lost > sum(check.max_score for check in self.checks)

    @property
    def rules_hinted(self) -> set[str]:
        slips = (slip for check in self.checks for slip in check.slips if slip.hint)
        return {rule_id(slip.rule) for slip in slips}


def folders(assignment: Assignment) -> list[Path]:
    natural = assignment.folders.reference.parent / "natural"
    return sorted(path.parent for path in natural.glob("*/*/verdicts.toml"))


def trial(assignment: Assignment, folder: Path) -> Trial:
    scope = Scope(assignment.modules, explain=True)
    return Trial(_name(folder), Submission.from_course_folder(folder), scope)


def attempts_in(graded: Graded, folder: Path) -> Iterator[JudgedFunction]:
    verdicts = _read(folder / "verdicts.toml") | _read(folder / "corrections.toml")
    for function, verdict in verdicts.items():
        if checks := [check for check in graded[_name(folder)] if check.function == function]:
            yield JudgedFunction(f"{_name(folder)} {function}", verdict, checks)


def measured(graded: Graded, sources: Sequence[Path]) -> tuple[list[str], list[Claim]]:
    """Figures for each set, and the claims about all of them."""
    sets: dict[str, list[JudgedFunction]] = {}
    for folder in sources:
        sets.setdefault(folder.parent.name, []).extend(attempts_in(graded, folder))
    every = [attempt for attempts in sets.values() for attempt in attempts]
    losing = {a.name: "loses points" if a.lost else "" for a in every if _is_right(a)}
    lines = [line for name, attempts in sets.items() for line in _figures(name, attempts)]
    return lines, [Claim("Right natural attempts lose nothing", losing)]


def _figures(name: str, attempts: Sequence[JudgedFunction]) -> Iterator[str]:
    right = [a for a in attempts if _is_right(a)]
    wrong = [a for a in attempts if not _is_right(a)]
    near = [a for a in wrong if a.verdict.near_miss]
    hinted = [a for a in attempts if a.rules_hinted]
    yield f"Natural attempts, {name} (model-written and model-labelled)"
    for text, among, found in (
        ("Right functions that lose a point", right, [a for a in right if a.lost]),
        ("Wrong functions with no hint", wrong, [a for a in wrong if not a.rules_hinted]),
        ("Hints on a rule that no verdict names", hinted, [a for a in hinted if _strays(a)]),
        ("Near misses under half", near, [a for a in near if a.is_under_half]),
        ("Wrong functions that keep all their points", wrong, [a for a in wrong if not a.lost]),
    ):
        yield f"  {text:<49}{f'{len(found)} of {len(among)}':>12}"
        if text != "Wrong functions that keep all their points":
            yield from (f"      {attempt.name}" for attempt in found)


def _is_right(attempt: JudgedFunction) -> bool:
    return attempt.verdict.verdict == "right"


def _strays(attempt: JudgedFunction) -> bool:
    return not attempt.rules_hinted <= {*attempt.verdict.rules}


def _name(folder: Path) -> str:
    return f"{folder.parent.name}/{folder.name}"


def _read(path: Path) -> dict[str, Verdict]:
    return read_toml(path, RootModel[dict[str, Verdict]]).root if path.exists() else {}
