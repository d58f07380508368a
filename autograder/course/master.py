"""What the master notebook asks: its exercises, written questions and rules."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from autograder.common.notebook.cells import Cell, cells_of, read_cells
from autograder.common.notebook.outline import Outline, opening
from autograder.course.description import Assignment
from autograder.course.notebook import course_notebook
from autograder.course.rubric import rules_in
from autograder.results import Check
from autograder.rounding import Points

HIDDEN_TESTS_BEGIN = "### BEGIN HIDDEN TESTS"
_MARKING_GUIDE = re.compile(r"\*\*Marking guide\*\*\s+(.*)\n### END SOLUTION", re.DOTALL)
# Outlines of notebooks that were released before each cell recorded its own id and prompt.
_EARLIER_OUTLINES = "earlier_outlines/*.json"


@dataclass(frozen=True)
class Exercise:
    """A function to write. Its answer cell's id is `function`, its test cell's `test_function`."""

    part: str
    function: str
    points: Points
    test_source: str

    @property
    def id(self) -> str:
        return f"{self.part}.{self.function}"


@dataclass(frozen=True)
class Question:
    """A written question. `id` names its check, and `cell_id` its answer cell in nbgrader."""

    part: str
    cell_id: str
    prompt: str
    points: Points
    marking_guide: str
    topic: str = ""

    @property
    def id(self) -> str:
        return f"{self.part}.{self.cell_id}"

    @property
    def heading(self) -> str:
        return self.prompt.lstrip("# ").partition(" (")[0]

    @property
    def text(self) -> str:
        """Without its heading, whose points a course may have changed."""
        return (
            self.prompt.partition("\n")[2].strip() if self.prompt.startswith("#") else self.prompt
        )

    def blank_check(self) -> Check:
        title = f"{self.heading}: {self.topic or self.cell_id.replace('_', ' ')}"
        return Check(id=self.id, part=self.part, title=title, max_score=self.points)


class Master:
    """The master notebook as one course sets it. An assignment with none has an empty one."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self.cells: list[Cell] = []
        self.exercises: list[Exercise] = []
        self.questions: list[Question] = []
        if assignment.notebook:
            self._read()
        self.rules = rules_in("\n".join(cell.source for cell in self.cells))

    def cite(self, rule: str) -> str | None:
        return f"{rule}: {self.rules[rule]}" if rule in self.rules else None

    def blank_checks(self) -> list[Check]:
        checks = [self.blank_check(exercise) for exercise in self.exercises]
        return checks + [question.blank_check() for question in self.questions]

    def blank_check(self, exercise: Exercise) -> Check:
        return Check(
            id=exercise.id,
            part=exercise.part,
            function=exercise.function,
            title=f"{exercise.function} follows the notebook's rules",
            rule=self.cite(re.findall(r'"(N\d+)"', exercise.test_source)[0]),
            max_score=exercise.points,
        )

    @cached_property
    def released_outline(self) -> Outline:
        """Of the notebook that this course hands out."""
        return Outline(
            imports="\n".join(cell.source for cell in self.cells if cell.grade_id == "imports"),
            tests={
                exercise.function: exercise.test_source.partition(HIDDEN_TESTS_BEGIN)[0]
                for exercise in self.exercises
            },
            prompts={question.cell_id: [question.prompt] for question in self.questions},
            cell_ids=[cell.id for cell in self.cells],
            openings=_openings(self.cells),
        )

    @cached_property
    def outline(self) -> Outline:
        """Students may also have a copy from before the course was changed."""
        assignment, now = self._assignment, self.released_outline
        files = sorted(assignment.folder.glob(_EARLIER_OUTLINES))
        outlines = [now, *(Outline(**json.loads(file.read_bytes())["outline"]) for file in files)]
        if assignment.master_notebook:
            whole = read_cells(assignment.master_notebook.read_bytes())
            prompts = {below.grade_id: [cell.source] for cell, below in pairwise(whole)}
            ids = [cell.id for cell in whole]
            outlines.append(Outline(prompts=prompts, cell_ids=ids, openings=_openings(whole)))
        return Outline(
            imports=now.imports,
            tests=now.tests,
            prompts={
                name: [wording for each in outlines for wording in each.prompts.get(name, [])]
                for name in now.prompts
            },
            cell_ids=[name for each in outlines for name in each.cell_ids],
            openings={key: name for each in outlines[::-1] for key, name in each.openings.items()},
        )

    def _read(self) -> None:
        """Each answer cell's prompt is the cell above it."""
        document = course_notebook(self._assignment)
        self.cells = cells_of(document)
        above = ""
        for cell, entry in zip(self.cells, document["cells"], strict=True):
            grading = entry["metadata"].get("nbgrader", {})
            if grading.get("grade") and cell.kind == "code":
                part = self._assignment.part_of_kind("notebook") or "notebook"
                function = cell.grade_id.removeprefix("test_")
                self.exercises.append(Exercise(part, function, grading["points"], cell.source))
            elif grading.get("grade") and cell.kind == "markdown":
                part = self._assignment.part_of_kind("written") or "written"
                guide = "".join(_MARKING_GUIDE.findall(cell.source))
                topic = entry["metadata"].get("topic", "")
                question = Question(part, cell.grade_id, above, grading["points"], guide, topic)
                self.questions.append(question)
            above = cell.source


def _openings(cells: Sequence[Cell]) -> dict[str, str]:
    return {opening(c): c.id for c in cells if not c.source.startswith("### BEGIN SOLUTION")}
