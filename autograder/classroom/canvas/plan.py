"""What a push would change in Canvas, and whom it would leave alone. This only reads."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from autograder.classroom.canvas.changes import (
    Delivery,
    Plan,
    grade_in_words,
    grades_sent,
    page_key,
    same_grade,
)
from autograder.classroom.grades.state import ClassState
from autograder.classroom.grades.totals import Standing
from autograder.classroom.wording import Why
from autograder.errors import SetupError
from autograder.platforms.canvas.address import Address
from autograder.platforms.canvas.api import CanvasSubmission, Work, take_snapshot
from autograder.platforms.canvas.client import Client
from autograder.platforms.people import names_agree
from autograder.platforms.records import Student
from autograder.rounding import rounded
from autograder.text import points

_PULL_AGAIN = "Pull from Canvas again"


@dataclass(frozen=True)
class PushOptions:
    """`overwrite` and `remove_excusal` name students by id, email or name."""

    include_pending: bool = False
    zero_missing: bool = False
    overwrite: Collection[str] = ()
    overwrite_all: bool = False
    remove_excusal: Collection[str] = ()


def make_plan(state: ClassState, address: Address, options: PushOptions) -> Plan:
    with Client(address) as client:
        plan = Plan(address, take_snapshot(client, "submission_comments"))
    _Planner(state, options, plan).run()
    return plan


class _Planner:
    def __init__(self, state: ClassState, options: PushOptions, plan: Plan) -> None:
        self._state, self._options, self._plan = state, options, plan
        self._snapshot = plan.snapshot
        self._may_overwrite = {user for typed in options.overwrite for user in self._users(typed)}
        self._may_unexcuse = {u for typed in options.remove_excusal for u in self._users(typed)}

    def run(self) -> None:
        works = {work.student.platform_id: work for work in self._snapshot.works()}
        students = self._state.students.values()
        graded = {s.platform_id for s in students if s.platform == "canvas"}
        reached = {member.user_id for work in works.values() for member in work.members}
        for platform_id in sorted(works.keys() - graded, key=str):
            self._leave(f"Handed in since the last pull. {_PULL_AGAIN}", works[platform_id].members)
        for standing in self._state.standings:
            self._plan.max_score = standing.max_score
            student = standing.student
            if student.platform == "canvas" and student.platform_id in works:
                self._add_work(standing, works[student.platform_id])
            elif (members := self._by_roster(student)) and not reached & {
                m.user_id for m in members
            }:
                reached |= {member.user_id for member in members}
                self._add(standing, members)
            else:
                why = Why("Not sent, because it is nobody's one submission in Canvas")
                self._plan.left[why].append(student.id)
        for members in self._units_without_work(reached):
            self._add_missing(members)

    def _by_roster(self, student: Student) -> list[CanvasSubmission]:
        """For work that came outside Canvas. Its grade would go to the student's whole group."""
        people = self._state.matching.members(student.id) if student.platform != "canvas" else []
        users = [int(p.platform_id) for p in people if p.platform_id.isdecimal()]
        users += [u for _, group in self._snapshot.groups if set(group) & set(users) for u in group]
        submissions = self._snapshot.submissions
        return [submissions[user] for user in dict.fromkeys(users) if user in submissions]

    def _units_without_work(self, reached: set[int]) -> Iterator[list[CanvasSubmission]]:
        rest = {u: each for u, each in self._snapshot.submissions.items() if u not in reached}
        for _, users in self._snapshot.groups:
            if members := [rest.pop(user) for user in users if user in rest]:
                yield members
        yield from ([member] for member in rest.values())

    def _add_work(self, standing: Standing, work: Work) -> None:
        fields = ["attachments", "submitted_at"]
        fields += ["due_at", "late_by", "platform_deducts"] if self._state.policy.late else []
        then, now = standing.student, work.student
        may_deduct = self._snapshot.deducts is not False
        verb = "takes" if self._snapshot.deducts else "may take (your token cannot tell)"
        if set(then.members) != set(now.members):
            self._leave(f"The group has changed since the last pull. {_PULL_AGAIN}", work.members)
        elif any(getattr(then, name) != getattr(now, name) for name in fields):
            why = "The files, the due date or the late policy changed since this was graded"
            self._leave(f"{why}. {_PULL_AGAIN}", work.members)
        elif may_deduct and standing.late_penalty:
            self._leave(f"Not sent, because Canvas {verb} a late penalty beside ours", work.members)
        elif may_deduct and len({m.seconds_charged for m in work.members if not m.excused}) > 1:
            why = f"Not sent, because Canvas {verb} different late penalties within their group"
            self._leave(f"{why}. Give them all one due date or late status there", work.members)
        else:
            self._add(standing, work.members)

    def _add(self, standing: Standing, members: list[CanvasSubmission]) -> None:
        score = standing.score if self._options.include_pending else standing.final
        if score is None:
            return self._leave(f"Withheld, because {standing.held_because}", members)
        worth = self._snapshot.assignment.points_possible / (standing.max_score or 1)
        grade, page = rounded(score * worth), page_key(standing)
        members = self._not_excused(members)
        student, is_final = standing.student.id, not standing.held_because
        as_before = self._state.records.value("sent", student, page)
        self._deliver(Delivery(student, grade, page, members, is_final, as_before))

    def _add_missing(self, members: list[CanvasSubmission]) -> None:
        absent = {id_ for s in self._state.former_students for id_ in (s.platform_id, *s.members)}
        if not self._options.zero_missing:
            self._leave("No submission", members, "--zero-missing gives 0")
        elif self._state.matching.unplaced or absent & {str(m.user_id) for m in members}:
            self._leave("Not given 0, because unmatched or earlier work may be theirs", members)
        elif any(member.entered_score for member in members):
            self._leave("No submission, but left with the grade that they have", members)
        else:
            self._deliver(Delivery(None, 0, None, self._not_excused(members)))

    def _not_excused(self, members: list[CanvasSubmission]) -> list[CanvasSubmission]:
        """Canvas itself keeps a group's grade from an excused teammate."""
        excused = [m for m in members if m.excused and m.user_id not in self._may_unexcuse]
        self._leave("Excused", excused, "--remove-excusal STUDENT grades them")
        return [member for member in members if member not in excused]

    def _deliver(self, delivery: Delivery) -> None:
        members = delivery.members
        if theirs := [m for m in members if self._is_not_ours(m, delivery.grade)]:
            # A group's grade is copied to all its members, so one conflict holds them all.
            why = Why("Someone set another grade in Canvas", "--overwrite STUDENT replaces it")
            for member in members:
                has = f"has {grade_in_words(member)}, ours is {points(delivery.grade)}"
                who = self._snapshot.users[member.user_id]
                self._plan.left[why].append(f"{who} {has if member in theirs else 'is a teammate'}")
        elif any(delivery.lacks_grade(m) or delivery.lacks_page(m) for m in members):
            self._plan.deliveries.append(delivery)
        else:
            self._plan.up_to_date.append(delivery)

    def _is_not_ours(self, member: CanvasSubmission, grade: float) -> bool:
        if member.excused or self._options.overwrite_all or member.user_id in self._may_overwrite:
            return False
        if member.entered_score is not None and member.grader_id is None:
            return False
        ours = [grade, *grades_sent(self._state, member.user_id)]
        return not any(same_grade(member.entered_score, own) for own in ours)

    def _leave(self, why: str, members: list[CanvasSubmission], option: str = "") -> None:
        for member in members:
            self._plan.left[Why(why, option)].append(str(self._snapshot.users[member.user_id]))

    def _users(self, typed: str) -> list[int]:
        """One person if they can be told apart, and otherwise all of a submission's."""
        if typed.isdecimal() and int(typed) in self._snapshot.submissions:
            return [int(typed)]
        people = self._state.matching.members(self._state.directory.require(typed))
        named = [p for p in people if typed in p.identifiers or names_agree(typed, p.name)]
        if not (
            users := [int(p.platform_id) for p in named or people if p.platform_id.isdecimal()]
        ):
            raise SetupError(f"{typed!r} is not in this Canvas course. Give their Canvas id.")
        return users
