"""Finishing: what still blocks the grades, the gradebook, the feedback, and the push to Canvas."""

import os
from collections.abc import Sequence
from contextlib import nullcontext

from flask import Blueprint, abort, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from autograder.classroom.finishing import Choices, Finished
from autograder.classroom.wording import listed
from autograder.desk import forms
from autograder.desk.state import desk, note_change, room, state
from autograder.errors import SetupError
from autograder.platforms.canvas.client import TOKEN_VARIABLE
from autograder.platforms.grade_column import WhichColumn

blueprint = Blueprint("finish", __name__, url_prefix="/finish")


@blueprint.get("")
def page(problem: str = "", columns: Sequence[str] = ()) -> str:
    return render_template(
        "finish.html",
        problem=problem,
        columns=columns,
        exports=[gradebook.name for gradebook in state().records.values("gradebook").values()],
        has_unread_marks=room().has_unread_marks(),
        has_token=bool(os.environ.get(TOKEN_VARIABLE)),
    )


@blueprint.post("")
def finish() -> ResponseReturnValue:
    try:
        choices = Choices(
            include_pending="include_pending" in request.form,
            zero_missing="zero_missing" in request.form,
            column=forms.text("column") or None,
            out_of=forms.optional_number("out_of"),
        )
        if forms.text("do") == "feedback":
            return _offer("The feedback is ready", room().hand_back(choices.include_pending))
        with forms.uploaded("export") if request.files.get("export") else nullcontext() as export:
            return _offer("The grades and the feedback are ready", room().finish(export, choices))
    except SetupError as error:
        return page(str(error), error.choices if isinstance(error, WhichColumn) else ()), 400


def _offer(heading: str, finished: Finished) -> str:
    note_change()
    return render_template(
        "made.html",
        heading=heading,
        files=[path.name for path in finished.files],
        revision=finished.state.records.last_change.revision,
        lines=[*finished.lines, *listed(finished.left, with_options=False)],
    )


@blueprint.post("/canvas")
def start_canvas() -> ResponseReturnValue:
    """Without a `digest`, it only plans."""
    switches = ("include_pending", "zero_missing")
    options: dict[str, object] = {name: name in request.form for name in switches}
    for name in ("overwrite", "remove_excusal"):
        options[name] = [who.strip() for who in forms.text(name).split(";") if who.strip()]
    digest = forms.text("digest")
    slow_job = desk().jobs.start("canvas", session["name"], "class", options=options, digest=digest)
    return redirect(url_for(".canvas", job_id=slow_job.id), 303)


@blueprint.get("/canvas/<job_id>")
def canvas(job_id: str) -> str:
    if not (slow_job := desk().jobs.get(job_id)) or slow_job.name != "canvas":
        abort(404, "That plan is no longer kept. Ask for it again.")
    return render_template("canvas.html", slow_job=slow_job, is_running=slow_job.is_running)
