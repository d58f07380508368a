"""The quizzes on the students' own code, with their answers."""

from flask import Blueprint, Response, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from autograder.classroom.exports.folder import ANSWERS_NAME, QUIZZES_NAME
from autograder.course.master import QUIZ_QUESTION
from autograder.desk.pages.answer_rows import handle_of
from autograder.desk.pages.paging import page_of
from autograder.desk.state import desk, room, standing_of, state

blueprint = Blueprint("quiz", __name__, url_prefix="/quiz")

STUDENTS_A_PAGE = 200


@blueprint.get("")
def students() -> str:
    slow_job = desk().jobs.latest("quiz")
    is_running = bool(slow_job and slow_job.is_running)
    quizzes = [(student, state().quiz_of(student)) for student in state().students]
    return render_template(
        "quizzes.html",
        page=page_of(quizzes, STUDENTS_A_PAGE),
        made=sum(bool(quiz) for _, quiz in quizzes),
        question=QUIZ_QUESTION,
        is_running=is_running,
        problem=slow_job and slow_job.problem,
    )


@blueprint.post("")
def make() -> ResponseReturnValue:
    desk().jobs.start_unless_running("quiz")
    return redirect(url_for(".students"), 303)


@blueprint.get("/print/<any(questions, answers):which>")
def to_print(which: str) -> Response:
    page, _ = room().file(ANSWERS_NAME if which == "answers" else QUIZZES_NAME)
    policy = "default-src 'none'; style-src 'unsafe-inline'; sandbox allow-modals"
    return Response(page, headers={"Content-Security-Policy": policy})


@blueprint.get("/of/<student>")
def of_student(student: str) -> ResponseReturnValue:
    standing, question = standing_of(student), QUIZ_QUESTION.id
    if question in standing.answers:
        return redirect(
            url_for("marking.answer", name=question, handle=handle_of(question, student))
        )
    return render_template("quiz_of.html", standing=standing)
