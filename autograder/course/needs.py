"""What each task and each cell of the notebook cannot do without.

It is read from the reference's code. What code cannot show is stated: by `[needs]` in the
description, and by `goes_with` in a cell's metadata, which names cells, parts or tasks.
"""

import ast
import re
from collections.abc import Collection, Mapping
from functools import cache
from itertools import pairwise

from autograder.common.names import bound_by, reached
from autograder.common.notebook.statements import statements_of
from autograder.common.source import lines_of
from autograder.course.description import Assignment, part_of
from autograder.course.tasks import all_tasks, master_document, reference_source, task_of_cell

Needs = dict[str, set[str]]


def needs_of_tasks(assignment: Assignment) -> Needs:
    """For each task, the parts and tasks that it needs, directly or through others."""
    uses = _uses(assignment)
    known = {*all_tasks(assignment), *(part.name for part in assignment.described_parts)}
    return {name: (_reached(name, uses) & known) - {name} for name in sorted(known)}


def needs_of_cells(assignment: Assignment) -> Needs:
    """By cell id. A cell that needs something omitted is left out of the notebook."""
    uses = _uses(assignment)
    known = {*all_tasks(assignment), *(part.name for part in assignment.described_parts)}
    cells = master_document(assignment)["cells"]
    return {cell["id"]: _reached(_cell(cell["id"]), uses) & known for cell in cells}


def names_used_by(assignment: Assignment, tasks: Collection[str]) -> set[str]:
    """The top-level names of the reference, as `module.name`, that these functions rest on.

    The search ends at any other task, since a student writes that one with helpers of their own.
    """
    others = set(all_tasks(assignment)) - set(tasks)
    uses = {name: used for name, used in uses_in_modules(assignment).items() if name not in others}
    return {name for task in tasks for name in _reached(task, uses)}


def _uses(assignment: Assignment) -> Needs:
    uses = uses_in_modules(assignment) | _uses_in_notebook(assignment)
    tasks = all_tasks(assignment)
    for name, needed in assignment.needs.items():
        for task in (name, *(task for task in tasks if part_of(task) == name)):
            uses.setdefault(task, set()).update(needed)
    return uses


def uses_in_modules(assignment: Assignment) -> Needs:
    modules = _modules(assignment)
    return {
        name: set(used)
        for module in modules
        for name, used in _read_module(
            module, reference_source(assignment, f"{module}.py"), modules
        )
    }


@cache
def _read_module(module: str, source: str, modules: tuple[str, ...]) -> list[tuple[str, set[str]]]:
    lines, uses = source.splitlines(keepends=True), []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.ImportFrom):
            for alias in statement.names:
                origin = f"{statement.module}.{alias.name}"
                uses.append((f"{module}.{alias.asname or alias.name}", {origin}))
            continue
        code = "".join(lines[lines_of(statement).start - 1 : statement.end_lineno])
        used = {f"{module}.{name}" for name in _symbols(code)[1]} | _attributes(code, modules)
        uses += [(f"{module}.{name}", used) for name in bound_by(statement)]
    return uses


def _uses_in_notebook(assignment: Assignment) -> Needs:
    cells = master_document(assignment)["cells"]
    ids = {cell["id"] for cell in cells}
    uses: Needs = {}
    defined_in: dict[str, str] = {}
    for cell in cells:
        used = uses[_cell(cell["id"])] = set()
        used |= {_cell(n) if n in ids else n for n in cell["metadata"].get("goes_with", [])}
        if task := task_of_cell(assignment, cell):
            used.add(task)
        if cell["cell_type"] == "code" and not cell["metadata"].get("nbgrader", {}).get("grade"):
            own, read = _symbols(cell["source"])
            used |= {defined_in[name] for name in read - own if name in defined_in}
            used |= _attributes(cell["source"], _modules(assignment))
            defined_in |= dict.fromkeys(own, _cell(cell["id"]))
    for prompt, answer in pairwise(cells):
        if answer["cell_type"] == "markdown" and (task := task_of_cell(assignment, answer)):
            if task not in assignment.questions:  # A course's own text may ask about anything.
                uses[task] = uses[_cell(prompt["id"])]
            uses[_cell(prompt["id"])] = {task}
    return uses


@cache
def _symbols(code: str) -> tuple[frozenset[str], frozenset[str]]:
    """The global names that the code defines, and those that it reads."""
    statements = statements_of(code)
    return frozenset(n for s in statements for n in s.sets), frozenset(
        n for s in statements for n in s.needs
    )


def _attributes(code: str, modules: tuple[str, ...]) -> set[str]:
    """Each `module.name` in the code."""
    return set(re.findall(rf"(?<![\w.])(?:{'|'.join(modules)})\.\w+", code))


def _modules(assignment: Assignment) -> tuple[str, ...]:
    return tuple(part.name for part in assignment.described_parts if part.kind == "module")


def _cell(cell_id: str) -> str:
    """A cell may have the name of a part."""
    return f"cell {cell_id}"


def _reached(start: str, uses: Mapping[str, set[str]]) -> set[str]:
    return set(reached([start], lambda name: uses.get(name, ())))
