"""What the master notebook asks: its exercises, written questions and rules."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NoReturn

from autograder.common.notebook.cells import Cell, cells_of
from autograder.common.notebook.outline import Outline, opening
from autograder.course.description import QUIZ, Assignment
from autograder.course.notebook import HIDDEN_TESTS, MARK_SCHEME, blanked, course_notebook
from autograder.course.rubric import rules_in
from autograder.course.tasks import SOLUTION, NotebookCell, is_marked_by_hand, master_document
from autograder.errors import SetupError
from autograder.results import Check, Kind
from autograder.rounding import Points

HIDDEN_TESTS_BEGIN = "### BEGIN HIDDEN TESTS"
_MARKING_GUIDE = re.compile(r"\*\*Marking guide\*\*\s+(.*)\n### END SOLUTION", re.DOTALL)
# Outlines of notebooks that were released before each cell recorded its own id and prompt.
_EARLIER_OUTLINES = "earlier_outlines/*.json"


@dataclass(frozen=True)
class Exercise:
    """A test cell. One that only calls `expect` is about the function that it is named for.

    Any other `is_ordinary`: it is run as it is, and `function` is just its name.
    """

    part: str
    cell_id: str
    points: Points
    test_source: str
    is_ordinary: bool

    @property
    def function(self) -> str:
        return self.cell_id.removeprefix("test_")

    @property
    def id(self) -> str:
        return f"{self.part}.{self.function}"

    @property
    def visible_source(self) -> str:
        return HIDDEN_TESTS.sub("", self.test_source)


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
        is_heading = self.prompt.startswith("#")
        return (
            self.prompt.lstrip("# ").partition("\n")[0].partition(" (")[0]
            if is_heading
            else "Question"
        )

    @property
    def text(self) -> str:
        """Without its heading, whose points a course may have changed."""
        return (
            self.prompt.partition("\n")[2].strip() if self.prompt.startswith("#") else self.prompt
        )

    def blank_check(self) -> Check:
        title = f"{self.heading}: {self.topic or self.cell_id.replace('_', ' ')}"
        return Check(id=self.id, part=self.part, title=title, max_score=self.points)


QUIZ_QUESTION = Question(
    QUIZ,
    "mark",
    "# Quiz\n\nA few questions on your own code.",
    1,
    "`autograder quiz` writes each student's questions and answers. Mark what they answered in "
    "the lab or on paper.",
    "your own code",
)


class Master:
    """The master notebook as one course sets it. An assignment with none has an empty one."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self.cells: list[Cell] = []
        self.answer_ids: set[str] = set()
        self._locked: dict[str, str] = {}
        self.exercises: list[Exercise] = []
        self.questions: list[Question] = []
        if assignment.notebook:
            self._read()
        self.rules = rules_in("\n".join(cell.source for cell in self.cells))

    @property
    def is_ours(self) -> bool:
        """Whether it was written for this grader. Only then is its text a template."""
        return not all(exercise.is_ordinary for exercise in self.exercises) or any(
            cell.id.endswith("_prompt") for cell in self.cells
        )

    def cite(self, rule: str) -> str | None:
        return f"{rule}: {self.rules[rule]}" if rule in self.rules else None

    def blank_checks(self) -> list[Check]:
        checks = [self.blank_check(exercise) for exercise in self.exercises]
        return checks + [question.blank_check() for question in self.questions]

    def blank_check(self, exercise: Exercise) -> Check:
        check = Check(id=exercise.id, part=exercise.part, max_score=exercise.points)
        if exercise.is_ordinary:
            remark = re.match(r'\s*(?:"""|#+ )\s*([^"\n]+)', exercise.visible_source)
            check.title = remark[1].strip(" .") if remark else f"The test cell {exercise.cell_id}"
        else:
            check.function = exercise.function
            check.title = f"{exercise.function} follows the notebook's rules"
            check.rule = self.cite("".join(re.findall(r'"(N\d+)"', exercise.test_source)[:1]))
        return check

    def is_code(self, cell: Cell) -> bool:
        """Whether it is a code cell that tests nothing."""
        return cell.kind == "code" and all(cell.grade_id != e.cell_id for e in self.exercises)

    @cached_property
    def released_outline(self) -> Outline:
        """Of the notebook that this course hands out."""
        return Outline(
            imports="\n".join(cell.source for cell in self.cells if cell.grade_id == "imports"),
            tests={
                exercise.function: exercise.test_source.partition(HIDDEN_TESTS_BEGIN)[0]
                for exercise in self.exercises
                if not exercise.is_ordinary
            },
            test_cells={e.cell_id: e.visible_source for e in self.exercises if e.is_ordinary},
            locked=self._locked,
            blanks={
                cell.grade_id: blanked(cell.source, cell.kind)
                for cell in self.cells
                if cell.grade_id in self.answer_ids and not self.is_ours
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
            whole = cells_of(master_document(assignment))
            prompts = {below.grade_id: [cell.source] for cell, below in pairwise(whole)}
            ids = [cell.id for cell in whole]
            outlines.append(Outline(prompts=prompts, cell_ids=ids, openings=_openings(whole)))
        return replace(
            now,
            prompts={
                name: [wording for each in outlines for wording in each.prompts.get(name, [])]
                for name in now.prompts
            },
            cell_ids=[name for each in outlines for name in each.cell_ids],
            openings={key: name for each in outlines[::-1] for key, name in each.openings.items()},
        )

    def _read(self) -> None:
        """Each answer cell's prompt is the cell above it. A task cell is its own."""
        document = course_notebook(self._assignment)
        self.cells = cells_of(document)
        above = ""
        for cell, entry in zip(self.cells, document["cells"], strict=True):
            grading = entry["metadata"].get("nbgrader", {})
            if reason := _unsupported(cell, grading):
                self._refuse(cell, reason)
            if grading.get("solution"):
                self.answer_ids.add(cell.grade_id)
            elif grading.get("locked") and not grading.get("grade") and cell.kind == "code":
                self._locked[cell.grade_id] = cell.source
            if grading.get("task") or (grading.get("grade") and is_marked_by_hand(entry)):
                self.questions.append(self._question(cell, entry, above))
            elif grading.get("grade"):
                part, is_ordinary = self._part_for(cell, "notebook"), not self._only_expects(cell)
                exercise = Exercise(part, cell.grade_id, cell.points, cell.source, is_ordinary)
                self.exercises.append(exercise)
            above = cell.source if cell.kind == "markdown" else ""

    def _question(self, cell: Cell, entry: NotebookCell, above: str) -> Question:
        is_task = bool(entry["metadata"]["nbgrader"].get("task"))
        answers = [block["code"] for block in SOLUTION.finditer(cell.source + "\n")]
        others = [
            *MARK_SCHEME.findall(cell.source),
            *(answers or [] if is_task else answers or [cell.source]),
        ]
        guide = "".join(_MARKING_GUIDE.findall(cell.source)) or "\n".join(others).strip()
        prompt = MARK_SCHEME.sub("", cell.source).strip() if is_task else above
        part, topic = self._part_for(cell, "written"), entry["metadata"].get("topic", "")
        return Question(part, cell.grade_id, prompt, cell.points, guide, topic)

    def _only_expects(self, cell: Cell) -> bool:
        is_own = any(re.search(r"(?m)^def expect\(", other.source) for other in self.cells)
        function = cell.grade_id.removeprefix("test_")
        expects = cell.grade_id != function and re.search(
            rf"\bexpect\(\s*{function}\b", cell.source
        )
        return bool(expects and not is_own and not re.search(r"(?m)^\s*assert\b", cell.source))

    def _part_for(self, cell: Cell, kind: Kind) -> str:
        if not (part := self._assignment.part_of_kind(kind)):
            self._refuse(cell, f'needs {{ name = "{kind}", kind = "{kind}" }} among the parts')
        return part

    def _refuse(self, cell: Cell, reason: str) -> NoReturn:
        raise SetupError(f"In {self._assignment.master_notebook}, the cell {cell.id} {reason}.")


def _unsupported(cell: Cell, grading: dict[str, Any]) -> str | None:
    if "### BEGIN SOLUTION" in cell.source and not grading.get("solution"):
        return "has a solution region, but is no answer cell"
    if HIDDEN_TESTS_BEGIN in cell.source and not grading.get("grade"):
        return "has hidden tests, but is no test cell"
    for region in ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME"):
        if cell.source.count(f"### BEGIN {region}") != cell.source.count(f"### END {region}"):
            return f"needs one END {region} for each BEGIN {region}"
    if cell.kind == "code" and grading.get("grade") and not grading.get("solution"):
        if re.search(r"(?m)^\s*### (HASHED )?AUTOTEST", cell.source):
            return "uses AUTOTEST. Run `nbgrader generate_assignment --source_with_tests` first"
        if re.search(
            r"(?m)^\s*(!(?!=)|%%(?!time|capture)|%run|\w+\s*=\s*!)|get_ipython", cell.source
        ):
            return (
                "tests with a shell command or a magic, which cannot be judged outside the notebook"
            )
    return None


def _openings(cells: Sequence[Cell]) -> dict[str, str]:
    return {
        opening(c): c.id
        for c in cells
        if not c.source.startswith("### BEGIN SOLUTION") and c.source.strip()
    }
