"""The versioned records of result.json."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel

from autograder.errors import SetupError
from autograder.storage import write_atomically

Status = Literal["graded", "needs_attention", "grader_error"]
Part = Literal[
    "vectorization", "knn", "metrics", "confidence", "tuning", "accuracy", "notebook", "written"
]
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
Points = int | float
PARTS: tuple[Part, ...] = get_args(Part)


class Example(BaseModel):
    """Python that the student can paste, with what it gave and what it should give."""

    call: str
    returned: str
    expected: str


class Location(BaseModel):
    """A line of one of the student's files, by the file's normalised name."""

    file: str
    line: int


class Check(BaseModel):
    """One scored check. Every field may be shown to the student, and may hold their own text."""

    id: str
    part: Part
    function: str | None = None
    title: str = ""
    rule: str | None = None
    score: Points = 0
    max_score: int
    outcome: Outcome = "blocked"
    message: str = ""
    hint: str | None = None
    mistake: str | None = None
    caused_by: str | None = None
    example: Example | None = None
    traceback: str | None = None
    location: Location | None = None


class Result(BaseModel):
    """One submission's automatic score. `staff_notes` is never shown to the student."""

    format: Literal[1] = 1
    student: str
    status: Status
    score: Points | None
    max_score: int
    checks: list[Check]
    problem: str | None = None
    rubric_version: str
    corpus_fingerprint: str | None = None
    corpus_name: str | None = None
    practice_corpus: bool = False
    submission_hash: str | None = None
    protections: list[str] = []
    student_cpu_seconds: float = 0.0
    baseline_accuracy: float | None = None
    final_accuracy: float | None = None
    written_answers: dict[str, str] = {}
    notes: list[str] = []
    staff_notes: list[str] = []

    def by_part(self) -> dict[Part, list[Check]]:
        parts: dict[Part, list[Check]] = defaultdict(list)
        for check in self.checks:
            parts[check.part].append(check)
        return dict(parts)

    @property
    def points_awaiting_marks(self) -> int:
        return sum(check.max_score for check in self.checks if check.outcome == "needs_marking")

    def save(self, path: Path) -> None:
        # The standard library's JSON, because pydantic's refuses a lone surrogate.
        write_atomically(path, json.dumps(self.model_dump(), indent=1) + "\n")

    @classmethod
    def load(cls, path: Path) -> "Result":
        try:
            return cls.model_validate(json.loads(path.read_bytes()))
        except ValueError as error:
            raise SetupError(f"{path} is not a result of format 1: {error}") from error
