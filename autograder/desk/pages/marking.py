"""Marking written answers, one question at a time across the class."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from autograder.classroom.grades.answers import decision_behind, points_of
from autograder.classroom.store.values import Mark
from autograder.classroom.verbs.marks import items, twins_of
from autograder.desk import forms
from autograder.desk.pages.answer_rows import (
    answers_to,
    handle_of,
    likeness_of,
    question_named,
    student_behind,
)
from autograder.desk.pages.paging import page_of
from autograder.desk.state import desk, note_change, room, state
from autograder.errors import SetupError, Stale
from autograder.rounding import rounded
from autograder.text import one_line, out_of, points

blueprint = Blueprint("marking", __name__, url_prefix="/mark")

ANSWERS_A_PAGE = 100
# In the order of the items. The other letters have jobs of their own.
ITEM_KEYS = "123456789qweryuodghjkl"
STEPS_BACK = 12


@dataclass(frozen=True)
class Draft:
    """What the form holds."""

    items: list[str]
    score: str
    comment: str

    @classmethod
    def of(cls, mark: Mark) -> "Draft":
        return cls(list(mark.items), "" if mark.score is None else points(mark.score), mark.comment)


@blueprint.get("")
def questions() -> str:
    tallies = [
        (
            question,
            Counter(row.state for row in answers_to(question.id).values()),
            sorted(set(desk().turns.open_answers(question.id).values())),
        )
        for question in state().policy.questions
    ]
    return render_template("questions.html", tallies=tallies)


@blueprint.post("/names")
def show_names() -> ResponseReturnValue:
    session["shows_names"] = not session.get("shows_names")
    return redirect(forms.local_page(forms.text("back")), 303)


@blueprint.get("/<name>")
def answers(name: str) -> str:
    question, listed = question_named(name), answers_to(name)
    wanted, item = request.args.get("state"), request.args.get("item")
    shown = [
        (handle_of(name, student), student, row)
        for student, row in listed.items()
        if wanted in (None, row.state) and item in (None, *row.answer.mark.items)
    ]
    return render_template(
        "answers.html",
        question=question,
        page=page_of(shown, ANSWERS_A_PAGE),
        states=Counter(answer.state for answer in listed.values()),
        items=items(state(), name),
        uses=Counter(item for row in listed.values() for item in row.answer.mark.items),
        open_answers=desk().turns.open_answers(name),
    )


@blueprint.get("/<name>/next")
def next_answer(name: str) -> ResponseReturnValue:
    question, after = question_named(name), request.args.get("after", "")
    listed = answers_to(name)
    order = likeness_of(listed).order
    start = next((n + 1 for n, student in enumerate(order) if handle_of(name, student) == after), 0)
    waiting = [student for student in order[start:] + order[:start] if listed[student].is_waiting]
    if student := desk().turns.take(session["csrf"], session["name"], name, waiting):
        return redirect(url_for(".answer", name=name, handle=handle_of(name, student)), 303)
    ending = "Others have the rest open." if waiting else "Every answer is marked."
    flash(f"{question.heading}: {ending}")
    return redirect(url_for(".questions"), 303)


@blueprint.get("/<name>/answers/<handle>")
def answer(name: str, handle: str) -> str:
    student_behind(name, handle)
    trail = session.get("trail", [])
    trail = trail[: trail.index(request.path)] if request.path in trail[-2:] else trail
    session["trail"] = [*(path for path in trail if path != request.path), request.path][
        -STEPS_BACK:
    ]
    return _answer_page(name, handle)


@blueprint.post("/<name>/answers/<handle>")
def save(name: str, handle: str) -> ResponseReturnValue:
    student = student_behind(name, handle)
    draft = Draft(request.form.getlist("item"), forms.text("score"), forms.text("comment"))
    try:
        if forms.text("do") == "add item":
            return _add_item(name, handle, draft)
        others = _store_mark(name, student, draft)
    except Stale as error:
        return _answer_page(name, handle, draft, str(error), is_stale=True), 409
    except SetupError as error:
        return _answer_page(name, handle, draft, str(error)), 400
    note_change()
    stored = state().standing(student).answers[name]
    flash(f"{request.path} {stored.key}", "stored")  # The browser may now forget its draft.
    if stored.mark.rivals or stored.points is None:
        if not stored.mark.rivals:
            flash("Stored. This answer has no points yet.")
        return redirect(url_for(".answer", name=name, handle=handle), 303)
    alike = f", and for {others} more that {'is' if others == 1 else 'are'} the same" * bool(others)
    flash(f"Stored {out_of(stored.points, stored.max_points)} for answer {handle[:5]}{alike}.")
    return redirect(url_for(".next_answer", name=name, after=handle), 303)


def _store_mark(question: str, student: str, draft: Draft) -> int:
    """Returns how many identical answers got it too."""
    is_given = forms.text("do") != "withdraw"
    if is_given and not (draft.items or draft.score or draft.comment):
        raise SetupError("Choose an item or type the points. For no points, type 0.")
    outcome = room().mark(
        student,
        question,
        answer=forms.text("key"),
        seen=int(forms.number("seen")),
        score=forms.optional_number("score") if is_given else None,
        items=draft.items if is_given else (),
        comment=draft.comment if is_given else "",
        who=session["name"],
        with_twins="twins" in request.form,
    )
    return sum(decision.row.student != student for decision in outcome.decisions)


def _add_item(question: str, handle: str, draft: Draft) -> str:
    words, worth = forms.text("new_text"), forms.number("new_points")
    room().set_item(question, words, worth)
    note_change()
    made = (
        i
        for i in items(state(), question)
        if (i.text, i.points) == (one_line(words), rounded(worth))
    )
    draft.items.extend(item.id for item in made)
    return _answer_page(question, handle, draft)


def _answer_page(
    name: str, handle: str, draft: Draft | None = None, problem: str = "", is_stale: bool = False
) -> str:
    question, student = question_named(name), student_behind(name, handle)
    standing = state().standing(student)
    if (stored := standing.answers.get(name)) is None:
        abort(404, "This student's work has no such answer now.")
    is_free = desk().turns.take(session["csrf"], session["name"], name, [student])
    rows, records = answers_to(name), state().records
    listed = rows.values()
    marked = (other for other, row in rows.items() if row.state == "marked")
    nearest = likeness_of(rows).nearest(student, marked) if rows[student].is_waiting else None
    # A form that comes back keeps what its marker saw, until they have been shown the newer mark.
    keeps_seen = draft and not is_stale
    return render_template(
        "answer.html",
        question=question,
        standing=standing,
        handle=handle,
        answer=stored,
        draft=draft or Draft.of(stored.mark),
        key=forms.text("key") if keeps_seen else stored.key,
        seen=forms.text("seen") if keeps_seen else stored.version,
        problem=problem,
        is_stale=is_stale,
        items=items(state(), name),
        keys=dict(zip(records.item_names(name), ITEM_KEYS, strict=False)),
        twins=len(twins_of(state(), student, name)),
        nearest=nearest,
        rivals=stored.mark.rivals if name in standing.clashes else (),
        draft_of=Draft.of,
        worth_of=partial(points_of, items=records.values("item")),
        decision=decision_behind(records, student, name, stored.key),
        other_marker=None if is_free else desk().turns.open_answers(name).get(student),
        left=sum(answer.is_waiting for answer in listed),
        marked=sum(answer.state == "marked" for answer in listed),
    )
