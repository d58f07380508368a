"""Bringing the files that staff read into line with the results and their own decisions."""

from pathlib import Path

from autograder.classroom.grades import moves
from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.marking import record_marks
from autograder.classroom.grades.moves import GRADES_NAME, Move, Total
from autograder.classroom.grades.pictures import picture_names
from autograder.classroom.grades.sheet import SHEET_NAME, MarkingSheet
from autograder.classroom.grades.sheet_reading import read_sheet
from autograder.classroom.grades.totals import Standing
from autograder.classroom.overview import Overview
from autograder.classroom.store.database import writing
from autograder.classroom.store.records import student_folder, writing_reports
from autograder.classroom.store.setup import HandbackState, remember_course
from autograder.course import Course
from autograder.storage import file_hash, hash_of, write_atomically, write_if_changed
from autograder.tables.writing import Cell, to_csv

PAGE_NAME = "class.html"
STAMP_START = "<!-- staff decisions "


def refresh(out: Path, course: Course) -> list[str]:
    """Write grades.csv, the marking sheet and the pages. Returns lines that sum them up."""
    from autograder.reports.class_page import class_page

    with writing_reports(out):
        ledger = Ledger(out, course)
        moves.take_in_first_totals(ledger)
        overview = Overview(ledger)
        sheet = MarkingSheet(course, ledger.decisions)
        grades = [to_csv([_grade_columns(course)])]
        totals = {student.id: moves.LEFT for student in ledger.record.absent}
        for standing in ledger.standings():
            student = standing.student.id
            overview.add(standing)
            sheet.add(
                student, standing.automatic, standing.answers, picture_names(ledger, standing)
            )
            grades.append(to_csv([_grade_row(course, standing)]))
            totals[student] = moves.total_of(ledger, standing)
            _update_feedback(out, standing)
        write_if_changed(out / GRADES_NAME, "".join(grades))
        summary = overview.summary(has_unread_marks=not _write_sheet(ledger, sheet.text()))
        write_if_changed(out / PAGE_NAME, class_page(summary))
        lines = [*remember_course(out, course.settings), *moves.in_lines(_record(ledger, totals))]
        *brief, next_step = summary.in_brief()
        return [*lines, *brief, f"Read {out / PAGE_NAME}", next_step]


def import_sheet(path: Path, ledger: Ledger) -> list[str]:
    """Read marks in. OUT's own sheet is then free to be written again."""
    own_sheet, seen = ledger.out / SHEET_NAME, file_hash(path)
    is_own = path.resolve() == own_sheet.resolve()
    lines = record_marks(read_sheet(path, ledger), ledger, SHEET_NAME if is_own else str(path))
    with writing_reports(ledger.out):
        state = HandbackState.load(ledger.out)
        if seen == file_hash(own_sheet) and seen not in (None, state.sheet_digest):
            # Whatever else was typed in it, such as beside the marking guide, is in this copy.
            write_atomically(ledger.out / "sheets" / f"{seen}.csv", own_sheet.read_bytes(), 0o600)
            state.sheet_digest = seen
            state.save(ledger.out)
    return lines


def page_of(standing: Standing) -> str:
    """The student's feedback page. The same standing always gives the same text."""
    from autograder.reports.html import feedback_page

    return feedback_page(standing.result, standing.explanations)


def _record(ledger: Ledger, totals: dict[str, Total]) -> list[Move]:
    with writing(ledger.out) as database:
        # A decision that came while the files were written has made some of these out of date.
        now = ledger.with_decisions(ledger.decisions.updated_from(database))
        for student in now.concerned_since(ledger):
            totals[student] = moves.total_of(now, now.standing(student))
        return moves.record_totals(database, totals.items())


def _write_sheet(ledger: Ledger, text: str) -> bool:
    """False if somebody has edited it since it was last written or read in."""
    path, state = ledger.out / SHEET_NAME, HandbackState.load(ledger.out)
    # A run that was killed may have written the sheet, but not its hash.
    is_free = file_hash(path) in (None, state.sheet_digest) or path.read_bytes() == text.encode()
    if is_free and ledger.course.assignment.parts_of_kind("written"):
        write_if_changed(path, text)
        state.sheet_digest = file_hash(path)
    state.course = ledger.settings.path or state.course
    state.save(ledger.out)
    return is_free


def _update_feedback(out: Path, standing: Standing) -> None:
    """Rendering is slow, so a page that shows decisions ends with a stamp of what it shows."""
    path = student_folder(out, standing.student.id) / "feedback.html"
    stamp = ""
    if standing.explanations or standing.result != standing.automatic:
        shown = hash_of(standing.result.model_dump(), standing.explanations)
        stamp = f"{STAMP_START}{shown} -->\n"
    if path.is_file():
        _, start, rest = path.read_bytes().partition(STAMP_START.encode())
        if start + rest == stamp.encode():
            return
    write_atomically(path, page_of(standing) + stamp)


def _grade_columns(course: Course) -> list[str]:
    first = ("student", "name", "status", "score", "max_score", "final")
    last = ("late_penalty", "points_to_mark", "note", "extra_credit")
    return [*first, *course.assignment.part_names, *last]


def _grade_row(course: Course, standing: Standing) -> list[Cell]:
    result, automatic = standing.result, standing.automatic
    checks = {} if automatic.score is None else result.by_part()
    parts = [
        sum(check.score for check in checks[part]) if part in checks else None
        for part in course.assignment.part_names
    ]
    held = [f"No final total: {standing.held_because}."] if standing.held_because else []
    return [
        *(standing.student.id, standing.name, result.status),
        *(result.score, result.max_score, standing.final),
        *(*parts, standing.late_penalty, result.points_awaiting_marks),
        *(" ".join([*held, *standing.explanations]), standing.extra_credit),
    ]
