"""The two files that every graded submission gets."""

from pathlib import Path

from autograder.reports.html import feedback_page
from autograder.results import Result
from autograder.storage import write_atomically


def write_student_files(result: Result, out: Path) -> None:
    # result.json comes last, so that its presence means that both are there.
    write_atomically(out / "feedback.html", feedback_page(result))
    result.save(out / "result.json")
