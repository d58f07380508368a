"""What the master notebook asks: its exercises, written questions and rules."""

import json
import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from autograder import paths
from autograder.judge.notebook.cells import Cell, cells_of
from autograder.results import Check

MASTER = paths.MASTER_NOTEBOOK
RULE = re.compile(r"^- \*\*(N\d+)\*\* (.+)$", re.MULTILINE)
MARKING_GUIDE = re.compile(r"\*\*Marking guide\*\*\s+(.*)\n### END SOLUTION", re.DOTALL)


@dataclass(frozen=True)
class Exercise:
    """A function to write. Its answer cell's id is `function`, its test cell's `test_function`."""

    function: str
    points: int
    test_source: str

    @property
    def id(self) -> str:
        return f"notebook.{self.function}"

    def blank_check(self) -> Check:
        return Check(
            id=self.id,
            part="notebook",
            function=self.function,
            title=f"{self.function} follows the notebook's rules",
            rule=cite(re.findall(r'"(N\d+)"', self.test_source)[0]),
            max_score=self.points,
        )


@dataclass(frozen=True)
class Question:
    """A written question. `id` names its check, and `cell_id` its answer cell in nbgrader."""

    cell_id: str
    prompt: str
    points: int
    marking_guide: str

    @property
    def id(self) -> str:
        return f"written.{self.cell_id}"

    @property
    def heading(self) -> str:
        return self.prompt.lstrip("# ").partition(" (")[0]

    def blank_check(self) -> Check:
        title = f"{self.heading}: {self.cell_id.replace('_', ' ')}"
        return Check(id=self.id, part="written", title=title, max_score=self.points)


@cache
def master_cells() -> tuple[Cell, ...]:
    return tuple(cells_of(json.loads(MASTER.read_bytes())))


@cache
def exercises() -> tuple[Exercise, ...]:
    return tuple(
        Exercise(cell.grade_id.removeprefix("test_"), cell.points, cell.source)
        for cell in master_cells()
        if cell.points and cell.kind == "code"
    )


@cache
def written_questions() -> tuple[Question, ...]:
    """Each answer cell's prompt is the cell above it."""
    return tuple(
        Question(cell.grade_id, above.source, cell.points, MARKING_GUIDE.findall(cell.source)[0])
        for above, cell in pairwise(master_cells())
        if cell.points and cell.kind == "markdown"
    )


@cache
def notebook_rules() -> dict[str, str]:
    """The rules that the notebook states, such as {"N1": text}."""
    return dict(RULE.findall("\n".join(cell.source for cell in master_cells())))


def cite(rule: str) -> str:
    return f"{rule}: {notebook_rules()[rule]}"


def blank_checks() -> list[Check]:
    graded: list[Exercise | Question] = [*exercises(), *written_questions()]
    return [each.blank_check() for each in graded]
