"""The downloads and folders of a class. Leaving one out of a rerun changes no grade."""

import glob
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from autograder.classroom.people.enrolment import enrol
from autograder.classroom.store import records
from autograder.classroom.store.result_store import ResultStore
from autograder.classroom.store.settlements import code_hash, hashes_of, load_settlement
from autograder.classroom.store.setup import Setup
from autograder.course import Course
from autograder.errors import SetupError
from autograder.platforms.downloads import open_download
from autograder.platforms.records import Upload
from autograder.storage import hash_of


@dataclass(frozen=True)
class Inputs:
    uploads: list[Upload]
    notes: list[str]


class _Offer(NamedTuple):
    upload: Upload
    path: Path
    sending: object


def joined(remembered: Sequence[Path], named: Sequence[Path]) -> list[Path]:
    """Named inputs come in the order given. The others stay where they were, before new ones."""
    named = list(dict.fromkeys(named))
    waiting, order = list(named), []
    for path in remembered:
        if path not in named:
            order.append(path)
            continue
        next_known = next(n for n, each in enumerate(waiting) if each in remembered)
        order += waiting[: next_known + 1]
        del waiting[: next_known + 1]
    return order + waiting


@contextmanager
def open_inputs(
    course: Course, setup: Setup, out: Path, known: Sequence[records.Student]
) -> Iterator[Inputs]:
    """One upload for each student, readable while this is open. It adds to `setup.arrivals`."""
    with ExitStack() as stack:
        opened = [
            stack.enter_context(
                open_download(path, out, course.assignment.handed_in, setup.assignment)
            )
            for path in setup.inputs
        ]
        notes = [note for download in opened for note in download.notes]
        uploads = enrol([download.uploads for download in opened], known)
        if len(opened) > 1:
            everyone = [*known, *(upload.student for upload in uploads)]
            offers: dict[str, list[_Offer]] = defaultdict(list)
            for path, download in zip(setup.inputs, opened, strict=True):
                # Enrolling gives emailed work the platform's record, which changes without it.
                sent = {id(upload.folder): _sending(upload.student) for upload in download.uploads}
                for upload in enrol([download.uploads], everyone):
                    offers[upload.student.id].append(
                        _Offer(upload, path, sent.get(id(upload.folder)))
                    )
            uploads = [
                _newest(upload, offers[upload.student.id], setup, notes) for upload in uploads
            ]
        yield Inputs(uploads, list(dict.fromkeys(notes)))


@contextmanager
def upload_of(course: Course, out: Path, student: str) -> Iterator[Upload | None]:
    """None if the class does not know where its inputs are."""
    setup, record = Setup.load(out), records.ClassRecord.load(out)
    if not (setup.inputs and all(path.exists() for path in setup.inputs)):
        yield None
        return
    with open_inputs(course, setup, out, record.students + record.absent) as found:
        yield next((upload for upload in found.uploads if upload.student.id == student), None)


def require_nothing_lost(
    course: Course,
    out: Path,
    inputs: Inputs,
    paths: Sequence[Path],
    before: records.ClassRecord,
    cause: str,
) -> None:
    """For a class whose earlier inputs are unknown or gone: these must hold all of its work."""
    uploads = {upload.student.id: upload for upload in inputs.uploads}
    lost = [
        student.id
        for student in before.students
        if (key := ResultStore(out, student.id).key())
        and not _covers(course, out, uploads.get(student.id), student, key.submission, paths)
    ]
    if lost:
        some = ", ".join(lost[:10]) + ", ..." * (len(lost) > 10)
        raise SetupError(
            f"{cause} The inputs here lack the work that was graded for {some}. Nothing was "
            "changed. Name every input, oldest first; or add --only to grade these alone."
        )


def _newest(last: Upload, offers: Sequence[_Offer], setup: Setup, notes: list[str]) -> Upload:
    """The upload that the class met last. Of those that came together, the later input's.

    So a fresh download of old work does not outrank an email, and a resubmission does.
    """
    if all(offer.path == setup.inputs[0] for offer in offers):
        return last  # Whatever comes next is from a later input, and wins by that.
    by_name = {hash_of(str(o.sending), code_hash(o.upload.folder))[:16]: o for o in offers}
    seen = setup.arrivals.setdefault(last.student.id, [])
    seen += [name for name in by_name if name not in seen]
    newest = by_name[max(by_name, key=seen.index)]
    if newest is offers[-1]:
        return last
    notes.append(f"{last.student.id}: graded from {newest.path.name}, which has the newest work.")
    return newest.upload


def _sending(student: records.Student) -> object:
    """What the platform says of the upload."""
    return student.upload_name, student.submitted_at


def _covers(
    course: Course,
    out: Path,
    upload: Upload | None,
    before: records.Student,
    graded: str | None,
    paths: Sequence[Path],
) -> bool:
    """Whether the upload is the graded work, or is surely newer."""
    if upload is None:
        return False
    settlement = load_settlement(out, before.id)
    if (
        graded is None
        or settlement.files
        or graded in hashes_of(course, upload.folder, settlement.use)
    ):
        return True
    if _sending(upload.student) != _sending(before):
        return True
    if before.platform != "folder":
        return False
    since = (records.student_folder(out, before.id) / "result.json").stat().st_mtime
    return any(_last_written(path, before.upload_name or before.id) > since for path in paths)


def _last_written(path: Path, name: str) -> float:
    tops = [path] if path.is_file() else list(path.glob(f"{glob.escape(name)}*"))
    with suppress(OSError):
        files = (file for top in tops for file in (top, *top.rglob("*")) if file.is_file())
        return max((file.stat().st_mtime for file in files), default=0)
    return 0
