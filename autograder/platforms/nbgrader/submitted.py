"""nbgrader's `submitted/`: a folder for each student, and in it one for each assignment."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta, timezone
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from autograder.common.uploads.file_tree import File, Folder, Node, UploadProblem, folder_of
from autograder.common.uploads.listing import is_clutter
from autograder.errors import SetupError
from autograder.platforms.base import BY_SHAPE, DownloadFolder, Platform
from autograder.platforms.records import Student, Upload

DATABASE = "gradebook.db"
_TIMESTAMP = "timestamp.txt"
_MAX_TIMESTAMP_BYTES = 200
# SQLAlchemy keeps an interval in SQLite as the time that long after this one.
_EPOCH = datetime(1970, 1, 1)
_EXTENSIONS = """
    SELECT student_id, extension FROM submitted_assignment
    JOIN assignment ON assignment.id = assignment_id WHERE name = ? AND extension IS NOT NULL
"""


class Nbgrader(Platform):
    name = "nbgrader"

    def claim(self, folder: DownloadFolder) -> float:
        is_course = any(node.name == "submitted" for node in folder.nodes)
        return BY_SHAPE if not is_course and is_nbgrader_tree(folder.name, folder.nodes) else 0

    def split(self, folder: DownloadFolder) -> tuple[list[Upload], list[Node]]:
        students = [node for node in folder.nodes if isinstance(node, Folder)]
        uploads = _uploads(students, folder)
        return uploads, [node for node in folder.nodes if not isinstance(node, Folder)]


def is_nbgrader_tree(name: str, nodes: Sequence[Node]) -> bool:
    """Whether most of these are students' folders with a folder in them for each assignment."""
    students = [node for node in nodes if isinstance(node, Folder)]
    fitting = sum(
        not any(isinstance(child, File) for child in _inside(student))
        and any(name == "submitted" or _timestamp_file(child) for child in _inside(student))
        for student in students
    )
    return fitting > len(students) / 2


def _uploads(nodes: Sequence[Node], folder: DownloadFolder) -> list[Upload]:
    """Extensions come from the gradebook beside the folder, if there is one."""
    handed_in = {node.name: {child.name: child for child in _inside(node)} for node in nodes}
    assignment = _choose_assignment(list(handed_in.values()), folder.assignment, folder.handed_in)
    extensions = extensions_in(folder.location.parent, assignment) if folder.location else {}
    uploads = []
    for name, folders in handed_in.items():
        if assignment not in folders:
            folder.notes.append(f"{name} has no folder {assignment}, and is left out.")
            continue
        student = Student(id=name, name=name, platform="nbgrader", platform_id=name)
        student.upload_name, student.extension = name, extensions.get(name)
        student.submitted_at, student.time_zone_name = _submission_time(folders[assignment])
        if student.submitted_at is None:
            folder.notes.append(f"{name} has no readable {_TIMESTAMP}.")
        uploads.append(Upload(student, folder_of([folders[assignment]])))
    return uploads


def extensions_in(course: Path, assignment: str) -> dict[str, timedelta]:
    """Read without nbgrader, which a machine that only grades need not have."""
    path = course / DATABASE
    if not path.is_file() or not path.stat().st_size:
        return {}
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            rows = database.execute(_EXTENSIONS, [assignment]).fetchall()
        return {student: datetime.fromisoformat(end) - _EPOCH for student, end in rows}
    except (sqlite3.Error, ValueError, TypeError) as error:
        raise SetupError(f"Cannot read the extensions in {path}: {error}") from error


def _choose_assignment(
    students: list[dict[str, Node]], wanted: str | None, expected: Sequence[str]
) -> str:
    folders = [node for student in students for node in student.values()]
    names = {node.name for node in folders if isinstance(node, Folder)}
    ours = {node.name for node in folders if any(f.name in expected for f in _inside(node))}
    fitting = names & {wanted} if wanted else ours or names
    if len(fitting) != 1:
        raise SetupError(
            f"This nbgrader tree holds {', '.join(sorted(names))}. Choose one with --assignment."
        )
    return fitting.pop()


def _submission_time(folder: Node) -> tuple[datetime | None, str | None]:
    """The time, and its zone's abbreviation if that leaves the offset in doubt."""
    if file := _timestamp_file(folder):
        with suppress(UploadProblem, ValueError):
            day, clock, *zone = file.read().decode("utf-8-sig").split()
            time = datetime.fromisoformat(f"{day} {clock}")
            return (
                _in_zone(time, zone[0]) if zone else (time.replace(tzinfo=time.tzinfo or UTC), None)
            )
    return None, None


def _in_zone(time: datetime, zone: str) -> tuple[datetime, str | None]:
    if re.fullmatch(r"[+-]\d\d(:?\d\d)?", zone):
        return datetime.fromisoformat(f"{time:%Y-%m-%d %H:%M:%S.%f}{zone}"), None
    if "/" in zone or zone == "UTC":
        with suppress(KeyError, OSError, ValueError):
            return time.replace(tzinfo=ZoneInfo(zone)), None
    if len(offsets := _offsets_named(zone, time.year)) == 1:
        return time.replace(tzinfo=timezone(*offsets)), None  # type: ignore[arg-type]
    return time, zone


@cache
def _offsets_named(name: str, year: int) -> set[timedelta | None]:
    zones = map(ZoneInfo, available_timezones())
    times = (datetime(year, month, 1, tzinfo=zone) for zone in zones for month in (1, 7))
    return {time.utcoffset() for time in times if time.tzname() == name}


def _timestamp_file(folder: Node) -> File | None:
    for node in _inside(folder):
        if isinstance(node, File) and node.name == _TIMESTAMP and node.size <= _MAX_TIMESTAMP_BYTES:
            return node
    return None


def _inside(node: Node) -> list[Node]:
    """A folder that cannot be read is reported later, for its student alone."""
    with suppress(UploadProblem):
        if isinstance(node, Folder):
            return [child for child in node.children() if not is_clutter(child)]
    return []
