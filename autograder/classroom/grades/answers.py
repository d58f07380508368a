"""A written answer with its mark, and what that mark is worth today."""

from collections.abc import Mapping
from dataclasses import dataclass

from autograder.classroom.store.decisions import Decisions, answer_topic
from autograder.classroom.store.values import Item, Mark, digest
from autograder.results import Check, Result
from autograder.rounding import rounded


@dataclass(frozen=True)
class Answer:
    """`key` names the text, and `version` the mark: a marker hands both back with a new one.

    `mark.score`, `points` and `earlier` are in today's weights. `earlier` are the marks of
    answers that this one replaced.
    """

    text: str
    key: str
    version: int
    mark: Mark
    points: float | None
    max_points: float
    earlier: list[Mark]

    @property
    def changed(self) -> bool:
        return self.points is None and bool(self.earlier)


def written_checks(weighted: Result) -> list[Check]:
    return [check for check in weighted.checks if weighted.kind_of(check.part) == "written"]


def answers_of(
    student: str, automatic: Result, weighted: Result, decisions: Decisions
) -> dict[str, Answer]:
    """By question, blank answers too. Work that could not be graded has none."""
    own_maxima = {check.id: check.max_score for check in automatic.checks}
    answers = {}
    for check in written_checks(weighted) if automatic.score is not None else ():
        text, most = automatic.written_answers.get(check.id, ""), check.max_score
        marks = {
            key: in_todays_points(mark, own_maxima[check.id], most)
            for key, mark in decisions.marks_for(student, check.id).items()
        }
        key = digest(text)
        mark = marks.get(key, Mark())
        points = points_of(mark, decisions.items)
        earlier = [
            Mark(score=points_of(old, decisions.items), comment=old.comment, out_of=most)
            for name, old in marks.items()
            if old.gives_points and name != key
        ]
        if points is not None and points > most:  # The question has lost points in the rubric.
            points, earlier = None, [*earlier, mark]
        version = decisions.numbers.get(answer_topic("mark", student, check.id, key), 0)
        answers[check.id] = Answer(text, key, version, mark, points, most, earlier)
    return answers


def rescaled(points: float, out_of: float, maximum: float) -> float:
    """The same share of another maximum."""
    if rounded(out_of) == rounded(maximum):
        return points
    return rounded(points * maximum / out_of) if out_of else 0


def in_todays_points(mark: Mark, own_maximum: float, maximum: float) -> Mark:
    out_of = own_maximum if mark.out_of is None else mark.out_of
    score = None if mark.score is None else rescaled(mark.score, out_of, maximum)
    return mark.model_copy(update={"score": score, "out_of": maximum})


def item_points(mark: Mark, items: Mapping[str, Item]) -> list[tuple[str, float]]:
    """Each item's text and points, out of the mark's maximum."""
    found = (items[name] for name in mark.items if name in items)
    return [(item.text, rescaled(item.points, item.out_of, mark.out_of or 0)) for item in found]


def points_of(mark: Mark, items: Mapping[str, Item]) -> float | None:
    """The score plus the items, which cannot take it below 0 or past the maximum."""
    if not (given := item_points(mark, items)):
        return mark.score
    total = (mark.score or 0) + sum(points for _, points in given)
    return rounded(max(0, min(total, mark.out_of or 0)))
