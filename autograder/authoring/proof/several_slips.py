"""Work as students write it: several mistakes at once, or one in a helper that functions share."""

import random
from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import BaseModel

from autograder.authoring.proof.claims import Claim
from autograder.authoring.proof.sample_solutions import modules_reached
from autograder.authoring.proof.trials import Graded, Scope, Trial, points_lost
from autograder.course.description import Assignment
from autograder.judge.cases.known_mistakes import Mistake, with_mistakes
from autograder.results import Check
from autograder.submission import Submission
from autograder.text import points
from autograder.toml_files import read_toml

_MOST_COMBINATIONS = 40
_SLACK = 1e-6

Combination = Sequence[Mistake]


class HelperSlip(BaseModel, frozen=True, extra="forbid"):
    """`added` is text for the end of each file. `like` names the same slip in one function."""

    name: str
    like: tuple[str, ...]
    added: Mapping[str, str]

    def trial(self, assignment: Assignment, reference: Submission) -> Trial:
        files = dict(reference.files)
        for file, text in self.added.items():
            files[file] = files.get(file, b"") + b"\n" + text.encode()
        changed = {file.removesuffix(".py") for file in self.added}
        scope = Scope(modules_reached(assignment, changed, reference), explain=True)
        return Trial(self.name, Submission(files), scope)


class _HelperSlips(BaseModel, extra="forbid"):
    format: Literal[1] = 1
    slips: list[HelperSlip] = []


def helper_slips(assignment: Assignment, catalogue: Sequence[Mistake]) -> list[HelperSlip]:
    """Those whose single mistakes are in the catalogue."""
    path = assignment.folders.mistakes / "helpers.toml"
    slips = read_toml(path, _HelperSlips).slips if path.exists() else []
    return [slip for slip in slips if {*slip.like} <= {mistake.name for mistake in catalogue}]


def combinations(catalogue: Sequence[Mistake], seed: object) -> list[Combination]:
    """Pairs and triples, in different functions. Most stay in one module, where they can meet."""
    draw, found = random.Random(f"{seed} combinations"), {}
    for number in range(min(_MOST_COMBINATIONS, len(catalogue))):
        chosen = [first := draw.choice(catalogue)]
        for mistake in draw.sample(catalogue, len(catalogue)):
            is_near = mistake.module == first.module or number % 4 == 3
            is_new = all(mistake.function != other.function for other in chosen)
            if is_near and is_new and len(chosen) < 2 + number % 2:
                chosen.append(mistake)
        if len(chosen) > 1:
            found[_name(chosen)] = chosen
    return list(found.values())


def combination_trial(
    assignment: Assignment, combination: Combination, reference: Submission
) -> Trial:
    reached = modules_reached(assignment, {mistake.module for mistake in combination}, reference)
    solution = with_mistakes(reference, combination)
    return Trial(_name(combination), solution, Scope(reached, explain=True))


def claims(
    graded: Graded, combined: Sequence[Combination], in_helpers: Sequence[HelperSlip]
) -> list[Claim]:
    costlier, unexplained = {}, {}
    for combination in combined:
        checks = graded[name := _name(combination)]
        costlier[name] = _excess(checks, sum(points_lost(graded[m.name]) for m in combination))
        named = {slip.mistake for check in checks for slip in check.slips}
        missing = [mistake.name for mistake in combination if mistake.name not in named]
        unexplained[name] = f"does not name {', '.join(missing)}" if missing else ""
    repeated = {}
    for slip in in_helpers:
        checks = graded[slip.name]
        once = max(points_lost(graded[name]) for name in slip.like)
        repeated[slip.name] = _excess(checks, once) if points_lost(checks) else "loses nothing"
        is_explained = all(s.hint for check in checks for s in check.slips if s.points)
        unexplained[slip.name] = "" if is_explained else "gets no hint"
    return [
        Claim("Several mistakes cost no more than their sum", costlier),
        Claim("A slip in a shared helper is charged once", repeated),
        Claim("Each of those slips keeps its hint", unexplained),
    ]


def _excess(checks: Sequence[Check], allowed: float) -> str:
    lost = points_lost(checks)
    return f"loses {points(lost)}, not {points(allowed)}" if lost > allowed + _SLACK else ""


def _name(combination: Combination) -> str:
    return " + ".join(sorted(mistake.name for mistake in combination))
