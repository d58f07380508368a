"""Running the master's test cells in the judge, once for each seed, to learn what they expect."""

import copy
import hashlib
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from autograder.course.master import HIDDEN_TESTS_BEGIN, Exercise
from autograder.judge.cases import calls
from autograder.sandbox.protocol.messages import Step


@dataclass(frozen=True)
class Expectation:
    """One `expect(...)` of a test cell. It becomes a case for each answer that is tried."""

    function: str
    arguments: tuple[Any, ...]
    expected: Any
    rule: str
    _cases: dict[str, calls.Case] = field(default_factory=dict, init=False)

    def case(self, module: str) -> calls.Case:
        """Kept, so that the arguments are encoded once for a whole class."""
        if module not in self._cases:
            step = Step(module, self.function, self.arguments)
            self._cases[module] = calls.Case((step,), self.expected, rule=self.rule)
        return self._cases[module]


@dataclass(frozen=True)
class Cases:
    visible: list[Expectation]
    hidden: list[Expectation]


@cache
def cases_of(exercise: Exercise, seed: int | str) -> Cases:
    recorded: list[Expectation] = []

    def expect(function: str, *arguments: Any, gives: Any, rule: str) -> None:
        recorded.append(Expectation(function, *copy.deepcopy((arguments, gives)), rule))

    digest = hashlib.sha256(f"{seed}/{exercise.id}".encode()).digest()
    names = {"np": np, "pd": pd, "expect": expect, "print": lambda *_: None}
    names |= {exercise.function: exercise.function, "COURSE_SEED": int.from_bytes(digest)}
    visible_source, _, hidden_source = exercise.test_source.partition(HIDDEN_TESTS_BEGIN)
    exec(visible_source, names)
    visible_count = len(recorded)
    exec(hidden_source, names)
    return Cases(recorded[:visible_count], recorded[visible_count:])
