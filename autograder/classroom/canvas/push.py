"""Carrying out a plan. Canvas is read before and after each write, so nothing goes twice."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from tqdm import tqdm

from autograder.classroom.book import Book
from autograder.classroom.canvas.changes import (
    COMMENT,
    Delivery,
    Plan,
    grade_in_words,
    page_key,
    same_grade,
    sending,
)
from autograder.classroom.exports.folder import page_of
from autograder.errors import SetupError
from autograder.platforms.canvas import client as transport
from autograder.platforms.canvas.api import CanvasSubmission, Snapshot, read_submission
from autograder.platforms.canvas.client import CanvasError, Client, NoAnswer, StillWorking
from autograder.text import points

MAX_TRIES = 3
# After so many students in a row, the fault is not one student's.
MAX_FAILURES_IN_A_ROW = 3


@dataclass(frozen=True)
class Pushed:
    lines: list[str]
    failed: bool


def push(book: Book, plan: Plan) -> Pushed:
    faults, done, in_a_row = [], 0, 0
    with Client(plan.address) as client:
        sender = _Sender(client, book, plan.snapshot)
        for delivery in tqdm(plan.deliveries, desc="Sending", unit="student", disable=None):
            try:
                sender.deliver(delivery)
                done, in_a_row = done + len(delivery.members), 0
            except SetupError as error:
                who = "; ".join(str(plan.snapshot.users[m.user_id]) for m in delivery.members)
                faults.append(f"  {who}: {error}")
                in_a_row += isinstance(error, CanvasError) and error.is_passing
                if not isinstance(error, CanvasError) or in_a_row >= MAX_FAILURES_IN_A_ROW:
                    break
    left = sum(len(delivery.members) for delivery in plan.deliveries) - done
    lines = [f"Students whose grade and feedback were sent and read back: {done}."]
    if left:
        lines += [f"Not confirmed: {left}.", *faults, "Run this again. Nothing is sent twice."]
    elif plan.snapshot.assignment.post_manually:
        lines.append("Next, post the grades in Canvas's gradebook.")
    return Pushed(lines, failed=bool(left))


def note_agreement(book: Book, deliveries: Sequence[Delivery]) -> None:
    """A grade that Canvas has as we do is ours to change later."""
    book.add(sending(member.user_id, each.grade) for each in deliveries for member in each.members)


class _Sender:
    def __init__(self, client: Client, book: Book, snapshot: Snapshot) -> None:
        self._client, self._book, self._snapshot = client, book, snapshot

    def deliver(self, delivery: Delivery) -> None:
        standing = self._book.latest().standing(delivery.student) if delivery.student else None
        page = page_of(standing) if standing else ""
        if standing and (
            page_key(standing) != delivery.page or (delivery.is_final and standing.questions)
        ):
            raise CanvasError("The result changed after the plan was shown.")
        # One member's grade goes to the whole group, so all are looked at before any is written.
        present = [self._read_unchanged(planned, delivery) for planned in delivery.members]
        lacking = filter(delivery.lacks_grade, present)
        self._book.add(sending(m.user_id, m.entered_score, delivery.grade) for m in lacking)
        for number, planned in enumerate(delivery.members):
            member = self._read_unchanged(planned, delivery) if number else present[0]
            self._bring_up_to_date(member, planned, delivery, page)
        note_agreement(self._book, [delivery])

    def _read_unchanged(self, planned: CanvasSubmission, delivery: Delivery) -> CanvasSubmission:
        member = read_submission(self._client, planned.user_id)
        grades = (planned.entered_score, delivery.grade)
        if member.attempt != planned.attempt:
            raise CanvasError("They handed in again just now. Pull from Canvas again.")
        if member.excused > planned.excused or not any(
            same_grade(member.entered_score, grade) for grade in grades
        ):
            raise CanvasError(f"Canvas now has {grade_in_words(member)}, unlike in the plan.")
        return member

    def _put(
        self,
        member: CanvasSubmission,
        is_lacking: Callable[[CanvasSubmission], bool],
        request: Callable[[], dict[str, object]],
        read_again: Callable[[], CanvasSubmission],
    ) -> tuple[CanvasSubmission, NoAnswer | None]:
        """The member as Canvas has them afterwards, and the last request's fault."""
        fault = None
        for pause in transport.PAUSES[:MAX_TRIES]:
            if not is_lacking(member):
                break
            body, fault = request(), None
            try:
                self._client.put_once(self._path_of(member), body)
            except NoAnswer as error:
                fault = error
                time.sleep(pause)
            member = read_again()
            # Canvas may still be at work on it after a timeout, its own gateway's included.
            if fault is None or isinstance(fault, StillWorking) or fault.status == 504:
                break
        return member, fault

    def _bring_up_to_date(
        self, member: CanvasSubmission, planned: CanvasSubmission, delivery: Delivery, page: str
    ) -> None:
        """In two requests: a comment that comes with a group's grade goes to its first member."""
        read_again = partial(self._read_unchanged, planned, delivery)
        grade = partial(_grade_request, delivery)
        comment = partial(self._comment_request, member, delivery, page)
        member, fault = self._put(member, delivery.lacks_grade, grade, read_again)
        if not delivery.lacks_grade(member):
            member, fault = self._put(member, delivery.lacks_page, comment, read_again)
        if delivery.lacks_grade(member):
            found = f"Canvas has {grade_in_words(member)}, not {points(delivery.grade)}."
            raise fault or CanvasError(found)
        if delivery.lacks_page(member):
            raise fault or CanvasError("Canvas did not attach the feedback.")

    def _path_of(self, member: CanvasSubmission) -> str:
        return f"{self._client.address.path}/submissions/{member.user_id}"

    def _comment_request(
        self, member: CanvasSubmission, delivery: Delivery, page: str
    ) -> dict[str, object]:
        path, name = self._path_of(member), f"feedback-{delivery.page}.html"
        file = self._client.upload(f"{path}/comments/files", name, page.encode(), "text/html")
        comment = {"text_comment": COMMENT.format(delivery.page), "file_ids": [file]}
        if self._snapshot.is_in_a_group(member.user_id):
            # Where a group has one grade, SpeedGrader shows only the comments to all of it.
            return {"comment": comment | {"group_comment": True}}
        return {"comment": comment | ({"attempt": member.attempt} if member.attempt else {})}


def _grade_request(delivery: Delivery) -> dict[str, object]:
    grade = {"posted_grade": f"{delivery.grade:.2f}"}
    return {"submission": grade, "prefer_points_over_scheme": True}
