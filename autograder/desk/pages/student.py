"""Answering a dispute: one student's failures, code, attempts, total and history."""

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from autograder.classroom import actions
from autograder.classroom.similarity.texts import code_in
from autograder.classroom.store.result_store import files_in
from autograder.desk import forms, listings
from autograder.desk.pages.marking import handle_of, pictures_of
from autograder.desk.state import code_of, desk, ledger, standing_of
from autograder.reports.causes import causes
from autograder.results import Check

blueprint = Blueprint("student", __name__, url_prefix="/students/<student>")

_NOT_RUN = ("not_attempted", "blocked")


@blueprint.get("")
def page(student: str) -> str:
    regrade = desk().jobs.latest("regrade", student=student)
    is_regrading = bool(regrade and regrade.is_running)  # Asked first, or its result may be missed.
    standing, code = standing_of(student), code_of(student)
    failures = [
        (cause, [] if cause.outcome in _NOT_RUN else listings.behind(cause.checks, code))
        for cause in causes(standing.result)
    ]
    answers = [
        (question, standing.answers[question.id], handle_of(question.id, student))
        for question in ledger().course.master.questions
        if question.id in standing.answers
    ]
    return render_template(
        "student.html",
        members=ledger().matching.members(student),
        standing=standing,
        ledger=ledger(),
        failures=failures,
        files=list(code),
        answers=answers,
        pictures={q.id: pictures_of(student, q.id, answer) for q, answer, _ in answers},
        attempts=actions.attempts(ledger(), student),
        decisions=actions.history(ledger(), student)[::-1],
        regrade=regrade,
        is_regrading=is_regrading,
        is_unclear=standing.automatic.status == "needs_attention",
    )


@blueprint.get("/feedback")
def feedback(student: str) -> Response:
    """The page as the student will get it. Its styles are inside it, and it has no script."""
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"
    page = actions.page_of(standing_of(student))
    return Response(page, headers={"Content-Security-Policy": policy})


@blueprint.get("/code")
def code(student: str) -> str:
    standing, code = standing_of(student), code_of(student)
    if (file := request.args.get("file", next(iter(code), ""))) not in code:
        abort(404, "No such file of this student is stored.")
    listing = listings.whole(file, code[file])
    return render_template("code.html", standing=standing, files=list(code), listing=listing)


@blueprint.get("/attempts/<int:number>")
def attempt(student: str, number: int) -> str:
    """What changed from the attempt before this one. They count from 1."""
    standing, attempts = standing_of(student), actions.attempts(ledger(), student)
    if not 2 <= number <= len(attempts):
        abort(404, "There is no such attempt.")
    before, after = attempts[number - 2 : number]
    old = {check.id: check for check in before.result.checks}
    moved = [(old[c.id], c) for c in after.result.checks if c.id in old]
    texts = [code_in(files_in(one.sources)) | one.result.written_answers for one in (before, after)]
    return render_template(
        "attempt.html",
        standing=standing,
        number=number,
        before=before,
        after=after,
        moved=[(was, now) for was, now in moved if was.score != now.score],
        differences=listings.differences(*texts),
    )


@blueprint.post("/regrade")
def regrade(student: str) -> ResponseReturnValue:
    standing_of(student)
    desk().jobs.start("regrade", ledger().who, "class", student=student)
    return redirect(url_for(".page", student=student), 303)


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
