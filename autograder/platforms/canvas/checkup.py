"""A first contact with a Canvas assignment. It only reads, and says what a push would do there."""

from collections.abc import Iterator
from typing import NamedTuple

from autograder.platforms.canvas.address import Address
from autograder.platforms.canvas.api import Snapshot, take_snapshot
from autograder.platforms.canvas.client import CanvasError, Client
from autograder.platforms.canvas.pulled import MAX_FILE_BYTES
from autograder.text import one_line, points


class Finding(NamedTuple):
    topic: str
    words: str
    is_ready: bool = True


def examine(address: Address) -> Iterator[Finding]:
    """Raises SetupError where the assignment cannot be read, or is of a kind that is refused."""
    with Client(address) as client:
        snapshot = take_snapshot(client, "submission_history")
        take_snapshot(client, "submission_comments")
        yield _assignment(snapshot)
        yield _rights(client)
        yield from _policies(snapshot)
        yield _a_file(client, snapshot)
    yield Finding(
        "Untried",
        "Writing a grade, and uploading and attaching a page. A push reads each back, and says "
        "what did not arrive.",
    )


def _assignment(snapshot: Snapshot) -> Finding:
    own, works = snapshot.assignment, list(snapshot.works())
    lines = [
        f"{one_line(own.name)}. A push scales scores to {points(own.points_possible)} points, "
        f"which Canvas shows as: {one_line(own.grading_type)}.",
        f"Students: {len(snapshot.submissions)}. Submissions: {len(works)}. "
        "Every reply has the fields that we rely on.",
    ]
    if snapshot.groups:
        lines.append(f"Groups: {len(snapshot.groups)}. Each gets one grade and one comment.")
    elif own.group_category_id:
        lines.append("The members of a group are graded one by one.")
    if graded := sum(bool(each.grader_id) for each in snapshot.submissions.values()):
        lines.append(f"Graded or excused by staff already: {graded}. A push leaves those alone.")
    if own.in_closed_grading_period:
        lines.append("A grading period is closed. Canvas will refuse the grades that are in it.")
    return Finding("Canvas", "\n  ".join(lines))


def _rights(client: Client) -> Finding:
    path = f"{client.address.course_path}/permissions"
    try:
        may_grade = client.get(path, {"permissions[]": "manage_grades"})["manage_grades"]
    except (CanvasError, LookupError, TypeError):
        return Finding("Token", "Could not check whether it may change grades.")
    if may_grade in (True, "true"):
        return Finding("Token", "It may change grades.")
    return Finding("Token", "It may not change grades in this course.", is_ready=False)


def _policies(snapshot: Snapshot) -> Iterator[Finding]:
    late = {
        True: "Canvas takes its own penalty off what a push sends, and [late] takes nothing.",
        False: "Canvas takes nothing off. [late] applies, with each student's own due date.",
        None: "Could not read the policy. A total with our own late penalty will not be sent.",
    }
    yield Finding("Late", late[snapshot.deducts])
    if not snapshot.policy:
        yield Finding("Missing", "Could not read the policy.")
    elif snapshot.policy.missing_submission_deduction_enabled:
        yield Finding("Missing", "Canvas grades missing work. A push replaces that for late work.")
    else:
        yield Finding("Missing", "Missing work gets no grade, unless you push with --zero-missing.")
    if snapshot.assignment.post_manually:
        yield Finding("Posting", "Students see nothing until you post the grades.")
    else:
        yield Finding("Posting", "Students see a grade and its feedback as soon as you push.")


def _a_file(client: Client, snapshot: Snapshot) -> Finding:
    files = (file for each in snapshot.submissions.values() for file in each.attachments)
    fitting = (file for file in files if file.url and file.size <= MAX_FILE_BYTES)
    if not (smallest := min(fitting, key=lambda file: file.size, default=None)):
        return Finding("Files", "Could not try a download, since there is no file yet.")
    try:
        client.download(smallest.url, smallest.size)
    except CanvasError as error:
        return Finding("Files", f"A download failed. {error}", is_ready=False)
    return Finding("Files", "One was downloaded whole, and not kept.")
