"""Scores into an nbgrader course's gradebook, and formgrader's marks out of it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any
from warnings import catch_warnings

from autograder.course import Course
from autograder.errors import SetupError
from autograder.results import Check, Part, Result
from autograder.rounding import rounded, total
from autograder.text import out_of, points

_MARKED = ("passed", "failed")
# In a comment, where it also tells a later run that the penalty is ours and not nbgrader's.
_OUR_PENALTY = re.compile(r"Late penalty: ([\d.]+) points")


@dataclass(frozen=True)
class FinalScore:
    """`total`, if staff set one, stands in place of the checks' sum less the penalty.

    A `withheld` score is not written, and the submission is flagged as still to be graded.
    `extension` is nbgrader's, as it was when the class was graded.
    """

    result: Result
    late_penalty: float = 0
    total: float | None = None
    extra_credit: float = 0
    withheld: bool = False
    penalty_is_set_by_staff: bool = False
    extension: timedelta | None = None

    def is_written(self, check: Check) -> bool:
        return self.result.kind_of(check.part) == "written"


@dataclass(frozen=True)
class FormgraderMark:
    student: str
    question: str
    score: float | None
    comment: str | None
    out_of: float | None = None


def require_nbgrader() -> None:
    try:
        import nbgrader  # noqa: F401
    except ImportError:
        raise SetupError("This needs nbgrader. Install it: pip install 'nbgrader>=0.9.6'") from None


def task_id(part: Part) -> str:
    return f"task_{part}"


def write_scores(course: Course, folder: Path, scores: Iterable[FinalScore]) -> list[str]:
    """Make nbgrader's total the whole grade. Returns what staff should know."""
    warnings = []
    with _opened(course, folder) as (gradebook, assignment):
        for score in scores:
            student = score.result.student
            gradebook.update_or_create_student(student)
            submission = gradebook.update_or_create_submission(assignment, student)
            notebook = gradebook.find_submission_notebook(_notebook(course), assignment, student)
            if score.withheld or score.result.score is None:
                _withhold(notebook)
            elif score.late_penalty and submission.extension != score.extension:
                _withhold(notebook)
                warnings.append(
                    f"{student}: withheld, because the extension in nbgrader has changed. Run "
                    f"`autograder batch` on {folder / 'submitted'}, and then this again."
                )
            else:
                cells = _checks_by_cell(course, score.result)
                _require_same_rubric(notebook.notebook, cells, folder)
                warnings += [f"{student}: {line}" for line in _write(notebook, cells, score)]
            gradebook.db.commit()
    return warnings


def read_marks(course: Course, folder: Path) -> list[FormgraderMark]:
    """Every mark or comment that staff gave to a written answer."""
    marks = []
    with _opened(course, folder) as (gradebook, assignment):
        for notebook in gradebook.notebook_submissions(_notebook(course), assignment):
            grades = {grade.name: grade for grade in notebook.grades}
            comments = {comment.name: comment.manual_comment for comment in notebook.comments}
            for question in course.master.questions:
                grade, comment = grades.get(question.cell_id), comments.get(question.cell_id)
                if grade and (grade.manual_score is not None or comment):
                    mark = (grade.manual_score, comment, grade.max_score)
                    marks.append(FormgraderMark(notebook.student.id, question.id, *mark))
    return marks


def _notebook(course: Course) -> str:
    assignment = course.assignment
    if not assignment.notebook:
        raise SetupError(f"nbgrader needs a notebook, and {assignment.title} has none.")
    return Path(assignment.notebook).stem


@contextmanager
def _opened(course: Course, folder: Path) -> Iterator[tuple[Any, str]]:
    """The gradebook, and the name of the assignment in it that has our notebook."""
    require_nbgrader()
    from nbgrader.api import Gradebook
    from sqlalchemy import URL
    from sqlalchemy.exc import DatabaseError, SAWarning

    path, ours = folder / "gradebook.db", _notebook(course)
    advice = f"In {folder}, run: nbgrader generate_assignment {course.assignment.name}"
    if not path.is_file() or not path.stat().st_size:
        raise SetupError(f"There is no {path}. {advice}")
    try:
        with (
            catch_warnings(action="ignore", category=SAWarning),  # About nbgrader's own code.
            Gradebook(URL.create("sqlite", database=str(path.resolve()))) as gradebook,
        ):
            names = [
                assignment.name
                for assignment in gradebook.assignments
                if any(notebook.name == ours for notebook in assignment.notebooks)
            ]
            if not names:
                raise SetupError(f"No assignment in {path} has {ours}.ipynb. {advice}")
            if len(names) > 1:
                raise SetupError(f"{ours}.ipynb is in each of {', '.join(names)}. Keep one.")
            yield gradebook, names[0]
    except DatabaseError as error:
        raise SetupError(f"Cannot use {path}: {error.orig}") from error


def _checks_by_cell(course: Course, result: Result) -> dict[str, list[Check]]:
    cells = defaultdict(list)
    named = {one.id: one.cell_id for one in course.master.exercises}
    named |= {one.id: one.cell_id for one in course.master.questions}
    for check in result.checks:
        cells[named.get(check.id) or task_id(check.part)].append(check)
    return cells


def _require_same_rubric(notebook: Any, cells: dict[str, list[Check]], folder: Path) -> None:
    theirs = {c.name: rounded(c.max_score) for c in (*notebook.grade_cells, *notebook.task_cells)}
    ours = {name: total(c.max_score for c in checks) for name, checks in cells.items()}
    differing = {name for name in theirs | ours if theirs.get(name, 0) != ours.get(name, 0)}
    if differing:
        raise SetupError(
            f"The course in {folder} and these results differ on the points of "
            f"{', '.join(sorted(differing))}. Write a new course with: autograder nbgrader"
        )


def _withhold(notebook: Any) -> None:
    """Points that it already has stay, but the course's export leaves such a score empty."""
    for grade in notebook.grades:
        grade.needs_manual_grade = True


def _write(notebook: Any, cells: dict[str, list[Check]], final: FinalScore) -> list[str]:
    """Scores go in as manual ones, because `nbgrader autograde` would erase automatic ones."""
    warnings = []
    grades = {grade.name: grade for grade in notebook.grades}
    cells = {name: checks for name, checks in cells.items() if name in grades}
    for name in grades.keys() - cells.keys():
        grades[name].needs_manual_grade = False  # Worth no points in this course.
    for name, checks in cells.items():
        grade, score = grades[name], round(sum(check.score for check in checks), 2)
        if final.is_written(checks[0]) and checks[0].outcome not in _MARKED:
            warnings += _leave_unmarked(grade, checks[0])
            continue
        before = grade.manual_score if final.is_written(checks[0]) else grade.auto_score
        if before is not None and before != score:
            warnings.append(f"{name} is now {points(score)}; nbgrader had {points(before)}.")
        grade.manual_score, grade.needs_manual_grade = score, False
    warnings += _write_penalty_and_comments(notebook, cells, final)
    theirs = sum(grade.extra_credit or 0 for grade in notebook.grades)
    adjustment = final.extra_credit
    if final.total is not None:
        earned = sum(grade.manual_score or 0 for grade in notebook.grades) + theirs
        adjustment = final.total + (notebook.late_submission_penalty or 0) - earned
    elif theirs:
        warnings.append(f"nbgrader's extra credit of {points(theirs)} was kept. Only it has that.")
    if adjustment:
        # nbgrader has no place for points beside the cells, and checks no range.
        automatic = [name for name, checks in cells.items() if not final.is_written(checks[0])]
        grade = grades[(automatic or list(cells))[-1]]
        grade.manual_score = rounded((grade.manual_score or 0) + adjustment)
    return warnings


def _write_penalty_and_comments(
    notebook: Any, cells: dict[str, list[Check]], final: FinalScore
) -> list[str]:
    """A late penalty of nbgrader's own stays, and ours is not added to it."""
    comments = [comment for comment in notebook.comments if comment.name in cells]
    automatic = [comment for comment in comments if not final.is_written(cells[comment.name][0])]
    noted = _OUR_PENALTY.search(" ".join(comment.auto_comment or "" for comment in automatic))
    present = notebook.late_submission_penalty or 0
    for comment in comments:
        comment.auto_comment = _summary(cells[comment.name], final)
    if present and not final.penalty_is_set_by_staff and not (noted and float(noted[1]) == present):
        ours = f"Ours, of {points(final.late_penalty)}, was not added."
        kept = f"nbgrader's own late penalty of {points(present)} was kept. {ours}"
        return [kept] if present != final.late_penalty else []
    notebook.late_submission_penalty = final.late_penalty or None
    if final.late_penalty and automatic:
        automatic[0].auto_comment += f". Late penalty: {points(final.late_penalty)} points."
    return []


def _leave_unmarked(grade: Any, check: Check) -> list[str]:
    is_pending = check.outcome == "needs_marking"
    grade.auto_score = None if is_pending else 0
    grade.needs_manual_grade = is_pending and grade.manual_score is None
    if grade.manual_score is None:
        return []
    return [f"{grade.name} has a mark only in nbgrader, which was kept. See: autograder marks"]


def _summary(checks: list[Check], final: FinalScore) -> str:
    """A part's points by function, or staff's own comment on a written answer."""
    if final.is_written(checks[0]):
        return checks[0].message if checks[0].outcome in _MARKED else ""
    earned: dict[str, float] = defaultdict(int)
    possible: dict[str, float] = defaultdict(int)
    for check in checks:
        earned[check.function or check.title] += check.score
        possible[check.function or check.title] += check.max_score
    return "; ".join(f"{name} {out_of(earned[name], most)}" for name, most in possible.items())
