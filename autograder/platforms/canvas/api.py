"""What Canvas says of an assignment and its students, and how that becomes our submissions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from pydantic import AwareDatetime, BaseModel, Field, ValidationError, field_validator

from autograder.errors import SetupError
from autograder.platforms.canvas.client import CanvasError, Client
from autograder.platforms.records import Student
from autograder.text import one_line

Record = TypeVar("Record", bound="_Reply")


class _Reply(BaseModel):
    """The fields that are `relied_on` may be null, but a reply without one is not understood."""

    relied_on: ClassVar[str] = ""

    @field_validator("*", mode="before")
    @classmethod
    def _null_is_the_default(cls, value: Any, info: Any) -> Any:
        field = cls.model_fields[info.field_name]
        return field.get_default() if value is None and not field.is_required() else value


class CanvasAssignment(_Reply):
    relied_on = (
        "points_possible grading_type submission_types due_at post_manually group_category_id "
        "grade_group_students_individually"
    )

    name: str
    points_possible: float = 0
    grading_type: str = "points"
    submission_types: list[str] = []
    published: bool = True
    due_at: AwareDatetime | None = None
    post_manually: bool = False
    moderated_grading: bool = False
    anonymous_grading: bool = False
    anonymize_students: bool | None = None
    group_category_id: int | None = None
    grade_group_students_individually: bool = False
    in_closed_grading_period: bool = False


class LatePolicy(_Reply):
    relied_on = "late_submission_deduction_enabled"

    late_submission_deduction_enabled: bool = False
    missing_submission_deduction_enabled: bool = False


class _PolicyReply(_Reply):
    late_policy: dict[str, Any]


class User(_Reply):
    id: int
    name: str = ""
    sortable_name: str = ""
    sis_user_id: str = ""
    login_id: str = ""
    email: str = ""

    def __str__(self) -> str:
        return one_line(f"{self.sortable_name or self.name} ({self.id})")


class Group(_Reply):
    relied_on = "group_category_id"

    id: int
    name: str = ""
    group_category_id: int | None = None


class Attachment(_Reply):
    id: int = Field(ge=0)
    display_name: str = ""
    size: int = 0
    url: str = Field(default="", exclude=True, repr=False)


class Comment(_Reply):
    id: int
    author_id: int | None = None
    comment: str = ""
    attachments: list[Attachment] = []


class Attempt(_Reply):
    attempt: int = 0
    submitted_at: AwareDatetime | None = None
    attachments: list[Attachment] = []

    @property
    def file_ids(self) -> frozenset[int]:
        return frozenset(attachment.id for attachment in self.attachments)


class CanvasSubmission(Attempt):
    """Everybody has one. `entered_score` is the grade before Canvas's own late penalty.

    A grade with no `grader_id` came from the policy for missing work.
    """

    relied_on = (
        "attempt submitted_at cached_due_date late_policy_status seconds_late excused "
        "entered_score points_deducted grader_id grade_matches_current_submission posted_at"
    )

    user_id: int
    cached_due_date: AwareDatetime | None = None
    late_policy_status: str = ""
    seconds_late: float = 0
    custom_grade_status_id: int | str | None = None
    grader_id: int | None = None
    grade_matches_current_submission: bool = True
    excused: bool = False
    entered_score: float | None = None
    points_deducted: float = 0
    posted_at: AwareDatetime | None = None
    submission_history: list[Attempt] = []
    submission_comments: list[Comment] = []

    @property
    def late_by(self) -> timedelta | None:
        """As a teacher has set it. Any other status than late means not late (`late?`)."""
        if self.custom_grade_status_id or self.late_policy_status not in ("", "late"):
            return timedelta()
        return timedelta(seconds=self.seconds_late) if self.late_policy_status else None

    @property
    def seconds_charged(self) -> float:
        """What Canvas's own late policy goes by."""
        if self.late_by is not None:
            return self.late_by.total_seconds()
        return self.seconds_late if self.submitted_at else 0


@dataclass(frozen=True)
class Work:
    """What gets one grade: a student's submission, or a group's. `latest` is the one graded."""

    student: Student
    members: list[CanvasSubmission]
    latest: CanvasSubmission


@dataclass(frozen=True)
class Snapshot:
    """`policy` is None where the token may not read it."""

    assignment: CanvasAssignment
    users: dict[int, User]
    submissions: dict[int, CanvasSubmission]
    groups: list[tuple[Group, list[int]]]
    policy: LatePolicy | None

    @cached_property
    def deducts(self) -> bool | None:
        if self.policy:
            return self.policy.late_submission_deduction_enabled
        return any(each.points_deducted for each in self.submissions.values()) or None

    def is_in_a_group(self, user: int) -> bool:
        return any(user in members for _, members in self.groups)

    def works(self) -> Iterator[Work]:
        """Of those who handed something in."""
        grouped = {user for _, members in self.groups for user in members}
        alone = [(None, [user]) for user in self.submissions if user not in grouped]
        for group, users in [*self.groups, *alone]:
            members = [self.submissions[user] for user in users if user in self.submissions]
            if submitted := [member for member in members if member.submitted_at]:
                yield self._work(group, members, submitted)

    def _work(
        self, group: Group | None, members: list[CanvasSubmission], sent: list[CanvasSubmission]
    ) -> Work:
        # Somebody who changed groups keeps the old group's files, so the commonest are taken.
        counts = Counter(member.file_ids for member in sent)
        latest = max(sent, key=lambda m: (counts[m.file_ids], m.submitted_at, -m.user_id))
        user = self.users[latest.user_id]
        name = group.name if group else user.sortable_name or user.name
        platform_id = f"group{group.id}" if group else str(user.id)
        others = [member for member in members if member is not latest]
        set_lateness = [member.late_by for member in members if member.late_by is not None]
        is_set_for_all = len(set_lateness) == len(members) and all(set_lateness)
        student = Student(
            # As in Canvas's own download.
            id=f"{''.join(filter(str.isalnum, name.lower()))}_{platform_id}",
            name=name,
            platform="canvas",
            platform_id=platform_id,
            submitted_at=latest.submitted_at,
            due_at=max(self._due_dates(members, latest), default=None),
            late_by=min(set_lateness) if is_set_for_all else None,
            platform_deducts=bool(self.deducts),
            group=name if group else None,
            members=[str(member.user_id) for member in (latest, *others)] if group else [],
            attachments={str(file.id): file.display_name for file in latest.attachments},
        )
        if len(counts) > 1:
            student.warnings.append(
                f"The group's members have different files in Canvas. Those of {user} were graded."
            )
        return Work(student, members, latest)

    def _due_dates(
        self, members: list[CanvasSubmission], latest: CanvasSubmission
    ) -> Iterator[AwareDatetime]:
        for member in members:
            is_exempt = self.assignment.due_at and not member.cached_due_date
            yield from filter(None, [member.cached_due_date])
            if (member.late_by is not None or is_exempt) and latest.submitted_at:
                yield latest.submitted_at - (member.late_by or timedelta())


def take_snapshot(client: Client, include: str) -> Snapshot:
    """`include` is `submission_history` or `submission_comments`."""
    address = client.address
    try:
        reply = client.get(address.path, {"override_assignment_dates": "false"})
    except CanvasError as error:
        raise SetupError(f"Cannot read {address}. {error}") from error
    assignment = _parsed(CanvasAssignment, reply)
    _refuse_what_is_not_handled(assignment)
    enrolled = {"enrollment_type[]": "student", "include[]": "email"}
    users = {u.id: u for u in _listed(client, User, f"{address.course_path}/users", enrolled)}
    # The Test Student has a submission too, but is not on the list of students.
    replies = client.get_all(f"{address.path}/submissions", {"include[]": include})
    listed = [_parsed(CanvasSubmission, reply, include) for reply in replies]
    submissions = {each.user_id: each for each in listed if each.user_id in users}
    return Snapshot(assignment, users, submissions, _groups(client, assignment), _policy(client))


def read_submission(client: Client, user: int) -> CanvasSubmission:
    path = f"{client.address.path}/submissions/{user}"
    include = "submission_comments"
    return _parsed(CanvasSubmission, client.get(path, {"include[]": include}), include)


def _refuse_what_is_not_handled(assignment: CanvasAssignment) -> None:
    is_anonymous = assignment.anonymous_grading and assignment.anonymize_students is not False
    faults = {
        "it has moderated grading": assignment.moderated_grading,
        "it has anonymous grading": is_anonymous,
        "it is not published": not assignment.published,
        "it takes no file uploads": "online_upload" not in assignment.submission_types,
        "it is graded complete or incomplete": assignment.grading_type == "pass_fail",
        "it is not graded": assignment.grading_type == "not_graded",
        "it is worth no points": assignment.points_possible <= 0,
    }
    if causes := [cause for cause, is_so in faults.items() if is_so]:
        raise SetupError(
            f"`autograder canvas` cannot handle {one_line(assignment.name)!r}: "
            f"{', and '.join(causes)}. Change that in Canvas, or give `autograder batch` the zip "
            'from "Download Submissions".'
        )


def _policy(client: Client) -> LatePolicy | None:
    try:
        reply = client.get(f"{client.address.course_path}/late_policy")
    except CanvasError as error:
        if error.status not in (401, 403, 404) or error.is_passing:
            raise
        return LatePolicy() if error.status == 404 else None
    return _parsed(LatePolicy, _parsed(_PolicyReply, reply).late_policy)


def _groups(client: Client, assignment: CanvasAssignment) -> list[tuple[Group, list[int]]]:
    """Those that share one grade. A submission's own `group` may be one that its student left."""
    if not assignment.group_category_id or assignment.grade_group_students_individually:
        return []
    return [
        (group, sorted(user.id for user in _listed(client, User, f"/groups/{group.id}/users")))
        for group in _listed(client, Group, f"{client.address.course_path}/groups")
        if group.group_category_id == assignment.group_category_id
    ]


def _listed(
    client: Client, model: type[Record], path: str, parameters: dict[str, str] | None = None
) -> list[Record]:
    return [_parsed(model, item) for item in client.get_all(path, parameters)]


def _parsed(model: type[Record], reply: Any, *included: str) -> Record:
    try:
        record = model.model_validate(reply)
        if not (faults := [f for f in (*model.relied_on.split(), *included) if f not in reply]):
            return record
    except ValidationError as error:
        faults = [".".join(map(str, fault["loc"])) for fault in error.errors()]
    kind = model.__name__.lower().removeprefix("canvas").strip("_")
    raise CanvasError(f"Canvas's {kind} is not as documented, in: {', '.join(faults)}.")
