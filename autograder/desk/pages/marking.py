"""Marking written answers, one question at a time across the class."""

import base64
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal, NamedTuple
from urllib.parse import quote

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from autograder.classroom.grades.answers import Answer
from autograder.classroom.grades.totals import Standing
from autograder.classroom.verbs.marks import items
from autograder.course.master import Question
from autograder.desk import forms
from autograder.desk.pages.paging import page_of
from autograder.desk.state import desk, note_change, room, state
from autograder.errors import SetupError, Stale
from autograder.rounding import rounded
from autograder.storage import hash_of
from autograder.text import one_line, out_of, points

blueprint = Blueprint("marking", __name__, url_prefix="/mark")

ANSWERS_A_PAGE = 100


class AnswerRow(NamedTuple):
    state: Literal["to mark", "changed", "marked", "blank", "overridden"]
    answer: Answer

    @property
    def is_waiting(self) -> bool:
        return self.state in ("to mark", "changed")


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


def pictures_of(student: str, question: str) -> dict[str, str]:
    """Data addresses, by each address that the answer may use for them."""
    grading, pictures = state().work_of(student).grading, {}
    for name, picture in (
        state().database.files(grading.pictures.get(question, {}) if grading else {}).items()
    ):
        kind = name.rpartition(".")[2].lower().replace("jpg", "jpeg")
        pictures[f"attachment:{quote(name)}"] = (
            f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"
        )
    return pictures


@blueprint.get("")
def questions() -> str:
    tallies = [
        (
            question,
            Counter(row.state for row in _answers_to(question.id).values()),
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
    question, listed = _question(name), _answers_to(name)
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
    except Stale as error:
        return _answer_page(name, handle, draft, str(error), is_stale=True), 409
    except SetupError as error:
        return _answer_page(name, handle, draft, str(error)), 400
    note_change()
    stored = state().standing(student).answers[name]
    session["last_marked"] = request.path
    if stored.points is None:
        flash("Stored. This answer has no points yet.")
        return redirect(url_for(".answer", name=name, handle=handle), 303)
    flash(f"Stored {out_of(stored.points, stored.max_points)} for answer {handle[:5]}.", "mark")
    return redirect(url_for(".next_answer", name=name, after=handle), 303)


def _store_mark(question: str, student: str, draft: Draft) -> None:
    answer, seen = forms.text("key"), int(forms.number("seen"))
    mark = partial(room().mark, student, question, answer=answer, seen=seen)
    if forms.text("do") == "withdraw":
        mark()
    elif draft.items or draft.score or draft.comment:
        score = forms.optional_number("score")
        mark(score=score, items=draft.items, comment=draft.comment)
    else:
        raise SetupError("Choose an item or type the points. For no points, type 0.")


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
    question, student = _question(name), _student_behind(name, handle)
    standing = state().standing(student)
    if (stored := standing.answers.get(name)) is None:
        abort(404, "This student's work has no such answer now.")
    is_free = desk().turns.take(session["csrf"], session["name"], name, [student])
    score = "" if stored.mark.score is None else points(stored.mark.score)
    listed = _answers_to(name).values()
    # A form that comes back keeps what its marker saw, until they have been shown the newer mark.
    keeps_seen = draft and not is_stale
    return render_template(
        "answer.html",
        question=question,
        standing=standing,
        handle=handle,
        answer=stored,
        pictures=pictures_of(student, name),
        draft=draft or Draft(list(stored.mark.items), score, stored.mark.comment),
        key=forms.text("key") if keeps_seen else stored.key,
        seen=forms.text("seen") if keeps_seen else stored.version,
        problem=problem,
        is_stale=is_stale,
        items=items(state(), name),
        decision=state().records.decisions[stored.version - 1].row if stored.version else None,
        other_marker=None if is_free else desk().turns.open_answers(name).get(student),
        left=sum(answer.is_waiting for answer in listed),
        marked=sum(answer.state == "marked" for answer in listed),
    )


def _question(name: str) -> Question:
    found = next((question for question in state().policy.questions if question.id == name), None)
    return found or abort(404, "The assignment has no such question.")


def _answers_to(question: str) -> dict[str, AnswerRow]:
    students = sorted(state().students, key=partial(handle_of, question))
    standings = (s for s in map(state().standing, students) if question in s.answers)
    return {standing.student.id: _row_of(standing, question) for standing in standings}


def _row_of(standing: Standing, question: str) -> AnswerRow:
    answer = standing.answers[question]
    if answer.points is not None:
        return AnswerRow("marked", answer)
    if standing.now(standing.work.earned.by_id[question]).outcome == "needs_marking":
        return AnswerRow("changed" if answer.changed else "to mark", answer)
    return AnswerRow("overridden" if answer.text else "blank", answer)


def _student_behind(question: str, handle: str) -> str:
    _question(question)
    found = next((s for s in state().students if handle_of(question, s) == handle), None)
    return found or abort(404, "There is no such answer.")
