"""Fetching an assignment's students, groups, due dates and files from Canvas."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from tqdm import tqdm

from autograder.classroom.grades.state import ClassState
from autograder.classroom.store.facts import Roster
from autograder.common.uploads.file_texts import plain_name
from autograder.common.uploads.file_tree import UploadProblem
from autograder.course import Course
from autograder.errors import SetupError
from autograder.intake.submissions import normalise
from autograder.platforms.canvas import pulled
from autograder.platforms.canvas.address import Address
from autograder.platforms.canvas.api import Attachment, Snapshot, Work, take_snapshot
from autograder.platforms.canvas.client import CanvasError, Client
from autograder.platforms.canvas.pulled import PULLED_INDEX, Pulled, PulledWork
from autograder.platforms.people import Person
from autograder.storage import save_json, write_atomically
from autograder.text import one_line

MAX_ATTEMPTS = 20
# After so many files in a row, the fault is not one file's.
MAX_FAILURES_IN_A_ROW = 3


@dataclass
class Fetched:
    """`faults` are files that another pull may yet fetch."""

    folder: Path
    roster: Roster
    submissions: int = 0
    lines: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def address_for(state: ClassState | None, typed: str | None) -> Address:
    """A class stays with the assignment that it was first pulled from."""
    linked = state and state.records.value("canvas")
    if not (linked or typed):
        raise SetupError(
            "The class is not linked to Canvas. Run `autograder canvas pull ADDRESS --out OUT`, "
            "with the address of the assignment's page."
        )
    if linked and typed and Address.parse(typed) != Address.parse(linked):
        raise SetupError(f"This folder holds the class from {linked}. Use another folder.")
    return Address.parse(linked or typed or "")


def snapshot_at(address: Address) -> Snapshot:
    with Client(address) as client:
        return take_snapshot(client, "submission_history")


def pull(course: Course, out: Path, linked: Address, snapshot: Snapshot) -> Fetched:
    """Fetch what is new into OUT/canvas, which is then an input like any other download."""
    with Client(linked) as client:
        pulled.pulled_folder(out).mkdir(mode=0o700, exist_ok=True)
        fetcher = _Fetcher(course, client, pulled.pulled_folder(out))
        works = tqdm(list(snapshot.works()), desc="Fetching", unit="student", disable=None)
        index = Pulled(address=str(linked), works=[fetcher.fetch(work) for work in works])
        save_json(fetcher.folder / PULLED_INDEX, index)
    lines = [
        f"{one_line(snapshot.assignment.name)}, from {linked}",
        f"Students: {len(snapshot.submissions)}. Submissions: {len(index.works)}. "
        f"Files fetched now: {fetcher.count}.",
    ]
    if unseen := len(snapshot.users) - len(snapshot.submissions):
        lines.append(f"Not assigned this, or not in your sections: {unseen}.")
    if combined := [work.student.id for work in index.works if len(work.attempts) > 1]:
        lines.append(f"Completed from earlier attempts ({len(combined)}): {', '.join(combined)}")
    if snapshot.deducts:
        lines.append("Canvas deducts for lateness in this course, so [late] takes nothing off.")
    return Fetched(fetcher.folder, _roster_of(snapshot), len(index.works), lines, fetcher.faults)


def _roster_of(snapshot: Snapshot) -> Roster:
    people = [
        Person(
            name=user.sortable_name or user.name,
            platform_id=str(user.id),
            ids=tuple(filter(None, [user.sis_user_id, user.login_id])),
            email=user.email,
        )
        for user in snapshot.users.values()
        if user.id in snapshot.submissions
    ]
    return Roster(layout="canvas", people=people)


class _Fetcher:
    def __init__(self, course: Course, client: Client, folder: Path) -> None:
        self._course = course
        self.folder = folder
        self.count = 0
        self.faults: list[str] = []
        self._client = client
        self._failures_in_a_row = 0

    def fetch(self, work: Work) -> PulledWork:
        latest = work.latest
        history = sorted(latest.submission_history, key=lambda each: each.attempt, reverse=True)
        earlier = [each for each in history if each.attempt < latest.attempt and each.attachments]
        attempts: list[list[Attachment]] = []
        student = work.student.model_copy(update={"attempt_times": []})
        for attempt in [latest, *earlier][:MAX_ATTEMPTS]:
            files = attempt.attachments
            if attempts and self._is_complete(attempts, files):
                break
            for attachment in files:
                self._fetch_file(attachment, work)
            attempts.append(files)
            student.attempt_times.append(attempt.submitted_at)
        return PulledWork(student=student, attempts=attempts)

    def _is_complete(self, attempts: list[list[Attachment]], before: list[Attachment]) -> bool:
        """Every file is there, and so is any helper that was uploaded loose the time before."""
        try:
            found = normalise(self._course, pulled.files_of(self.folder, attempts)).files
        except UploadProblem:
            return False
        have = {plain_name(file.display_name) for files in attempts for file in files}
        lacking = {plain_name(file.display_name) for file in before} - have - set(found)
        text = b"\n".join(found.values())
        helpers = (PurePosixPath(name).stem for name in lacking if name.endswith(".py"))
        return set(self._course.assignment.handed_in) <= set(found) and not any(
            helper.encode(errors="replace") in text for helper in helpers
        )

    def _fetch_file(self, attachment: Attachment, work: Work) -> None:
        if attachment.size > pulled.MAX_FILE_BYTES or pulled.is_fetched(self.folder, attachment):
            return
        try:
            if not attachment.url:
                raise CanvasError("Canvas has locked it.")
            content = self._client.download(attachment.url, attachment.size)
        except CanvasError as error:
            self._failures_in_a_row += error.is_passing
            if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
                raise SetupError(f"{error} Fetched files are kept: run this again.") from error
            self.faults.append(one_line(f"{work.student.id}, {attachment.display_name}: {error}"))
            return
        write_atomically(pulled.file_path(self.folder, attachment), content)
        self.count += 1
        self._failures_in_a_row = 0
