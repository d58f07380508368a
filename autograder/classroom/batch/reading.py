"""From a student's stored attempts to the one submission that is graded.

The newest attempt is read alone. While files are missing, the next older one is laid beneath it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath

from autograder.classroom.store.database import Database, content_hash
from autograder.classroom.store.facts import Attempt, StoredFile
from autograder.common.uploads.archives import tree_of
from autograder.common.uploads.file_tree import File, Node, UploadProblem
from autograder.course import Course
from autograder.intake.submissions import normalise
from autograder.platforms.base import is_paperwork
from autograder.results import Hold
from autograder.storage import hash_of
from autograder.submission import Submission

Layer = tuple[Attempt, Sequence[str]]
# More than the attempts that any one upload holds.
_AGES_IN_AN_ATTEMPT = 10_000
_ADDED = "Staff added files to the upload."
_NOT_AT_HAND = Hold(
    cause="incomplete",
    message="Some files came on their own, and the class has only the result of the work before "
    "them. Staff must add the other files.",
)


@dataclass(frozen=True)
class Reading:
    """A `submission` from the newest `depth` attempts, or else the `problem` with them."""

    depth: int
    is_whole: bool
    submission: Submission | None = None
    problem: str = ""
    candidates: Mapping[str, bytes] = field(default_factory=dict)


def read(course: Course, database: Database, layers: Sequence[Layer]) -> Reading:
    """`layers` are newest first, each with the paths that staff chose in it."""
    readings = []
    for depth in range(1, len(layers) + 1):
        readings.append(_read(course, database, layers[:depth]))
        if readings[-1].is_whole:
            break
    newest, last = layers[0][0], readings[-1]
    if last.submission and not readings[0].submission and not _adds_to(last.submission, newest):
        return replace(readings[0], depth=last.depth, is_whole=last.is_whole)
    return last


def unusable_work(candidates: Iterable[bytes]) -> str:
    """Names an upload that could not be graded, for a decision about it."""
    return hash_of("unusable", sorted(map(content_hash, candidates)))


def _read(course: Course, database: Database, layers: Sequence[Layer]) -> Reading:
    (newest, chosen), depth = layers[0], len(layers)
    try:
        nodes = [*_files(database, newest, 0)]
        for place, (older, paths) in enumerate(layers[1:], start=1):
            # Staff have seen an unusable upload that they put others above.
            is_seen = newest.origin == "staff" or older.arrival > newest.arrival
            nodes += _beneath(course, database, older, paths, place, is_seen)
        submission = normalise(course, tree_of(nodes), _present(chosen, newest), newest.notes)
    except UploadProblem as problem:
        is_refused = newest.problem or any(file.problem and not file.size for file in newest.files)
        is_whole = bool(problem.candidates or is_refused)
        return Reading(depth, is_whole, None, str(problem), problem.candidates)
    is_whole = set(course.assignment.handed_in) <= submission.files.keys()
    if any(attempt.origin == "staff" for attempt, _ in layers):
        submission = replace(submission, notes=(_ADDED, *submission.notes))
    if not is_whole and any(attempt.is_result_only for attempt, _ in layers):
        submission = replace(submission, holds=(*submission.holds, _NOT_AT_HAND))
    return Reading(depth, is_whole, submission)


def _beneath(
    course: Course,
    database: Database,
    attempt: Attempt,
    chosen: Sequence[str],
    place: int,
    is_seen: bool,
) -> list[Node]:
    """A choice among its files is made first, so that it cannot outrank a newer attempt."""
    age = place * _AGES_IN_AN_ATTEMPT
    if is_seen:
        readable = [file for file in attempt.files if file.hash]
        attempt = attempt.model_copy(update={"problem": None, "files": readable})
    nodes = list(_files(database, attempt, age))
    if not (paths := _present(chosen, attempt)):
        return nodes
    files = normalise(course, tree_of(nodes), paths).files
    return [File(name, len(file), partial(bytes, file), age=age) for name, file in files.items()]


def _files(database: Database, attempt: Attempt, age: int) -> Iterator[Node]:
    if attempt.problem:
        raise UploadProblem(attempt.problem)
    for file in attempt.files:
        yield File(file.path, file.size, partial(_content, database, file), age=age + file.age)


def _content(database: Database, file: StoredFile) -> bytes:
    if file.hash is None:
        raise UploadProblem(file.problem)
    return database.file(file.hash)


def _present(paths: Sequence[str], attempt: Attempt) -> list[str]:
    """A path that is not there chooses nothing, so the candidates stay in view."""
    files = [PurePosixPath(file.path) for file in attempt.files]
    return [path for path in paths if any(file.is_relative_to(path) for file in files)]


def _adds_to(submission: Submission, attempt: Attempt) -> bool:
    """An attempt with none of the work may be passed over only if it is a receipt or a link."""
    graded = set(map(content_hash, submission.files.values()))
    return any(file.hash in graded for file in attempt.files) or all(
        is_paperwork(File(file.path, file.size, bytes)) for file in attempt.files
    )
