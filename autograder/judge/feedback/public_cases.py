"""The cases that feedback may run: the suites drawn from public seeds, and more like them."""

import functools
import inspect
import random
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from autograder.course import Course
from autograder.judge.cases.answer_cache import AnswerCache
from autograder.judge.cases.calls import Case, Steps, steps_key
from autograder.judge.cases.recording import InputSource, SuiteCheck, record
from autograder.judge.feedback.traits import Place
from autograder.judge.feedback.variations import Variations, size_of

_SCALES = (0, 0, 0.1, 0.3, 1)
_PROBES = 24
_MOST_CELLS_IN_A_PROBE = 40


@functools.lru_cache(maxsize=32)
def public_checks(course: Course, module: str) -> list[SuiteCheck]:
    """From small to large. A literal input is the same here as in the hidden checks."""
    checks: dict[str, SuiteCheck] = {}
    distinct: dict[str, dict[bytes, Case]] = {}
    answers = AnswerCache(course, "public", module)
    for number, scale in enumerate(_SCALES):
        for drawn in record(course, InputSource(f"public {number}", scale), answers, [module]):
            checks[drawn.blank.id] = drawn
            cases = distinct.setdefault(drawn.blank.id, {})
            cases |= {steps_key(case.steps): case for case in drawn.cases if case.steps}
    return [replace(check, cases=list(distinct[name].values())) for name, check in checks.items()]


def hidden_inputs(checks: Iterable[SuiteCheck]) -> set[tuple[bytes, ...]]:
    return {input_of(c) for check in checks for c in check.scored_cases if not c.is_shown}


def input_of(case: Case) -> tuple[bytes, ...]:
    return tuple(data for step in case.steps for data in (step.packed[2] or {}).values()) or (b"",)


class Subject:
    """What is known of one function before any student's code is seen."""

    def __init__(self, checks: Sequence[SuiteCheck]) -> None:
        self.checks, self.scheme = checks, checks[0].scheme
        self.cases = [case for check in checks for case in check.cases]
        self._variations: dict[object, Variations] = {}

    def variations_of(self, case: Case) -> Variations:
        """An input that must be refused, or that the handout leaves open, is fair for no other."""
        if (kind := (case.raises, case.is_free)) not in self._variations:
            like = (c for c in self.cases if c.raises == case.raises and c.is_free <= case.is_free)
            self._variations[kind] = Variations([other.steps for other in like])
        return self._variations[kind]

    @functools.cached_property
    def probes(self) -> list[tuple[Case, Steps]]:
        """Further inputs, each a few random steps from one of the author's ordinary ones."""
        draw, found = random.Random(0), dict[bytes, tuple[Case, Steps]]()
        starts = [
            case
            for case in self.cases
            if case.has_value and case.can_vary and all(edge.applies for edge in case.edges)
            if size_of(case.steps)[0] <= _MOST_CELLS_IN_A_PROBE
        ]
        for _ in range(2 * _PROBES if starts else 0):
            start = draw.choice(starts)
            steps, variations = start.steps, self.variations_of(start)
            for _ in range(draw.randint(1, 3)):
                moves = list(draw.choice([variations.smaller, variations.others])(steps))
                some = draw.sample(moves, min(len(moves), 4))
                steps = next(filter(variations.is_fair, some), steps)
            if steps is not start.steps and len(found) < _PROBES:
                found[steps_key(steps)] = start, steps
        return list(found.values())

    def name_of(self, place: Place) -> str:
        """Of the parameter, as the reference has it."""
        function, key = place
        first = self.cases[0].steps[0]
        with suppress(AttributeError, IndexError, TypeError, ValueError):
            owner = getattr(self.cases[0].reference_module(first.owner), first.name)
            code = owner if function == first.name else getattr(owner, str(function))
            names = [name for name in inspect.signature(code).parameters if name != "self"]
            return names[key] if isinstance(key, int) else key
        return f"argument {key + 1}" if isinstance(key, int) else key


@functools.lru_cache(maxsize=256)
def subject_of(*checks: SuiteCheck) -> Subject:
    return Subject(checks)
