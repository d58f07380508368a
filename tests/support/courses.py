"""Course files, written as an instructor would."""

from autograder import paths
from autograder.course import load_course
from tests.support.bundled import COURSE_TEXT


def course(folder, text=""):
    """From a course file with this text after its seed. Its corpus is the practice one, if any."""
    path = folder / "course.toml"
    path.write_text(COURSE_TEXT + text, encoding="utf-8")
    loaded = load_course(path)
    return loaded.with_data(paths.PRACTICE_CORPUS) if loaded.assignment.corpus else loaded
