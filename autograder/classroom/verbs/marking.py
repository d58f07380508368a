"""Marks from a sheet or from formgrader, joined with those that are stored."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from autograder.classroom.exports.sheet import SHEET_NAME
from autograder.classroom.grades.answers import in_todays_points, marks_for, points_of, rescaled
from autograder.classroom.grades.state import ClassState
from autograder.classroom.store.database import Row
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
        answer = entry.answer
        if answer is None:
            present = self._state.work_of(entry.student).answers.get(entry.question)
            answer = present.key if present else digest("")
        self._add_notes(entry, answer)
        if entry.answer or not self._was_for_another_answer(entry, answer):
            self._add_mark(entry, answer)

    def _add_mark(self, entry: IncomingMark, answer: str) -> None:
        topic = answer_topic("mark", entry.student, entry.question, answer)
        past = self._records.decisions_on(topic)
        marks = [self._today(entry, Mark(**d.row.value or {})) for d in past]
        since = [m for m, d in zip(marks, past, strict=True) if d.number > (entry.seen or 0)]
        old = marks[-1] if marks else self._today(entry, Mark())
        shown = next(reversed(marks[: len(marks) - len(since)]), Mark())
        if entry.answer is None and past and past[-1].row.source == self._source:
            since = []  # Nobody else has marked it since, so this is a change of mind.
        where = f"{entry.student}, {entry.question}"

        def is_news(cell: str, typed: object, value_of: Callable[[Mark], object]) -> bool:
            if cell in entry.untouched or typed == value_of(old):
                return False
            if is_old := typed in map(value_of, since):
                self.lines.append(
                    f"{where}: this {cell} was read before, and {past[-1].row.who} has changed it "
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
            self.rows.append(Row(*topic, new, source=self._source))
            self.lines += self._replaced(where, old, new, past[-1].row.who) if past else []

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
