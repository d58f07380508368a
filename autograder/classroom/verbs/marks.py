"""Marking one written answer, and the rubric items that markers reuse."""

import math
import secrets
from collections.abc import Sequence

from autograder.classroom.grades.answers import beside, item_points, rescaled
from autograder.classroom.grades.state import ClassState
from autograder.classroom.store.database import Row
from autograder.classroom.store.values import Item, Mark, answer_topic
from autograder.course.master import QUIZ_QUESTION
from autograder.errors import SetupError, Stale
from autograder.rounding import rounded
from autograder.text import one_line

MAX_COMMENT_CHARACTERS = 10_000


def mark(
    state: ClassState,
    student: str,
    question: str,
    *,
    answer: str,
    seen: int,
    score: float | None = None,
    items: Sequence[str] = (),
    comment: str = "",
    who: str = "",
    with_twins: bool = False,
) -> list[Row]:
    """`answer` and `seen` are the `key` and `version` of the Answer that the marker read.

    The points are the score plus the items. With neither, the mark is withdrawn. If it has changed
    since `who` saw it, both are kept.
    """
    if (current := state.standing(student).answers.get(question)) is None:
        raise SetupError(f"{student} has no answer to {question} that can be marked.")
    if current.key != answer:
        raise Stale("The student has changed this answer since you read it. Nothing was stored.")
    most = current.max_points
    if score is not None and not (math.isfinite(score) and 0 <= score <= most):
        raise SetupError(f"The mark {score:g} is not from 0 to {most:g}.")
    if not set(items) <= {
        i.id for i in state.records.values("item").values() if i.question == question
    }:
        raise Stale("One of these items has been removed. Nothing was stored.")
    value = Mark(
        score=None if score is None else rounded(score),
        comment=_limited("\n".join(comment.strip().splitlines())),
        items=tuple(dict.fromkeys(items)),
        out_of=most,
    )
    if score is None and sum(n for _, n in item_points(value, state.records.values("item"))) < 0:
        raise SetupError(
            f"These items take points off. Give the mark to start from, such as {most:g}."
        )
    is_blank = not (value.gives_points or value.comment)
    topic = answer_topic("mark", student, question, answer)
    if seen == current.version or (is_blank and not state.records.value(*topic)):
        students = [student, *(twins_of(state, student, question) if with_twins else ())]
        topics = (answer_topic("mark", one, question, answer) for one in students)
        return [Row(*own, None if is_blank else value) for own in topics]
    if is_blank:
        raise Stale("Somebody changed this mark meanwhile. It was not withdrawn.")
    return [Row(*topic, beside(current.mark, value, one_line(who), state.records.values("item")))]


def twins_of(state: ClassState, student: str, question: str) -> list[str]:
    """The others who have the same answer, and so far the same mark."""
    own = state.work_of(student).answers[question]
    if question == QUIZ_QUESTION.id:
        return []
    answers = ((other, state.work_of(other).answers.get(question)) for other in state.students)
    return [
        other
        for other, theirs in answers
        if theirs and theirs.key == own.key and theirs.mark == own.mark and other != student
    ]


def items(state: ClassState, question: str) -> list[Item]:
    """In the order in which they were made, and in today's points."""
    most = state.question_maxima.get(question, 0)
    return [
        item.model_copy(update={"points": rescaled(item.points, item.out_of, most), "out_of": most})
        for name in state.records.item_names(question)
        if (item := state.records.value("item", "", name))
    ]


def set_item(
    state: ClassState,
    question: str,
    text: str | None,
    points: float | None,
    item: str | None = None,
) -> list[Row]:
    """Add an item, or change one for everyone who has it. What is None stays as it is now."""
    if (most := state.question_maxima.get(question)) is None:
        raise SetupError(f"There is no question {question!r}.")
    known = {own.id: own for own in items(state, question)}
    if item and item not in known:
        raise Stale("This item has been removed. Nothing was stored.")
    text = _limited(one_line(known[item].text if item and text is None else text or ""))
    if not text:
        raise SetupError("An item needs some words. The student will see them.")
    if item and points is None:
        value = state.records.value("item", "", item).model_copy(update={"text": text})
        return [Row("item", "", item, value)]
    if points is None or not (math.isfinite(points) and abs(points) <= most):
        raise SetupError(f"An item's points must be from -{most:g} to {most:g}.")
    twins = (own.id for own in known.values() if (own.text, own.points) == (text, points))
    name = item or next(twins, None) or secrets.token_hex(4)
    value = Item(id=name, question=question, text=text, points=rounded(points), out_of=most)
    return [Row("item", "", name, value)]


def remove_item(state: ClassState, item: str) -> list[Row]:
    """An answer whose mark was this item alone is unmarked again."""
    if item not in state.records.values("item"):
        raise Stale("This item has been removed already.")
    return [Row("item", "", item, None)]


def _limited(text: str) -> str:
    if len(text) > MAX_COMMENT_CHARACTERS:
        raise SetupError(f"A comment can have at most {MAX_COMMENT_CHARACTERS:,} characters.")
    return text
