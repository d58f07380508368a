"""Before finishing: like answers whose marks differ, and each marker's average."""

from collections import defaultdict
from typing import NamedTuple

from flask import Blueprint, render_template

from autograder.classroom.grades.answers import decision_behind
from autograder.classroom.likeness import Alike
from autograder.course.master import Question
from autograder.desk.pages.answer_rows import answers_to, likeness_of
from autograder.desk.state import state

blueprint = Blueprint("fairness", __name__)

PAIRS_A_QUESTION = 5


class Review(NamedTuple):
    question: Question
    pairs: list[Alike]
    marks_by_marker: dict[str, list[float]]


@blueprint.get("/fairness")
def page() -> str:
    return render_template("fairness.html", reviews=map(_review_of, state().policy.questions))


def _review_of(question: Question) -> Review:
    rows, by_marker = answers_to(question.id), defaultdict(list)
    marks = {who: row.answer.points for who, row in rows.items() if row.answer.points is not None}
    for student, mark in marks.items():
        if row := decision_behind(state().records, student, question.id, rows[student].answer.key):
            by_marker[f"{row.who} ({row.source})" if row.source else row.who].append(mark)
    return Review(
        question, list(likeness_of(rows).most_unequal(marks, PAIRS_A_QUESTION)), by_marker
    )
