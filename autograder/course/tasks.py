"""The tasks of an assignment, and the names by which a course file may call them.

A task is a function, a written question or a plugin's check. Its full name is `part.name`.
All of this is read from the reference's text, so that it needs no heavy library.
"""

import ast
import json
import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from typing import Any

from autograder.common.names import DEFINITIONS, bound_by
from autograder.course.description import QUIZ, Assignment, part_of
from autograder.errors import SetupError

NotebookCell = dict[str, Any]
SOLUTION = re.compile(
    r"^(?P<indent> *)### BEGIN SOLUTION\n(?P<code>.*?)^ *### END SOLUTION\n",
    re.MULTILINE | re.DOTALL,
)
# nbgrader takes any line that holds these words.
_REGION = re.compile(
    r"^([ \t]*).*?((?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)).*", re.MULTILINE
)


def all_tasks(assignment: Assignment) -> list[str]:
    """Those of every described part, whether or not this course sets them."""
    in_notebook = [task_of_cell(assignment, cell) for cell in master_document(assignment)["cells"]]
    tasks = []
    for part in assignment.described_parts:
        names = list(part.checks)
        if part.kind == "module":
            names = list(functions_to_write(reference_source(assignment, f"{part.name}.py")))
        tasks += [f"{part.name}.{name}" for name in names]
        tasks += [task for task in in_notebook if task and part_of(task) == part.name]
    return list(dict.fromkeys(tasks))


def graded_separately(assignment: Assignment) -> list[str]:
    """The parts, and the notebook's tasks, that the judge looks at. It skips omitted ones."""
    in_notebook = [task_of_cell(assignment, cell) for cell in master_document(assignment)["cells"]]
    tasks = {task for task in (*in_notebook, *assignment.questions) if task}
    return [*assignment.part_names, *sorted(filter(assignment.has, tasks))]


def usual_form(assignment: Assignment) -> Assignment:
    """As a course file with no choices would set it."""
    return assignment.without(assignment.optional).model_copy(update={"questions": {}})


def full_name(typed: str, assignment: Assignment, tasks: Sequence[str]) -> str:
    """The part or task that was meant. A part wins over a function of the same name."""
    name = typed.strip().removesuffix("()").removesuffix(".py").lower()
    parts = [part.name for part in assignment.described_parts]
    found = [known for known in (*parts, *tasks) if known.lower() == name]
    found = found or [task for task in tasks if short_name(task).lower() == name]
    found = found or ([QUIZ] if name == QUIZ else [])
    if len(found) == 1:
        return found[0]
    if found:
        raise ValueError(f"{typed!r} could be {' or '.join(found)}. Write one of these in full")
    close = get_close_matches(name, [*parts, *map(short_name, tasks), *tasks], n=1)
    advice = f"Did you mean {close[0]}?" if close else f"The parts are: {', '.join(parts)}"
    raise ValueError(f"{typed!r} is not a part, a function or a question. {advice}")


def short_name(task: str) -> str:
    return task.rpartition(".")[2]


def reference_source(assignment: Assignment, file: str) -> str:
    path = assignment.folders.reference / file
    source = path.read_text(encoding="utf-8-sig").rstrip() + "\n"
    try:
        functions_to_write(source)
    except SyntaxError as error:
        raise SetupError(f"Fix {path}, line {error.lineno}: {error.msg}.") from error
    return source


@cache
def functions_to_write(source: str) -> dict[str, ast.stmt]:
    """The top-level functions, classes and values that have a solution block inside them.

    In a module with no such block, they are its public functions and classes.
    """
    starts = [source.count("\n", 0, block.start()) + 1 for block in SOLUTION.finditer(source)]
    return {
        name: statement
        for statement in ast.parse(source).body
        for name in bound_by(statement)
        if any(statement.lineno < start <= (statement.end_lineno or 0) for start in starts)
        or not (starts or name.startswith("_") or not isinstance(statement, DEFINITIONS))
    }


def master_document(assignment: Assignment) -> dict[str, Any]:
    """The master notebook, with each cell's source as one text, an id, and our form of markers."""
    if not assignment.master_notebook:
        return {"cells": []}
    try:
        document = json.loads(assignment.master_notebook.read_bytes())
        for number, cell in enumerate(document["cells"], 1):
            source = "".join(cell["source"]).replace("\r\n", "\n")
            cell["source"] = _REGION.sub(r"\1### \2", source)
            grade_id = cell.setdefault("metadata", {}).get("nbgrader", {}).get("grade_id")
            cell["id"] = grade_id or cell.get("id") or f"cell-{number}"
    except (ValueError, LookupError, TypeError) as error:
        raise SetupError(f"{assignment.master_notebook} is no notebook: {error}") from error
    return document | {"nbformat_minor": max(document.get("nbformat_minor", 5), 5)}


def is_marked_by_hand(cell: NotebookCell) -> bool:
    grading = cell["metadata"].get("nbgrader", {})
    is_an_answer = grading.get("grade") and grading.get("solution")
    return bool(is_an_answer or grading.get("task") or cell["cell_type"] != "code")


def task_of_cell(assignment: Assignment, cell: NotebookCell) -> str | None:
    """The task that an answer cell or a test cell belongs to. A plugin's cell names it."""
    if task := cell["metadata"].get("works_on"):
        return str(task)
    grading = cell["metadata"].get("nbgrader", {})
    if not (grading.get("solution") or grading.get("grade") or grading.get("task")):
        return None
    if not is_marked_by_hand(cell):
        return f"{assignment.part_of_kind('notebook')}.{grading['grade_id'].removeprefix('test_')}"
    return f"{assignment.part_of_kind('written')}.{grading['grade_id']}"
