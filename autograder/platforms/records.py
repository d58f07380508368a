"""Who handed in what, as every platform's module tells it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from pydantic import BaseModel

from autograder.common.uploads.file_tree import Folder


class Student(BaseModel):
    """One row of the class. `id` is safe as a folder name; every other text is untrusted.

    `platform_id` is Canvas's or Brightspace's user id, Moodle's participant number, Gradescope's
    SID, Blackboard's username, or else the name of the student's folder.
    `submitted_at` has no zone where the platform gives local time (Blackboard, Brightspace).
    `late` is the platform's own flag. Members of one Gradescope group share a `group`.
    `upload_name` is the student's latest folder or file in the download, as the platform named it.

    `members` are the platform's ids of the people for whom a group's one submission stands.
    `due_at` and `extension` are the student's own due date and extra time on the platform.
    `late_by` is the lateness that staff set there, whatever the dates say.
    `platform_deducts` says that it takes its own late penalty. `attachments` has the name of
    each file of the latest attempt, by its id. `warnings` are for staff. `time_zone_name` is an
    abbreviation such as CST that means several offsets; the course's zone decides.
    Where one upload holds several attempts, `attempt_times` has their times, by age.
    """

    id: str
    name: str
    platform: str
    platform_id: str | None = None
    email: str | None = None
    submitted_at: datetime | None = None
    late: bool | None = None
    group: str | None = None
    upload_name: str | None = None
    members: list[str] = []
    due_at: datetime | None = None
    extension: timedelta | None = None
    late_by: timedelta | None = None
    platform_deducts: bool = False
    attachments: dict[str, str] = {}
    warnings: list[str] = []
    time_zone_name: str | None = None
    attempt_times: list[datetime | None] = []


@dataclass(frozen=True)
class Upload:
    """Everything that one student sent. `student.id` is still only a suggestion."""

    student: Student
    folder: Folder
