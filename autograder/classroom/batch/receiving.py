"""Taking uploads into the class. Once it has them, their inputs may move or go."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from autograder.classroom.batch.reading import read, unusable_work
from autograder.classroom.book import Book
from autograder.classroom.grades.state import ClassState
from autograder.classroom.people.enrolment import enrol
from autograder.classroom.store.database import Database, Row, content_hash
from autograder.classroom.store.facts import Attempt, StoredFile
from autograder.classroom.wording import some_of
from autograder.common.uploads.archives import MAX_ARCHIVE_BYTES
from autograder.common.uploads.file_texts import plain_name
from autograder.common.uploads.file_tree import MB, Folder, UploadProblem, folder_of, node_on_disk
from autograder.common.uploads.listing import MAX_READ_BYTES, ListedFile, Listing
from autograder.common.uploads.used_files import MAX_DATA_FILE_BYTES
from autograder.course import Course
from autograder.course.terms import terms_in
from autograder.errors import SetupError
from autograder.intake.submissions import work_in
from autograder.platforms.downloads import Download, open_download
from autograder.platforms.records import Student, Upload
from autograder.storage import hash_of
from autograder.text import one_line

# Beside the code. Grading uses at most 100 such files, of 5 MB together.
MAX_OTHER_FILES = 1000
MAX_OTHER_BYTES = 20 * MB
_NO_REAL_DATE = datetime(1981, 1, 1, tzinfo=UTC).timestamp()
# An emailed folder that came before the student's download counts as if it had come with it.
_FROM_A_FOLDER = ("folder", "platform")


@dataclass(frozen=True)
class Offer:
    """An upload in one input. One that came `beside` the student's platform has no time."""

    upload: Upload
    source: str
    origin: Literal["platform", "beside", "staff"]


@contextmanager
def opened(
    course: Course, inputs: Mapping[str, Path], out: Path, assignment: str | None
) -> Iterator[dict[str, Download]]:
    """By the name of the input."""
    with ExitStack() as stack:
        handed_in = course.assignment.handed_in
        yield {
            one_line(name): stack.enter_context(open_download(path, out, handed_in, assignment))
            for name, path in inputs.items()
        }


def receive(book: Book, course: Course, downloads: dict[str, Download], only: bool) -> list[str]:
    """Store what is new, as one change. With `only`, all other uploads are left out from now on.

    Returns the sources of those, with whose they are.
    """
    state = book.latest()
    arrival = state.records.revision + 1
    found: dict[tuple[str, str], Attempt] = {}
    for offer in _offers(state, downloads):
        attempt = _known(state, course, offer, arrival)
        key = attempt.student.id, attempt.id
        found[key] = attempt.model_copy(update={"source": found.get(key, attempt).source})
    rows = [Row("attempt", student, name, attempt) for (student, name), attempt in found.items()]
    present = {student: attempt.student for (student, _), attempt in found.items()}
    left_out: dict[str, list[str]] = defaultdict(list)
    for student in state.students:
        is_on_a_platform = student in present and present[student].platform != "folder"
        for name, attempt in state.records.values("attempt", student).items():
            is_kept = attempt.origin == "staff" and student in present
            if only and (student, name) not in found and not is_kept:
                rows.append(Row("attempt", student, name, None))
                left_out[attempt.source].append(student)
            elif is_on_a_platform and (attempt.student.platform, attempt.origin) == _FROM_A_FOLDER:
                update = {"student": present[student], "origin": "beside", "arrival": arrival}
                rows.append(Row("attempt", student, name, attempt.model_copy(update=update)))
    book.add([*newcomers(state, present.values()), *rows])
    return [f"Left out, from {source}: {some_of(names)}" for source, names in left_out.items()]


def added_by_staff(state: ClassState, course: Course, student: str, path: Path) -> Attempt:
    if not path.exists():
        raise SetupError(f"There is no folder or file at {path}.")
    work, node = state.work_of(student), node_on_disk(path.resolve())
    upload = Upload(work.student, node if isinstance(node, Folder) else folder_of([node]))
    offer = Offer(upload, one_line(path.name), "staff")
    attempt = stored(state.database, course, offer, state.records.revision + 1)
    reading = read(course, state.database, [(attempt, [])])
    if not reading.submission and (
        reading.is_whole or not (attempt.code and work.attempts[-1].code)
    ):
        raise SetupError(f"Cannot use {path.name}. {reading.problem}")
    return attempt


def newcomers(state: ClassState, students: Iterable[Student]) -> list[Row]:
    return [
        Row("student", s.id, "", s) for s in students if not state.records.value("student", s.id)
    ]


def stored(database: Database, course: Course, offer: Offer, arrival: int) -> Attempt:
    """Keep every file of the upload that grading could come to need."""
    digest = digest_of(course, offer)
    attempt = Attempt(
        id=digest[:16],
        student=offer.upload.student,
        origin=offer.origin,
        source=offer.source,
        arrival=arrival,
        received=datetime.now(UTC),
        digest=digest,
    )
    try:
        listing = Listing(offer.upload.folder)
    except UploadProblem as problem:
        return attempt.model_copy(update={"problem": str(problem)})
    contents = []
    for file, content in _kept(course, listing.entries):
        attempt.files.append(file)
        contents.append(content)
        attempt.terms = attempt.terms or terms_in(content)
    attempt.files += [StoredFile(str(a.path), a.age, 0, None, why) for a, why in listing.refused]
    attempt.notes = listing.notes[:20]
    attempt.saved = _last_saved(listing)
    database.put(contents)
    return attempt


def digest_of(course: Course, offer: Offer) -> str:
    """Of the upload's bytes as they came, with no archive opened, and of when it was sent."""
    student = offer.upload.student
    sending = student.model_dump_json(include={"submitted_at", "late", "attachments"})
    return hash_of(
        _contents(course, offer.upload.folder),
        sending if offer.origin == "platform" else offer.origin,
    )


def _contents(course: Course, folder: Folder) -> object:
    try:
        listing = Listing(folder, open_archives=False)
    except UploadProblem as problem:
        return str(problem)
    files = [tuple(file) for file, _ in _kept(course, listing.entries)]
    archives = [tuple(_read(archive, MAX_ARCHIVE_BYTES)[0]) for archive in listing.unopened]
    return files, archives, listing.notes


def _last_saved(listing: Listing) -> float:
    """Some programs give every file in a zip the year 1980, which says nothing."""
    dates = (entry.file.saved for entry in listing.entries if entry.may_be_code)
    return max((date for date in dates if date > _NO_REAL_DATE), default=0)


def _offers(state: ClassState, downloads: dict[str, Download]) -> Iterator[Offer]:
    """Platforms come first, so that a folder finds its student whichever input was named first."""
    known = {student.id: student for student in (*state.former_students, *state.students.values())}
    for is_folder in (False, True):
        for source, download in downloads.items():
            own = [u for u in download.uploads if (u.student.platform == "folder") == is_folder]
            for upload in enrol(own, list(known.values())):
                known[upload.student.id] = upload.student
                is_beside = is_folder and upload.student.platform != "folder"
                yield Offer(upload, source, "beside" if is_beside else "platform")


def _known(state: ClassState, course: Course, offer: Offer, arrival: int) -> Attempt:
    """A repeat of an upload is not new, unless its own input has gone back to it."""
    student, digest = offer.upload.student, digest_of(course, offer)
    earlier = list(state.records.values("attempt", student.id).values())
    same = next((attempt for attempt in reversed(earlier) if attempt.digest == digest), None)
    since = [a for a in earlier if same and a.source == same.source and a.arrival > same.arrival]
    has_time = student.submitted_at or student.attachments
    if same and not (since and same.source == offer.source and not has_time):
        return same.model_copy(update={"student": student}) if same.origin == "platform" else same
    attempt = stored(state.database, course, offer, arrival)
    if same:
        attempt.id = hash_of(digest, arrival)[:16]
    attempt.stands_for = _stands_for(state, course, attempt, earlier)
    return attempt


def _stands_for(
    state: ClassState, course: Course, attempt: Attempt, earlier: Sequence[Attempt]
) -> str | None:
    """The attempt of which only the graded work was known, if this upload is that work."""
    chosen, taken = state.settlement_of(attempt.student.id).use, {a.stands_for for a in earlier}
    for other in (a for a in reversed(earlier) if a.work and a.id not in taken):
        reading = read(course, state.database, [(attempt, chosen.get(other.id, []))])
        if (submission := reading.submission) is None:
            names = {unusable_work(reading.candidates.values())}
        else:
            names = {work_in(course, submission.files), submission.hash}
        if other.work in names:
            return other.id
    return None


def _kept(course: Course, entries: Sequence[ListedFile]) -> Iterator[tuple[StoredFile, bytes]]:
    """A file that is not kept is still listed, with no content."""
    code_left, others_left = MAX_READ_BYTES, MAX_OTHER_BYTES
    others = sorted((e for e in entries if not e.may_be_code), key=lambda e: len(e.path.parts))
    wanted = set(others[:MAX_OTHER_FILES])
    for entry in entries:
        if entry.may_be_code:
            file, content = _read(entry, min(entry.size_limit, code_left))
            code_left -= len(content)
        elif entry in wanted:
            is_asked_for = plain_name(entry.file.name).lower() in course.layout.optional
            limit = entry.size_limit if is_asked_for else min(MAX_DATA_FILE_BYTES, others_left)
            file, content = _read(entry, limit)
            others_left -= len(content)
        else:
            continue
        yield file, content


def _read(entry: ListedFile, limit: int) -> tuple[StoredFile, bytes]:
    file = StoredFile(str(entry.path), entry.age, entry.file.size, None)
    try:
        if file.size > limit:
            raise UploadProblem(f"The upload is too large: {entry.path} could not be kept.")
        content = entry.file.read()
    except UploadProblem as problem:
        return file._replace(problem=str(problem)), b""
    return file._replace(hash=content_hash(content)), content
