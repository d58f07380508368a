"""Every decision but a mark: shown with the totals that it would move, confirmed, and undone."""

from collections.abc import Callable
from typing import cast, get_args

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from autograder.classroom.book import Outcome
from autograder.classroom.room import Classroom
from autograder.classroom.store.values import Scope
from autograder.desk import forms
from autograder.desk.forms import number, optional_number, text
from autograder.desk.pages.paging import page_of
from autograder.desk.state import desk, note_change, room, state
from autograder.errors import Stale

blueprint = Blueprint("changes", __name__)

DECISIONS_A_PAGE = 50
Verb = Callable[[Classroom], Outcome]


def _student() -> str:
    """A form must say so even to mean everyone."""
    return request.form["student"]


def _target() -> tuple[Scope, str]:
    scope, _, name = request.form.get("target", "").partition(" ")
    if scope not in get_args(Scope):
        abort(400, "Choose what to change.")
    return cast(Scope, scope), name


def _moment(field: str) -> str:
    """A browser's own field writes a T between the day and the time."""
    return text(field).replace("T", " ", text(field)[10:11] == "T")


def _use_files(room: Classroom) -> Outcome:
    with forms.uploaded("files") as folder:
        return room.use_files(_student(), folder)


def _set_item(room: Classroom) -> Outcome:
    """Only the fields that were edited, since somebody else may have edited the other."""
    is_edited = {name: text(name) != request.form.get(f"was_{name}") for name in ("text", "points")}
    words = text("text") if is_edited["text"] else None
    worth = number("points") if is_edited["points"] else None
    return room.set_item(text("question"), words, worth, text("item") or None)


VERBS: dict[str, Verb] = {
    "override": lambda r: r.override(_student(), *_target(), number("points"), text("reason")),
    "waive": lambda r: r.override(_student(), *_target(), None, text("reason")),
    "remove": lambda r: r.remove_override(_student(), *_target()),
    "extra": lambda r: r.add_credit(_student(), number("points"), text("reason")),
    "extend": lambda r: r.extend(
        _student(), _moment("until"), optional_number("days"), text("reason")
    ),
    "time": lambda r: r.set_time(_student(), _moment("submitted")),
    "remove time": lambda r: r.remove_time(_student(), text("kind")),
    "accept": lambda r: r.accept(_student(), [text("kind")], request.form["about"], text("reason")),
    "match": lambda r: r.match([(_student(), text("roster_id"))]),
    "item": _set_item,
    "remove item": lambda r: r.remove_item(text("item")),
    "undo": lambda r: r.undo(int(number("number"))),
}
# What these do to a total is known only once the files are graded, so they have no preview.
SETTLING: dict[str, Verb] = {
    "use": lambda r: r.use_paths(
        _student(), [v for f, v in request.form.items() if f[:3] == "use"]
    ),
    "attempt": lambda r: r.use_attempt(_student(), int(number("attempt"))),
    "input": lambda r: r.use_input(request.form["input"]),
    "replace": _use_files,
}


@blueprint.post("/change")
def change() -> ResponseReturnValue:
    """Stores it only if the form confirms the very preview that it would get now."""
    name, back = text("do"), forms.local_page(text("back"))
    if name in SETTLING:
        return _stored(SETTLING[name](room()), back)
    if name not in VERBS:
        abort(400, "The desk has no such change.")
    if text("shown"):
        try:
            return _stored(VERBS[name](room().acting(None, previewed=text("shown"))), back)
        except Stale:
            pass  # It is shown again, as it is now.
    outcome = VERBS[name](room().acting(None, preview=True))
    page = render_template(
        "confirm.html",
        outcome=outcome,
        regrades=bool(_settled_by(outcome)),
        hides_names=back.startswith("/mark") and not session.get("shows_names"),
        back=back,
    )
    return page, 409 if text("shown") else 200


@blueprint.post("/grade")
def grade() -> ResponseReturnValue:
    """One student's work, or all that needs it."""
    desk().jobs.start(
        "grade", session["name"], "class", students=[_student()] if _student() else None
    )
    return redirect(forms.local_page(text("back")), 303)


@blueprint.get("/everyone")
def everyone() -> str:
    graded = (s for s in map(state().standing, state().students) if s.work.earned.score is not None)
    standing = next(graded, None)
    return render_template("everyone.html", result=standing and standing.result)


@blueprint.get("/history")
def history() -> str:
    decisions = room().history()[::-1]
    if hides_marks := "marks" not in request.args:
        decisions = [d for d in decisions if d.row.kind not in ("mark", "note")]
    page = page_of(decisions, DECISIONS_A_PAGE)
    return render_template("history.html", page=page, hides_marks=hides_marks)


def _settled_by(outcome: Outcome) -> list[str]:
    return [d.row.student for d in outcome.decisions if d.row.kind == "settlement"]


def _stored(outcome: Outcome, back: str) -> ResponseReturnValue:
    note_change()
    if not outcome.decisions:
        flash("That was so already. Nothing changed.")
    elif students := _settled_by(outcome):
        flash("Stored. The files are graded now.", str(outcome.decisions[0].number))
        desk().jobs.start("grade", session["name"], "class", students=students)
        back = back if students[1:] else url_for("student.page", student=students[0])
    else:
        flash(f"Stored. Totals that moved: {len(outcome.moves)}.", str(outcome.decisions[0].number))
    return redirect(back, 303)
