"""Answering a dispute: one student's failures, code, attempts, total and history."""

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from autograder.classroom.exports.folder import page_of
from autograder.classroom.similarity.texts import code_in
from autograder.classroom.view import concerns_of
from autograder.desk import forms, listings
from autograder.desk.pages.answer_rows import handle_of
from autograder.desk.state import code_of, desk, room, standing_of, state
from autograder.reports.causes import causes
from autograder.results import NOT_RUN, Check

blueprint = Blueprint("student", __name__, url_prefix="/students/<student>")


@blueprint.get("")
def page(student: str) -> str:
    job = desk().jobs.latest("grade")
    regrade = job if job and student in (job.arguments.get("students") or ()) else None
    is_regrading = bool(regrade and regrade.is_running)  # Asked first, or its result may be missed.
    standing, code = standing_of(student), code_of(student)
    result = standing.result
    failures = [
        (cause, [] if cause.outcome in NOT_RUN else listings.behind(cause.checks, code))
        for cause in causes(result)
    ]
    answers = [
        (question, standing.answers[question.id], handle_of(question.id, student))
        for question in state().policy.questions
        if question.id in standing.answers
    ]
    return render_template(
        "student.html",
        standing=standing,
        result=result,
        concerns=concerns_of([standing], shared=False),
        failures=failures,
        files=list(code),
        answers=answers,
        versions=[state().earned_by(student, grading) for grading in state().versions_of(student)],
        decisions=room().history(student)[::-1],
        regrade=regrade,
        is_regrading=is_regrading,
    )


@blueprint.get("/feedback")
def feedback(student: str) -> Response:
    """The page as the student will get it. Its styles are inside it, and it has no script."""
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"
    page = page_of(standing_of(student))
    return Response(page, headers={"Content-Security-Policy": policy})


@blueprint.get("/code")
def code(student: str) -> str:
    standing, code = standing_of(student), code_of(student)
    if (file := request.args.get("file", next(iter(code), ""))) not in code:
        abort(404, "No such file of this student is stored.")
    listing = listings.whole(file, code[file])
    return render_template("code.html", standing=standing, files=list(code), listing=listing)


@blueprint.get("/versions/<int:number>")
def version(student: str, number: int) -> str:
    """What changed from the graded work before this one. They count from 1."""
    standing, versions = standing_of(student), state().versions_of(student)
    if not 2 <= number <= len(versions):
        abort(404, "There is no such version.")
    pair = versions[number - 2 : number]
    before, after = (state().earned_by(student, grading).load() for grading in pair)
    old = {check.id: check for check in before.checks}
    moved = [(old[check.id], check) for check in after.checks if check.id in old]
    texts = [
        code_in(state().database.files(grading.files)) | result.written_answers
        for grading, result in zip(pair, (before, after), strict=True)
    ]
    return render_template(
        "version.html",
        standing=standing,
        number=number,
        before=before,
        after=after,
        moved=[(was, now) for was, now in moved if was.score != now.score],
        differences=listings.differences(*texts),
    )


@blueprint.post("/replay")
def start_replay(student: str) -> ResponseReturnValue:
    standing_of(student)
    slow_job = desk().jobs.start("replay", student=student, check=forms.text("check"))
    return redirect(url_for(".replay", student=student, job_id=slow_job.id), 303)


@blueprint.get("/replay/<job_id>")
def replay(student: str, job_id: str) -> str:
    standing, slow_job = standing_of(student), desk().jobs.get(job_id)
    if not slow_job or slow_job.name != "replay" or slow_job.arguments["student"] != student:
        abort(404, "That replay is no longer kept. Start it again from the student's page.")
    is_running = slow_job.is_running
    checks = [Check(**fields) for fields in slow_job.value["checks"]] if slow_job.value else []
    return render_template(
        "replay.html",
        standing=standing,
        slow_job=slow_job,
        is_running=is_running,
        checks=checks,
        listings=listings.behind(checks, code_of(student)),
    )
