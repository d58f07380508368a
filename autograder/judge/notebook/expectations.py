"""Running the master's test cells in the judge, once for each seed, to learn what they expect."""

import copy
import hashlib
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from autograder.common.notebook.code_answers import CodeAnswers
from autograder.course import Course
from autograder.course.master import HIDDEN_TESTS_BEGIN, Exercise
from autograder.errors import SetupError
from autograder.judge.cases.calls import Case
from autograder.judge.cases.recording import SuiteCheck
from autograder.judge.cases.reference import reference_of
from autograder.sandbox.protocol.messages import Step

GENERAL_RULE = "N0"


def module_for(function: str, reading: int) -> str:
    """A notebook may define a function several times."""
    return f"answer {function} {reading}"


@lru_cache(maxsize=256)
def check_of(course: Course, exercise: Exercise, seed: int | str, module: str) -> SuiteCheck:
    """Its cases, the visible ones first. They are kept, so a class's arguments are encoded once."""
    master, reference, cases = course.master, reference_of(course), list[Case]()
    if not (programs := answers_in(course).programs(exercise.function)):
        raise SetupError(f"No cell defines {exercise.function}, which {exercise.cell_id} tests.")
    reference.define(module, programs[0].source)
    blank = Case((), against_changes=GENERAL_RULE if GENERAL_RULE in master.rules else None)

    def expect(function: str, *arguments: Any, gives: Any, rule: str = "") -> None:
        course.cite(rule)  # A rule that the notebook lacks is a fault in the cell.
        arguments, gives = copy.deepcopy((arguments, gives))
        steps = (Step(module, function, arguments),)
        cases.append(replace(blank, steps=steps, expected=gives, rule=rule, reference=reference))

    digest = hashlib.sha256(f"{seed}/{exercise.id}".encode()).digest()
    names = {"np": np, "pd": pd, "expect": expect, "print": lambda *_: None}
    names |= {exercise.function: exercise.function, "COURSE_SEED": int.from_bytes(digest)}
    names["rng"] = np.random.default_rng(int.from_bytes(digest))
    visible_source, _, hidden_source = exercise.test_source.partition(HIDDEN_TESTS_BEGIN)
    exec(visible_source, names)
    visible_count = len(cases)
    exec(hidden_source, names)
    if len(cases) > visible_count:
        cases[:visible_count] = [replace(case, is_shown=True) for case in cases[:visible_count]]
    return SuiteCheck(master.blank_check(exercise), False, cases)


@lru_cache(maxsize=4)
def answers_in(course: Course) -> CodeAnswers:
    return CodeAnswers(course.master.cells, course.master.outline)
