"""What a batch keeps in OUT: who is in the class, and where each student's result lies."""

import shlex
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field

from autograder.errors import SetupError
from autograder.platforms.records import Student
from autograder.results import Result, Sealed
from autograder.rounding import Points
from autograder.storage import load_json, locked, save_json

RECORD_NAME = "class.json"
PROGRESS_NAME = ".progress.json"
_IN_USE = "Another autograder command is using {}. Let it finish."
PRIVATE_FOLDERS = ("students", "sources", "attempts", "sealed", "pictures", "sheets")


class CheckChange(BaseModel):
    """A score is None where the check did not exist."""

    check: str
    before: Points | None
    after: Points | None


class Change(BaseModel):
    """How one unchanged submission's score moved, and what changed to move it."""

    student: str
    causes: list[str]
    before: Points
    after: Points
    checks: list[CheckChange]


class ClassRecord(BaseModel):
    """`absent` students were in an earlier download only. Their ids are never given to others."""

    format: Literal[1] = 1
    finished: bool = True
    students: list[Student] = []
    absent: list[Student] = []
    changes: list[Change] = []
    notes: list[str] = []

    def save(self, out: Path) -> None:
        save_json(out / RECORD_NAME, self)

    @classmethod
    def load(cls, out: Path) -> "ClassRecord":
        try:
            return load_json(out / RECORD_NAME, cls)
        except FileNotFoundError as error:
            raise SetupError(f"{out} holds no class. Run `autograder batch` first.") from error


def load_class(out: Path) -> ClassRecord:
    """The record of a finished batch, in which every student has a current result."""
    record = ClassRecord.load(out)
    if not record.finished:
        raise SetupError(why_unfinished(out))
    return record


def why_unfinished(out: Path) -> str:
    if (now := progress(out)) and now.is_running:
        return f"A batch is grading {out} ({now.done} of {now.total} so far). Let it finish."
    again = shlex.join(["autograder", "batch", "--out", str(out)])
    return f"The batch in {out} did not finish. Run it again: {again}"


class Progress(BaseModel):
    format: Literal[1] = 1
    done: int
    total: int
    is_running: bool = Field(default=True, exclude=True)


def progress(out: Path) -> Progress | None:
    """How far a batch has come, or came before it stopped. None if the last one finished."""
    try:
        found = load_json(out / PROGRESS_NAME, Progress)
    except FileNotFoundError:
        return None
    with suppress(Timeout), FileLock(out / ".lock", timeout=0):
        found.is_running = False
    return found


def student_folder(out: Path, student_id: str) -> Path:
    return out / "students" / student_id


def load_result(out: Path, student_id: str) -> Result:
    """The stored result, with the figures that are sealed until the deadline."""
    folder = student_folder(out, student_id)
    result = Result.load(folder / "result.json")
    with suppress(FileNotFoundError):
        result.sealed = load_json(sealed_file(out, student_id), Sealed)
    return result


def sealed_file(out: Path, student_id: str) -> Path:
    """Not in the student's folder, which staff may hand back as it is."""
    return out / "sealed" / f"{student_id}.json"


def sources_folder(out: Path, student_id: str) -> Path:
    """The student's files as they were graded."""
    return out / "sources" / student_id


def make_private(out: Path) -> None:
    """A folder that already holds other things keeps its mode: it may be a shared one."""
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(out.iterdir()):
        out.chmod(0o700)
    for name in PRIVATE_FOLDERS:
        (out / name).mkdir(mode=0o700, exist_ok=True)


def exclusive_use(out: Path) -> AbstractContextManager[None]:
    """Keep other commands from writing results. One process may enter this more than once."""
    # The short wait outlasts another process's look at whether a batch is running.
    return locked(out / ".lock", 0.5, _IN_USE.format(out))


def writing_reports(out: Path) -> AbstractContextManager[None]:
    """Take turns at grades.csv, the sheet and the pages, so that the last to write knows most."""
    return locked(out / ".reports.lock", 600, _IN_USE.format(out))
