"""A generated class from Canvas's zip to a filled gradebook, killed once on the way.

python -m benchmarks.whole_class --data DIR --students 200 --out out/whole-class
"""

import argparse
import csv
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.classroom.book import Book
from autograder.course import practice_course
from benchmarks.measure import memory_of
from demo.sample_class import ASSIGNMENT_COLUMN, SampleClass, SampleStudent, write_sample_class

SAMPLING_SECONDS = 0.5
ORPHAN_PATIENCE_SECONDS = 10


def run(step: str, *arguments: object, kill_when: Callable[[], bool] | None = None) -> list[str]:
    """Run one command and print its cost. Returns what went wrong."""
    started = time.monotonic()
    command = psutil.Popen([sys.executable, "-m", "autograder", *map(str, arguments)])
    family: set[psutil.Process] = set()
    peak = 0
    while True:
        with suppress(psutil.TimeoutExpired):
            status = command.wait(SAMPLING_SECONDS)
            break
        family = {*filter(is_running, family), *command.children(recursive=True)}
        peak = max(peak, sum(map(memory_of, [command, *family])))
        if kill_when and kill_when():
            command.kill()
    print(
        f"== {step}: {time.monotonic() - started:.1f} s, peak {peak / 2**20:.0f} MB\n", flush=True
    )
    patience = time.monotonic() + ORPHAN_PATIENCE_SECONDS
    while any(map(is_running, family)) and time.monotonic() < patience:
        time.sleep(SAMPLING_SECONDS)
    faults = [f"{step} left process {p.pid} running" for p in family if is_running(p)]
    if status != (-9 if kill_when else 0):
        faults.append(f"{step} ended with status {status}")
    return faults


def is_running(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def mark_answers(sheet: Path) -> Counter[str]:
    """Mark as a TA would, with every other answer a point short. Returns each student's sum."""
    rows, marks = read_rows(sheet), Counter[str]()
    for number, row in enumerate(row for row in rows if row["key"]):
        mark = int(row["out of"]) - number % 2
        row["mark"] = str(mark)
        marks[row["student"]] += mark
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return marks


def wrong_grades(sample: SampleClass, upload: Path, marks: Counter[str]) -> list[str]:
    """Every row of the filled gradebook against the export and the scores known beforehand."""
    students = {student.canvas_id: student for student in sample.students}
    filled = {row["ID"]: row for row in read_rows(upload)}
    faults = []
    for exported in read_rows(sample.gradebook)[1:]:
        student, row = students.get(exported["ID"]), filled.get(exported["ID"], exported)
        grade = float(row[ASSIGNMENT_COLUMN]) if row[ASSIGNMENT_COLUMN] else None
        if grade != (expected := expected_total(student, marks)):
            kind = student.kind.name if student else "no submission"
            faults.append(f"{exported['Student']} ({kind}) has {grade}, not {expected}")
        if row | {ASSIGNMENT_COLUMN: ""} != exported:
            faults.append(f"Another cell of {exported['Student']} changed")
    return faults


def expected_total(student: SampleStudent | None, marks: Counter[str]) -> float | None:
    if student is None or student.expected_score is None:
        return None
    return student.expected_score + marks[student.id]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True, help="a folder that does not exist yet")
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    options.out.mkdir(parents=True)
    sample = write_sample_class(
        options.out, options.students, practice_course().with_data(options.data)
    )
    graded, course = options.out / "graded", options.out / "course.toml"
    course.write_text('format = 1\nseed = "whole-class"\n')
    batch = ["batch", sample.download, "--data", options.data, "--out", graded]
    batch += ["--course", course, "--jobs", options.jobs]

    def is_half_done() -> bool:
        book = Book(graded)
        done = book.latest().records.students_with("grading") if book.database.path.exists() else []
        return len(done) >= options.students // 2

    faults = run("Batch, killed halfway", *batch, kill_when=is_half_done)
    faults += run("Batch, resumed", *batch)
    faults += run("Batch, unchanged", *batch)
    if faults:
        sys.exit("\n".join(faults))
    marks = mark_answers(graded / "marking.csv")
    faults += run("Marks", "marks", graded)
    faults += run("Gradebook", "gradebook", graded, sample.gradebook, "--column", ASSIGNMENT_COLUMN)
    faults += wrong_grades(sample, graded / "upload.csv", marks)
    groups = Counter(student.kind.group for student in sample.students)
    print(", ".join(f"{count} {group}" for group, count in groups.items()))
    print("\n".join(faults) or f"All {options.students} grades are as expected.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
