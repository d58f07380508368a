"""The notebook of a release: the master with this course's text and points, solved or not."""

import hashlib
import json
import re
from collections.abc import Callable
from itertools import count
from typing import Any

from autograder.authoring.release.sections import NUMBER
from autograder.authoring.release.wording import Wording
from autograder.course.notebook import (
    GUIDE_HEADING,
    HIDDEN_TESTS,
    MARK_SCHEME,
    blanked,
    course_notebook,
)
from autograder.course.stubs import GIVEN_REMARK
from autograder.course.tasks import SOLUTION, NotebookCell, task_of_cell
from autograder.course.terms import terms_of

_FOR_EXPECT = {
    "expect": "from course_checks import expect",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
}
_POINTS_IN_HEADING = re.compile(r" \([\d.]+ points?\)$")


def course_master(wording: Wording) -> dict[str, Any]:
    """With its answers and hidden tests, as nbgrader takes it."""
    assignment = wording.assignment
    document = course_notebook(assignment)
    tasks = [task_of_cell(assignment, cell) for cell in document["cells"]]
    sections, cells, master = count(1), [], wording.course.master
    code = "\n".join(cell.source for cell in master.cells if cell.kind == "code")
    tests = [] if "def expect(" in code else [exercise.cell_id for exercise in master.exercises]
    for cell, task, task_below in zip(document["cells"], tasks, [*tasks[1:], None], strict=True):
        metadata = cell["metadata"]
        if cell["cell_type"] == "code":
            cell["source"] = _code(cell, wording)
            if cell["id"] in tests and re.search(r"(?<!def )\bexpect\(", cell["source"]):
                cell["source"] = _with_its_imports(cell["source"], code)
        elif master.is_ours:
            cell["source"] = NUMBER.sub(lambda _: str(next(sections)), cell["source"])
            cell["source"] = _text(cell, None if task else task_below, wording)
        if task and not assignment.counts(task):
            if metadata.pop("nbgrader").get("grade"):
                continue
            remarked = rf"\g<indent>{GIVEN_REMARK}\n\g<code>"
            cell["source"] = SOLUTION.sub(remarked, cell["source"] + "\n").rstrip()
        elif task and (metadata["nbgrader"].get("grade") or metadata["nbgrader"].get("task")):
            metadata["nbgrader"]["points"] = wording.points(task)
        for name in ("goes_with", "topic", "values", "verbatim", "works_on"):
            metadata.pop(name, None)
        # By these the grader knows a cell, and its own text in it, under any later wording.
        metadata["released_as"] = cell["id"]
        if cell["id"].endswith("_prompt"):
            metadata["prompt"] = cell["source"]
        cells.append(cell)
    metadata = {**document.get("metadata", {}), "course_terms": terms_of(wording.settings)}
    return {**document, "metadata": metadata, "cells": cells}


def unsolved_notebook(wording: Wording) -> str:
    """What `nbgrader generate_assignment` would release, without the need for nbgrader."""
    return _for_students(wording, _blank)


def solved_notebook(wording: Wording) -> str:
    """The same, with the master's answers typed in."""
    return _for_students(wording, _answer)


def as_json(document: dict[str, Any]) -> str:
    """As Jupyter would save it."""
    cells = [{**c, "source": c["source"].splitlines(keepends=True)} for c in document["cells"]]
    return (
        json.dumps({**document, "cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
        + "\n"
    )


def _text(cell: NotebookCell, task_below: str | None, wording: Wording) -> str:
    """The heading above an answer cell ends with its points. A course's own text is no template."""
    heading, line_break, rest = cell["source"].partition("\n")
    bare = _POINTS_IN_HEADING.sub("", heading) if task_below else heading
    text = bare + line_break + rest
    if not cell["metadata"].get("verbatim"):
        text = wording.fill(text, f"the notebook's cell {cell['id']}")
    if not task_below or bare == heading:
        return text
    if not wording.assignment.counts(task_below):
        return text.replace(bare, bare.replace("Your turn", "Already written"), 1)
    return text.replace(bare, f"{bare} ({wording.worth(task_below)})", 1)


def _code(cell: NotebookCell, wording: Wording) -> str:
    """`values` in the metadata maps a variable of the cell to the template expression for it."""
    source = cell["source"]
    for name, expression in cell["metadata"].get("values", {}).items():
        line = f"{name} = {json.dumps(wording.value_of(expression), ensure_ascii=False)}"
        source = re.sub(rf"(?m)^{name} = .*$", line.replace("\\", r"\\"), source)
    omitted = {f"import {name}" for name in wording.assignment.omitted}
    return "\n".join(line for line in source.split("\n") if line not in omitted)


def _for_students(wording: Wording, fill_in: Callable[[NotebookCell], str]) -> str:
    document = course_master(wording)
    for cell in document["cells"]:
        if cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
        if grading := cell["metadata"].get("nbgrader"):
            cell["source"] = MARK_SCHEME.sub("", HIDDEN_TESTS.sub("", cell["source"])).rstrip("\n")
            cell["metadata"]["deletable"] = False
            if not grading.get("solution"):
                cell["metadata"]["editable"] = False
            grading |= {"cell_type": cell["cell_type"], "checksum": _checksum(cell)}
            cell["source"] = fill_in(cell) if grading.get("solution") else cell["source"]
    return as_json(document)


def _blank(cell: NotebookCell) -> str:
    return blanked(cell["source"], cell["cell_type"])


def _with_its_imports(source: str, notebook: str) -> str:
    """`expect` and what its checks may use, where the author has not imported them."""
    lines = (line for name, line in _FOR_EXPECT.items() if re.search(rf"\b{name}[.(]", source))
    missing = [
        line for line in lines if not re.search(rf"import .*\b{line.split()[-1]}\b", notebook)
    ]
    if "rng." in source and not re.search(r"\brng =", source):
        missing.append("import numpy\nrng = numpy.random.default_rng(0)")
    return "\n".join([*missing, source])


def _answer(cell: NotebookCell) -> str:
    return SOLUTION.sub(r"\g<code>", cell["source"] + "\n").partition(GUIDE_HEADING)[0].rstrip()


def _checksum(cell: NotebookCell) -> str:
    """nbgrader's, by which it knows a cell that the student has not changed."""
    grading = cell["metadata"]["nbgrader"]
    grade, solution = bool(grading.get("grade")), bool(grading.get("solution"))
    locked = not solution and bool(grade or grading.get("locked"))
    source = _blank(cell) if solution else cell["source"]
    fields = [source, cell["cell_type"], grade, solution, locked, grading["grade_id"]]
    fields += [float(grading["points"])] if grade else []
    return hashlib.md5("".join(map(str, fields)).encode(), usedforsecurity=False).hexdigest()
