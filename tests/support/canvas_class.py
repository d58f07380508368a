"""A class pulled from the fake Canvas, with made-up results in place of grading."""

from autograder.classroom.canvas.pull import pull, snapshot_at
from autograder.classroom.people.enrolment import enrol
from autograder.classroom.store.database import Row
from autograder.platforms.canvas.address import Address
from autograder.platforms.downloads import open_download
from tests.support.bundled import COURSE, HANDED_IN
from tests.support.graded_class import GradedClass, graded


def fetched(out, canvas):
    """Needs CANVAS_TOKEN in the environment."""
    out.mkdir(exist_ok=True)
    address = Address.parse(canvas.address)
    return pull(COURSE, out, address, snapshot_at(address))


def pulled_uploads(out, canvas, found=None):
    with open_download((found or fetched(out, canvas)).folder, out, HANDED_IN) as download:
        return enrol(download.uploads, [])


def own_result(student):
    """Scores from 55 up, by the user's id: 101 has 55. A group has its first member's."""
    user = int(min(student.members) if student.members else student.platform_id)
    return graded(knn=(user - 100) % 41)


def pulled_class(folder, canvas, course="", result_for=own_result):
    found = fetched(folder / "out", canvas)
    uploads = pulled_uploads(folder / "out", canvas, found)
    room = GradedClass(folder, [(u.student, result_for(u.student)) for u in uploads], course)
    link = str(Address.parse(canvas.address))
    room.open()._book.add([Row("canvas", "", "", link), Row("roster", "", "", found.roster)])
    room.regrade()
    return room
