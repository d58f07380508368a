"""Reviewing similar code. Nothing here changes a grade."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from autograder.classroom.similarity.report import Ranking
from autograder.desk import listings
from autograder.desk.pages.paging import page_of
from autograder.desk.state import code_of, desk, state

blueprint = Blueprint("similar", __name__, url_prefix="/similar")

PAIRS_A_PAGE = 25


@blueprint.get("")
def pairs() -> str:
    slow_job = desk().jobs.latest("compare")
    is_running = bool(slow_job and slow_job.is_running)
    ranking, rows = _ranking(), state().students
    listed = [p for p in ranking.pairs if rows.keys() >= set(p.students)] if ranking else []
    compared = ranking.submissions if ranking else {}
    return render_template(
        "similar.html",
        ranking=ranking,
        page=page_of(listed, PAIRS_A_PAGE),
        is_running=is_running,
        problem=slow_job and slow_job.problem,
        changed=sum(compared.get(student) != state().work_of(student).id for student in rows),
    )


@blueprint.post("")
def compare() -> ResponseReturnValue:
    desk().jobs.start_unless_running("compare")
    return redirect(url_for(".pairs"), 303)


@blueprint.get("/<first>/<second>")
def pair(first: str, second: str) -> str:
    ranking, rows = _ranking(), state().students
    found = ranking and next((p for p in ranking.pairs if p.students == (first, second)), None)
    if not (ranking and found and rows.keys() >= {first, second}):
        abort(404, "That pair is not in the ranking.")
    if any(ranking.submissions.get(s) != state().work_of(s).id for s in found.students):
        abort(409, "The work of one of these two has changed since. Compare the class again.")
    codes = [code_of(first), code_of(second)]
    files = {
        file: max(len(lines.get(file, ())) for lines in found.lines)
        for file in {**found.lines[0], **found.lines[1]}
    }
    chosen = request.args.get("file") or found.file or max(files, key=files.__getitem__, default="")
    sides = [
        # Code that was moved to a file of another name is shown where it is.
        [listings.whole(f, code.get(f, ""), set(lines[f])) for f in _shown(chosen, lines, other)]
        for code, lines, other in zip(codes, found.lines, found.lines[::-1], strict=True)
    ]
    return render_template(
        "pair.html", ranking=ranking, pair=found, files=files, chosen=chosen, sides=sides
    )


def _ranking() -> Ranking | None:
    stored = state().records.value("similarity")
    return Ranking.model_validate(stored) if stored else None


def _shown(chosen: str, own: dict[str, list[int]], other: dict[str, list[int]]) -> list[str]:
    return [chosen] if chosen in own else [file for file in own if file not in other][:3]
