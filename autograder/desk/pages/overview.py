"""Seeing the class: what needs a decision, the students, and the causes of lost points."""

import statistics
import unicodedata
from collections.abc import Callable
from typing import Any

from flask import Blueprint, render_template, request

from autograder.classroom.grades.totals import Standing
from autograder.desk import listings
from autograder.desk.pages.paging import page_of
from autograder.desk.state import code_of, desk, room, state, view
from autograder.reports.causes import causes

blueprint = Blueprint("overview", __name__)

STUDENTS_A_PAGE = 50
LISTINGS_A_PAGE = 10
ORDERS: dict[str, Callable[[Standing], Any]] = {
    "name": lambda standing: _plain(standing.name),
    "score": lambda standing: -1 if standing.score is None else standing.score,
    "state": lambda standing: (not standing.questions, standing.held_because or ""),
}


@blueprint.get("/")
def whole_class() -> str:
    grading = desk().jobs.latest("grade")
    is_busy = (
        bool(grading and grading.is_running) or room().is_busy()
    )  # Asked first, or its end may be missed.
    words, order = _plain(request.args.get("q", "")).split(), request.args.get("sort", "name")
    standings = view().standings.values()
    found = [s for s in standings if all(word in _known_as(s) for word in words)]
    found.sort(key=ORDERS.get(order.removeprefix("-"), ORDERS["name"]), reverse=order[:1] == "-")
    waiting = (c.people for c in view().questions if c.kind in ("waiting", "outdated"))
    return render_template(
        "class.html",
        page=page_of(found, STUDENTS_A_PAGE),
        order=order,
        median=statistics.median(view().scores) if view().scores else None,
        is_busy=is_busy,
        grading=grading,
        done=len(standings) - sum(map(len, waiting)),
    )


@blueprint.get("/causes")
def all_causes() -> str:
    return render_template("causes.html", page=page_of(view().causes, STUDENTS_A_PAGE))


@blueprint.get("/cause")
def cause() -> str:
    key = request.args["key"]
    students = next((cause.students for cause in view().causes if cause.key == key), [])
    page = page_of(students, LISTINGS_A_PAGE)
    showings = [
        (student, found, listings.behind(found.checks, code_of(student)))
        for student in page.entries
        for found in causes(state().work_of(student).earned.in_full())
        if found.key == key
    ]
    return render_template("cause.html", page=page, showings=showings)


def _known_as(standing: Standing) -> str:
    student = standing.student
    names = (standing.name, student.name, student.id, student.email, student.platform_id)
    return _plain(" ".join(filter(None, names)))


def _plain(text: str) -> str:
    """So that "jose" finds José."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
