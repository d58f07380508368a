"""All the rows up to one revision, and what counts on each topic."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from pydantic import BaseModel

from autograder.classroom.store.database import Row, Topic
from autograder.classroom.store.facts import Attempt, Gradebook, Grading, Policy, Roster, Setup
from autograder.classroom.store.values import DECISIONS, Item, Mark
from autograder.quiz.paper import Quiz

_MODELS: dict[str, type] = DECISIONS | {
    "policy": Policy,
    "setup": Setup,
    "attempt": Attempt,
    "grading": Grading,
    "roster": Roster,
    "gradebook": Gradebook,
    "quiz": Quiz,
}
# These bear on no standing, so no total goes out of date with them.
_BOOKKEEPING = frozenset({"setup", "moves", "canvas", "sent", "similarity", "feedback", "quiz"})
# Their earlier values are evidence.
_WITH_A_PAST = frozenset({"policy", "roster"})


@dataclass(frozen=True)
class Decision:
    """A row that staff made, by its `number` in the history, with the value `before` it.

    `made` is the decision that first gave its value, which for an undo is an earlier one.
    """

    row: Row
    number: int
    before: Any
    made: int


class Records:
    """Never changed once it is made, since other threads may read it.

    `last` is the latest row, and `last_change` the latest that bears on a standing.
    """

    def __init__(self) -> None:
        self.last = self.last_change = Row("", "", "", None)
        self.decisions: list[Decision] = []
        self._values: dict[tuple[str, str], dict[str, Any]] = {}
        self._decisions_on: dict[Topic, tuple[Decision, ...]] = {}
        self._past: dict[str, tuple[tuple[int, Any], ...]] = {}
        self._item_questions: dict[str, str] = {}

    def after(self, rows: Sequence[Row]) -> Self:
        other = copy.copy(self)
        other.decisions, other._values = list(self.decisions), dict(self._values)
        other._decisions_on, other._past = dict(self._decisions_on), dict(self._past)
        for row in rows:
            other._take(row)
        return other

    @property
    def revision(self) -> int:
        return self.last.revision

    @property
    def changed_at(self) -> datetime:
        return self.last_change.at

    def value(self, kind: str, student: str = "", subject: str = "") -> Any:
        return self.values(kind, student).get(subject)

    def values(self, kind: str, student: str = "") -> Mapping[str, Any]:
        """By subject, in the order in which they came."""
        return self._values.get((kind, student), {})

    def students_with(self, kind: str) -> list[str]:
        return [who for (own, who), values in self._values.items() if own == kind and values]

    def past(self, kind: str) -> Sequence[tuple[int, Any]]:
        """Each value that a policy or a roster has had, with its revision."""
        return self._past.get(kind, ())

    def decisions_on(self, topic: Topic) -> Sequence[Decision]:
        return self._decisions_on.get(topic, ())

    def number_of(self, topic: Topic) -> int:
        """Of the latest decision on the topic, or 0."""
        decisions = self.decisions_on(topic)
        return decisions[-1].number if decisions else 0

    def item_names(self, question: str) -> list[str]:
        """Those that were removed too, so that each has a place that never changes."""
        return [name for name, own in self._item_questions.items() if own == question]

    def is_news(self, row: Row) -> bool:
        return bool(row.value != self._plain_value(row.topic))

    def _plain_value(self, topic: Topic) -> Any:
        value = self.value(*topic)
        return value.model_dump(mode="json") if isinstance(value, BaseModel) else value

    @property
    def policy(self) -> Policy:
        return self.value("policy")

    @property
    def setup(self) -> Setup:
        return self.value("setup") or Setup()

    @property
    def roster(self) -> Roster:
        return self.value("roster") or Roster()

    def _take(self, row: Row) -> None:
        self.last = row
        if bears_on_standings(row):
            self.last_change = row
        if row.kind in DECISIONS:
            self._note_decision(row)
        model, value = _MODELS.get(row.kind, dict), row.value
        if value is not None and issubclass(model, BaseModel):
            value = model.model_validate(value)
        values = self._values[row.kind, row.student] = dict(self.values(row.kind, row.student))
        if value is None:
            values.pop(row.subject, None)
        else:
            values[row.subject] = value
        if row.kind in _WITH_A_PAST:
            self._past[row.kind] = (*self.past(row.kind), (row.revision, value))
        if row.kind == "policy":
            self._take_guide_items(value.guide_items)
        if row.kind == "item" and value:
            self._item_questions = self._item_questions | {value.id: value.question}

    def _take_guide_items(self, guide: Sequence[Item]) -> None:
        """One that staff have used or changed outlives its line in the guide."""
        marks = [Mark(**d.row.value or {}) for d in self.decisions if d.row.kind == "mark"]
        marks += [rival for mark in marks for _, rival in mark.rivals]
        kept = {name for mark in marks for name in mark.items}
        kept |= {topic.subject for topic in self._decisions_on if topic.kind == "item"}
        kept |= {item.id for item in guide}
        new = {item.id: item for item in guide if item.id not in self._item_questions}
        self._values["item", ""] = {n: i for n, i in self.values("item").items() if n in kept} | new
        known = {name: own for name, own in self._item_questions.items() if name in kept}
        self._item_questions = known | {name: item.question for name, item in new.items()}

    def _note_decision(self, row: Row) -> None:
        earlier, number = self.decisions_on(row.topic), len(self.decisions) + 1
        restored = [d.made for d in earlier if d.number < (row.undoes or 0)]
        before = earlier[-1].row.value if earlier else self._plain_value(row.topic)
        self.decisions.append(Decision(row, number, before, restored[-1] if restored else number))
        self._decisions_on[row.topic] = (*earlier, self.decisions[-1])


def bears_on_standings(row: Row) -> bool:
    return row.kind not in _BOOKKEEPING
