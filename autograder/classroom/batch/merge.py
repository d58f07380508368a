"""Results that were graded one at a time, as in CI, gathered into one class."""

from pathlib import Path

from autograder.classroom import exports
from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.moves import take_in_first_totals
from autograder.classroom.store import records
from autograder.classroom.store.result_store import ResultStore
from autograder.course import Course
from autograder.errors import SetupError
from autograder.judge.grading import ungraded
from autograder.results import Result


def merge(results: Path, out: Path, course: Course) -> tuple[list[Result], list[str]]:
    """`results` has a folder for each student. Students already in `out` are kept.

    Returns the results that arrived, and lines that sum up the class.
    """
    folders = sorted(path for path in results.iterdir() if path.is_dir() and path.name[0] != ".")
    if not any((folder / "result.json").is_file() for folder in folders):
        raise SetupError(f"{results} has no ID/result.json. Give each student a folder in it.")
    arrived = {folder.name: _read(course, folder) for folder in folders}
    records.make_private(out)
    with records.exclusive_use(out), records.writing_reports(out):
        started = (out / records.RECORD_NAME).exists()
        before = records.load_class(out) if started else records.ClassRecord()
        known = {student.id: student for student in before.students + before.absent}
        stored = {id_: result for id_ in known if (result := ResultStore(out, id_).result())}
        kept = [id_ for id_, new in arrived.items() if _is_better(stored.get(id_), new)]
        taken = {id_: result for id_, result in arrived.items() if id_ not in kept}
        ids = sorted({*(student.id for student in before.students), *arrived})
        _require_one_rubric([r for id_, r in (stored | taken).items() if id_ in ids])
        record = before.model_copy()
        record.students = [known.get(id_) or _newcomer(id_) for id_ in ids]
        record.absent = [student for student in before.absent if student.id not in arrived]
        Ledger(out, course, record=record).check()
        take_in_first_totals(Ledger(out, course, record=before))
        for id_, result in taken.items():
            ResultStore(out, id_).take(result)
        record.save(out)
        lines = [f"{id_}: no usable result arrived, so the earlier one is kept." for id_ in kept]
        return list(arrived.values()), [*lines, *exports.refresh(out, course)]


def _read(course: Course, folder: Path) -> Result:
    try:
        return Result.load(folder / "result.json").model_copy(update={"student": folder.name})
    except (OSError, SetupError) as error:
        return ungraded(course, folder.name, "grader_error", f"No usable result arrived. {error}")


def _is_better(stored: Result | None, new: Result) -> bool:
    """A fault of ours takes no result away, unless it is known to be about other work."""
    if stored is None or stored.status == "grader_error" or new.status != "grader_error":
        return False
    return new.submission_hash in (None, stored.submission_hash)


def _newcomer(id_: str) -> records.Student:
    return records.Student(id=id_, name=id_, platform="folder", platform_id=id_)


def _require_one_rubric(results: list[Result]) -> None:
    kinds = {
        (r.rubric_version, r.corpus_fingerprint): r.student for r in results if r.score is not None
    }
    if len(kinds) > 1:
        raise SetupError(
            f"{' and '.join(kinds.values())} were graded with different rubrics or corpora. "
            "Grade everyone again, then merge."
        )
