"""Finishing: what still blocks the grades, the gradebook, the feedback, and the push to Canvas."""

import os
import secrets
import tempfile
from collections.abc import Sequence
from pathlib import Path

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from autograder.classroom import actions
from autograder.classroom.feedback_zips import write_feedback
from autograder.classroom.gradebooks import ExportOptions, fill_export
from autograder.classroom.grades import moves
from autograder.desk import forms
from autograder.desk.pages.overview import concerns_in
from autograder.desk.state import desk, ledger
from autograder.errors import SetupError
from autograder.platforms.canvas.client import TOKEN_VARIABLE
from autograder.platforms.canvas.pulled import is_linked
from autograder.platforms.grade_column import WhichColumn

blueprint = Blueprint("finish", __name__, url_prefix="/finish")


@blueprint.get("")
def page(problem: str = "", columns: Sequence[str] = ()) -> str:
    rows = desk().rows.current()
    return render_template(
        "finish.html",
        rows=rows,
        concerns=concerns_in(rows),
        waiting=sum(a.is_waiting for row in rows.values() for a in row.answers.values()),
        is_finished=ledger().record.finished,
        problem=problem,
        columns=columns,
        is_linked=is_linked(ledger().out),
        has_token=bool(os.environ.get(TOKEN_VARIABLE)),
    )


@blueprint.post("/gradebook")
def gradebook() -> ResponseReturnValue:
    actions.require_finished(ledger())
    export = request.files["export"]
    with tempfile.TemporaryDirectory() as folder, desk().exporting:
        path = Path(folder, secure_filename(export.filename or "") or "export.csv")
        export.save(path)
        try:
            options = ExportOptions(
                include_pending="include_pending" in request.form,
                zero_missing="zero_missing" in request.form,
                column=forms.text("column") or None,
                out_of=forms.optional_number("out_of"),
            )
            filled, lines = fill_export(ledger(), path, options)
        except SetupError as error:
            choices = error.choices if isinstance(error, WhichColumn) else ()
            return page(str(error).replace(f"{folder}/", ""), choices), 400
        # The export is now the roster, and may have brought times that move a total.
        lines += moves.in_lines(moves.record_all(ledger()))
    desk().note_change()
    return _offer("The gradebook is filled", [filled], lines)


@blueprint.post("/feedback")
def feedback() -> str:
    actions.require_finished(ledger())
    with desk().exporting:
        zips, lines = write_feedback(ledger(), "include_pending" in request.form)
    return _offer("The feedback is ready", zips, lines)


@blueprint.get("/files/<handle>")
def download(handle: str) -> ResponseReturnValue:
    path, made_from = desk().offered.get(handle) or abort(404, "Make that file again.")
    if made_from != _state_of(path):
        abort(409, "The class has changed since that file was made. Make it again.")
    return send_file(path.resolve(), as_attachment=True)


def _offer(title: str, paths: Sequence[Path], lines: Sequence[str]) -> str:
    files = {secrets.token_hex(6): path for path in paths}
    desk().offered |= {handle: (path, _state_of(path)) for handle, path in files.items()}
    return render_template("made.html", title=title, files=files, lines=lines)


def _state_of(path: Path) -> object:
    return ledger().decisions.last, path.stat().st_mtime_ns


@blueprint.post("/canvas")
def start_canvas() -> ResponseReturnValue:
    """Without a `digest`, it only plans."""
    options = {name: name in request.form for name in ("include_pending", "zero_missing")}
    slow_job = desk().jobs.start(
        "canvas", ledger().who, "class", options=options, digest=forms.text("digest")
    )
    return redirect(url_for(".canvas", job_id=slow_job.id), 303)


@blueprint.get("/canvas/<job_id>")
def canvas(job_id: str) -> str:
    if not (slow_job := desk().jobs.get(job_id)) or slow_job.name != "canvas":
        abort(404, "That plan is no longer kept. Ask for it again.")
    return render_template("canvas.html", slow_job=slow_job, is_running=slow_job.is_running)
