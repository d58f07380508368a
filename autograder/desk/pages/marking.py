"""Marking written answers, one question at a time across the class."""

import base64
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from urllib.parse import quote

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from autograder.classroom import actions
from autograder.classroom.grades.answers import Answer
from autograder.course.master import Question
from autograder.desk import forms
from autograder.desk.pages.paging import page_of
from autograder.desk.rows import AnswerRow
from autograder.desk.state import decide, desk, ledger
from autograder.errors import SetupError
from autograder.storage import hash_of
from autograder.text import out_of, points

blueprint = Blueprint("marking", __name__, url_prefix="/mark")

ANSWERS_A_PAGE = 100


@dataclass(frozen=True)
class Draft:
    """What the form holds."""

    items: list[str]
    score: str
    comment: str


@cache
def handle_of(question: str, student: str) -> str:
    """Stands for an answer in addresses and lists, and gives each question its own order."""
    return hash_of(question, student)[:10]


def pictures_of(student: str, question: str, answer: Answer) -> dict[str, str]:
    """Data addresses, by each address that the answer may use for them."""
    pictures = {}
    for path in (
        actions.pictures(ledger(), student, question) if "attachment:" in answer.text else ()
    ):
        kind = path.suffix[1:].lower().replace("jpg", "jpeg")
        data = f"data:image/{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
        pictures[f"attachment:{quote(path.name)}"] = data
    return pictures


@blueprint.get("")
def questions() -> str:
    rows = desk().rows.current().values()
    tallies = [
        (
            question,
            Counter(row.answers[question.id].state for row in rows if question.id in row.answers),
            sorted(set(desk().turns.open_answers(question.id).values())),
        )
        for question in ledger().course.master.questions
    ]
    return render_template("questions.html", tallies=tallies)


@blueprint.post("/names")
def show_names() -> ResponseReturnValue:
    session["shows_names"] = not session.get("shows_names")
    return redirect(forms.local_page(forms.text("back")), 303)


@blueprint.get("/<name>")
def answers(name: str) -> str:
    question, listed = _question(name), _answers_to(name)
    state, item = request.args.get("state"), request.args.get("item")
    shown = [
        (handle_of(name, student), student, answer)
        for student, answer in listed.items()
        if state in (None, answer.state) and item in (None, *answer.items)
    ]
    return render_template(
        "answers.html",
        question=question,
        page=page_of(shown, ANSWERS_A_PAGE),
        rows=desk().rows.current(),
        states=Counter(answer.state for answer in listed.values()),
        items=actions.items(ledger(), name),
        uses=Counter(item for answer in listed.values() for item in answer.items),
        open_answers=desk().turns.open_answers(name),
    )


@blueprint.get("/<name>/next")
def next_answer(name: str) -> ResponseReturnValue:
    question, after = _question(name), request.args.get("after", "")
    waiting = [student for student, answer in _answers_to(name).items() if answer.is_waiting]
    waiting.sort(key=lambda student: handle_of(name, student) <= after)
    if student := desk().turns.take(session["csrf"], session["name"], name, waiting):
        return redirect(url_for(".answer", name=name, handle=handle_of(name, student)), 303)
    ending = "Others have the rest open." if waiting else "Every answer is marked."
    flash(f"{question.heading}: {ending}")
    return redirect(url_for(".questions"), 303)


@blueprint.get("/<name>/answers/<handle>")
def answer(name: str, handle: str) -> str:
    return _answer_page(name, handle)


@blueprint.post("/<name>/answers/<handle>")
def save(name: str, handle: str) -> ResponseReturnValue:
    student = _student_behind(name, handle)
    draft = Draft(request.form.getlist("item"), forms.text("score"), forms.text("comment"))
    try:
        if forms.text("do") == "add item":
            return _add_item(name, handle, draft)
        _store_mark(name, student, draft)
    except actions.Stale as error:
        return _answer_page(name, handle, draft, str(error), is_stale=True), 409
    except SetupError as error:
        return _answer_page(name, handle, draft, str(error)), 400
    stored = ledger().standing(student).answers[name]
    session["last_marked"] = request.path
    if stored.points is None:
        flash("Stored. This answer has no points yet.")
        return redirect(url_for(".answer", name=name, handle=handle), 303)
    flash(f"Stored {out_of(stored.points, stored.max_points)} for answer {handle[:5]}.", "mark")
    return redirect(url_for(".next_answer", name=name, after=handle), 303)


def _store_mark(question: str, student: str, draft: Draft) -> None:
    answer, seen = forms.text("key"), int(forms.number("seen"))
    mark = partial(actions.mark, ledger(), student, question, answer=answer, seen=seen)
    if forms.text("do") == "withdraw":
        decide(mark())
    elif draft.items or draft.score or draft.comment:
        score = forms.optional_number("score")
        decide(mark(score=score, items=draft.items, comment=draft.comment))
    else:
        raise SetupError("Choose an item or type the points. For no points, type 0.")


def _add_item(question: str, handle: str, draft: Draft) -> str:
    worth = forms.number("new_points")
    proposal = actions.set_item(ledger(), question, forms.text("new_text"), worth)
    decide(proposal)
    draft.items.append(proposal.edits[0].subject)
    return _answer_page(question, handle, draft)


def _answer_page(
    name: str, handle: str, draft: Draft | None = None, problem: str = "", is_stale: bool = False
) -> str:
    question, student = _question(name), _student_behind(name, handle)
    standing = ledger().standing(student)
    if (stored := standing.answers.get(name)) is None:
        abort(404, "This student's work has no such answer now.")
    is_free = desk().turns.take(session["csrf"], session["name"], name, [student])
    score = "" if stored.mark.score is None else points(stored.mark.score)
    history = actions.history(ledger(), student) if stored.version else []
    listed = _answers_to(name).values()
    # A form that comes back keeps what its marker saw, until they have been shown the newer mark.
    keeps_seen = draft and not is_stale
    return render_template(
        "answer.html",
        question=question,
        standing=standing,
        handle=handle,
        answer=stored,
        pictures=pictures_of(student, name, stored),
        draft=draft or Draft(list(stored.mark.items), score, stored.mark.comment),
        key=forms.text("key") if keeps_seen else stored.key,
        seen=forms.text("seen") if keeps_seen else stored.version,
        problem=problem,
        is_stale=is_stale,
        items=actions.items(ledger(), name),
        decision=next((d for d in history if d.number == stored.version), None),
        other_marker=None if is_free else desk().turns.open_answers(name).get(student),
        left=sum(answer.is_waiting for answer in listed),
        marked=sum(answer.state == "marked" for answer in listed),
    )


def _question(name: str) -> Question:
    found = next(
        (question for question in ledger().course.master.questions if question.id == name), None
    )
    return found or abort(404, "The assignment has no such question.")


def _answers_to(question: str) -> dict[str, AnswerRow]:
    rows = sorted(desk().rows.current().values(), key=lambda row: handle_of(question, row.id))
    return {row.id: row.answers[question] for row in rows if question in row.answers}


def _student_behind(question: str, handle: str) -> str:
    _question(question)
    found = next((s for s in ledger().students if handle_of(question, s) == handle), None)
    return found or abort(404, "There is no such answer.")
