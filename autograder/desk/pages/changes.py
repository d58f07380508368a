"""Every decision but a mark: shown with the totals that it would move, confirmed, and undone."""

from collections.abc import Callable
from pathlib import Path
from typing import cast, get_args

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from autograder.classroom import actions
from autograder.classroom.store.values import Scope
from autograder.desk import forms
from autograder.desk.forms import number, optional_number, text
from autograder.desk.pages.paging import page_of
from autograder.desk.state import decide, desk, ledger
from autograder.storage import hash_of

blueprint = Blueprint("changes", __name__)

DECISIONS_A_PAGE = 50


def _student() -> str:
    """A form must say so even to mean everyone."""
    return request.form["student"]


def _target() -> tuple[Scope, str]:
    scope, _, name = request.form.get("target", "").partition(" ")
    if scope not in get_args(Scope):
        abort(400, "Choose what to change.")
    return cast(Scope, scope), name


def _extension() -> actions.Proposal:
    until, days = text("until").replace("T", " ") or None, optional_number("days")
    return actions.extend(ledger(), _student(), until=until, days=days, reason=text("reason"))


def _settlement() -> actions.Proposal:
    paths = [path for field, path in request.form.items() if field.startswith("use")]
    other = Path(text("replace_with")).expanduser() if text("replace_with") else None
    return actions.settle(ledger(), _student(), use=paths, replace_with=other)


PROPOSALS: dict[str, Callable[[], actions.Proposal]] = {
    "override": lambda: actions.override(
        ledger(), _student(), *_target(), number("points"), text("reason")
    ),
    "waive": lambda: actions.waive(ledger(), _student(), *_target(), text("reason")),
    "remove": lambda: actions.remove_override(ledger(), _student(), *_target()),
    "extra": lambda: actions.extra_credit(ledger(), _student(), number("points"), text("reason")),
    "extend": _extension,
    "clear": lambda: actions.clear_hold(ledger(), _student(), text("reason")),
    "match": lambda: actions.match(ledger(), _student(), text("roster_id")),
    "settle": _settlement,
    "item": lambda: actions.set_item(
        ledger(), text("question"), text("text"), number("points"), item=text("item") or None
    ),
    "remove item": lambda: actions.remove_item(ledger(), text("item")),
    "undo": lambda: actions.undo(ledger(), int(number("number"))),
}


@blueprint.post("/change")
def change() -> ResponseReturnValue:
    """Stores it only if the form confirms the very preview that it would get now."""
    if text("do") not in PROPOSALS:
        abort(400, "The desk has no such change.")
    proposal, back = PROPOSALS[text("do")](), forms.local_page(text("back"))
    moves = actions.preview(ledger(), proposal)
    shown = hash_of(
        [ledger().decisions.numbers.get(edit.topic) for edit in proposal.edits],
        [(move.student, move.before, move.after) for move in moves],
    )
    settled = [edit.student for edit in proposal.edits if edit.kind == "settlement"]
    if text("shown") != shown:
        page = render_template(
            "confirm.html",
            edits=proposal.edits,
            moves=moves,
            rows=desk().rows.current(),
            regrades=bool(settled),
            hides_names=back.startswith("/mark") and not session.get("shows_names"),
            shown=shown,
            back=back,
        )
        return page, 409 if text("shown") else 200
    outcome = decide(proposal)
    if outcome.decisions:
        flash(f"Stored. Totals that moved: {len(outcome.moves)}.", str(outcome.decisions[0].number))
    else:
        flash("That was so already. Nothing changed.")
    for student in settled:
        desk().jobs.start("regrade", ledger().who, "class", student=student)
        back = url_for("student.page", student=student)
    desk().rows.current()  # A change for everyone is paid for here, and not by the next page.
    return redirect(back, 303)


@blueprint.get("/everyone")
def everyone() -> str:
    graded = (row.id for row in desk().rows.current().values() if row.score is not None)
    results = (ledger().standing(student).result for student in graded)
    result = next((result for result in results if result.checks), None)
    return render_template("everyone.html", result=result, ledger=ledger())


@blueprint.get("/history")
def history() -> str:
    decisions = actions.history(ledger())[::-1]
    if hides_marks := "marks" not in request.args:
        decisions = [decision for decision in decisions if decision.kind not in ("mark", "note")]
    return render_template(
        "history.html",
        page=page_of(decisions, DECISIONS_A_PAGE),
        hides_marks=hides_marks,
        rows=desk().rows.current(),
        ledger=ledger(),
    )
