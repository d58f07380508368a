"""One course with one assignment, and Canvas's rules for submitting, grading and commenting.

Each rule names the method of instructure/canvas-lms that it was written from.
"""

import itertools
import math
import re
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath

COURSE, ASSIGNMENT, TEACHER, TEST_STUDENT, GROUP_CATEGORY = 12, 34, 1, 99, 7
DUE = datetime(2026, 3, 8, 4, 59, 59, tzinfo=UTC)


@dataclass
class File:
    id: int
    name: str
    content: bytes
    owner: int
    locked: bool = False


@dataclass
class Comment:
    id: int
    author: int
    text: str
    files: list[File]
    is_to_group: bool = False


@dataclass
class Submission:
    user: int
    due: datetime | None = DUE
    attempts: list[tuple[datetime, list[File]]] = field(default_factory=list)
    score: float | None = None
    points_deducted: float | None = None
    grader: int | None = None
    grade_matches: bool | None = None
    excused: bool = False
    posted: bool = False
    status: str | None = None
    seconds_late_override: int | None = None
    custom_status: int | None = None
    comments: list[Comment] = field(default_factory=list)
    times_graded: int = 0

    @property
    def entered_score(self):
        """Submission#entered_score"""
        return None if self.score is None else self.score + (self.points_deducted or 0)

    @property
    def seconds_late(self):
        """Submission::Tardiness#seconds_late, for work that was handed in."""
        if self.status == "late":
            return self.seconds_late_override or 0
        if not (self.attempts and self.due):
            return 0
        return max(0, int((self.attempts[-1][0] - self.due).total_seconds()))

    @property
    def is_late(self):
        """Submission::Tardiness#late?"""
        if self.excused or self.custom_status:
            return False
        return self.status == "late" if self.status else self.seconds_late > 0


class Course:
    """Students have the ids from 101. Each of the first `students` has handed in a zip."""

    def __init__(self, students=0, work=b"PK\5\6" + bytes(18), **assignment):
        self.assignment = {
            "id": ASSIGNMENT,
            "course_id": COURSE,
            "name": "HW 1",
            "points_possible": 100.0,
            "grading_type": "points",
            "submission_types": ["online_upload"],
            "published": True,
            "due_at": DUE,
            "post_manually": False,
            "moderated_grading": False,
            "anonymous_grading": False,
            "group_category_id": None,
            "grade_group_students_individually": False,
        } | assignment
        self.percent_per_day = None
        self.names, self.submissions, self.groups, self.files = {}, {}, {}, {}
        self.closed_period, self.inactive = set(), set()
        self.missing_score = None
        self._ids = itertools.count(5001)
        self.submissions[TEST_STUDENT] = Submission(TEST_STUDENT)
        self.submit(TEST_STUDENT, {"hw.zip": work})
        for _ in range(students):
            self.submit(self.enrol(), {"hw.zip": work})

    def enrol(self, name=None):
        user = 101 + len(self.names)
        self.names[user] = name or f"Student, {user - 100:02}"
        self.submissions[user] = Submission(user)
        return user

    def add_group(self, name, members):
        self.assignment["group_category_id"] = GROUP_CATEGORY
        self.groups[len(self.groups) + 1] = name, list(members)

    def group_of(self, user):
        """AbstractAssignment#group_students: by id, and with inactive members."""
        return sorted(next((own for _, own in self.groups.values() if user in own), [user]))

    def store(self, name, content, owner):
        """A name that its owner has used gains -1 to -7, and then a UUID."""
        path = PurePosixPath(name)
        taken = {file.name for file in self.files.values() if file.owner == owner}
        marks = ["", *(f"-{n}" for n in range(1, 8)), f"-{uuid.UUID(int=len(self.files))}"]
        names = (name.removesuffix(path.suffix) + mark + path.suffix for mark in marks)
        file = File(next(self._ids), next(n for n in names if n not in taken), content, owner)
        self.files[file.id] = file
        return file

    def submit(self, user, files, at=DUE - timedelta(hours=1)):
        stored = [self.store(name, content, user) for name, content in files.items()]
        for member in self.group_of(user):
            submission = self.submissions[member]
            submission.attempts.append((at, stored))
            # Submission#late_policy_relevant_changes?: such a grade keeps its old deduction.
            submission.grade_matches = submission.score is None
        return stored

    def grade(self, user, score):
        """AbstractAssignment#grade_student and #save_grade_to_submission. Returns those graded."""
        alone = self.assignment["grade_group_students_individually"]
        members = [user] if alone else self.group_of(user)
        graded = [m for m in members if m == user or not self.submissions[m].excused]
        for submission in map(self.submissions.get, graded):
            submission.grader, submission.excused = TEACHER, False
            submission.grade_matches = score is not None or submission.grade_matches
            submission.posted |= not self.assignment["post_manually"]
            self._save_score(submission, score)
        self.submissions[user].times_graded += 1
        return graded

    def set_status(self, user, status=None, seconds=None, custom=None):
        """SubmissionsApiController#update, and then Submission#late_policy_relevant_changes?"""
        own = self.submissions[user]
        own.status, own.seconds_late_override, own.custom_status = status, seconds, custom
        if own.grade_matches is not False:
            self._save_score(own, own.entered_score)

    def apply_missing_policy(self, score=0):
        """Submission#score_missing, which sets no grader."""
        self.missing_score = score
        for submission in self.submissions.values():
            if not (submission.attempts or submission.excused) and submission.score is None:
                submission.score, submission.grade_matches = score, True

    def _save_score(self, submission, entered):
        """Submission#score_late_or_none, with LatePolicy#points_deducted."""
        days = math.ceil(submission.seconds_late / 86400)
        penalty = self.assignment["points_possible"] * days * (self.percent_per_day or 0) / 100
        submission.points_deducted = min(entered or 0, penalty) if submission.is_late else None
        submission.score = entered and entered - (submission.points_deducted or 0)

    def excuse(self, user):
        submission = self.submissions[user]
        submission.excused, submission.grader = True, TEACHER
        self._save_score(submission, None)

    def comment(self, user, text, files, to_group=False, author=TEACHER):
        """AbstractAssignment#update_submission_runner"""
        to_group = bool(to_group and text)
        for member in self.group_of(user) if to_group else [user]:
            comment = Comment(next(self._ids), author, text, files, to_group)
            self.submissions[member].comments.append(comment)

    def scores(self):
        """As students see them, for those who have one."""
        return {s.user: s.score for s in self.submissions.values() if s.score is not None}

    def comments(self, user):
        """Those that SpeedGrader shows. With one grade for a group, only those to all of it."""
        alone = self.assignment["grade_group_students_individually"]
        is_shared = not alone and any(user in own for _, own in self.groups.values())
        return [c for c in self.submissions[user].comments if c.is_to_group or not is_shared]

    def download(self):
        """The files of "Download Submissions": the last attempt, and a group's only once."""
        files = {}
        for user, name in self.names.items():
            submission = self.submissions[user]
            if submission.attempts and user == self.group_of(user)[0]:
                name = next((n for n, members in self.groups.values() if user in members), name)
                start = re.sub(r"\W", "", name.lower()) + "_LATE" * submission.is_late
                for file in submission.attempts[-1][1]:
                    files[f"{start}_{user}_{file.id}_{file.name}"] = file.content
        return files

    def reupload(self, files):
        """ "Re-Upload Submissions". Returns the names that it ignores."""
        ignored = []
        for path, content in files.items():
            pieces = PurePosixPath(path).name.split("_")
            user, attachment, *_ = [int(piece) for piece in pieces if piece.isdigit()] + [0, 0]
            attempts = self.submissions[user].attempts if user in self.submissions else []
            own = [file for _, stored in attempts for file in stored if file.id == attachment]
            if own and not pieces[-1].startswith("link"):
                shown = File(next(self._ids), own[0].name, content, TEACHER)
                self.comment(user, "See attached file", [shown], to_group=True)
            else:
                ignored.append(path)
        return ignored
