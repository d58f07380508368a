"""Seeing the class: what needs a decision, the students, and the causes of lost points."""

import statistics
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from flask import Blueprint, render_template, request

from autograder.classroom import actions
from autograder.desk import listings
from autograder.desk.pages.paging import page_of
from autograder.desk.rows import StudentSummary
from autograder.desk.state import code_of, desk, ledger
from autograder.reports.causes import causes
from autograder.reports.class_summary import Concern

blueprint = Blueprint("overview", __name__)

STUDENTS_A_PAGE = 50
LISTINGS_A_PAGE = 10
ORDERS: dict[str, Callable[[StudentSummary], Any]] = {
    "name": lambda row: _plain(row.name),
    "score": lambda row: -1 if row.score is None else row.score,
    "state": lambda row: (not row.held_because, row.held_because or ""),
}


@dataclass
class SharedCause:
    key: str
    title: str
    students: list[StudentSummary] = field(default_factory=list)
    points: float = 0


@blueprint.get("/")
def whole_class() -> str:
    rows = desk().rows.current()
    words, order = _plain(request.args.get("q", "")).split(), request.args.get("sort", "name")
    found = [row for row in rows.values() if all(word in _plain(row.searched) for word in words)]
    found.sort(key=ORDERS.get(order.removeprefix("-"), ORDERS["name"]), reverse=order[:1] == "-")
    scores = [row.score for row in rows.values() if row.score is not None]
    return render_template(
        "class.html",
        rows=rows,
        page=page_of(found, STUDENTS_A_PAGE),
        order=order,
        concerns=concerns_in(rows),
        causes=_shared_causes(rows.values()),
        median=statistics.median(scores) if scores else None,
        waiting=sum(a.is_waiting for row in rows.values() for a in row.answers.values()),
        progress=actions.progress(ledger().out),
        is_finished=ledger().record.finished,
        notes=ledger().record.notes,
    )


@blueprint.get("/causes")
def all_causes() -> str:
    rows = desk().rows.current()
    page = page_of(_shared_causes(rows.values()), STUDENTS_A_PAGE)
    return render_template("causes.html", page=page, rows=rows)


@blueprint.get("/cause")
def cause() -> str:
    key = request.args["key"]
    page = page_of([r for r in desk().rows.current().values() if key in r.losses], LISTINGS_A_PAGE)
    showings = [
        (row, found, listings.behind(found.checks, code_of(row.id)))
        for row in page.entries
        for found in causes(ledger().standing(row.id).result)
        if found.key == key
    ]
    return render_template("cause.html", page=page, showings=showings)


def concerns_in(rows: dict[str, StudentSummary]) -> dict[str, Concern]:
    return actions.concerns(ledger(), {student: row.concerns for student, row in rows.items()})


def _shared_causes(rows: Iterable[StudentSummary]) -> list[SharedCause]:
    shared: dict[str, SharedCause] = {}
    for row in rows:
        for key, loss in row.losses.items():
            if key not in shared:
                shared[key] = SharedCause(key, loss.title)
            shared[key].students.append(row)
            shared[key].points += loss.points
    return sorted(shared.values(), key=lambda cause: (-len(cause.students), -cause.points))


def _plain(text: str) -> str:
    """So that "jose" finds José."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
