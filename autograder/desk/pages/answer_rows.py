"""The answers to one question, as the marking pages list them."""

from functools import cache, partial
from typing import Literal, NamedTuple

from flask import abort

from autograder.classroom.grades.answers import Answer
from autograder.classroom.grades.totals import Standing
from autograder.classroom.likeness import Likeness
from autograder.course.master import Question
from autograder.desk.state import state
from autograder.storage import hash_of


class AnswerRow(NamedTuple):
    state: Literal["to mark", "changed", "two marks", "marked", "blank", "overridden"]
    answer: Answer

    @property
    def is_waiting(self) -> bool:
        return self.state in ("to mark", "changed")


@cache
def handle_of(question: str, student: str) -> str:
    """Stands for an answer in addresses and lists, so that no name shows."""
    return hash_of(question, student)[:10]


def question_named(name: str) -> Question:
    found = next((question for question in state().policy.questions if question.id == name), None)
    return found or abort(404, "The assignment has no such question.")


def student_behind(question: str, handle: str) -> str:
    question_named(question)
    found = next((s for s in state().students if handle_of(question, s) == handle), None)
    return found or abort(404, "There is no such answer.")


def answers_to(question: str) -> dict[str, AnswerRow]:
    students = sorted(state().students, key=partial(handle_of, question))
    standings = (s for s in map(state().standing, students) if question in s.answers)
    return {standing.student.id: _row_of(standing, question) for standing in standings}


def likeness_of(rows: dict[str, AnswerRow]) -> Likeness:
    return Likeness({student: row.answer.text for student, row in rows.items()})


def _row_of(standing: Standing, question: str) -> AnswerRow:
    answer = standing.answers[question]
    if answer.mark.rivals and question in standing.clashes:
        return AnswerRow("two marks", answer)
    if answer.points is not None:
        return AnswerRow("marked", answer)
    if standing.now(standing.work.earned.by_id[question]).outcome == "needs_marking":
        return AnswerRow("changed" if answer.changed else "to mark", answer)
    return AnswerRow("overridden" if answer.text else "blank", answer)
