"""Your saved notebook, read by the grader's own code: each answer runs with just what it needs."""

import traceback
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from course_checks import CheckFailed, expect

from autograder.common.notebook.cells import Cell, read_cells
from autograder.common.notebook.code_answers import CodeAnswers, Program
from autograder.common.notebook.order import cells_before_tests, plain_python
from autograder.common.notebook.prose_answers import answer_cells
from selfcheck import LAYOUT, LIMITS, NotStartedError, fail
from selfcheck.guard import Run, what_happened
from selfcheck.loader import load_source, packed, run

_UNWRITTEN = "not written"


def is_answered(question: str) -> bool:
    return question in answer_cells(saved_cells(), LAYOUT.outline)


def run_examples(function: str) -> None:
    """As in grading, it is enough that one of your definitions is right."""
    answers = _answers()
    if not (programs := answers.programs(function)):
        if syntax_error := answers.syntax_error_in(function):
            fail(syntax_error)
        if answers.is_stub(function):
            raise NotStartedError
        fail(f"No cell of the saved notebook defines {function}. Was it renamed?")
    problems = [_problem(function, program, number) for number, program in enumerate(programs)]
    if all(problems):
        if "is not written yet" in str(problems[0]):
            raise NotStartedError
        fail(str(problems[0]))


def run_test_cell(name: str) -> None:
    if problem := _problems_of_test_cells()[name]:
        if problem == _UNWRITTEN:
            raise NotStartedError
        fail(problem)


@cache
def _problems_of_test_cells() -> dict[str, str | None]:
    """Your cells run from the top, with the visible part of each test cell in its place."""
    module, problems = load_source("display = print", "the notebook"), {}
    module.__name__ = "__main__"
    is_untouched = {c.source.strip() for c in saved_cells()} >= {
        b.strip() for b in LAYOUT.outline.blanks.values()
    }
    for name, cells in cells_before_tests(saved_cells(), LAYOUT.outline).items():
        for file, source in cells.items():
            run(source, file, module)
        source = plain_python(LAYOUT.outline.test_cells[name])
        test = partial(exec, compile(source, name, "exec"), vars(module))
        vars(module).setdefault("expect", expect)
        error = Run(test, watch_libraries=False).finish_within(LIMITS["large_call_seconds"]).error
        problems[name] = None
        if isinstance(error, NotImplementedError) or (error and is_untouched):
            problems[name] = _UNWRITTEN
        elif error:
            lines = [
                f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == name
            ]
            line = source.split("\n")[lines[-1] - 1].strip() if lines else name
            problems[name] = f"{line}\n{what_happened(error)}"
    return problems


@cache
def saved_cells() -> list[Cell]:
    if LAYOUT.notebook not in packed().files:
        fail(f"{LAYOUT.notebook} is missing. Save it beside README.md, under that name.")
    if damage := packed().damage:
        fail(f"{LAYOUT.notebook} is damaged: {damage}. `python submit.py` says how to fix it.")
    return read_cells(packed().files[LAYOUT.notebook])


@cache
def _answers() -> CodeAnswers:
    return CodeAnswers(saved_cells(), LAYOUT.outline)


def _problem(function: str, program: Program, number: int) -> str | None:
    if syntax_error := program.definition.syntax_error(function):
        return syntax_error
    module = load_source(program.source, f"answer {function} {number}")
    if not hasattr(module, function):
        return f"The line that defines {function} fails. Run its cell to see why."
    names = {"np": np, "pd": pd, "expect": expect, "print": lambda *_: None}
    try:
        exec(LAYOUT.outline.tests[function], {**names, function: _timed(module, function)})
    except CheckFailed as error:
        return str(error)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        advice = "\nIt must work from its arguments (rule N0)." * isinstance(error, NameError)
        return f"{function} {what_happened(error)}{advice}"
    return None


def _timed(module: Any, name: str) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        run = Run(partial(getattr(module, name), *arguments), watch_libraries=False)
        if error := run.finish_within(LIMITS["call_seconds"]).error:
            raise error
        return run.value

    call.__name__ = name
    return call
