"""Marking one written answer, and the rubric items that markers reuse."""

import math
import secrets
from collections.abc import Sequence

from autograder.classroom.grades.answers import item_points, rescaled
from autograder.classroom.grades.state import ClassState
from autograder.classroom.store.database import Row
from autograder.classroom.store.values import Item, Mark, answer_topic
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
) -> list[Row]:
    """`answer` and `seen` are the `key` and `version` of the Answer that the marker read.

    The points are the score plus the items. With neither, the mark is withdrawn.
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
    row = Row(*topic, None if is_blank else value)
    if state.records.is_news(row) and seen != current.version:
        last = state.records.decisions_on(topic)[-1:]
        raise Stale(
            f"{last[0].row.who if last else 'Somebody'} changed this mark meanwhile. "
            "Nothing was stored. Look at it again."
        )
    return [row]


def items(state: ClassState, question: str) -> list[Item]:
    """In the order in which they were made, and in today's points."""
    most = state.question_maxima.get(question, 0)
    return [
        item.model_copy(update={"points": rescaled(item.points, item.out_of, most), "out_of": most})
        for item in state.records.values("item").values()
        if item.question == question
    ]


def set_item(
    state: ClassState, question: str, text: str, points: float, item: str | None = None
) -> list[Row]:
    """Add an item, or change one for everyone who has it."""
    if (most := state.question_maxima.get(question)) is None:
        raise SetupError(f"There is no question {question!r}.")
    if not (text := _limited(one_line(text))):
        raise SetupError("An item needs some words. The student will see them.")
    if not (math.isfinite(points) and abs(points) <= most):
        raise SetupError(f"An item's points must be from -{most:g} to {most:g}.")
    if item and all(known.id != item for known in items(state, question)):
        raise Stale("This item has been removed. Nothing was stored.")
    twins = (
        known.id for known in items(state, question) if (known.text, known.points) == (text, points)
    )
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
