"""A generated class as Canvas would give it, for the demo, the tests and the benchmarks."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, cycle, islice
from pathlib import Path

from autograder.authoring.release.student_files import completed_work
from autograder.authoring.release.wording import Wording
from autograder.course import Course
from autograder.judge.grading import blank_checks
from autograder.rounding import Points
from autograder.storage import write_atomically
from demo.sample_work import DOWNLOAD_PLACEHOLDER, KINDS, Files, Kind, zipped

ASSIGNMENT_COLUMN = "Nearest neighbours (4001)"
_FIRST_USER_ID, _FIRST_ATTACHMENT_ID = 1001, 50001
_EVERY_NTH_IS_LATE = 7


@dataclass(frozen=True)
class SampleStudent:
    """`id` is the one that a batch gives. `expected_score` is None for an unusable upload."""

    id: str
    canvas_id: str
    kind: Kind
    expected_score: Points | None


@dataclass(frozen=True)
class SampleClass:
    download: Path
    gradebook: Path
    students: list[SampleStudent]


def write_sample_class(
    folder: Path, size: int, course: Course, kinds: Sequence[Kind] = KINDS
) -> SampleClass:
    """`size` students take `kinds` in turn. The gradebook has one more, who handed in nothing."""
    sample = SampleClass(folder / "submissions.zip", folder / "gradebook.csv", [])
    checks = blank_checks(course)
    solved, attachment_ids = solved_files(course), count(_FIRST_ATTACHMENT_ID)
    download = {}
    for index, kind in enumerate(islice(cycle(kinds), size)):
        name, canvas_id = _login(index), str(_FIRST_USER_ID + index)
        late = "_LATE" if (index + 1) % _EVERY_NTH_IS_LATE == 0 else ""
        for file, content in upload_of(kind, solved, name, sample.download).items():
            download[f"{name}{late}_{canvas_id}_{next(attachment_ids)}_{file}"] = content
        expected = kind.expected_score(checks)
        sample.students.append(SampleStudent(f"{name}_{canvas_id}", canvas_id, kind, expected))
    write_atomically(sample.download, zipped(download))
    write_atomically(sample.gradebook, _gradebook(size + 1))
    return sample


def solved_files(course: Course) -> Files:
    return completed_work(Wording(course))


def upload_of(kind: Kind, solved: Files, author: str, download: Path) -> Files:
    """Every module names its author, so that no two students' sources are the same."""
    signature = f"\n\nAUTHOR = {author!r}\n".encode()
    files = {name: text + signature * name.endswith(".py") for name, text in solved.items()}
    for step in kind.steps:
        files = {
            name: content.replace(DOWNLOAD_PLACEHOLDER, ascii(str(download.resolve())).encode())
            for name, content in step(files).items()
        }
    return files


def _login(index: int) -> str:
    return f"student{index + 1:03}"


def _gradebook(size: int) -> str:
    text = io.StringIO()
    rows = csv.writer(text)
    identity = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows.writerow([*identity, "Quiz 1 (4000)", ASSIGNMENT_COLUMN, "Current Score"])
    rows.writerow(["    Points Possible", "", "", "", "", "10.00", "100.00", "(read only)"])
    for index in range(size):
        who = [f"{index + 1:03}, Student", _FIRST_USER_ID + index, f"S{index + 1:05}"]
        quiz = 6 + index % 5
        rows.writerow([*who, _login(index), "Section 1", f"{quiz:.2f}", "", f"{10 * quiz:.2f}"])
    return text.getvalue()
