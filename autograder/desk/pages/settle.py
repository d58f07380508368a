"""Settling an unclear upload, and saying who a submission is from."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from flask import Blueprint, render_template

from autograder.classroom.people.matching import NOT_ENROLLED
from autograder.classroom.similarity.texts import text_of
from autograder.desk import listings
from autograder.desk.state import standing_of, state

blueprint = Blueprint("settle", __name__, url_prefix="/students/<student>")


@blueprint.get("/settle")
def upload(student: str) -> str:
    standing = standing_of(student)
    grading = standing.work.grading
    copies = state().database.files(grading.candidates if grading else {})
    texts = {path: text_of(path, content) for path, content in copies.items()}
    folders = {str(PurePosixPath(path).parent) for path in texts}
    rivals = [
        (paths, [listings.side_by_side(paths[0], other, texts) for other in paths[1:]])
        for paths in _rivals(texts)
    ]
    return render_template(
        "settle.html",
        standing=standing,
        rivals=rivals,
        folders=sorted(f for f in folders if _holds_one_of_each(f, [paths for paths, _ in rivals])),
    )


@blueprint.get("/match")
def match(student: str) -> str:
    standing, matching = standing_of(student), state().matching
    return render_template(
        "match.html",
        standing=standing,
        matching=matching,
        people=state().records.roster.people,
        nobody=NOT_ENROLLED,
    )


def _rivals(texts: Mapping[str, str]) -> list[list[str]]:
    """The paths in groups to compare. Each goes with the file that is most like it."""
    lines = {path: set(text.split("\n")) for path, text in texts.items()}

    def likeness(a: str, b: str) -> tuple[bool, float]:
        is_namesake = PurePosixPath(a).name == PurePosixPath(b).name
        return is_namesake, len(lines[a] & lines[b]) / len(lines[a] | lines[b])

    groups = {path: [path] for path in texts}
    for path in texts if len(texts) > 1 else ():
        nearest = max((other for other in texts if other != path), key=lambda o: likeness(path, o))
        joined = sorted({*groups[path], *groups[nearest]})
        groups |= dict.fromkeys(joined, joined)
    return [group for path, group in groups.items() if group[0] == path]


def _holds_one_of_each(folder: str, rivals: list[list[str]]) -> bool:
    inside = ([p for p in paths if PurePosixPath(p).is_relative_to(folder)] for paths in rivals)
    return len(rivals) > 1 and all(len(paths) == 1 for paths in inside)
