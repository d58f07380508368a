"""What `pull` keeps in OUT/canvas: an index, and each file under its id. `batch` reads it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Literal

from pydantic import BaseModel

from autograder.common.uploads.file_tree import (
    MB,
    File,
    Folder,
    UploadProblem,
    folder_of,
    node_on_disk,
)
from autograder.errors import SetupError
from autograder.platforms.base import DownloadFolder
from autograder.platforms.canvas.api import Attachment
from autograder.platforms.records import Student, Upload
from autograder.storage import load_json

PULLED_INDEX = "pulled-from-canvas.json"
MAX_FILE_BYTES = 100 * MB


class PulledWork(BaseModel):
    """`attempts` has the latest first, and only as many as it takes to have every file."""

    student: Student
    attempts: list[list[Attachment]]


class Pulled(BaseModel):
    format: Literal[1] = 1
    address: str
    works: list[PulledWork] = []


def pulled_folder(out: Path) -> Path:
    return out / "canvas"


def file_path(folder: Path, attachment: Attachment) -> Path:
    """A student's own name for a file never becomes a path."""
    return folder / "files" / str(attachment.id)


def is_fetched(folder: Path, attachment: Attachment) -> bool:
    path = file_path(folder, attachment)
    return path.is_file() and path.stat().st_size == attachment.size


def files_of(folder: Path, attempts: Sequence[Sequence[Attachment]]) -> Folder:
    aged = ((age, file) for age, files in enumerate(attempts) for file in files)
    return folder_of([replace(_file(folder, file), age=age) for age, file in aged])


def pulled_uploads(download: DownloadFolder) -> list[Upload]:
    if not (folder := download.location):
        raise SetupError(f"This zip holds {PULLED_INDEX}. Unpack it, and name the folder.")
    works = load_json(folder / PULLED_INDEX, Pulled).works
    return [Upload(work.student, files_of(folder, work.attempts)) for work in works]


def _file(folder: Path, attachment: Attachment) -> File:
    name = PureWindowsPath(attachment.display_name).name or str(attachment.id)
    if is_fetched(folder, attachment):
        node = node_on_disk(file_path(folder, attachment))
        if isinstance(node, File):
            return replace(node, name=name)
    return File(name, attachment.size, partial(_refuse, name, attachment.size))


def _refuse(name: str, size: int) -> bytes:
    if size > MAX_FILE_BYTES:
        raise UploadProblem(f"{name} is larger than {MAX_FILE_BYTES // MB} MB.")
    raise UploadProblem(f"{name} could not be fetched from Canvas. Staff must pull again.")
