"""Gives each student an id that is safe as a folder name, unique, and the same in every run."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import count

from autograder.common.uploads.file_tree import folder_of
from autograder.platforms.records import Student, Upload

_MAX_ID_BYTES = 120
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def enrol(uploads: Iterable[Upload], known: Sequence[Student]) -> list[Upload]:
    """One download's uploads, one for each student, by id.

    Marks and overrides are stored by id, so a `known` student's id never passes to another.
    """
    ids = {_identity(student): student.id for student in known}
    known_by_id = {student.id: student for student in known}
    taken = {student.id.casefold() for student in known}
    enrolled: dict[str, Upload] = {}
    for upload in sorted(uploads, key=_safe_names_first):
        student, folder = upload.student, upload.folder
        same = known_by_id.get(student.id)
        if same and student.platform == "folder" and same.platform != "folder":
            # Work that came outside the platform, in a folder named by the student's id.
            student = same
        elif same and same.platform == "folder" and student.id not in enrolled:
            ids.setdefault(_identity(student), same.id)  # That folder was read first.
        if _identity(student) not in ids:
            ids[_identity(student)] = _unused(_safe(student.id), taken)
        student = student.model_copy(update={"id": ids[_identity(student)]})
        taken.add(student.id.casefold())
        if twin := enrolled.get(student.id):
            folder = folder_of([twin.folder, folder])
        enrolled[student.id] = Upload(student, folder)
    return [enrolled[name] for name in sorted(enrolled)]


def _safe_names_first(upload: Upload) -> tuple[bool, str]:
    """So that a name which needs no change is never the one to get a number."""
    return _safe(upload.student.id) != upload.student.id, upload.student.id


def _identity(student: Student) -> tuple[str, str]:
    """What stays the same when a student changes name or uploads again."""
    return student.platform, student.email or student.platform_id or student.name


def _safe(name: str) -> str:
    kept = "".join(
        letter if unicodedata.category(letter)[0] in "LMN" or letter in " _-.,@+'()" else "_"
        for letter in name
    )
    kept = kept.encode()[:_MAX_ID_BYTES].decode(errors="ignore").rstrip(". ")
    # No id starts as an option, a formula or a hidden file does.
    return kept if re.match(r"\w", kept) and not _WINDOWS_DEVICE.match(kept) else f"_{kept}"


def _unused(name: str, taken: set[str]) -> str:
    options = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(option for option in options if option.casefold() not in taken)
