"""The marking sheet: written answers out, grouped by question."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from autograder.classroom.grades.answers import Answer, item_points
from autograder.classroom.grades.weights import weighted_checks
from autograder.classroom.store.decisions import Decisions, answer_topic
from autograder.classroom.store.values import digest
from autograder.course import Course
from autograder.results import Result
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


class MarkingSheet:
    def __init__(self, course: Course, decisions: Decisions) -> None:
        self._questions, self._maxima = course.master.questions, question_maxima(course)
        self._decisions = decisions
        self._rows: dict[str, list[tuple[list[Cell], dict[str, str]]]] = defaultdict(list)

    def add(
        self,
        student: str,
        result: Result,
        answers: Mapping[str, Answer],
        pictures: Mapping[str, Sequence[str]],
    ) -> None:
        """`result` is the automatic one. `pictures` are paths from OUT, by question."""
        held = {part for hold in result.holds for part in hold.parts}
        for check in result.checks:
            if (answer := answers.get(check.id)) is None or not answer.max_points:
                continue
            topic = answer_topic("note", student, check.id, answer.key)
            typed = self._decisions.notes.get(topic, {})
            is_due = check.outcome == "needs_marking" or check.part in held
            if not (is_due or typed or self._decisions.marks_for(student, check.id)):
                continue
            notices = notices_on(student, answer, self._decisions, pictures.get(check.id))
            note = " ".join(filter(None, [*notices, typed.get("note")]))
            mark = "" if answer.points is None else points(answer.points)
            signs = "".join(map(_sign, (mark, answer.mark.comment, note)))
            key = RowKey(row_name(student, check.id), answer.key, answer.version, signs)
            shown = [check.id, student, answer.text[:MAX_ANSWER_CHARACTERS]]
            marked = [answer.points, answer.max_points, answer.mark.comment]
            self._rows[check.id].append(([*shown, *marked, note, str(key)], typed))

    def text(self) -> str:
        columns = (name for rows in self._rows.values() for _, typed in rows for name in typed)
        added = [name for name in dict.fromkeys(columns) if name != "note"]
        rows: list[Iterable[Cell]] = [[*COLUMNS, *added]]
        for question in self._questions:
            most = self._maxima.get(question.id, question.points)
            prompt = f"{question.heading}\n\n{question.text}"
            for label, text in ((PROMPT_ROW, prompt), (GUIDE_ROW, question.marking_guide)):
                rows.append([question.id, label, text, None, most, *[None] * (3 + len(added))])
            rows += ([*cells, *map(typed.get, added)] for cells, typed in self._rows[question.id])
        # Without the byte-order mark, Excel misreads accents.
        return "\ufeff" + to_csv(rows)


def notices_on(
    student: str, answer: Answer, decisions: Decisions, pictures: Sequence[str] | None
) -> list[str]:
    """What we put in the column `note`."""
    notices = [
        f"CHANGED since it was marked {points(mark.score or 0)}. {mark.comment}".strip()
        for mark in (answer.earlier if answer.changed else ())
    ]
    notices += [f"[{n:+g}: {text}]" for text, n in item_points(answer.mark, decisions.items)]
    notices += [f"Picture: {path}" for path in pictures or ()]
    if len(answer.text) > MAX_ANSWER_CHARACTERS:
        notices.append(f"The answer goes on in students/{student}/result.json.")
    return notices


def question_maxima(course: Course) -> dict[str, float]:
    """What each written question is worth in this course."""
    blanks = [question.blank_check() for question in course.master.questions]
    checks = weighted_checks(blanks, course.assignment)
    return {blank.id: 0 for blank in blanks} | {check.id: check.max_score for check in checks}


def row_name(student: str, question: str) -> str:
    return digest(f"{student} {question}")


def _sign(text: str) -> str:
    return hash_of(printable(text).split())[:_SIGN_LENGTH]
