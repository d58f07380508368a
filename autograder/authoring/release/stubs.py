"""The stubs and the notebook that are kept in the student folder. `make stubs` runs this file."""

from autograder.authoring.release.notebook import unsolved_notebook
from autograder.authoring.release.wording import Wording
from autograder.course import Course, practice_course
from autograder.course.stubs import course_stub
from autograder.storage import write_atomically


def generated_files(course: Course) -> dict[str, str]:
    """For tests and for reading. A release makes its own, for its course and its corpus."""
    assignment = course.assignment
    files = {f"{name}.py": course_stub(assignment, f"{name}.py") for name in assignment.modules}
    if assignment.notebook:
        files[assignment.notebook] = unsolved_notebook(Wording(course))
    return files


if __name__ == "__main__":
    bundled = practice_course()
    for name, text in generated_files(bundled).items():
        write_atomically(bundled.assignment.folders.student / name, text)
