"""What staff decided, kept apart from the automatic scores so that it survives every regrade."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, Field

from autograder.classroom.store import history
from autograder.classroom.store.database import reading
from autograder.classroom.store.format_one import DecisionsFile
from autograder.classroom.store.history import Decision, Topic
from autograder.classroom.store.values import Extension, Item, Mark, Override
from autograder.storage import load_json, save_json

# Settlements may hold whole uploads, and only a batch needs them.
_COUNTED = "kind != 'settlement'"


class StaffFile(BaseModel):
    """A versioned JSON file in OUT. One that was never written is empty."""

    file_name: ClassVar[str]
    format: Literal[1] = 1

    def save(self, out: Path) -> None:
        save_json(out / self.file_name, self)

    @classmethod
    def load(cls, out: Path) -> Self:
        try:
            return load_json(out / cls.file_name, cls)
        except FileNotFoundError:
            return cls()


class Decisions(DecisionsFile):
    """The decisions that count now, up to the one numbered `last`.

    `notes` are what staff typed beside an answer, by column. `numbers` has the latest decision on
    each topic, and `last_about` the latest on each student. `made` has the decision that gave
    an override its value: an undo puts the earlier one back, from `made_before`.
    """

    extensions: dict[str, Extension] = Field(default_factory=dict)
    items: dict[str, Item] = Field(default_factory=dict)
    notes: dict[Topic, dict[str, str]] = Field(default={}, exclude=True)
    cleared_holds: dict[Topic, dict[str, str]] = Field(default={}, exclude=True)
    numbers: dict[Topic, int] = Field(default={}, exclude=True)
    made: dict[Topic, int] = Field(default={}, exclude=True)
    made_before: dict[int, int] = Field(default={}, exclude=True)
    last_about: dict[str, int] = Field(default={}, exclude=True)
    last: int = Field(default=0, exclude=True)

    @classmethod
    def load(cls, out: Path) -> Self:
        with reading(out) as database:
            return cls().updated_from(database)

    def updated_from(self, database: sqlite3.Connection) -> Self:
        return self.after(history.select(database, f"{_COUNTED} AND number > ?", self.last))

    def after(self, decisions: Iterable[Decision]) -> Self:
        """A copy with these too. This one is left as it is, since other threads may read it."""
        if not (decisions := list(decisions)):
            return self
        tables = {name: dict(value) for name, value in self if isinstance(value, dict)}
        copy = self.model_copy(update=tables)
        for decision in decisions:
            copy._take(decision.topic, decision.after)
            copy.numbers[decision.topic] = decision.number
            if decision.kind == "override":
                copy.made_before[decision.number] = copy.made.get(decision.topic, 0)
                restored = copy.made_before.get(decision.undoes or 0)
                copy.made[decision.topic] = restored or decision.number
            if decision.kind != "item":
                copy.last_about[decision.student] = decision.number
        copy.last = decisions[-1].number
        return copy

    def marks_for(self, student: str, question: str) -> dict[str, Mark]:
        return self.marks.get(student, {}).get(question, {})

    def set_mark(self, student: str, question: str, answer: str, mark: Mark) -> None:
        marks = self.marks_for(student, question) | {answer: mark}
        self.marks[student] = self.marks.get(student, {}) | {question: marks}

    def items_of(self, student: str) -> set[str]:
        """The rubric items that any of this student's marks has."""
        questions = self.marks.get(student, {}).values()
        return {item for marks in questions for mark in marks.values() for item in mark.items}

    def _take(self, topic: Topic, value: Any) -> None:
        kind, student, subject = topic
        if kind == "mark":
            question, _, answer = subject.rpartition(" ")
            self.set_mark(student, question, answer, Mark.model_validate(value or {}))
        elif kind == "override":
            others = [o for o in self.overrides.get(student, []) if o.subject != subject]
            self.overrides[student] = [*others, Override(**value)] if value else others
        elif kind == "match":
            _put(self.matches, student, value)
        elif kind == "extension":
            _put(self.extensions, student, value and Extension(**value))
        elif kind == "item":
            _put(self.items, subject, value and Item(**value))
        elif kind in ("note", "hold"):
            _put(self.notes if kind == "note" else self.cleared_holds, topic, value)


def answer_topic(kind: Literal["mark", "note"], student: str, question: str, answer: str) -> Topic:
    return Topic(kind, student, f"{question} {answer}")


def _put(table: dict[Any, Any], key: object, value: object) -> None:
    if value:
        table[key] = value
    else:
        table.pop(key, None)
