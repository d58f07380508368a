"""A marking sheet on its way back, with whatever staff typed in it."""

from dataclasses import replace
from pathlib import Path

from autograder.classroom.exports.sheet import (
    COLUMNS,
    GUIDE_ROW,
    PROMPT_ROW,
    RowKey,
    notices_on,
    row_name,
)
from autograder.classroom.grades.state import ClassState
from autograder.classroom.store.values import Mark
from autograder.classroom.verbs.marking import WITHDRAW, IncomingMark, checked_score
from autograder.course.master import Question
from autograder.errors import SetupError
from autograder.platforms.people import cell
from autograder.tables.numbers_and_dates import parse_number
from autograder.tables.reading import Row, Table, name_key, read_table
from autograder.text import points

MARK_COLUMNS = ("mark", "marks", "score", "points", "grade")
COMMENT_COLUMNS = ("comment", "comments", "feedback")
MAX_FAULTS_SHOWN = 20


def read_sheet(path: Path, state: ClassState) -> list[IncomingMark]:
    """Every mark in the sheet, or else an error that lists every faulty row."""
    table = read_table(path, (*COLUMNS, *MARK_COLUMNS))
    reader = _RowReader(table, state)
    entries: dict[tuple[str, str], IncomingMark] = {}
    faults = []
    for row in table.rows:
        try:
            if entry := reader.entry(row):
                first = entries.setdefault((entry.student, entry.question), entry)
                if first != entry:
                    raise ValueError(f"an earlier row marks this answer of {entry.student} too")
        except (ValueError, SetupError) as error:
            where = f"{reader.text(row, 'student')}, {reader.text(row, 'question')}"
            faults.append((row, f"({where}): {error}"))
    if faults:
        more = f"\n  and {len(faults) - MAX_FAULTS_SHOWN} more" * (len(faults) > MAX_FAULTS_SHOWN)
        shown = "".join(f"\n  {table.place_of(r)} {text}" for r, text in faults[:MAX_FAULTS_SHOWN])
        raise SetupError(f"No marks were read. Fix {path}:{shown}{more}")
    return list(entries.values())


class _RowReader:
    def __init__(self, table: Table, state: ClassState) -> None:
        self._state = state
        self._columns = {name: table.find_column(name) for name in COLUMNS} | {
            "student": table.column("student"),
            "question": table.column("question"),
            "mark": table.column(*MARK_COLUMNS),
            "comment": table.find_column(*COMMENT_COLUMNS),
        }
        self._added = {
            title or f"column {index + 1}": index
            for index, title in enumerate(table.header)
            if index not in self._columns.values()
        }
        self._maxima = state.question_maxima
        self._questions = {
            name_key(name): question
            for question in state.policy.questions
            for name in (question.id, question.cell_id)
        }
        self._students = {
            row_name(student.id, question.id): student.id
            for student in (*state.students.values(), *state.former_students)
            for question in state.policy.questions
        }
        self._ids = set(self._students.values())

    def text(self, row: Row, column: str) -> str:
        return cell(row, self._columns[column])

    def entry(self, row: Row) -> IncomingMark | None:
        who, typed, comment, note = (
            self.text(row, c) for c in ("student", "mark", "comment", "note")
        )
        notes = {title: text for title, n in self._added.items() if (text := cell(row, n))}
        if who.lower() in (PROMPT_ROW, GUIDE_ROW) or not (typed or comment or note or notes):
            return None
        asked = self.text(row, "question")
        if (question := self._questions.get(name_key(asked))) is None:
            raise ValueError(f"there is no question {asked!r}")
        student, key = self._student_and_key(who, question, self.text(row, "key"))
        withdrawn = name_key(typed) == WITHDRAW
        mark = Mark() if withdrawn else self._mark(typed, self.text(row, "out of"), question)
        mark.comment = "\n".join(comment.splitlines())
        entry = IncomingMark(student, question.id, mark, withdrawn=withdrawn, notes=notes)
        if key:
            number = typed if mark.score is None else points(mark.score)
            untouched = key.untouched([number, comment, note])
            entry = replace(entry, answer=key.answer, seen=key.seen, untouched=untouched)
        if note and "note" not in entry.untouched and (own := self._own_words(entry, note)):
            notes["note"] = own
        return entry

    def _mark(self, typed: str, out_of: str, question: Question) -> Mark:
        """A sheet from before a change of weights is read in the points that it shows."""
        if not typed:
            return Mark()
        most = (
            parse_number(out_of, self._maxima[question.id]) if out_of else self._maxima[question.id]
        )
        number, slash, rest = typed.partition("/")
        if slash and parse_number(rest, most) != most:
            raise ValueError(f"the mark {typed!r} is not out of {points(most)}")
        return Mark(score=checked_score(parse_number(number, most), question, most), out_of=most)

    def _student_and_key(
        self, who: str, question: Question, text: str
    ) -> tuple[str, RowKey | None]:
        """The key comes first, because a spreadsheet turns ids such as 007 into other text."""
        if not text:
            return self._state.directory.require(who), None
        key = RowKey.parse(text)
        student = self._students.get(key.row, "") if key else ""
        if not key or key.row != row_name(student, question.id) or who in self._ids - {student}:
            raise ValueError("the key is not this row's. Was one column sorted without the others?")
        return student, key

    def _own_words(self, entry: IncomingMark, note: str) -> str:
        """The note without what we wrote in it."""
        if entry.student in self._state.students:
            for notice in notices_on(self._state, entry.student, entry.question):
                note = note.replace(notice, "")
        return note.strip()
