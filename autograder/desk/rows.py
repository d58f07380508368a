"""What the pages about the whole class need of each student, kept until their standing changes."""

import threading
from dataclasses import dataclass
from typing import Literal, NamedTuple

from autograder.classroom import actions
from autograder.classroom.grades.answers import Answer
from autograder.classroom.grades.totals import Standing
from autograder.reports.causes import causes
from autograder.text import clip, one_line

AnswerState = Literal["to mark", "changed", "marked", "blank", "overridden"]
_OPENING_CHARACTERS = 140


class CauseCost(NamedTuple):
    title: str
    points: float


class AnswerRow(NamedTuple):
    state: AnswerState
    opening: str
    points: float | None
    max_points: float
    items: tuple[str, ...]

    @property
    def is_waiting(self) -> bool:
        return self.state in ("to mark", "changed")


@dataclass(frozen=True)
class StudentSummary:
    """`losses` are by the cause's key, and `answers` by question."""

    id: str
    name: str
    searched: str
    score: float | None
    max_score: float
    held_because: str | None
    submission_hash: str | None
    concerns: list[tuple[str, str]]
    losses: dict[str, CauseCost]
    answers: dict[str, AnswerRow]


class Rows:
    def __init__(self, room: actions.Classroom) -> None:
        self._room = room
        self._kept: dict[str, tuple[object, StudentSummary]] = {}
        self._lock = threading.Lock()

    def current(self) -> dict[str, StudentSummary]:
        with self._lock:
            # Versions come first, so that no row is older than the version that it is kept under.
            versions, ledger = self._room.versions(), self._room.ledger()
            for student, version in versions.items():
                kept = self._kept.get(student)
                if student in ledger.students and not (kept and kept[0] == version):
                    self._kept[student] = version, _row_of(ledger.standing(student))
            return {s: self._kept[s][1] for s in ledger.students if s in self._kept}


def _row_of(standing: Standing) -> StudentSummary:
    student, result = standing.student, standing.result
    known_as = (standing.name, student.name, student.id, student.email, student.platform_id)
    waiting = {check.id for check in standing.unmarked}
    return StudentSummary(
        id=student.id,
        name=standing.name,
        searched=" ".join(filter(None, known_as)),
        score=result.score,
        max_score=result.max_score,
        held_because=standing.held_because,
        submission_hash=standing.automatic.submission_hash,
        concerns=actions.concerns_about(standing),
        losses={cause.key: CauseCost(cause.title, cause.points) for cause in causes(result)},
        answers={q: _answer_row(answer, q in waiting) for q, answer in standing.answers.items()},
    )


def _answer_row(answer: Answer, is_waiting: bool) -> AnswerRow:
    state: AnswerState = "overridden" if answer.text else "blank"
    if answer.points is not None:
        state = "marked"
    elif is_waiting:
        state = "changed" if answer.changed else "to mark"
    opening = clip(one_line(answer.text[: 2 * _OPENING_CHARACTERS]), _OPENING_CHARACTERS)
    return AnswerRow(state, opening, answer.points, answer.max_points, answer.mark.items)
