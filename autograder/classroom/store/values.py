"""The things that staff can decide.

Points are typed as students see them, after [points]. `out_of` is the maximum at that time, so
that a later change of weights keeps the share. Without one, points are the rubric's own.
"""

import hashlib
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from autograder.classroom.store.database import Topic

# From the narrowest to the widest, which is the order in which overrides apply.
Scope = Literal["check", "function", "part", "late", "total", "extra"]
CHECK_SCOPES: tuple[Scope, ...] = ("check", "function", "part")
# Stands for a student's id in what concerns the whole class. No id is empty.
EVERYONE = ""


class Mark(BaseModel):
    """The points are `score` plus those of the `items`. A comment alone marks nothing.

    `rivals` are marks that others gave without having seen this one, by who gave them.
    """

    score: float | None = None
    comment: str = ""
    items: tuple[str, ...] = ()
    out_of: float | None = None
    rivals: tuple[tuple[str, "Mark"], ...] = ()

    @property
    def gives_points(self) -> bool:
        return self.score is not None or bool(self.items)


class Item(BaseModel):
    """A remark with points, which markers reuse across the answers to one question."""

    id: str
    question: str
    text: str
    points: float
    out_of: float


class Override(BaseModel):
    """Points that staff set. `name` is the check, function or part; for extra credit, the reason.

    One that took nothing away `is_kind`: it is a floor, or a ceiling for the late penalty.
    `work` is what staff saw.
    """

    scope: Scope
    name: str = ""
    points: float
    reason: str
    work: str | None = None
    out_of: float | None = None
    is_kind: bool = False

    @property
    def target(self) -> str:
        words = {"late": "the late penalty", "total": "the total", "extra": "extra credit"}
        return words.get(self.scope, self.name)

    @property
    def subject(self) -> str:
        return f"{self.scope} {self.name}"


class Extension(BaseModel):
    """A student's own deadline. One that `is_kind` gives way to a later one from elsewhere."""

    until: datetime
    reason: str = ""
    is_kind: bool = False


class HandedIn(BaseModel):
    """When this `work` was handed in, as staff typed it."""

    at: datetime
    work: str


class Acceptance(BaseModel):
    """Staff's word that an open question does no harm. With a `work`, it is for that work alone."""

    reason: str = ""
    work: str | None = None


class Settlement(BaseModel):
    """What to grade: the `order` of the attempts, oldest first, and the paths to `use` in each.

    For the history, it has the `files` that staff added or the `attempt` that they put last.
    """

    order: list[str] = []
    use: dict[str, list[str]] = {}
    files: list[str] = []
    attempt: int | None = None


# By the kind of row. A note is text by column, and a match an id on the roster.
DECISIONS: dict[str, type] = {
    "mark": Mark,
    "note": dict,
    "item": Item,
    "override": Override,
    "extension": Extension,
    "time": HandedIn,
    "match": str,
    "settlement": Settlement,
    "acceptance": Acceptance,
}


def answer_topic(kind: Literal["mark", "note"], student: str, question: str, answer: str) -> Topic:
    return Topic(kind, student, f"{question} {answer}")


def digest(text: str) -> str:
    """Names a written answer. Changes of spacing alone do not make it a new one."""
    return hashlib.sha256(ascii(text.split()).encode()).hexdigest()[:12]
