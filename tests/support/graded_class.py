"""A batch's OUT made without a judge, and staff's commands run on it."""

import csv
import io
from contextlib import redirect_stderr, redirect_stdout
from datetime import UTC, datetime

from autograder.classroom.applying import Named
from autograder.classroom.batch.grading import keep_files, keep_result, row_of
from autograder.classroom.batch.receiving import newcomers
from autograder.classroom.room import Classroom
from autograder.classroom.store.database import Row
from autograder.classroom.store.facts import Attempt, Grading
from autograder.cli import main
from autograder.cli.staff_options import sum_up
from autograder.platforms.records import Student
from tests.support.bundled import COURSE
from tests.support.results import check, result_of

QUESTIONS = COURSE.master.questions
FIRST = QUESTIONS[0].id
LATE = """
[late]
deadline = "2026-03-07 23:59"
time_zone = "America/New_York"
percent_per_day = 10
max_percent = 30
"""


def student(number, platform="canvas", **fields):
    name = f"student{number:02}"
    defaults = {"id": name, "name": name, "platform_id": str(100 + number)}
    defaults["late"] = False if platform == "canvas" else None
    return Student(platform=platform, **defaults | fields)


def graded(knn=40, answer=None, f1=54, **fields):
    """54 points and `knn` of 40 more. An `answer` to the first question awaits its mark."""
    written = [
        question.blank_check().model_copy(update={"outcome": "not_attempted"})
        for question in QUESTIONS
    ]
    if answer:
        written[0].outcome = "needs_marking"
    votes = [
        check(
            "majority_vote",
            "passed" if score == 20 else "failed",
            id=f"knn.vote_{name}",
            part="knn",
            score=score,
            max_score=20,
        )
        for name, score in (("plain", min(knn, 20)), ("tied", max(knn - 20, 0)))
    ]
    defaults = {
        "written_answers": {FIRST: answer} if answer else {},
        "submission_hash": f"{knn} {answer}",
    }
    return result_of(
        *votes,
        check("f1", "passed" if f1 == 54 else "failed", score=f1, max_score=54),
        *written,
        **defaults | fields,
    )


def faulted(status="grader_error"):
    result = graded(knn=0, problem="The worker did not start.")
    return result.model_copy(update={"status": status, "score": None})


def rows_for(state, who, result, files=None):
    arrival, work = state.records.revision + 1, result.submission_hash or "unusable"
    name = f"attempt-{arrival}"
    attempt = Attempt(
        id=name, student=who, arrival=arrival, received=datetime.now(UTC), digest=name
    )
    grading = Grading(
        layers=[(name, [])], is_whole=True, key=state.policy.key, work=work, result=""
    )
    if files:
        files = {n: file.encode() if isinstance(file, str) else file for n, file in files.items()}
        keep_files(grading, COURSE, state.database, files)
    grading.work, grading.submission = work, work if result.score is not None else None
    keep_result(grading, state.database, result)
    return [
        *newcomers(state, [who]),
        Row("attempt", who.id, name, attempt),
        row_of(who.id, grading),
    ]


class GradedClass:
    def __init__(self, folder, results, course=""):
        """`results` are a student, a result and perhaps the files that were graded."""
        self.folder, self.out = folder, folder / "out"
        self.course = self.write("course.toml", f'seed = "s"\n{course}')
        self.students = {}
        self.regrade(results)

    def regrade(self, results=()):
        """Each result comes as a new attempt. Returns what a command would print at its end."""
        room = Classroom(self.out, Named(self.course), may_be_new=True)
        room._begin()
        state, rows = room.state(), []
        for who, result, *files in results:
            self.students[who.id] = who
            rows += rows_for(state, who, result.model_copy(update={"student": who.id}), *files)
        room._book.add(rows)
        with redirect_stdout(io.StringIO()) as shown:
            sum_up(room)
        return shown.getvalue()

    def open(self, who=None):
        return Classroom(self.out).acting(who)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, command, *arguments, status=0):
        with redirect_stdout(io.StringIO()) as shown, redirect_stderr(shown):
            assert main([command, str(self.out), *map(str, arguments)]) == status, shown.getvalue()
        return shown.getvalue()

    def refused(self, command, *arguments):
        return self.run(command, *arguments, status=1)

    def rows(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def grades(self, column):
        return {row["student"]: row[column] for row in self.rows("grades.csv")}

    def sheet_row(self, who):
        return next(row for row in self.rows("marking.csv") if row["student"] == who)

    def type_marks(self, cells_by_student, path=None, **dialect):
        rows = [row | cells_by_student.get(row["student"], {}) for row in self.rows("marking.csv")]
        path = path or self.out / "marking.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(
                file, list({name: 0 for row in rows for name in row}), **dialect
            )
            writer.writeheader()
            writer.writerows(rows)
        return path

    def files(self):
        found = self.out.rglob("*")
        return {p: p.read_bytes() for p in found if p.is_file() and p.name != ".lock"}

    def feedback(self, who):
        return (self.out / "students" / who / "feedback.html").read_text(encoding="utf-8")
