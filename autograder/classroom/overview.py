"""Tallies a class, one student at a time, into what the class page shows."""

from collections import defaultdict

from autograder.classroom.concerns import concerns, concerns_about
from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.totals import Standing
from autograder.classroom.grades.weights import weighted
from autograder.classroom.store.records import sources_folder
from autograder.reports import outline
from autograder.reports.causes import causes
from autograder.reports.class_summary import (
    CauseTally,
    ClassSummary,
    FunctionTally,
    Regrade,
    StudentRow,
)
from autograder.results import Result
from autograder.submission import Submission
from autograder.text import clip

MAX_NOTE_CHARACTERS = 600


class Overview:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._summary = ClassSummary(out=str(ledger.out), title=ledger.course.assignment.title)
        self._summary.marked_parts = ledger.course.assignment.parts_of_kind("written")
        self._found: dict[str, list[tuple[str, str]]] = {}
        self._rows: dict[str, StudentRow] = {}
        self._by_hash: dict[str, dict[str, StudentRow]] = defaultdict(dict)

    def add(self, standing: Standing) -> None:
        result, student = standing.automatic, standing.student
        row = self._rows[student.id] = _row_of(standing)
        self._summary.students.append(row)
        self._summary.max_score = standing.result.max_score or self._summary.max_score
        self._summary.practice_corpus |= result.practice_corpus
        self._summary.corpus = result.corpus_name or self._summary.corpus
        self._summary.unmarked_answers += len(standing.unmarked)
        self._found[student.id] = concerns_about(standing)
        if result.score is None:
            return
        earned = weighted(result, self._ledger.course)
        self._tally_functions(earned)
        self._tally_causes(earned, row)
        if code := self._code_hash(result):
            # A group's members hand in one submission, so only the first of them counts.
            self._by_hash[code].setdefault(student.group or student.id, row)

    def summary(self, has_unread_marks: bool) -> ClassSummary:
        summary, record = self._summary, self._ledger.record
        summary.has_unread_marks = has_unread_marks
        summary.concerns = list(concerns(self._ledger, self._found, self._rows).values())
        summary.identical = [
            list(same.values()) for same in self._by_hash.values() if len(same) > 1
        ]
        summary.notices = [*record.notes, *self._notices()]
        for change in record.changes:
            if row := self._rows.get(change.student):
                checks = [(c.check, c.before, c.after) for c in change.checks]
                summary.moves.append(
                    Regrade(row, change.before, change.after, change.causes, checks)
                )
        return summary

    def _code_hash(self, result: Result) -> str | None:
        """Notebooks are left out, since running one changes it. Results from CI have no sources."""
        modules = self._ledger.course.assignment.modules
        if not any(check.score for check in result.checks if check.part in modules):
            return None
        folder = sources_folder(self._ledger.out, result.student)
        code = {
            str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*.py")
            if path.is_file()
        }
        return Submission(code).hash if code else result.submission_hash

    def _tally_functions(self, result: Result) -> None:
        for part in outline.parts_of(result):
            if part.kind == "written":
                continue
            tallies = self._summary.functions.setdefault(part.name, {})
            for function in part.functions:
                tally = tallies.setdefault(function.name, FunctionTally())
                tally.count(function.outcome)

    def _tally_causes(self, result: Result, row: StudentRow) -> None:
        for cause in causes(result):
            if cause.outcome not in ("not_attempted", "blocked"):
                hint = clip(cause.hint or "", MAX_NOTE_CHARACTERS)
                new = CauseTally(cause.function or cause.part, hint, title=cause.title)
                mistake = self._summary.mistakes.setdefault(cause.key, new)
                mistake.students.append(row)
                mistake.points += cause.points

    def _notices(self) -> list[str]:
        notices = []
        if untimed := self._ledger.without_time:
            notices.append(
                f"Lateness is on, but {len(untimed)} of the submissions have no time, and count as "
                "on time. Moodle's worksheet can give the times, or a CSV file with the columns "
                '`student` and `submitted`: name it under [late], as extensions = "FILE".'
            )
        return notices


def _row_of(standing: Standing) -> StudentRow:
    result, automatic = standing.result, standing.automatic
    graded = [] if automatic.score is None else outline.parts_of(result)
    notes = [*standing.explanations, *(automatic.staff_notes if graded else [])]
    return StudentRow(
        id=standing.student.id,
        name=standing.name,
        score=result.score,
        held_because=standing.held_because,
        parts={part.name: (part.score, part.max_score) for part in graded},
        baseline_accuracy=automatic.baseline_accuracy,
        final_accuracy=automatic.final_accuracy,
        notes=[clip(note, MAX_NOTE_CHARACTERS) for note in notes],
        measures=automatic.leaderboard | automatic.sealed.measures,
    )
