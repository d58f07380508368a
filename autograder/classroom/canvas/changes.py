"""The grades and pages of one push, in words too, and the record of what was sent before."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from autograder.classroom.grades.state import ClassState
from autograder.classroom.grades.totals import Standing
from autograder.classroom.store.database import Row
from autograder.classroom.wording import Why
from autograder.platforms.canvas.address import Address
from autograder.platforms.canvas.api import CanvasSubmission, Snapshot
from autograder.storage import hash_of
from autograder.text import one_line, points

COMMENT = "Your feedback is attached. Download it, and open it in a browser. (Page {}.)"
_PAGE_IN_COMMENT = re.compile(r"\(Page ([0-9a-f]{10})\.\)$")


def grades_sent(state: ClassState, user: int) -> list[float | None]:
    """Those that we may have left in Canvas for one user: two while a request is under way."""
    return state.records.value("sent", subject=str(user)) or [None]


def sending(user: int, *grades: float | None) -> Row:
    return Row("sent", "", str(user), list(grades))


@dataclass(frozen=True)
class Delivery:
    """One grade and one page, for a student or a group. `members` are as the plan found them.

    The same page may have gone out `as_before`, under another key.
    """

    student: str | None
    grade: float
    page: str | None
    members: list[CanvasSubmission]
    is_final: bool = True
    as_before: str | None = None

    def lacks_grade(self, member: CanvasSubmission) -> bool:
        """After a resubmission, Canvas deducts for lateness only once it gets a grade again."""
        is_current = member.grade_matches_current_submission and not member.excused
        return not (is_current and same_grade(member.entered_score, self.grade))

    def lacks_page(self, member: CanvasSubmission) -> bool:
        has_it = latest_page(member) in (self.page, self.as_before or self.page)
        return self.page is not None and not has_it


@dataclass
class Plan:
    """`left` has the people whom a push leaves alone, by the reason."""

    address: Address
    snapshot: Snapshot
    deliveries: list[Delivery] = field(default_factory=list)
    up_to_date: list[Delivery] = field(default_factory=list)
    left: dict[Why, list[str]] = field(default_factory=lambda: defaultdict(list))
    max_score: float = 0

    @property
    def is_empty(self) -> bool:
        return not self.deliveries

    @property
    def digest(self) -> str:
        """Equal for two plans that would send the same, with the same effect."""
        return hash_of(
            self.lines(), dict(self.left), [delivery.page for delivery in self.deliveries]
        )

    def lines(self) -> list[str]:
        assignment = self.snapshot.assignment
        pairs = [(each, member) for each in self.deliveries for member in each.members]
        grades = sum(each.lacks_grade(member) for each, member in pairs)
        pages = sum(each.lacks_page(member) for each, member in pairs)
        done = sum(len(each.members) for each in self.up_to_date)
        lines = [f"{one_line(assignment.name)}, at {self.address}"]
        lines += filter(None, (self._change(each, member) for each, member in pairs))
        lines.append(f"To send: {grades} grades and {pages} feedback pages. Up to date: {done}.")
        if pairs and self.max_score not in (0, assignment.points_possible):
            scale = f"{points(self.max_score)} are scaled to {points(assignment.points_possible)}"
            lines.append(f"Scores out of {scale} points.")
        if pairs and self.snapshot.deducts:
            lines.append("Canvas will take its own late penalty off these grades.")
        return [*lines, self._visibility([member for _, member in pairs])] if pairs else lines

    def _change(self, delivery: Delivery, member: CanvasSubmission) -> str | None:
        changes = []
        if delivery.lacks_grade(member):
            pending = "" if delivery.is_final else " (not final)"
            changes.append(f"{grade_in_words(member)} -> {points(delivery.grade)}{pending}")
        if delivery.lacks_page(member):
            changes.append("new feedback" if latest_page(member) else "feedback")
        return f"  {self.snapshot.users[member.user_id]}: {', '.join(changes)}" if changes else None

    def _visibility(self, members: list[CanvasSubmission]) -> str:
        if not self.snapshot.assignment.post_manually:
            return "Students will see their grades and feedback at once."
        hidden = "Students will see nothing until you post the grades in Canvas's gradebook"
        if posted := sum(bool(member.posted_at) for member in members):
            return f"{hidden}, except {posted} who were posted before: they see it at once."
        return f"{hidden}."


def same_grade(one: float | None, other: float | None) -> bool:
    return one == other if one is None or other is None else abs(one - other) < 0.005


def grade_in_words(member: CanvasSubmission) -> str:
    if member.excused:
        return "excused"
    return "no grade" if member.entered_score is None else points(member.entered_score)


def page_key(standing: Standing) -> str:
    """Names what a page says of the work and its points. New wording alone is not sent again."""
    checks = [(c.id, float(c.score), float(c.max_score), c.marking) for c in standing.result.checks]
    return hash_of(standing.work.id, checks, standing.explanations, list(standing.work.remarks))[
        :10
    ]


def latest_page(member: CanvasSubmission) -> str | None:
    """Canvas itself is the record of which page a student has, so no crash can lose it."""
    for comment in sorted(member.submission_comments, key=lambda each: each.id, reverse=True):
        found = _PAGE_IN_COMMENT.search(comment.comment.strip())
        if found and comment.attachments and comment.author_id != member.user_id:
            return found[1]
    return None
