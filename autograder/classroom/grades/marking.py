"""Marks from a sheet or from formgrader, joined with those that are stored."""

import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from autograder.classroom.grades.answers import in_todays_points, points_of, rescaled
from autograder.classroom.grades.deciding import store_edits
from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.sheet import SHEET_NAME, question_maxima
from autograder.classroom.store import history
from autograder.classroom.store.database import reading
from autograder.classroom.store.decisions import answer_topic
from autograder.classroom.store.history import Edit
from autograder.classroom.store.records import load_result
from autograder.classroom.store.values import Mark, digest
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


def record_marks(entries: Iterable[IncomingMark], ledger: Ledger, source: str = "") -> list[str]:
    """Store the marks. The lines returned name each that replaced another, or was out of date."""
    with reading(ledger.out) as database:
        ledger.take(ledger.decisions.updated_from(database))
        joiner = _Joiner(ledger, database, source)
        for entry in entries:
            joiner.add(entry)
    store_edits(ledger, joiner.edits, source)
    count = sum(edit.kind == "mark" for edit in joiner.edits)
    return [f"Marks and comments new or changed: {count}.", *map(_indented, joiner.lines)]


def checked_score(score: float, question: Question, maximum: float | None = None) -> float:
    maximum = question.points if maximum is None else maximum
    if not 0 <= score <= maximum:
        raise ValueError(f"the mark {score:g} is not from 0 to {points(maximum)}")
    return rounded(score)


class _Joiner:
    """Only what a marker newly typed counts, so an old copy takes nothing back."""

    def __init__(self, ledger: Ledger, database: sqlite3.Connection, source: str) -> None:
        self.edits: list[Edit] = []
        self.lines: list[str] = []
        self._ledger, self._database, self._source = ledger, database, source
        self._maxima = question_maxima(ledger.course)
        self._own_maxima = {
            question.id: question.points for question in ledger.course.master.questions
        }

    def add(self, entry: IncomingMark) -> None:
        answer = entry.answer
        if answer is None:
            result = load_result(self._ledger.out, entry.student)
            answer = digest(result.written_answers.get(entry.question, ""))
        self._add_notes(entry, answer)
        if entry.answer or not self._was_for_another_answer(entry, answer):
            self._add_mark(entry, answer)

    def _add_mark(self, entry: IncomingMark, answer: str) -> None:
        topic = answer_topic("mark", entry.student, entry.question, answer)
        past = history.on_topic(self._database, topic)
        marks = [self._today(entry, Mark(**d.after or {})) for d in past]
        since = [m for m, d in zip(marks, past, strict=True) if d.number > (entry.seen or 0)]
        old = marks[-1] if marks else self._today(entry, Mark())
        shown = next(reversed(marks[: len(marks) - len(since)]), Mark())
        if entry.answer is None and past and past[-1].source == self._source:
            since = []  # Nobody else has marked it since, so this is a change of mind.
        where = f"{entry.student}, {entry.question}"

        def is_news(cell: str, typed: object, value_of: Callable[[Mark], object]) -> bool:
            if cell in entry.untouched or typed == value_of(old):
                return False
            if is_old := typed in map(value_of, since):
                self.lines.append(
                    f"{where}: this {cell} was read before, and {past[-1].who} has changed it "
                    f"since. To give it again, type it in the class's own {SHEET_NAME}."
                )
            return not is_old

        score, comment = self._typed_score(entry), entry.mark.comment
        wording = "" if name_key(comment) == WITHDRAW else comment
        new = old.model_copy()
        if (entry.withdrawn or score is not None) and is_news("mark", score, self._points):
            new.score, new.items = score, ()
            is_anothers = self._points(old) != self._points(shown)
            was_emptied = entry.seen is not None and "comment" not in entry.untouched
            if not entry.withdrawn and (is_anothers or was_emptied):
                new.comment = wording  # A comment explains its own mark, and no other.
        if comment and is_news("comment", digest(wording), lambda mark: digest(mark.comment)):
            new.comment = wording
        if new != old:
            self.edits.append(Edit(*topic, new))
            self.lines += self._replaced(where, old, new, past[-1].who) if past else []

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
        old = self._ledger.decisions.notes.get(topic, {})
        past = [d.after or {} for d in history.on_topic(self._database, topic)]
        is_own_sheet = self._source == SHEET_NAME
        typed = {
            column: text
            for column, text in entry.notes.items()
            if is_own_sheet or all(notes.get(column) != text for notes in past)
        }
        new = {column: text for column, text in (old | typed).items() if name_key(text) != WITHDRAW}
        if new != old:
            self.edits.append(Edit(*topic, new or None))

    def _was_for_another_answer(self, entry: IncomingMark, answer: str) -> bool:
        """Read before, for an answer that has changed since."""
        marks = self._ledger.decisions.marks_for(entry.student, entry.question)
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
        return points_of(mark, self._ledger.decisions.items)


def _indented(line: str) -> str:
    return f"  {one_line(line)}"
