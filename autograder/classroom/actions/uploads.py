"""Settling an upload, and running a student's work again. The grader loads only when needed."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path, PurePosixPath

from autograder.classroom.grades.deciding import Proposal
from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.store import records
from autograder.classroom.store.history import Edit
from autograder.classroom.store.result_store import ResultStore, files_in
from autograder.classroom.store.setup import Setup, course_of
from autograder.errors import SetupError
from autograder.results import Check
from autograder.submission import Submission

_CANDIDATE = re.compile(r"To grade (.*?) \(see (students/[^/]+/candidates/[\w.-]+)\): ", re.DOTALL)


def candidates(ledger: Ledger, student: str) -> dict[str, Path]:
    """A copy of each file to choose among, by its path in the upload."""
    notes = ledger.standing(student).automatic.staff_notes
    folder = ResultStore(ledger.out, student).candidates
    found = filter(None, map(_CANDIDATE.match, notes))
    copies = {match[1]: folder / PurePosixPath(match[2]).name for match in found}
    return {path: copy for path, copy in copies.items() if copy.is_file()}


def settle(
    ledger: Ledger, student: str, use: Sequence[str] = (), replace_with: Path | None = None
) -> Proposal:
    """Choose paths inside the upload, or other files; with neither, the upload as it came."""
    from autograder.classroom.batch.inputs import upload_of
    from autograder.classroom.store import settlements

    settlements.require_student(ledger.out, student)
    if not (use or replace_with):
        return Proposal([Edit("settlement", student, "", None)])
    with upload_of(ledger.course, ledger.out, student) as upload:
        folder = upload.folder if upload else None
        if replace_with:
            value = settlements.stand_in(ledger.course, replace_with, folder)
        else:
            offered = list(candidates(ledger, student))
            _require_paths(use, settlements.paths_in(folder) if folder else offered, offered)
            value = settlements.choice(ledger.out, student, use, folder)
    return Proposal([Edit("settlement", student, "", value)])


def regrade(ledger: Ledger, student: str) -> list[str]:
    """Grade this student's upload as it is now settled, and nobody else's."""
    from autograder.classroom.batch.whole_class import grade_student

    summary = grade_student(ledger.out, student, course_of(ledger.out, for_grading=True))
    faults = [f"The grader failed: {problem}" for problem in summary.faults.values()]
    return [*faults, *summary.closing_lines]


def replay(ledger: Ledger, student: str, name: str) -> tuple[list[Check], str]:
    """The checks with this id or function, with their hidden inputs, and what the code printed."""
    from autograder.judge import replay as judge_replay
    from autograder.judge.grading import Judge

    out, setup = ledger.out, Setup.load(ledger.out)
    if student not in ledger.students or not (
        files := files_in(records.sources_folder(out, student))
    ):
        raise SetupError(f"{out} has no files of {student} to run.")
    course = course_of(out, for_grading=True)
    private = [out.resolve(), *setup.inputs]
    with Judge(course, setup.allow_unconfined, private=private) as judge:
        return judge_replay.replay(judge, Submission(files), name)


def _require_paths(typed: Sequence[str], known: Sequence[str], offered: Sequence[str]) -> None:
    if not known:
        raise SetupError(
            "This upload's files cannot be listed. Run `autograder batch` with the class's inputs, "
            "or give other files to --replace-with."
        )
    for path in typed:
        if not any(PurePosixPath(file).is_relative_to(path) for file in known):
            choices = offered or get_close_matches(path, known, n=5, cutoff=0)
            raise SetupError(f"{path} is not in this upload. It has: {', '.join(choices)}")
