"""The desk as a web application: its pages, and what they all share."""

from datetime import datetime

import jinja2
from flask import Flask, Response, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from autograder.classroom import wording
from autograder.classroom.grades.answers import item_points
from autograder.classroom.verbs.answering import stands
from autograder.classroom.view import remark_on_variant
from autograder.course.description import QUIZ
from autograder.desk import forms
from autograder.desk.guards import guard
from autograder.desk.pages import (
    changes,
    fairness,
    files,
    finish,
    marking,
    overview,
    quiz,
    settle,
    similar,
    student,
)
from autograder.desk.pages.answer_rows import handle_of
from autograder.desk.state import Desk, state, view
from autograder.errors import SetupError, Stale
from autograder.reports.html import templates as report_templates
from autograder.text import one_line

MAX_NAME_CHARACTERS = 60
_WITHOUT_A_NAME = ("static", "theme", "introduce")


def create_app(desk: Desk, token: str) -> Flask:
    app = Flask(__name__)
    app.extensions["desk"] = desk
    guard(app, token)
    _set_up_templates(app, desk)
    every = (overview, student, settle, marking, fairness, changes, similar, quiz, files, finish)
    for pages in every:
        app.register_blueprint(pages.blueprint)
    app.add_url_rule("/name", view_func=introduce, methods=["GET", "POST"])
    app.add_url_rule("/theme.css", view_func=theme)
    app.before_request(_ask_for_a_name)
    for error in (SetupError, OSError, HTTPException):
        app.register_error_handler(error, _explain)
    return app


def _set_up_templates(app: Flask, desk: Desk) -> None:
    app.jinja_options = {
        "finalize": report_templates.finalize,
        "undefined": jinja2.StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    loaders = [app.jinja_env.loader, report_templates.loader]
    app.jinja_env.loader = jinja2.ChoiceLoader(list(filter(None, loaders)))
    app.jinja_env.filters.update(
        with_code=report_templates.filters["with_code"],
        prose=report_templates.filters["prose"],
        moment=_moment,
        percent="{:.0%}".format,
    )
    app.jinja_env.globals.update(
        report_templates.globals,
        title=lambda: desk.title,
        state=state,
        view=view,
        wording=wording,
        remark_on_variant=remark_on_variant,
        QUIZ=QUIZ,
        handle_of=handle_of,
        item_points=item_points,
        describe=lambda decision: wording.describe(decision).replace(" -> ", " \u2192 "),
        can_undo=lambda decision: (
            stands(state(), decision)
            and state().records.number_of(decision.row.topic) == decision.number
        ),
    )


def _moment(at: datetime) -> str:
    """In the course's time zone, if it has one."""
    zone = late.time_zone if (late := state().policy.late) else None
    return f"{at.astimezone(zone) if at.tzinfo else at:%d %b %H:%M %Z}".lstrip("0").strip()


def theme() -> Response:
    shared = (report_templates.get_template(name).render() for name in ("theme.css", "prose.css"))
    return Response("".join(shared), mimetype="text/css")


def introduce() -> ResponseReturnValue:
    back = forms.local_page(request.values.get("back", ""))
    if name := one_line(forms.text("name"))[:MAX_NAME_CHARACTERS]:
        session["name"] = name
        return redirect(back, 303)
    return render_template("name.html", back=back)


def _ask_for_a_name() -> ResponseReturnValue | None:
    if "name" in session or request.endpoint in _WITHOUT_A_NAME:
        return None
    return redirect(url_for("introduce", back=request.full_path.removesuffix("?")), 303)


def _explain(error: Exception) -> ResponseReturnValue:
    words, status = str(error), 500 if isinstance(error, OSError) else 400
    if isinstance(error, HTTPException):
        words, status = error.description or "", error.code or 500
    elif isinstance(error, Stale):
        status = 409
    return render_template(
        "problem.html", problem=words, typed=request.form if isinstance(error, SetupError) else {}
    ), status
