"""Whose total moved between two revisions, from what to what, and why."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from autograder.classroom.grades import totals
from autograder.classroom.grades.earned import Earned
from autograder.classroom.grades.state import ClassState
from autograder.classroom.grades.totals import Standing
from autograder.classroom.store.facts import GRADED_WITH
from autograder.rounding import rounded
from autograder.text import clip, one_line, points


class Move(NamedTuple):
    student: str
    before: float | None
    after: float | None
    causes: list[str]

    def __str__(self) -> str:
        before, after = ("none" if n is None else points(n) for n in (self.before, self.after))
        return one_line(f"{self.student}: {before} -> {after} ({'; '.join(self.causes)})")


def moves_between(earlier: ClassState, later: ClassState, students: Iterable[str]) -> list[Move]:
    """A first grading is no move. One that only makes a total final, or no longer so, is."""
    moves = []
    for student in students:
        before = earlier.standing(student) if student in earlier.students else None
        if before is None or before.work.grading is None:
            continue
        after = later.standing(student)
        if (before.score, bool(before.questions)) != (after.score, bool(after.questions)):
            moves.append(Move(student, before.score, after.score, list(_causes(before, after))))
    if earlier.students is not later.students:
        left = (earlier.standing(name) for name in earlier.students if name not in later.students)
        moves += [Move(s.student.id, s.score, None, ["left out with its input"]) for s in left]
    return moves


def _causes(before: Standing, after: Standing) -> Iterator[str]:
    old, new = before.work, after.work
    if old is not new and old.grading and new.grading:
        if old.id != new.id:
            yield "other files were graded"
        for name in old.grading.key.changes_to(new.grading.key):
            yield f"a change of {GRADED_WITH[name]}"
        if old.id == new.id and old.grading.result != new.grading.result:
            yield from _checks_moved(old.earned, new.earned)
        if (
            old.earned.scheme.points != new.earned.scheme.points
            or before.max_score != after.max_score
        ):
            yield "a change of the points that checks are worth"
    for step in before.steps | after.steps if before.steps and after.steps else ():
        was, now = before.steps.get(step, 0), after.steps.get(step, 0)
        if was != now and step == totals.LATE:
            yield f"late penalty {points(abs(was))} -> {points(abs(now))}"
        elif was != now and step == totals.TOTAL:
            yield "staff set the total" if step in after.steps else "total no longer set"
        elif was != now:
            yield f"{step.lower()} {rounded(now - was):+g}"
    if after.questions and (not before.questions or after.score is None):
        yield f"not final: {after.held_because}"
    elif before.questions and not after.questions:
        yield "now final"


def _checks_moved(old: Earned, new: Earned) -> Iterator[str]:
    both = ((old.by_id[check.id], check) for check in new.checks if check.id in old.by_id)
    moved = [
        f"{now.id} {rounded(now.score - was.score):+g}"
        for was, now in both
        if was.score != now.score
    ]
    if moved and None not in (old.score, new.score):
        yield clip(", ".join(moved), 200)
