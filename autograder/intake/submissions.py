"""From what a student handed in to the files that are graded."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from autograder.common import versions
from autograder.common.uploads.archives import ARCHIVE_SUFFIX
from autograder.common.uploads.cell_files import CellFiles
from autograder.common.uploads.file_texts import plain_name
from autograder.common.uploads.file_tree import Folder, UploadProblem, folder_of, node_on_disk
from autograder.common.uploads.listing import ListedFile, Listing, check_statements, within_limits
from autograder.common.uploads.used_files import UsedFiles
from autograder.course import Course
from autograder.course.layout import COMMON_COPY, written_for_students
from autograder.errors import SetupError
from autograder.intake.candidates import choose_files, is_untouched, refuse_ambiguity
from autograder.intake.holds import holds_on
from autograder.submission import Submission

_MAX_NOTES = 20


def read_upload(course: Course, path: Path) -> Submission:
    """The submission in a folder, an archive or a single file. Raises UploadProblem."""
    if not path.exists():
        raise SetupError(f"There is no submission at {path}.")
    node = node_on_disk(path.resolve())
    return normalise(course, node if isinstance(node, Folder) else folder_of([node]))


def student_of(upload: Path) -> str:
    return upload.name if upload.is_dir() else upload.stem


def normalise(
    course: Course, upload: Folder, preferred: Sequence[str] = (), left_out: Sequence[str] = ()
) -> Submission:
    """Files at or under a `preferred` path win over other candidates, the first path most.

    `left_out` are the notes of an earlier listing, from which the upload was put together again.
    """
    listing = Listing(upload)
    listing.notes += left_out
    if preferred and not any(entry.path.is_relative_to(preferred[0]) for entry in listing.entries):
        raise UploadProblem(f"Staff chose {preferred[0]}, which is not in this upload.")
    code = [entry for entry in listing.entries if entry.may_be_code]
    copies = choose_files(course, code, preferred)
    chosen = {name: entries[0] for name, entries in copies.items()}
    for archive, cause in listing.refused:
        if not preferred and _may_hold_work(course, archive, chosen):
            raise UploadProblem(cause)
    if not chosen:
        raise UploadProblem(_nothing_found(course, listing))
    cells = CellFiles(chosen, course.layout)
    notes = [
        *(["Staff chose which files to grade."] if preferred else []),
        *_choice_notes({name: chosen[name] for name in chosen if name not in cells.scripts}),
        *cells.notes,
    ]
    chosen |= cells.scripts
    optional = within_limits(_optional_files(course, chosen, listing.entries, preferred), notes)
    scripts = {name: entry for name, entry in optional.items() if entry.may_be_code}
    helpers = UsedFiles(chosen | scripts, [*listing.entries, *cells.entries], course.layout)
    if not preferred:
        refuse_ambiguity(course, _helper_versions(helpers.kept, copies, code))
    kept = chosen | optional | helpers.kept
    check_statements(kept)
    notes += [
        *_rival_notes(course, kept, code),
        *(f"{archive.path} was left out. {cause}" for archive, cause in listing.refused),
        *helpers.notes,
        *listing.notes,
    ]
    return Submission(
        files=written_for_students(course.assignment)
        | {name: entry.content for name, entry in kept.items()},
        notes=tuple(dict.fromkeys(notes))[:_MAX_NOTES],
        origins={name: str(entry.path) for name, entry in kept.items() if str(entry.path) != name},
        holds=tuple(holds_on(course, chosen)),
    )


def work_in(course: Course, files: Mapping[str, bytes]) -> str:
    """Names the student's own work, whatever given code and record of versions lie beside it."""
    given = {COMMON_COPY, versions.FILE_NAME, *(f"{m}.py" for m in course.layout.given_modules)}
    return Submission({n: f for n, f in files.items() if n.partition("/")[0] not in given}).hash


def _optional_files(
    course: Course,
    chosen: Mapping[str, ListedFile],
    entries: Sequence[ListedFile],
    preferred: Sequence[str],
) -> dict[str, ListedFile]:
    """Copies that differ are no reason to ask staff: the latest beside the work is taken."""
    homes = {entry.path.parent for entry in chosen.values()}

    def rank(entry: ListedFile) -> tuple[object, ...]:
        path = entry.path
        not_preferred = [not path.is_relative_to(place) for place in preferred]
        return not_preferred, entry.age, path.parent not in homes, len(str(path)), path

    found = {}
    for name in course.layout.optional:
        stem = name.partition(".")[0]
        alike = [entry for entry in entries if stem in entry.file.name.lower()]
        if copies := [entry for entry in alike if plain_name(entry.file.name).lower() == name]:
            found[name] = min(copies, key=rank)
    return found


def _helper_versions(
    helpers: Mapping[str, ListedFile],
    copies: Mapping[str, list[ListedFile]],
    code: Sequence[ListedFile],
) -> dict[str, list[ListedFile]]:
    """Two folders with the same modules may still differ in a helper."""
    homes = sorted({entry.path.parent for entries in copies.values() for entry in entries})
    by_path = {(entry.path, entry.age): entry for entry in code}
    return {
        name: [found for home in homes if (found := by_path.get((home / name, helper.age)))]
        for name, helper in helpers.items()
    }


def _may_hold_work(course: Course, archive: ListedFile, chosen: Mapping[str, ListedFile]) -> bool:
    return len(chosen) < len(course.assignment.handed_in) or any(
        entry.age > archive.age
        or is_untouched(course, name, entry)
        or (entry.is_notebook and entry.fault)
        for name, entry in chosen.items()
    )


def _nothing_found(course: Course, listing: Listing) -> str:
    found = ", ".join(str(entry.path) for entry in listing.entries[:5])
    more = " and more" if len(listing.entries) > 5 else ""
    holds = f"It holds {found}{more}." if found else "It holds no files."
    expected = f"The upload has none of {', '.join(course.assignment.handed_in)}."
    return " ".join([expected, holds, *listing.notes[:5]])


def _choice_notes(chosen: Mapping[str, ListedFile]) -> Iterator[str]:
    folders = {entry.path.parent for entry in chosen.values()}
    first = min(folders)
    is_top = not first.parts or (len(first.parts) == 1 and ARCHIVE_SUFFIX.search(first.name))
    if len(folders) == 1 and not is_top:
        yield f"The files were found in {first}."
    for name, entry in chosen.items():
        if entry.path.name != name or (len(folders) > 1 and str(entry.path) != name):
            yield f"{entry.path} was graded as {name}."
        if entry.is_notebook and entry.damage:
            yield f"Jupyter cannot open {name}: {entry.damage}. Every cell was recovered."


def _rival_notes(
    course: Course, kept: Mapping[str, ListedFile], entries: Sequence[ListedFile]
) -> Iterator[str]:
    used = set(kept.values())
    expected_names = [PurePosixPath(name) for name in course.assignment.handed_in]
    for entry in entries:
        name = PurePosixPath(plain_name(entry.path.name).lower() or "_")
        for expected in expected_names:
            is_rival = name.suffix == expected.suffix and expected.stem in name.stem
            if is_rival and entry not in used and not name.name.startswith("test_"):
                winner = kept.get(expected.name)
                if winner and winner.age < entry.age and name == expected:
                    yield f"An earlier upload of {expected} was replaced by the latest."
                else:
                    yield f"{entry.path} was not graded."
