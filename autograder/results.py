"""The versioned records of result.json."""

from collections import defaultdict
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from autograder.rounding import Points, total
from autograder.storage import load_json, save_json

Status = Literal["graded", "needs_attention", "grader_error"]
Part = str
Kind = Literal["module", "notebook", "written", "plugin"]
Outcome = Literal[
    "passed",
    "failed",
    "not_attempted",
    "error",
    "timeout",
    "out_of_memory",
    "blocked",
    "needs_marking",
]
# The cause of a hold on work that could not be tried in an environment that might suit it.
UNTRIED_VERSIONS = "environment"
NOT_RUN = ("not_attempted", "blocked")

_LOSS_TITLES: dict[Outcome, str] = {
    "not_attempted": "not started",
    "error": "ends with an error",
    "timeout": "runs out of time",
    "out_of_memory": "runs out of memory",
    "blocked": "could not be checked",
}


class Example(BaseModel):
    """Python that the student can paste, with what it gave and what it should give."""

    call: str
    returned: str
    expected: str


class Location(BaseModel):
    """A line of one of the student's files, by the file's normalised name."""

    file: str
    line: int


class Excerpt(BaseModel):
    """Some lines of one of the student's files. `line` is the number of the first.

    The example `ran` some of them, and `ended` on one, with these `variables`.
    """

    file: str
    line: int
    text: str
    ran: list[int] = []
    ended: int | None = None
    variables: dict[str, str] = {}


class Feedback(BaseModel):
    """What a student is told about one ending. Any field may hold their own text.

    `caused_by` names the functions that are really to blame, with commas between them.
    """

    outcome: Outcome = "blocked"
    rule: str | None = None
    message: str = ""
    hint: str | None = None
    mistake: str | None = None
    caused_by: str | None = None
    example: Example | None = None
    traceback: str | None = None
    location: Location | None = None

    @property
    def culprits(self) -> list[str]:
        return self.caused_by.split(", ") if self.caused_by else []

    def feedback(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Feedback.model_fields}


class Slip(Feedback):
    """A loss: one thing that is wrong, and the `points` that it takes from one check.

    Slips with one `key` are one cause, in whichever checks they show. It is charged only once, so
    some of them take nothing.
    """

    key: str
    title: str
    points: Points = 0
    outcome: Outcome = "failed"
    excerpt: Excerpt | None = None


class Marking(BaseModel):
    """How staff marked a written answer. `items` are the rubric's lines that they applied."""

    question: str = ""
    answer: str = ""
    pictures: dict[str, str] = Field(default={}, repr=False)
    items: list[tuple[str, Points]] = []
    comment: str = ""


class Check(Feedback):
    """One scored check. If it lost points, its feedback is that of its largest slip."""

    id: str
    part: Part
    function: str | None = None
    title: str = ""
    score: Points = 0
    max_score: Points
    slips: list[Slip] = []
    marking: Marking | None = None

    @property
    def task(self) -> str:
        """Its function, written question or plugin's check, named `part.name`."""
        return f"{self.part}.{self.function}" if self.function else self.id

    def losses(self) -> list[Slip]:
        """Slips whose points add up to what it has lost, with any that cost nothing.

        Weights and overrides change the score, so the slips share what is lost now. A loss that no
        slip explains, such as a plugin's, becomes one.
        """
        if self.outcome == "needs_marking":
            return []
        lost = max(self.max_score - self.score, 0)
        if not (charged := sum(slip.points for slip in self.slips)):
            return [*self.slips, self._as_slip(lost)] if lost else self.slips
        if lost == charged:
            return self.slips
        shares = [s.model_copy(update={"points": lost * s.points / charged}) for s in self.slips]
        return shares if lost else []

    def _as_slip(self, lost: Points) -> Slip:
        if self.outcome in NOT_RUN or (self.outcome == "error" and not self.location):
            key = f"{self.part}:{self.outcome}:{self.message}"
        elif self.function:
            key = self.mistake or f"{self.task}:{self.outcome}"
        else:
            key = self.id if self.outcome == "failed" else f"{self.part}:{self.outcome}"
        wrong = "gives a wrong answer" if self.function else "marked" if self.marking else "missed"
        title = _LOSS_TITLES.get(self.outcome, wrong)
        slip = Slip(key=key, title=title, points=lost, **self.feedback())
        if self.marking:
            slip.message = "The marks and any comment are with your answer, below."
        return slip


class Sealed(BaseModel):
    """What a student may see only after the deadline, such as their accuracy on the test set."""

    measures: dict[str, float] = {}
    remarks: list[str] = []


class Hold(BaseModel, frozen=True):
    """Why the score is not final until staff have looked. `parts` are those that it may change.

    `cause` is one word to group by, such as `notebook`. `message` is for the student and for staff.
    """

    cause: str
    message: str
    parts: tuple[Part, ...] = ()


class Variant(BaseModel):
    """The version of a question that one student worked, with the truth about it for the marker.

    Each id is dealt one. `is_that_ids` says whether this is the one of the id that they typed.
    """

    name: str
    typed_id: str
    is_that_ids: bool
    facts: list[str] = []
    table: list[list[str]] = []


class PartLabel(BaseModel, frozen=True):
    kind: Kind
    title: str


class Result(BaseModel):
    """One submission's automatic score. `staff_notes` is never shown to the student.

    `measures` are a plugin's figures. `environment` names the Python and libraries that counted.
    `title` and `parts` describe the assignment to the reports. `sealed` is not in result.json.
    """

    format: Literal[1] = 1
    student: str
    status: Status
    score: Points | None
    max_score: Points
    checks: list[Check]
    problem: str | None = None
    title: str = ""
    parts: dict[Part, PartLabel] = {}
    rubric_version: str
    corpus_fingerprint: str | None = None
    corpus_name: str | None = None
    practice_corpus: bool = False
    submission_hash: str | None = None
    protections: list[str] = []
    student_cpu_seconds: float = 0.0
    baseline_accuracy: float | None = None
    final_accuracy: float | None = None
    measures: dict[str, float] = {}
    environment: str | None = None
    holds: list[Hold] = []
    written_answers: dict[str, str] = {}
    variants: dict[str, Variant] = {}
    notes: list[str] = []
    staff_notes: list[str] = []
    sealed: Sealed = Field(default_factory=Sealed, exclude=True)

    def by_part(self) -> dict[Part, list[Check]]:
        parts: dict[Part, list[Check]] = defaultdict(list)
        for check in self.checks:
            parts[check.part].append(check)
        return dict(parts)

    def kind_of(self, part: Part) -> Kind | None:
        return self.parts[part].kind if part in self.parts else None

    def title_of(self, part: Part) -> str:
        return self.parts[part].title if part in self.parts else part

    @property
    def leaderboard(self) -> dict[str, float]:
        """Its figures by title, highest best. A result of format 1 may have only the first."""
        first = {} if self.final_accuracy is None else {"Dev accuracy": self.final_accuracy}
        return first | self.measures

    @property
    def points_awaiting_marks(self) -> Points:
        return total(check.max_score for check in self.checks if check.outcome == "needs_marking")

    def save(self, path: Path) -> None:
        save_json(path, self)

    @classmethod
    def load(cls, path: Path) -> "Result":
        return load_json(path, cls)
