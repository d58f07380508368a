"""Your saved notebook, read as the grader reads it: its definitions run, and nothing else."""

import ast
import json
import re
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from selfcheck import FOLDER, NotStartedError, fail
from selfcheck.guard import SMALL_SECONDS, Run, what_happened
from selfcheck.loader import fresh_names

NOTEBOOK = FOLDER / "sentiment.ipynb"
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)
MAGIC = re.compile(r"^[ \t]*(%%?[a-z]\w*( .*)?|![a-z].*)$", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    is_code: bool
    source: str
    name: str
    is_graded: bool
    is_exploration: bool


@cache
def cells() -> list[Cell]:
    """Empty if the notebook is missing or damaged."""
    try:
        return [_cell(entry) for entry in json.loads(NOTEBOOK.read_bytes())["cells"]]
    except (OSError, ValueError, LookupError, TypeError):
        return []


def run_test_cell(cell: Cell, function: str) -> None:
    names = dict(_definitions())
    if function not in names:
        fail(f"The saved notebook does not define {function}. Run its cell to see why.")
    run = Run(partial(exec, cell.source, names), watch_libraries=False)
    error = run.finish_within(SMALL_SECONDS).error
    if isinstance(error, AssertionError):
        if "is not written yet" in str(error):
            raise NotStartedError
        fail(str(error))
    if isinstance(error, NameError):
        fail(f"{function} {what_happened(error)}\nIt must work from its arguments (rule N0).")
    if error:
        fail(f"{function} {what_happened(error)}")


def _cell(entry: dict[str, Any]) -> Cell:
    metadata = entry.get("metadata", {})
    nbgrader = metadata.get("nbgrader", {})
    return Cell(
        is_code=entry["cell_type"] == "code",
        source="".join(entry["source"]),
        name=nbgrader.get("grade_id", ""),
        is_graded=bool(nbgrader.get("points")),
        is_exploration="explore" in metadata.get("tags", []),
    )


@cache
def _definitions() -> dict[str, Any]:
    names = {**fresh_names(), "__name__": "notebook"}
    for cell in cells():
        if cell.is_code and not cell.is_graded and not cell.is_exploration:
            for statement in _statements(cell.source):
                code = compile(ast.Module([statement], []), "<notebook>", "exec")
                Run(partial(exec, code, names), watch_libraries=False).finish_within(SMALL_SECONDS)
    return names


def _statements(source: str) -> list[ast.stmt]:
    for attempt in (source, MAGIC.sub("", source)):
        try:
            compile(attempt, "<notebook>", "exec")
        except (SyntaxError, ValueError):
            continue
        return [node for node in ast.parse(attempt).body if isinstance(node, DEFINITIONS)]
    return []
