"""What one call of an answer came to, in words for the student.

A worker's own words are shown only for the notebook's visible examples. Of a hidden case, the
student learns the rule and the kind of failure.
"""

import reprlib
from typing import Any

import numpy as np
import pandas as pd

from autograder.judge.notebook.cases import Case, comparison
from autograder.judge.notebook.slicing import Program
from autograder.results import Example, Outcome
from autograder.sandbox.messages import Accident, Reply
from autograder.sandbox.wire import Opaque

Verdict = dict[str, Any]  # Fields of a Check.

_ACCIDENTS: dict[str, tuple[Outcome, str]] = {
    "timeout": ("timeout", "ran too long. Look for a loop that never ends"),
    "idle": ("timeout", "slept or waited too long"),
    "deadline": ("timeout", "was not finished when grading ran out of time"),
    "memory": ("out_of_memory", "used too much memory"),
    "output": ("error", "printed far too much"),
    "disk": ("error", "wrote too much to disk"),
    "too_large": ("failed", "returned something far too large"),
    "crashed": ("error", "ended the program"),
    "missing": ("error", "could not be defined; see the notes"),
    "raised": ("error", "raised an exception"),
}
_ELSEWHERE = "passes the notebook's examples, but on another input it"
_short = reprlib.Repr()
_short.maxlist = _short.maxdict = 30
_short.maxstring = _short.maxother = 80
_short.maxlevel = 3


def not_written(function: str) -> Verdict:
    return {"outcome": "not_attempted", "message": f"{function} is not written yet."}


def on_visible(case: Case, answer: Reply | Accident, program: Program, module: str) -> Verdict:
    """Empty if the answer is right."""
    if isinstance(answer, Accident):
        if "NotImplementedError" in answer.classes:
            return not_written(case.function)
        outcome, cause = _cause(answer)
        if answer.kind == "raised" and answer.classes:
            cause = f"raised {answer.classes[0]}: {answer.detail}".removesuffix(": ")
        return {
            "outcome": outcome,
            "message": f"{case.function} {cause.removesuffix('.')}.",
            "rule": "N0" if "NameError" in answer.classes else case.rule,
            "example": _example(case, "nothing"),
            "traceback": _traceback(answer, program, module),
        }
    if problem := _problem(case, answer):
        example = _example(case, _as_code(answer.value))
        hint = "Is a return missing? Printing is not returning." if answer.value is None else None
        return _failed(
            f"{case.function} returned {problem}.", case.rule, example=example, hint=hint
        )
    if answer.changed:
        return _failed(f"{case.function} changed its argument. Work on a copy.", "N0")
    return {}


def on_hidden(case: Case, answer: Reply | Accident) -> Verdict:
    """Empty if the answer is right."""
    if isinstance(answer, Accident):
        outcome, cause = _cause(answer)
        return _failed(f"{case.function} {_ELSEWHERE} {cause}.", case.rule, outcome=outcome)
    if _problem(case, answer):
        return _failed(f"{case.function} {_ELSEWHERE} breaks rule {case.rule}.", case.rule)
    if answer.changed:
        return _failed(f"{case.function} {_ELSEWHERE} changed its argument.", "N0")
    return {}


def _failed(message: str, rule: str, **fields: Any) -> Verdict:
    return {"outcome": "failed", "message": message, "rule": rule, **fields}


def _cause(accident: Accident) -> tuple[Outcome, str]:
    return _ACCIDENTS.get(accident.kind, ("error", "broke its connection to the grader"))


def _problem(case: Case, reply: Reply) -> str | None:
    if isinstance(reply.value, Opaque):
        return f"a value of type {reply.value.type_name}"
    return comparison()(reply.value, case.expected)


def _example(case: Case, returned: str) -> Example:
    call = f"{case.function}({', '.join(map(_as_code, case.arguments))})"
    return Example(call=call, returned=returned, expected=_as_code(case.expected))


def _traceback(accident: Accident, program: Program, module: str) -> str | None:
    lines = []
    for frame in accident.frames:
        if frame.file != module:
            lines.append(f"{frame.file}, line {frame.line}, in {frame.function}")
        elif found := program.locate(frame.line):
            lines.append(f"{found[0]}, in {frame.function}\n    {found[1][:200]}")
    return "\n".join(lines) or None


def _as_code(value: Any) -> str:
    """Python that rebuilds a small value."""
    if isinstance(value, pd.DataFrame):
        corner = value.iloc[:31, :21]
        columns = {name: column.tolist() for name, column in corner.items()}
        index = corner.index.tolist()
        is_default = corner.index.equals(pd.RangeIndex(len(index)))
        suffix = "" if is_default else f", index={_short.repr(index)}"
        pairs = (f"{_short.repr(name)}: {_short.repr(cells)}" for name, cells in columns.items())
        return f"pd.DataFrame({{{', '.join(pairs)}}}{suffix})"
    if isinstance(value, np.ndarray | pd.Series):
        maker = "np.array" if isinstance(value, np.ndarray) else "pd.Series"
        return f"{maker}({_short.repr(value.tolist()) if value.size < 1000 else '...'})"
    return f"a {value.type_name}" if isinstance(value, Opaque) else _short.repr(value)
