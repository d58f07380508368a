"""Marks from a sheet or from formgrader, joined with those that are stored."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from autograder.classroom.exports.sheet import SHEET_NAME
from autograder.classroom.grades.answers import (
    beside,
    in_todays_points,
    marks_for,
    points_of,
    rescaled,
)
from autograder.classroom.grades.state import ClassState
from autograder.classroom.store.database import Row
from autograder.classroom.store.records import Decision
from autograder.classroom.store.values import Mark, answer_topic, digest
from autograder.course.master import Question
from autograder.rounding import rounded
from autograder.tables.reading import name_key
from autograder.text import clip, one_line, points

WITHDRAW = "clear"


@dataclass(frozen=True)
class IncomingMark:
    """A mark on its way in. `answer` is the digest of what the marker saw, where that is known.

    A sheet also tells which decision it showed (`seen`), and which of its cells are `untouched`.
    `notes` are the other cells that were typed in, by column.
    """

    student: str
    question: str
    mark: Mark
    answer: str | None = None
    withdrawn: bool = False
    seen: int | None = None
    untouched: frozenset[str] = frozenset()
    notes: dict[str, str] = field(default_factory=dict)


def joined(
    state: ClassState, entries: Iterable[IncomingMark], source: str
) -> tuple[list[Row], list[str]]:
    """What is new, and lines that name each mark that replaced another, or was out of date."""
    joiner = _Joiner(state, source)
    for entry in entries:
        joiner.add(entry)
    count = sum(row.kind == "mark" for row in joiner.rows)
    lines = [f"  {one_line(line)}" for line in joiner.lines]
    return joiner.rows, [f"Marks and comments new or changed: {count}.", *lines]


def checked_score(score: float, question: Question, maximum: float | None = None) -> float:
    maximum = question.points if maximum is None else maximum
    if not 0 <= score <= maximum:
        raise ValueError(f"the mark {score:g} is not from 0 to {points(maximum)}")
    return rounded(score)


class _Joiner:
    """Only what a marker newly typed counts, so an old copy takes nothing back."""

    def __init__(self, state: ClassState, source: str) -> None:
        self.rows: list[Row] = []
        self.lines: list[str] = []
        self._state, self._records, self._source = state, state.records, source
        self._maxima = state.question_maxima
        self._own_maxima = {question.id: question.points for question in state.policy.questions}

    def add(self, entry: IncomingMark) -> None:
        answer = entry.answer or self._present_key(entry)
        self._add_notes(entry, answer)
        if entry.answer or not self._was_for_another_answer(entry, answer):
            self._add_mark(entry, answer)

    def _add_mark(self, entry: IncomingMark, answer: str) -> None:
        topic = answer_topic("mark", entry.student, entry.question, answer)
        past = self._records.decisions_on(topic)
        marks = [self._today(entry, Mark(**d.row.value or {})) for d in past]
        unseen = self._unseen(entry, past)
        since = [
            mark
            for own in marks[len(marks) - unseen :]
            for mark in (own, *(r for _, r in own.rivals))
        ]
        old = marks[-1] if marks else self._today(entry, Mark())
        where = f"{entry.student}, {entry.question}"

        def is_news(cell: str, typed: object, value_of: Callable[[Mark], object]) -> bool:
            if cell in entry.untouched:
                return False
            if typed != value_of(old) and typed in map(value_of, since):
                self.lines.append(
                    f"{where}: this {cell} was read before, and does not count. To give it again, "
                    f"type it in the class's own {SHEET_NAME}."
                )
            return typed != value_of(old) and typed not in map(value_of, since)

        score, comment = self._typed_score(entry), entry.mark.comment
        wording = "" if name_key(comment) == WITHDRAW else comment
        typed: dict[str, object] = {}
        if (entry.withdrawn or score is not None) and is_news("mark", score, self._points):
            rivals = (dict(rival) for _, rival in old.rivals if self._points(rival) == score)
            typed = next(rivals, {"score": score, "items": (), "rivals": ()})
            if not entry.withdrawn and entry.seen is not None and "comment" not in entry.untouched:
                typed["comment"] = wording
        if comment and is_news("comment", digest(wording), lambda mark: digest(mark.comment)):
            typed["comment"] = wording
        new = old.model_copy(update=typed)
        if unseen and typed:
            # A comment explains its own mark, so the two stay together.
            own = Mark(
                score=score if "score" in typed else None, comment=wording, out_of=old.out_of
            )
            new = beside(old, own, self._source, self._records.values("item"))
            if new.rivals != old.rivals or (new == old and not (own.gives_points or own.comment)):
                outcome = "Both are kept until you choose" if new != old else "It was not cleared"
                self.lines.append(f"{where}: {past[-1].row.who} has marked it since. {outcome}.")
        if new != old:
            self.rows.append(Row(*topic, new, source=self._source))
            if answer != self._present_key(entry):
                self.lines.append(f"{where}: the answer has changed since, so this does not count.")
            elif past:
                self.lines += self._replaced(where, old, new, past[-1].row.who)

    def _unseen(self, entry: IncomingMark, past: Sequence[Decision]) -> int:
        """How many decisions the marker has not seen.

        None, if they all came from the place where this mark did, and that is a change of mind. A
        copy of the sheet is no such place: two markers' copies may have one name.
        """
        since = [decision for decision in past if decision.number > (entry.seen or 0)]
        own = since if entry.answer else since[-1:]
        is_one_place = self._source == SHEET_NAME or not entry.answer
        is_own = all(d.row.source == self._source and not _has_rivals(d) for d in own)
        return 0 if is_one_place and is_own else len(since)

    def _present_key(self, entry: IncomingMark) -> str:
        known = entry.student in self._state.students
        present = self._state.work_of(entry.student).answers.get(entry.question) if known else None
        return present.key if present else digest("")

    def _replaced(self, where: str, old: Mark, new: Mark, who: str) -> list[str]:
        before, after = self._points(old), self._points(new)
        changes = []
        if before is not None and before != after:
            now = "withdrawn" if after is None else f"now {points(after)}"
            changes.append(f"was {points(before)}, {now}")
        if old.comment not in ("", new.comment):
            changes.append(f"the comment was {clip(old.comment, 60)!r}")
        return [f"{where}: {'; '.join(changes)} (last changed by {who})"] if changes else []

    def _add_notes(self, entry: IncomingMark, answer: str) -> None:
        if not entry.notes:
            return
        topic = answer_topic("note", entry.student, entry.question, answer)
        old = self._records.value(*topic) or {}
        past = [d.row.value or {} for d in self._records.decisions_on(topic)]
        is_own_sheet = self._source == SHEET_NAME
        typed = {
            column: text
            for column, text in entry.notes.items()
            if is_own_sheet or all(notes.get(column) != text for notes in past)
        }
        new = {column: text for column, text in (old | typed).items() if name_key(text) != WITHDRAW}
        if new != old:
            self.rows.append(Row(*topic, new or None, source=self._source))

    def _was_for_another_answer(self, entry: IncomingMark, answer: str) -> bool:
        """Read before, for an answer that has changed since."""
        marks = marks_for(self._records, entry.student, entry.question)
        return not entry.withdrawn and any(
            self._points(self._today(entry, mark)) == self._typed_score(entry)
            and entry.mark.comment in ("", mark.comment)
            for key, mark in marks.items()
            if key != answer
        )

    def _typed_score(self, entry: IncomingMark) -> float | None:
        mark, maximum = entry.mark, self._maxima[entry.question]
        if entry.withdrawn or mark.score is None:
            return None
        return rescaled(mark.score, maximum if mark.out_of is None else mark.out_of, maximum)

    def _today(self, entry: IncomingMark, mark: Mark) -> Mark:
        question = entry.question
        return in_todays_points(mark, self._own_maxima[question], self._maxima[question])

    def _points(self, mark: Mark) -> float | None:
        return points_of(mark, self._records.values("item"))


def _has_rivals(decision: Decision) -> bool:
    return bool((decision.row.value or {}).get("rivals"))
