"""One student's quiz: a few questions of different kinds, on one printed page."""

import random
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import get_args

from autograder.common.notebook.cells import UnreadableNotebook, read_cells
from autograder.common.notebook.code_answers import CodeAnswers
from autograder.common.source import decode_source
from autograder.judge.grading import Judge
from autograder.quiz.inputs import NOTEBOOK, Inputs, Subject
from autograder.quiz.listings import Listing, listing_of
from autograder.quiz.observing import Observer
from autograder.quiz.paper import FEWEST_QUESTIONS, Kind, Quiz, Section
from autograder.quiz.questions import Candidate, candidates

_QUESTIONS = 4
_LINES_ON_A_PAGE = 32
_CALLS_TRIED = 16
_ENOUGH_LISTINGS = 6


class QuizMaker:
    """The same student, work and seed always give the same quiz."""

    def __init__(self, judge: Judge) -> None:
        self._judge, self._inputs = judge, Inputs(judge)

    def quiz_for(self, student: str, files: Mapping[str, bytes]) -> Quiz:
        draw = random.Random(f"{self._judge.course.settings.seed} quiz {student}")
        pool: list[tuple[Listing, Candidate]] = []
        # The worker gets the listing alone, so that nothing runs which the student is not shown.
        with self._judge.sandboxes.session("modules", {}, None) as session:
            for subject, listing in self._listings(files, draw):
                observer, calls = Observer(session, listing), self._inputs.calls_of(subject)
                with suppress(RecursionError):
                    tried = map(observer.runs, draw.sample(calls, min(len(calls), _CALLS_TRIED)))
                    found = candidates(listing, observer, list(filter(None, tried)), draw)
                    pool += [(listing, candidate) for candidate in found]
                if len({own for own, c in pool if c.asked.kind != "result"}) >= _ENOUGH_LISTINGS:
                    break
        chosen = _chosen(pool, draw)
        return Quiz(
            sections=[
                Section(file=own.file, lines=own.lines, questions=[c.asked for c in questions])
                for own, questions in chosen.items()
            ]
        )

    def _listings(
        self, files: Mapping[str, bytes], draw: random.Random
    ) -> Iterator[tuple[Subject, Listing]]:
        course, subjects, answers = self._judge.course, self._inputs.subjects, None
        notebook = course.assignment.notebook or ""
        with suppress(UnreadableNotebook):
            answers = CodeAnswers(read_cells(files.get(notebook, b"")), course.master.outline)
        for subject in draw.sample(subjects, len(subjects)):
            if subject.module == NOTEBOOK:
                program = answers.program_for(subject.names) if answers else None
                file, source = notebook, program.source if program else ""
            else:
                file = f"{subject.module}.py"
                source = decode_source(files.get(file, b""))
            if listing := listing_of(file, source, subject.names):
                yield subject, listing


def _chosen(
    pool: list[tuple[Listing, Candidate]], draw: random.Random
) -> dict[Listing, list[Candidate]]:
    """One of each kind first. The function's own result is asked only if little else can be."""
    *kinds, last_resort = get_args(Kind)
    chosen: dict[Listing, list[Candidate]] = {}

    def take(kind: Kind, most: int, *, may_repeat_a_line: bool = False) -> None:
        taken = [candidate for own in chosen.values() for candidate in own]
        calls = {call for candidate in taken for call in candidate.asked.calls}
        room = _LINES_ON_A_PAGE - sum(len(listing.lines) for listing in chosen)
        shown = {line for listing in chosen for line in listing.lines}
        by_line: dict[tuple[Listing, int], list[Candidate]] = {}
        for listing, candidate in pool if len(taken) < most else ():
            is_new = may_repeat_a_line or all(
                c.line != candidate.line for c in chosen.get(listing, ())
            )
            is_apart = listing.lines[0] not in shown
            fits = listing in chosen or (is_apart and len(listing.lines) <= room)
            if (
                candidate.asked.kind == kind
                and is_new
                and fits
                and calls.isdisjoint(candidate.asked.calls)
            ):
                by_line.setdefault((listing, candidate.line), []).append(candidate)
        if by_line:
            listing, line = draw.choice(list(by_line))
            chosen.setdefault(listing, []).append(draw.choice(by_line[listing, line]))

    for kind in kinds * _QUESTIONS:
        take(kind, _QUESTIONS)
    for kind in [*kinds, last_resort] * FEWEST_QUESTIONS:
        take(kind, FEWEST_QUESTIONS, may_repeat_a_line=True)
    return chosen
