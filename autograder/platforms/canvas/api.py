"""What Canvas says of an assignment and its students, and how that becomes our submissions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import AwareDatetime, BaseModel, Field, ValidationError, field_validator

from autograder.errors import SetupError
from autograder.platforms.canvas.client import CanvasError, Client
from autograder.platforms.records import Student
from autograder.text import one_line

Record = TypeVar("Record", bound=BaseModel)


class _Reply(BaseModel):
    @field_validator("*", mode="before")
    @classmethod
    def _null_is_the_default(cls, value: Any, info: Any) -> Any:
        field = cls.model_fields[info.field_name]
        return field.get_default() if value is None and not field.is_required() else value


class CanvasAssignment(_Reply):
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
    """Everybody has one. `entered_score` is the grade before Canvas's own late penalty."""

    user_id: int
    cached_due_date: AwareDatetime | None = None
    late_policy_status: str = ""
    excused: bool = False
    entered_score: float | None = None
    points_deducted: float = 0
    posted_at: AwareDatetime | None = None
    submission_history: list[Attempt] = []
    submission_comments: list[Comment] = []


@dataclass(frozen=True)
class Work:
    """What gets one grade: a student's submission, or a group's. `latest` is the one graded."""

    student: Student
    members: list[CanvasSubmission]
    latest: CanvasSubmission


@dataclass(frozen=True)
class Snapshot:
    """`deducts` is None where the token may not read the course's late policy."""

    assignment: CanvasAssignment
    users: dict[int, User]
    submissions: dict[int, CanvasSubmission]
    groups: list[tuple[Group, list[int]]]
    deducts: bool | None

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
        student = Student(
            # As in Canvas's own download.
            id=f"{''.join(filter(str.isalnum, name.lower()))}_{platform_id}",
            name=name,
            platform="canvas",
            platform_id=platform_id,
            submitted_at=latest.submitted_at,
            due_at=max(self._due_dates(members, latest), default=None),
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
            is_waived = member.late_policy_status in ("none", "extended")
            is_exempt = self.assignment.due_at and not member.cached_due_date
            yield from filter(None, [member.cached_due_date])
            if (is_waived or is_exempt) and latest.submitted_at:
                yield latest.submitted_at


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
    listed = _listed(
        client, CanvasSubmission, f"{address.path}/submissions", {"include[]": include}
    )
    submissions = {each.user_id: each for each in listed if each.user_id in users}
    deducts = _deducts(client)
    if deducts is None and any(each.points_deducted for each in submissions.values()):
        deducts = True
    return Snapshot(assignment, users, submissions, _groups(client, assignment), deducts)


def read_submission(client: Client, user: int) -> CanvasSubmission:
    path = f"{client.address.path}/submissions/{user}"
    return _parsed(CanvasSubmission, client.get(path, {"include[]": "submission_comments"}))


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


def _deducts(client: Client) -> bool | None:
    try:
        policy = client.get(f"{client.address.course_path}/late_policy")
        return bool(policy["late_policy"]["late_submission_deduction_enabled"])
    except (LookupError, TypeError):
        return None
    except CanvasError as error:
        if error.status not in (401, 403, 404) or error.is_passing:
            raise
        return False if error.status == 404 else None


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


def _parsed(model: type[Record], reply: Any) -> Record:
    try:
        return model.model_validate(reply)
    except ValidationError as error:
        fields = ", ".join(".".join(map(str, fault["loc"])) for fault in error.errors())
        kind = model.__name__.lower()
        raise CanvasError(f"Canvas's {kind} is not as documented, in: {fields}.") from None
