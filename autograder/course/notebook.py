"""The master notebook as one course sets it. Its text is still a template."""

import re
import textwrap
from itertools import count, pairwise
from typing import Any

from autograder.course.description import Assignment
from autograder.course.needs import needs_of_cells
from autograder.course.tasks import (
    SOLUTION,
    NotebookCell,
    master_document,
    short_name,
    task_of_cell,
)

SECTION = re.compile(r"\A## (\d+\. )?")
GUIDE_HEADING = "**Marking guide**"
HIDDEN_TESTS = re.compile(
    r"^[ \t]*### BEGIN HIDDEN TESTS\n(?P<code>.*?)### END HIDDEN TESTS\n?", re.DOTALL | re.MULTILINE
)
MARK_SCHEME = re.compile(r"### BEGIN MARK SCHEME\n(.*?)### END MARK SCHEME\n?", re.DOTALL)
_NUMBER = re.compile(r"(?<=\A### Question )\d+")
_MORE = {"cell_type": "markdown", "id": "more_questions", "source": "## More questions"}


def course_notebook(assignment: Assignment) -> dict[str, Any]:
    """Without the cells that need something omitted, and with the course's own questions."""
    document = master_document(assignment)
    cells = document["cells"]
    if assignment.omitted:
        needs = needs_of_cells(assignment)
        cells = [cell for cell in cells if all(map(assignment.has, needs[cell["id"]]))]
        cells = _without_empty_sections(cells)
    cells, numbers = _with_questions(cells, assignment), count(1)
    for cell in cells if assignment.omitted or assignment.questions or assignment.optional else ():
        cell["source"] = _NUMBER.sub(lambda _: str(next(numbers)), cell["source"])
    return {**document, "cells": cells}


def blanked(source: str, kind: str) -> str:
    """An answer cell as students get it."""
    stub = (
        "# YOUR CODE HERE\nraise NotImplementedError()\n"
        if kind == "code"
        else "YOUR ANSWER HERE\n"
    )
    source = MARK_SCHEME.sub("", source) + "\n"
    text, found = SOLUTION.subn(lambda block: textwrap.indent(stub, block["indent"]), source)
    return (text if found else stub).rstrip("\n")


def _with_questions(cells: list[NotebookCell], assignment: Assignment) -> list[NotebookCell]:
    """New questions go last, under one heading, but before a closing cell with the id `end`."""
    for task, question in assignment.questions.items():
        tasks = [task_of_cell(assignment, cell) for cell in cells]
        if task in tasks:
            end = tasks.index(task) + 1
            start, points = end - 2, cells[end - 1]["metadata"]["nbgrader"]["points"]
        else:
            ids = [cell["id"] for cell in cells]
            start = end = ids.index("end") if "end" in ids else len(cells)
            if _MORE["id"] not in ids:
                cells.insert(start, {**_MORE, "metadata": {}})
                start = end = start + 1
            points = question.points or 1
        cells[start:end] = _question_cells(short_name(task), question, points)
        if end > start:  # Its name is still that of the question that it replaces.
            cells[end - 1]["metadata"]["topic"] = "written answer"
    return cells


def _question_cells(name: str, question: Any, points: float) -> list[NotebookCell]:
    grading = {"grade_id": name, "points": points, "schema_version": 3}
    grading |= {"grade": True, "solution": True, "locked": False, "task": False}
    guide = f"{GUIDE_HEADING}\n\n{question.marking_guide}"
    prompt = {"id": f"{name}_prompt", "metadata": {"verbatim": True}}
    answer = {"id": name, "metadata": {"verbatim": True, "nbgrader": grading}}
    prompt["source"] = f"### Question 0 ({points:g} points)\n\n{question.prompt}"
    answer["source"] = (
        f"### BEGIN SOLUTION\nAny answer that staff accept.\n\n{guide}\n### END SOLUTION"
    )
    return [{"cell_type": "markdown", **cell} for cell in (prompt, answer)]


def _without_empty_sections(cells: list[NotebookCell]) -> list[NotebookCell]:
    return [
        cell
        for cell, below in pairwise([*cells, {"source": ""}])
        if not (re.match(r"## \d", cell["source"]) and SECTION.match(below["source"]))
    ]
