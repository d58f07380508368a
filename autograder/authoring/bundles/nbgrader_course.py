"""A course folder on which stock nbgrader works.

Its source holds the master notebook beside the student's own files. The modules there are stubs,
so nbgrader has no solution to release or to grade by mistake.
"""

import tempfile
from pathlib import Path

from autograder.authoring.release.notebook import as_json, course_master
from autograder.authoring.release.student_files import unsolved_release
from autograder.authoring.release.wording import Wording
from autograder.course import Course
from autograder.errors import SetupError
from autograder.platforms.nbgrader.gradebook import task_id
from autograder.storage import write_atomically

CONFIG = Path(__file__).with_name("nbgrader_files") / "nbgrader_config.py"


def write_course(out: Path, course: Course) -> None:
    wording = Wording(course)
    assignment = wording.assignment
    if not assignment.notebook:
        raise SetupError(f"nbgrader needs a notebook, and {assignment.title} has none.")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise SetupError(f"{out} is in use, so it was left alone. Give --out a new folder.")
    files = unsolved_release(wording) | {assignment.notebook: _master_with_tasks(wording).encode()}
    out.parent.mkdir(parents=True, exist_ok=True)
    # Built beside its place and then renamed, so that a failure leaves no half of a course.
    with tempfile.TemporaryDirectory(dir=out.parent) as staging:
        draft = Path(staging) / "course"
        for name, content in files.items():
            write_atomically(draft / "source" / assignment.name / name, content)
        write_atomically(draft / CONFIG.name, CONFIG.read_bytes())
        (draft / "submitted").mkdir()
        draft.replace(out)


def _master_with_tasks(wording: Wording) -> str:
    """A task cell for each part outside the notebook gives its score a place in the gradebook."""
    document = course_master(wording)
    assignment = wording.assignment
    for name, part in assignment.labels.items():
        if name in assignment.parts_of_kind("notebook", "written") or not assignment.counts(name):
            continue
        subject = f"`{name}.py`" if part.kind == "module" else part.title
        grading = {"grade_id": task_id(name), "points": wording.points(name)}
        grading |= {"schema_version": 3, "task": True, "locked": True}
        grading |= {"grade": False, "solution": False}
        worth = wording.worth(name)
        text = f"**{subject}** ({worth}) is graded elsewhere. Write nothing here."
        cell = {"cell_type": "markdown", "id": task_id(name), "source": text}
        document["cells"].append({**cell, "metadata": {"nbgrader": grading}})
    return as_json(document)
