"""Staff's word on an ambiguous or unreadable upload. It holds until the student sends another."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from autograder.classroom.store import history, records
from autograder.classroom.store.database import load_state, reading, save_state
from autograder.classroom.store.history import Topic
from autograder.classroom.store.values import Settlement
from autograder.common.uploads.file_tree import Folder, UploadProblem
from autograder.common.uploads.listing import ListedFile, Listing
from autograder.course import Course
from autograder.errors import SetupError
from autograder.intake.submissions import hash_without_optional_files, normalise, read_upload
from autograder.storage import hash_of
from autograder.submission import Submission

_UNREADABLE = "unreadable"
_REPLACED = "Staff replaced the upload with these files."
_LAPSED = "Staff chose among the files of an earlier upload. This one came since."


def choice(out: Path, student_id: str, paths: Sequence[str], upload: Folder | None) -> Settlement:
    """Among several candidates, grade those at or under these paths. Later choices win."""
    chosen = [str(PurePosixPath(path)) for path in paths]
    earlier, seen = load_settlement(out, student_id), code_hash(upload) if upload else None
    kept = earlier.use if not seen or earlier.replaces in (None, seen) else []
    return Settlement(use=list(dict.fromkeys(chosen + kept)), replaces=seen)


def stand_in(course: Course, replacement: Path, upload: Folder | None) -> Settlement:
    """Grade a copy of this folder or archive in place of the upload."""
    try:
        work = read_upload(course, replacement)
    except UploadProblem as problem:
        raise SetupError(f"Cannot use {replacement}. {problem}") from problem
    seen = hashes_of(course, upload)[0] if upload else None
    return Settlement(files=dict(work.files), holds=list(work.holds), replaces=seen)


def load_settlement(out: Path, student_id: str) -> Settlement:
    number, settlement = _latest(out, student_id)
    if number and settlement.replaces is None:
        settlement.replaces = load_state(out, f"settled {number}")
    return settlement


def settled_submission(course: Course, out: Path, student_id: str, upload: Folder) -> Submission:
    """The upload as staff have settled it, if they have. Raises UploadProblem."""
    settlement = load_settlement(out, student_id)
    if not (settlement.files or settlement.use):
        return normalise(course, upload)
    hashes = hashes_of(course, upload) if settlement.files else [code_hash(upload)]
    if settlement.replaces is None:
        settlement.replaces = hashes[0]
        save_state(out, f"settled {_latest(out, student_id)[0]}", hashes[0])
    if settlement.files:
        replacement = Submission(settlement.files, (_REPLACED,), holds=tuple(settlement.holds))
        if {settlement.replaces, replacement.hash}.isdisjoint(hashes):
            raise UploadProblem("Staff replaced an earlier upload, and a new one has come since.")
        return replacement
    if settlement.replaces not in hashes:
        submission = normalise(course, upload)
        return replace(submission, notes=(*submission.notes, _LAPSED))
    # A path that is not there chooses nothing, so the candidates stay in view.
    files = list(map(PurePosixPath, paths_in(upload)))
    return normalise(
        course, upload, [p for p in settlement.use if any(f.is_relative_to(p) for f in files)]
    )


def paths_in(upload: Folder) -> list[str]:
    with suppress(UploadProblem):
        return [str(entry.path) for entry in Listing(upload).entries]
    return []


def require_student(out: Path, student_id: str) -> None:
    if all(student.id != student_id for student in records.ClassRecord.load(out).students):
        raise SetupError(f"No student in {out} has the id {student_id}. The ids are in grades.csv.")


def hashes_of(course: Course, upload: Folder, preferred: Sequence[str] = ()) -> list[str]:
    """The hash of its submission, and the one that format 1 gave it."""
    with suppress(UploadProblem):
        submission = normalise(course, upload, preferred)
        return [submission.hash, hash_without_optional_files(course, submission)]
    return [f"{_UNREADABLE} {code_hash(upload)}", _UNREADABLE]


def code_hash(upload: Folder) -> str:
    """Covers every candidate, and not only those that were chosen."""
    with suppress(UploadProblem):
        listing = Listing(upload)
        code = [entry for entry in listing.entries if entry.may_be_code]
        code += [archive for archive, _ in listing.refused]
        return hash_of(sorted(hash_of(str(e.path), e.age, _content_or_size(e)) for e in code))
    return _UNREADABLE


def _content_or_size(entry: ListedFile) -> bytes | int:
    with suppress(UploadProblem):
        return entry.content
    return entry.file.size


def _latest(out: Path, student_id: str) -> tuple[int, Settlement]:
    with reading(out) as database:
        decisions = history.on_topic(database, Topic("settlement", student_id))
    if decisions and decisions[-1].after:
        return decisions[-1].number, Settlement.model_validate(decisions[-1].after)
    return 0, Settlement()
