"""What programs may rely on. `autograder` exports these names."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from autograder.classroom.grades.totals import Standing
from autograder.classroom.room import Classroom
from autograder.common.uploads.file_tree import UploadProblem
from autograder.course import load_course
from autograder.course.settings import default_course_file
from autograder.intake.submissions import read_upload, student_of
from autograder.results import Result

AnyPath = str | PathLike[str]


def grade(
    submission: AnyPath, data: AnyPath | None = None, course: AnyPath | None = None
) -> Result:
    """The automatic result of one folder or zip, in the rubric's own points.

    An unusable upload gives a result with no score. A fault in the set-up raises SetupError.
    """
    from autograder.judge.grading import Judge, ungraded

    upload = Path(submission).resolve()
    chosen = load_course(Path(course) if course else default_course_file(unless_inside=upload))
    chosen = chosen.with_data(Path(data) if data else None)
    judge = Judge(chosen, private=[upload], save_memory=True)
    try:
        files = read_upload(chosen, upload)
    except UploadProblem as problem:
        return ungraded(chosen, student_of(upload), "needs_attention", str(problem))
    with judge:
        return judge.grade(files, student_of(upload))


def open_class(out: AnyPath) -> Sequence[Standing]:
    """Each student of a graded class, with weights, marks, overrides and lateness applied."""
    return Classroom(Path(out)).state().standings


def read_result(path: AnyPath) -> Result:
    """A result.json of any released format."""
    return Result.load(Path(path))
