"""Marking one written answer, and the rubric items that markers reuse."""

import math
import secrets
from collections.abc import Sequence
from pathlib import Path

from autograder.classroom.grades.answers import item_points, rescaled
from autograder.classroom.grades.deciding import Proposal
from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.pictures import pictures_of
from autograder.classroom.grades.sheet import question_maxima
from autograder.classroom.store.decisions import answer_topic
from autograder.classroom.store.history import Edit, Stale
from autograder.classroom.store.values import Item, Mark
from autograder.errors import SetupError
from autograder.rounding import rounded
from autograder.text import one_line

MAX_COMMENT_CHARACTERS = 10_000


def mark(
    ledger: Ledger,
    student: str,
    question: str,
    *,
    answer: str,
    seen: int,
    score: float | None = None,
    items: Sequence[str] = (),
    comment: str = "",
) -> Proposal:
    """`answer` and `seen` are the `key` and `version` of the Answer that the marker read.

    The points are the score plus the items. With neither, the mark is withdrawn.
    """
    if (current := ledger.standing(student).answers.get(question)) is None:
        raise SetupError(f"{student} has no answer to {question} that can be marked.")
    if current.key != answer:
        raise Stale("The student has changed this answer since you read it. Nothing was stored.")
    most = current.max_points
    if score is not None and not (math.isfinite(score) and 0 <= score <= most):
        raise SetupError(f"The mark {score:g} is not from 0 to {most:g}.")
    if not set(items) <= {i.id for i in ledger.decisions.items.values() if i.question == question}:
        raise Stale("One of these items has been removed. Nothing was stored.")
    value = Mark(
        score=None if score is None else rounded(score),
        comment=_limited("\n".join(comment.strip().splitlines())),
        items=tuple(dict.fromkeys(items)),
        out_of=most,
    )
    if score is None and sum(n for _, n in item_points(value, ledger.decisions.items)) < 0:
        raise SetupError(
            f"These items take points off. Give the mark to start from, such as {most:g}."
        )
    is_blank = not (value.gives_points or value.comment)
    topic = answer_topic("mark", student, question, answer)
    return Proposal([Edit(*topic, None if is_blank else value, seen)])


def items(ledger: Ledger, question: str) -> list[Item]:
    """In the order in which they were made, and in today's points."""
    most = question_maxima(ledger.course).get(question, 0)
    return [
        item.model_copy(update={"points": rescaled(item.points, item.out_of, most), "out_of": most})
        for item in ledger.decisions.items.values()
        if item.question == question
    ]


def set_item(
    ledger: Ledger, question: str, text: str, points: float, item: str | None = None
) -> Proposal:
    """Add an item, or change one for everyone who has it."""
    if (most := question_maxima(ledger.course).get(question)) is None:
        raise SetupError(f"There is no question {question!r}.")
    if not (text := _limited(one_line(text))):
        raise SetupError("An item needs some words. The student will see them.")
    if not (math.isfinite(points) and abs(points) <= most):
        raise SetupError(f"An item's points must be from -{most:g} to {most:g}.")
    if item and all(known.id != item for known in items(ledger, question)):
        raise Stale("This item has been removed. Nothing was stored.")
    twins = (
        known.id
        for known in items(ledger, question)
        if (known.text, known.points) == (text, points)
    )
    name = item or next(twins, None) or secrets.token_hex(4)
    value = Item(id=name, question=question, text=text, points=rounded(points), out_of=most)
    return Proposal([Edit("item", "", name, value)])


def remove_item(ledger: Ledger, item: str) -> Proposal:
    """An answer whose mark was this item alone is unmarked again."""
    if item not in ledger.decisions.items:
        raise Stale("This item has been removed already.")
    return Proposal([Edit("item", "", item, None)])


def pictures(ledger: Ledger, student: str, question: str) -> list[Path]:
    return pictures_of(ledger, ledger.standing(student)).get(question, [])


def _limited(text: str) -> str:
    if len(text) > MAX_COMMENT_CHARACTERS:
        raise SetupError(f"A comment can have at most {MAX_COMMENT_CHARACTERS:,} characters.")
    return text
