"""What formats 1 and 2 kept in a class's folder."""

import csv
import json
import os
import shutil
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from autograder.classroom.store import database
from autograder.classroom.store.database import Row
from autograder.classroom.store.facts import Roster, Setup
from autograder.platforms.canvas.file_names import readings_of
from autograder.platforms.canvas.pulled import PULLED_INDEX, Pulled, pulled_folder
from autograder.platforms.records import Student
from autograder.results import Result, Sealed
from autograder.storage import hash_of, load_json
from autograder.tables.writing import from_cell

RECORD_NAME, BACKUP_NAME = "class.json", "before-format-3.zip"
_STATE = (
    RECORD_NAME,
    "setup.json",
    "roster.json",
    "handback.json",
    "decisions.json",
    "similarity.json",
    ".progress.json",
    ".reports.lock",
    "settled",
    "sealed",
)
_EXPORTS = (
    "students",
    "sources",
    "attempts",
    "grades.csv",
    "marking.csv",
    "class.html",
    "upload.csv",
    "feedback.zip",
    "canvas-reupload.zip",
)
_NOBODY = "(not recorded)"

Model = TypeVar("Model", bound=BaseModel)


class _Record(BaseModel):
    students: list[Student] = []
    absent: list[Student] = []


class _Handback(BaseModel):
    course: Path | None = None
    sheet_digest: str | None = None


class _Decisions(BaseModel):
    marks: dict[str, dict[str, dict[str, dict[str, Any]]]] = {}
    overrides: dict[str, list[dict[str, Any]]] = {}
    matches: dict[str, str] = {}


class OldKey(BaseModel):
    seed: str | None = None
    limits: str | None = None
    corpus: str | None = None
    plugins: str | None = None


class OldSettlement(BaseModel):
    model_config = ConfigDict(val_json_bytes="base64")

    use: list[str] = []
    files: dict[str, bytes] = {}


@dataclass(frozen=True)
class OldResult:
    """`candidates` are the files of an unclear upload."""

    result: Result
    files: dict[str, bytes]
    at: datetime
    key: OldKey
    candidates: dict[str, bytes]


class OldClass:
    def __init__(self, out: Path) -> None:
        self.out, self._database = out, out / database.NAME
        record = load_json(out / RECORD_NAME, _Record)
        self.students = list(map(_with_attachments, record.students))
        self.absent = record.absent
        self.roster = _optional(out / "roster.json", Roster)
        self.handback = _optional(out / "handback.json", _Handback)
        self.has_database = self._database.is_file() and bool(self._database.stat().st_size)
        if (
            (out / "setup.json").exists()
            and (out / "grades.csv").exists()
            and not self.has_database
        ):
            raise database.missing(self._database)

    @property
    def setup(self) -> Setup:
        setup = _optional(self.out / "setup.json", Setup)
        place = setup.place or self.out.resolve()
        course = setup.course or (self.handback.course and place / self.handback.course)
        inputs = [p.relative_to(place) if p.is_relative_to(place) else p for p in setup.inputs]
        course = course and Path(os.path.normpath(course))
        return setup.model_copy(update={"place": place, "course": course, "inputs": inputs})

    @property
    def seed(self) -> str | None:
        keys = (_optional(path, OldKey).seed for path in self.out.glob("students/*/key.json"))
        return next(keys, None)

    def results_of(self, student: str) -> list[OldResult]:
        """Oldest first. The last is the one that counted."""
        folder = self.out / "students" / student
        if not (folder / "result.json").is_file():
            return []
        earlier = sorted((self.out / "attempts" / student).glob("*/result.json"))
        places = [(path.parent, path.with_name("sources")) for path in earlier]
        found = [
            OldResult(
                Result.load(place / "result.json"),
                _files_in(sources),
                _modified(place / "result.json"),
                _optional(place / "key.json", OldKey),
                _files_in(place / "candidates"),
            )
            for place, sources in [*places, (folder, self.out / "sources" / student)]
        ]
        found[-1].result.sealed = _optional(self.out / "sealed" / f"{student}.json", Sealed)
        return found

    def decisions(self) -> list[Row]:
        """In the order of their numbers, with the values and the steps that they had."""
        if not self.has_database:
            return list(self._decisions_of_format_one())
        # The 0 stands for the revision, which that format did not have.
        columns = "kind, student, subject, after, undoes, who, source, step, 0, at"
        return list(map(database.row_from, self._select(columns, "decisions")))

    def bookkeeping(self) -> Iterator[Row]:
        """How totals moved, and what Canvas was sent."""
        for (text,) in self._select("value", "moves"):
            move = json.loads(text)
            fields = [move[name] for name in ("student", "before", "after", "causes")]
            yield Row("moves", "", "", [fields], at=datetime.fromisoformat(move["at"]))
        for name, text in self._select("name, value", "state"):
            if name.startswith("canvas/sent/"):
                yield Row("sent", "", name.rpartition("/")[2], json.loads(text)["grades"])
        with suppress(FileNotFoundError):
            yield Row(
                "canvas", "", "", load_json(pulled_folder(self.out) / PULLED_INDEX, Pulled).address
            )

    def page_key(self, student: str) -> str | None:
        """Under which a push to Canvas sent this student's page: a hash of its whole text."""
        page = self.out / "students" / student / "feedback.html"
        if not (page.is_file() and pulled_folder(self.out).is_dir()):
            return None
        text = page.read_bytes().decode(errors="replace").partition("<!-- staff decisions ")[0]
        return hash_of(text)[:10]

    def final_totals(self) -> dict[str, float]:
        """As they were last reported."""
        if totals := {who: json.loads(text) for who, text in self._select("*", "totals")}:
            return {who: total["score"] for who, total in totals.items() if not total["held"]}
        # Where a spreadsheet has saved the file another way, today's totals stand.
        with (
            suppress(OSError, KeyError, TypeError, ValueError),
            (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as file,
        ):
            rows = csv.DictReader(file)
            return {from_cell(row["student"]): float(row["final"]) for row in rows if row["final"]}
        return {}

    def back_up(self) -> None:
        draft = self.out / f".{BACKUP_NAME}.draft"
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for top in (self.out / name for name in (database.NAME, *_STATE, *_EXPORTS)):
                for path in filter(Path.is_file, [top, *top.rglob("*")]):
                    archive.write(path, path.relative_to(self.out))
        draft.replace(self.out / BACKUP_NAME)

    def clear_away(self) -> None:
        own = [*self.out.glob("students/*/key.json"), *self.out.glob("students/*/previous.json")]
        for path in [*(self.out / name for name in _STATE), *own]:
            if path.is_dir():
                shutil.rmtree(path)
            path.unlink(missing_ok=True)

    def _select(self, columns: str, table: str) -> list[Any]:
        if not self.has_database:
            return []
        with closing(sqlite3.connect(self._database)) as connection:
            return connection.execute(f"SELECT {columns} FROM {table} ORDER BY rowid").fetchall()

    def _decisions_of_format_one(self) -> Iterator[Row]:
        path = self.out / "decisions.json"
        old, found = _optional(path, _Decisions), list[tuple[str, str, str, Any, Path]]()
        for student, questions in old.marks.items():
            for question, marks in questions.items():
                found += [("mark", student, f"{question} {k}", m, path) for k, m in marks.items()]
        for student, overrides in old.overrides.items():
            for override in overrides:
                subject = f"{override['scope']} {override.get('name', '')}"
                found.append(("override", student, subject, override, path))
        found += [("match", student, "", told, path) for student, told in old.matches.items()]
        for file in sorted(self.out.glob("settled/*.json")):
            found.append(("settlement", file.stem, "", json.loads(file.read_bytes()), file))
        for kind, student, subject, value, file in found:
            yield Row(kind, student, subject, value, None, _NOBODY, "format 1", at=_modified(file))


def _optional(path: Path, model: type[Model]) -> Model:
    try:
        return load_json(path, model)
    except FileNotFoundError:
        return model()


def _modified(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def _files_in(folder: Path) -> dict[str, bytes]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _with_attachments(student: Student) -> Student:
    """Format 1 kept only the name of the latest file from Canvas."""
    if student.platform != "canvas" or student.attachments:
        return student
    readings = readings_of(student.upload_name or "")
    latest = {r.attachment: r.file for r in readings if r.user == student.platform_id and r.file}
    return student.model_copy(update={"attachments": latest})
