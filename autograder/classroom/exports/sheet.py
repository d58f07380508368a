"""The marking sheet: written answers out, grouped by question."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from autograder.classroom.grades.answers import in_words, item_points, marks_for
from autograder.classroom.grades.state import ClassState
from autograder.classroom.store.facts import Grading
from autograder.classroom.store.values import answer_topic, digest
from autograder.classroom.view import remark_on_variant
from autograder.storage import hash_of
from autograder.tables.writing import Cell, to_csv
from autograder.text import points, printable

SHEET_NAME = "marking.csv"
COLUMNS = ("question", "student", "answer", "mark", "out of", "comment", "note", "key")
PROMPT_ROW, GUIDE_ROW = "(question)", "(marking guide)"
# A cell in Excel holds 32,767 UTF-16 units, and one character may take two.
MAX_ANSWER_CHARACTERS = 16_000
SIGNED_CELLS = ("mark", "comment", "note")
_SIGN_LENGTH = 6
_KEY = re.compile(r"v[12]-([0-9a-f]{12})-([0-9a-f]{12})(?:-(\d{1,12})-([0-9a-f]{18}))?")


@dataclass(frozen=True)
class RowKey:
    """Ties a row to the answer and the decision that it showed, and tells if a cell was edited.

    The leading letter keeps it text in a spreadsheet, and the digit is the sheet's format.
    Format 1 has no `seen` and no `signs`.
    """

    row: str
    answer: str
    seen: int | None = None
    signs: str = ""

    def __str__(self) -> str:
        return f"v2-{self.row}-{self.answer}-{self.seen}-{self.signs}"

    @classmethod
    def parse(cls, text: str) -> "RowKey | None":
        found = _KEY.fullmatch(text.lower())
        if not found:
            return None
        return cls(found[1], found[2], int(found[3]) if found[3] else None, found[4] or "")

    def untouched(self, cells: Sequence[str]) -> frozenset[str]:
        """Which of `SIGNED_CELLS` are as they were written."""
        shown = re.findall("." * _SIGN_LENGTH, self.signs)
        pairs = zip(SIGNED_CELLS, cells, shown, strict=False)
        return frozenset(name for name, text, sign in pairs if _sign(text) == sign)


def sheet_text(state: ClassState) -> str:
    answers = {question.id: list(_rows(state, question.id)) for question in state.policy.questions}
    columns = (name for rows in answers.values() for _, typed in rows for name in typed)
    added = [name for name in dict.fromkeys(columns) if name != "note"]
    rows: list[Iterable[Cell]] = [[*COLUMNS, *added]]
    for question in state.policy.questions:
        most, prompt = state.question_maxima[question.id], f"{question.heading}\n\n{question.text}"
        for label, text in ((PROMPT_ROW, prompt), (GUIDE_ROW, question.marking_guide)):
            rows.append([question.id, label, text, None, most, *[None] * (3 + len(added))])
        rows += ([*cells, *map(typed.get, added)] for cells, typed in answers[question.id])
    # Without the byte-order mark, Excel misreads accents.
    return "\ufeff" + to_csv(rows)


def _rows(state: ClassState, question: str) -> Iterator[tuple[list[Cell], dict[str, str]]]:
    """Each answer's cells, with what staff typed beside it."""
    for student in state.students:
        work = state.work_of(student)
        if (answer := work.answers.get(question)) is None or not answer.max_points:
            continue
        first = state.work_of(state.team_of(student)[0])
        if first is not work and first.answers.get(question, answer).mark == answer.mark:
            continue  # The group has one row.
        check = work.earned.by_id[question]
        typed = state.records.value(*answer_topic("note", student, question, answer.key)) or {}
        is_held = any(check.part in hold.parts for hold in work.earned.holds)
        is_marked = marks_for(state.records, student, question)
        if check.outcome == "needs_marking" or is_held or typed or is_marked:
            notices = notices_on(state, student, question)
            note = " ".join(filter(None, [*notices, typed.get("note")]))
            mark = "" if answer.points is None else points(answer.points)
            signs = "".join(map(_sign, (mark, answer.mark.comment, note)))
            key = RowKey(row_name(student, question), answer.key, answer.version, signs)
            shown = [question, student, answer.text[:MAX_ANSWER_CHARACTERS]]
            marked = [answer.points, answer.max_points, answer.mark.comment]
            yield [*shown, *marked, note, str(key)], typed


def picture_paths(student: str, grading: Grading | None, question: str) -> dict[str, str]:
    """Each picture's hash, by its place in the class's folder."""
    pictures = grading.pictures.get(question, {}) if grading else {}
    return {f"pictures/{student}/{question}/{name}": file for name, file in pictures.items()}


def notices_on(state: ClassState, student: str, question: str) -> list[str]:
    """What we put in the column `note`."""
    work = state.work_of(student)
    if (answer := work.answers.get(question)) is None:
        return []
    notices = [
        f"CHANGED since it was marked {points(mark.score or 0)}. {mark.comment}".strip()
        for mark in (answer.earlier if answer.changed else ())
    ]
    if question in state.standing(student).clashes:
        others = (in_words(mark, state.records.values("item")) for _, mark in answer.mark.rivals)
        notices.append(f"CLASH: also marked {' and '.join(others)}. Type that mark to choose it.")
    items = item_points(answer.mark, state.records.values("item"))
    notices += [f"[{worth:+g}: {text}]" for text, worth in items]
    notices += [f"Picture: {path}" for path in picture_paths(student, work.grading, question)]
    if variant := work.earned.variants.get(question):
        rows = (f"[{' | '.join(row)}]" for row in variant.table)
        notices += filter(
            None, [remark_on_variant(state, student, question), *variant.facts, *rows]
        )
    if len(answer.text) > MAX_ANSWER_CHARACTERS:
        notices.append(f"The answer goes on in students/{student}/result.json.")
    return notices


def row_name(student: str, question: str) -> str:
    return digest(f"{student} {question}")


def _sign(text: str) -> str:
    return hash_of(printable(text).split())[:_SIGN_LENGTH]
