"""What a class was graded with, so that no later command has to be told again."""

import os
from pathlib import Path
from typing import ClassVar, Self

from pydantic import Field

from autograder.classroom.store.decisions import StaffFile
from autograder.classroom.store.result_store import Key
from autograder.course import Course, load_course
from autograder.course.settings import Settings, read_settings
from autograder.errors import SetupError
from autograder.storage import hash_of, load_json


class HandbackState(StaffFile):
    """The hash of the marking sheet as last written or read. Format 1 kept its course file here."""

    file_name: ClassVar[str] = "handback.json"
    course: Path | None = None
    sheet_digest: str | None = None


class Setup(StaffFile):
    """`place` is where OUT lay.

    Where several `inputs` have a student, `arrivals` names their uploads in the order they came.
    """

    file_name: ClassVar[str] = "setup.json"
    place: Path | None = None
    course: Path | None = None
    data: Path | None = None
    text_column: str | None = None
    label_column: str | None = None
    inputs: list[Path] = Field(default_factory=list)
    arrivals: dict[str, list[str]] = Field(default_factory=dict)
    assignment: str | None = None
    allow_unconfined: bool = False

    @classmethod
    def load(cls, out: Path) -> Self:
        setup, here = super().load(out), out.resolve()

        def followed(path: Path) -> Path:
            """Files that were moved or copied along with the class are found beside it."""
            beside = (here / os.path.relpath(path, setup.place)).resolve() if setup.place else path
            return beside if beside.exists() else here / path

        course = setup.course or HandbackState.load(out).course
        if course and (found := followed(course)) != here / course and not _has_seed(out, found):
            setup.place = None  # What lies beside it is another course's.
        setup.course = course and followed(course).resolve()
        setup.data = setup.data and followed(setup.data)
        setup.inputs = [followed(path) for path in setup.inputs]
        setup.place = here
        return setup


def course_of(out: Path, named: Path | None = None, *, for_grading: bool = False) -> Course:
    """From the course file that staff named, or else the class's own, but never one by chance."""
    setup = Setup.load(out)
    path = named or setup.course
    if not named and path and not path.is_file():
        raise SetupError(
            f"The class in {out} uses the course file {path}, which is gone. "
            "Put it back, or give its new place to --course."
        )
    course = load_course(path, for_grading=for_grading)
    if not (path or _was_graded_with(out, course.settings)):
        raise SetupError(f"The class in {out} does not say its course file. Give it to --course.")
    return course.with_data(setup.data, setup.text_column, setup.label_column)


def _was_graded_with(out: Path, settings: Settings) -> bool:
    key = next(out.glob("students/*/key.json"), None)
    return not key or load_json(key, Key).seed == hash_of(settings.seed)


def _has_seed(out: Path, course: Path) -> bool:
    return _was_graded_with(out, read_settings(course))


def remember_corpus(setup: Setup, course: Course) -> None:
    """Only what the course file does not say, so that an edit of that file still counts."""
    used = course.settings
    written = read_settings(used.path) if used.path else used
    setup.data = used.data if used.data != written.data else None
    for name in ("text_column", "label_column"):
        is_own = setup.data or getattr(used, name) != getattr(written, name)
        setattr(setup, name, getattr(used, name) if is_own else None)


def remember_course(out: Path, settings: Settings) -> list[str]:
    """Returns a line if that takes the place of another."""
    setup = Setup.load(out)
    before, setup.course = setup.course, settings.path or setup.course
    setup.save(out)
    if before in (None, setup.course):
        return []
    return [f"The class now uses the course file {setup.course}. It used {before}."]
