"""Gradescope: its export of submissions, and a run under its limits and its metadata."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from dateutil import parser as dates
from pydantic import AwareDatetime, BaseModel, ValidationError

from autograder.common.uploads.file_tree import File, Node, UploadProblem, folder_of
from autograder.course.settings import Limits, Settings
from autograder.errors import SetupError
from autograder.platforms.base import BY_INDEX_FILE, DownloadFolder, Platform
from autograder.platforms.records import Student, Upload

EXPORT_INDEX = "submission_metadata.yml"
RUN_METADATA = "submission_metadata.json"
# Shares of the platform's timeout: when checks stop, and when run_autograder kills the grader.
DEADLINE_SHARE = 0.85
KILL_SHARE = 0.95


class Gradescope(Platform):
    name = "gradescope"
    hides_extensions = True

    def claim(self, folder: DownloadFolder) -> float:
        return BY_INDEX_FILE if folder.file(EXPORT_INDEX) else 0

    def split(self, folder: DownloadFolder) -> tuple[list[Upload], list[Node]]:
        index = folder.file(EXPORT_INDEX)
        return gradescope_uploads(index, folder.work, folder.notes) if index else [], []


def gradescope_uploads(metadata: File, nodes: Sequence[Node], notes: list[str]) -> list[Upload]:
    """A row for each submitter, so every member of a group gets the group's score."""
    import yaml

    folders = {node.name: node for node in nodes if node is not metadata}
    uploads = []
    try:
        # The base loader ignores Ruby's tags, and keeps the leading zeros of an SID.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        for name, details in yaml.load(metadata.read(), Loader=loader).items():
            folder = folder_of([folders.pop(name)] if name in folders else [])
            uploads += [Upload(student, folder) for student in _submitters(name, details)]
    except (yaml.YAMLError, UploadProblem, AttributeError, TypeError, ValueError) as error:
        raise SetupError(f"{EXPORT_INDEX} is not as Gradescope writes it: {error}") from error
    for name, node in folders.items():
        notes.append(f"{name} is not in {EXPORT_INDEX}, so its sender is unknown.")
        student = Student(id=name, name=name, platform=Gradescope.name, upload_name=name)
        uploads.append(Upload(student, folder_of([node])))
    return uploads


def _submitters(folder: str, details: dict[str, Any]) -> list[Student]:
    people = details.get(":submitters") or [{}]
    created_at = details.get(":created_at")
    students = []
    for person in people:
        name, sid, email = (_yaml_text(person.get(key)) for key in (":name", ":sid", ":email"))
        students.append(
            Student(
                id=f"{name}_{sid}" if name and sid else email or name or folder,
                name=name or email or folder,
                platform=Gradescope.name,
                platform_id=sid,
                email=email,
                submitted_at=dates.parse(created_at) if created_at else None,
                group=folder if len(people) > 1 else None,
                upload_name=folder,
            )
        )
    return students


def _yaml_text(value: str | None) -> str | None:
    return None if value in ("", "~", "null") else value


class _Dates(BaseModel):
    due_date: AwareDatetime | None = None


class _User(BaseModel):
    """`assignment` has the user's own dates. It is seen in use, but not documented."""

    name: str | None = None
    email: str | None = None
    sid: str | int | None = None
    assignment: _Dates | None = None


class _RunMetadata(BaseModel):
    created_at: AwareDatetime
    assignment: _Dates | None = None
    users: list[_User] = []


def senders_of_run(path: Path) -> list[Student]:
    """Who handed in the submission that Gradescope is grading, when, and when theirs was due."""
    try:
        metadata = _RunMetadata.model_validate_json(path.read_bytes())
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error
    except ValidationError as error:
        raise SetupError(f"{path} is not as Gradescope writes it: {error}") from error

    def due(user: _User) -> datetime | None:
        """Only an extension: the class's deadline is the one in the course file."""
        own = user.assignment
        return own.due_date if own and own != metadata.assignment else None

    return [
        Student(
            id=user.email or user.name or "student",
            name=user.name or "",
            platform=Gradescope.name,
            platform_id=str(user.sid or "") or None,
            email=user.email,
            submitted_at=metadata.created_at,
            due_at=due(user),
        )
        for user in metadata.users or [_User()]
    ]


def within_memory(settings: Settings) -> Limits:
    """So that a runaway function is stopped by us, with a message, and not by the platform."""
    memory_mb = min(settings.limits.memory_mb, settings.gradescope.memory_mb)
    return settings.limits.model_copy(update={"memory_mb": memory_mb})
