"""Grades one upload as it came."""

from pathlib import Path
from typing import Any

from autograder.classroom.intake import UploadProblem, read_upload
from autograder.judge.grading import Judge, ungraded
from autograder.results import Result


def grade_upload(judge: Judge, path: Path, student: str, **grade_options: Any) -> Result:
    """An unreadable or ambiguous upload comes back as `needs_attention`, without a score."""
    try:
        submission = read_upload(path)
    except UploadProblem as problem:
        return ungraded(student, "needs_attention", str(problem), judge.corpus)
    return judge.grade(submission, student, **grade_options)
