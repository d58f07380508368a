"""A class pulled from the fake Canvas, with made-up results in place of grading."""

from autograder.classroom.canvas.pull import pull
from autograder.classroom.people.enrolment import enrol
from autograder.platforms.canvas.address import Address
from autograder.platforms.downloads import open_download
from tests.support.bundled import COURSE, HANDED_IN
from tests.support.graded_class import GradedClass, graded


def pulled_uploads(out, canvas):
    """Needs CANVAS_TOKEN in the environment."""
    with open_download(
        pull(COURSE, out, Address.parse(canvas.address)).folder, out, HANDED_IN
    ) as download:
        return enrol([download.uploads], [])


def own_result(student):
    """Scores from 55 up, by the user's id: 101 has 55. A group has its first member's."""
    user = int(min(student.members) if student.members else student.platform_id)
    return graded(knn=(user - 100) % 41)


def pulled_class(folder, canvas, course="", result_for=own_result):
    uploads = pulled_uploads(folder / "out", canvas)
    return GradedClass(folder, [(u.student, result_for(u.student)) for u in uploads], course)
