"""Tiny calls of each function: like the author's, but never a hidden one."""

import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from autograder.common.shown import TooLong
from autograder.judge.cases.calls import Case, Steps
from autograder.judge.cases.pasting import program
from autograder.judge.feedback.public_cases import hidden_inputs, input_of, public_checks
from autograder.judge.feedback.variations import Variations, size_of
from autograder.judge.grading import Judge
from autograder.judge.notebook.expectations import check_of
from autograder.quiz.watcher import written

# What stands for the student's module in a call, and for their notebook in a Subject.
OWNER = "their work"
NOTEBOOK = ""
_WALKS = 60
_CELLS = range(4, 13)
_MOST_LETTERS = 60
_MOST_CHARACTERS = 170
_MOVES_TRIED = 12


class Subject(NamedTuple):
    """The functions or classes of one module that a call starts from."""

    module: str
    names: tuple[str, ...]


class Call(NamedTuple):
    steps: Steps
    text: str


class Inputs:
    """The same for the whole class. Each student gets a few."""

    def __init__(self, judge: Judge) -> None:
        self._judge, self._course = judge, judge.course
        self._calls: dict[Subject, list[Call]] = {}

    @property
    def subjects(self) -> list[Subject]:
        """What students write themselves."""
        assignment = self._course.assignment
        notebook = assignment.part_of_kind("notebook")
        return [
            subject
            for subject in self._authors
            if all(assignment.counts(f"{subject.module or notebook}.{n}") for n in subject.names)
        ]

    def calls_of(self, subject: Subject) -> list[Call]:
        if subject not in self._calls:
            starts = sorted(self._authors[subject], key=size_of)
            variations, draw = Variations(starts), random.Random(str(subject))
            starts = [steps for steps in starts if _cells(steps) >= _CELLS[0]][:_WALKS] or starts
            walks = (_walk(draw.choice(starts), variations, draw) for _ in range(_WALKS))
            new = (steps for steps in walks if input_of(Case(steps)) not in self._hidden)
            self._calls[subject] = list(
                {c.text: c for c in filter(None, map(_as_call, new))}.values()
            )
        return self._calls[subject]

    @cached_property
    def _hidden(self) -> set[tuple[bytes, ...]]:
        course, seed = self._course, self._course.settings.seed
        own = (
            check_of(course, e, seed, OWNER) for e in course.master.exercises if not e.is_ordinary
        )
        rehearsed = {input_of(Case(steps)) for _, steps in self._rehearsed()}
        return hidden_inputs([*self._judge.suite_checks, *own]) | rehearsed

    @cached_property
    def _authors(self) -> dict[Subject, list[Steps]]:
        found = defaultdict(list)
        for module, steps in (*self._stated(), *self._rehearsed()):
            kept = {step.keep for step in steps}
            roots = [step for step in steps if step.owner not in kept]
            if any(step.given for step in steps) and len({step.owner for step in roots}) == 1:
                subject = Subject(module and roots[0].owner, tuple(sorted({s.name for s in roots})))
                found[subject].append(
                    tuple(s if s.owner in kept else replace(s, owner=OWNER) for s in steps)
                )
        return found

    def _stated(self) -> Iterator[tuple[str, Steps]]:
        course = self._course
        checks = [
            (m, check) for m in course.assignment.modules for check in public_checks(course, m)
        ]
        for exercise in (e for e in course.master.exercises if not e.is_ordinary):
            checks.append((NOTEBOOK, check_of(course, exercise, "public", OWNER)))
        for module, check in checks:
            yield from ((module, c.steps) for c in check.scored_cases if c.steps and not c.raises)

    def _rehearsed(self) -> Iterator[tuple[str, Steps]]:
        """The calls that ordinary tests made."""
        for check in (c for c in self._judge.suite_checks if c.rehearsal and not c.has_corpus):
            calls = check.rehearsal.calls.get(check.key, ()) if check.rehearsal else ()
            yield from ((check.blank.part, call.steps) for call in calls)
        for calls in self._judge.notebook_rehearsal.calls.values():
            yield from ((NOTEBOOK, call.steps) for call in calls)


def _walk(steps: Steps, variations: Variations, draw: random.Random) -> Steps:
    """Down to a tiny size, and then a few steps aside."""
    fewest = min(_CELLS[0], _cells(steps))

    def moved(moves: Iterator[Steps]) -> Steps | None:
        draw.shuffle(mixed := list(moves))
        large_enough = (other for other in mixed if _cells(other) >= fewest)
        return next(filter(variations.is_fair, islice(large_enough, _MOVES_TRIED)), None)

    for _ in range(30):
        if _as_call(steps) or not (smaller := moved(variations.smaller(steps))):
            break
        steps = smaller
    for _ in range(draw.randint(1, 4)):
        other = moved(variations.others(steps))
        steps = other if other and _as_call(other) else steps
    return steps


def _cells(steps: Steps) -> float:
    """A text counts by its words, roughly."""
    cells, letters, _ = size_of(steps)
    return max(cells, letters // 4)


def _as_call(steps: Steps) -> Call | None:
    """None unless it is tiny."""
    cells, letters, _ = size_of(steps)
    is_hard = any(written(value)[1] for step in steps for value in step.given.values())
    if cells <= _CELLS[-1] and letters <= _MOST_LETTERS and not is_hard:
        with suppress(TooLong):
            lines = (
                program(steps).replace(",\n)", ")").replace("(\n    ", "(").replace("\n    ", " ")
            )
            text = "\n".join(x for x in lines.split("\n") if not x.startswith(("import ", "from ")))
            return Call(steps, text) if len(text) <= _MOST_CHARACTERS else None
    return None
