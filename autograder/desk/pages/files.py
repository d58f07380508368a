"""Files on their way to the class and from it, for staff who are not on its machine."""

import io
import os
import shutil
import tempfile
from pathlib import Path

from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, session
from flask.typing import ResponseReturnValue

from autograder.classroom.exports.folder import FOR_RETURN, GRADES_NAME, PAGE_NAME
from autograder.classroom.exports.sheet import SHEET_NAME
from autograder.classroom.store.database import NAME as DATABASE_NAME
from autograder.desk import forms
from autograder.desk.state import desk, note_change, room, state
from autograder.platforms.canvas.client import TOKEN_VARIABLE

blueprint = Blueprint("files", __name__, url_prefix="/files")

ALWAYS_THERE = (GRADES_NAME, SHEET_NAME, PAGE_NAME, DATABASE_NAME)


@blueprint.get("")
def page() -> str:
    return render_template("files.html", has_token=bool(os.environ.get(TOKEN_VARIABLE)))


@blueprint.post("/download")
def add_download() -> ResponseReturnValue:
    with forms.uploaded("download") as file:
        kept = shutil.move(file, Path(tempfile.mkdtemp(), file.name))  # The job deletes it.
    desk().jobs.start("grade", session["name"], "class", download=kept)
    return redirect("/", 303)


@blueprint.post("/pull")
def pull() -> ResponseReturnValue:
    desk().jobs.start("grade", session["name"], "class", pull=True)
    return redirect("/", 303)


@blueprint.post("/roster")
def roster() -> ResponseReturnValue:
    with forms.uploaded("roster") as file:
        if forms.text("has") == "groups":
            outcome = room().read_roster(groups=file)
        else:
            outcome = room().read_roster(file, only="only" in request.form)
    note_change()
    people = len(state().records.roster.people)
    flash(f"Students on the roster: {people}. Totals that moved: {len(outcome.moves)}.")
    return redirect("/", 303)


@blueprint.post("/marks")
def marks() -> str:
    with forms.uploaded("sheet") as file:
        lines = room().read_marks(file, called=file.name)
    note_change()
    return render_template("made.html", heading="The marks are read", lines=lines, files=[])


@blueprint.get("/<name>")
def download(name: str) -> ResponseReturnValue:
    """Its name says which moment of the class it shows. One that staff made names its revision."""
    if name not in ALWAYS_THERE and not FOR_RETURN.fullmatch(name):
        abort(404, "The class has no such file.")
    asked = None if name in ALWAYS_THERE else request.args.get("revision", 0, type=int)
    content, at = room().file(name, asked)
    dated = f"{Path(name).stem}-{at:%Y-%m-%d-%H%M%S}{Path(name).suffix}"
    return send_file(io.BytesIO(content), as_attachment=True, download_name=dated)
