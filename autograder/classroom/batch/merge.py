"""Results that were graded one at a time, as in CI, taken in as attempts with no files."""

from datetime import UTC, datetime
from pathlib import Path

from autograder.classroom.batch.grading import keep_result, row_of
from autograder.classroom.batch.receiving import newcomers
from autograder.classroom.book import Book
from autograder.classroom.grades.state import ClassState
from autograder.classroom.people.enrolment import enrol
from autograder.classroom.store.database import Row, content_hash, result_bytes
from autograder.classroom.store.facts import Attempt, Grading, Key, StoredFile
from autograder.common.uploads.file_tree import folder_of
from autograder.course import Course
from autograder.errors import SetupError
from autograder.judge.grading import ungraded
from autograder.platforms.records import Student, Upload
from autograder.results import Result
from autograder.text import one_line


def results_in(results: Path, course: Course) -> dict[str, Result]:
    """`results` has a folder for each student."""
    folders = sorted(path for path in results.iterdir() if path.is_dir() and path.name[0] != ".")
    if not any((folder / "result.json").is_file() for folder in folders):
        raise SetupError(f"{results} has no ID/result.json. Give each student a folder in it.")
    return {folder.name: _read(course, folder) for folder in folders}


def merge(book: Book, course: Course, arrived: dict[str, Result], source: Path) -> list[str]:
    """Returns the students whose earlier result was kept, since no usable one arrived."""
    state = book.latest()
    stored = {name: state.standing(name).automatic for name in state.students}
    kept = [name for name, new in arrived.items() if _is_better(stored.get(name), new)]
    taken = {name: result for name, result in arrived.items() if name not in kept}
    _require_one_rubric(list((stored | taken).values()))
    known, rows = [*state.former_students, *state.students.values()], []
    for name, result in taken.items():
        student = next((student for student in known if student.id == name), None)
        newcomer = Student(id=name, name=name, platform="folder", platform_id=name)
        known.append(student or enrol([Upload(newcomer, folder_of([]))], known)[0].student)
        rows += _rows_for(state, course, known[-1], result, one_line(str(source)))
    book.add([*newcomers(state, {student.id: student for student in known}.values()), *rows])
    return kept


def key_of(result: Result, course: Course, assumed: Key) -> Key:
    """A result tells its rubric, its corpus and its tasks. The rest is as `assumed`."""
    rubric, _, unusual = result.rubric_version.partition("+")
    present = {name for check in result.checks for name in (check.part, check.id)}
    tasks = [
        t for t in course.graded_tasks if t in present or (not unusual and t in course.usual_tasks)
    ]
    update = {"rubric": rubric, "corpus": result.corpus_fingerprint, "tasks": tuple(tasks)}
    return assumed.model_copy(update=update)


def _rows_for(
    state: ClassState, course: Course, student: Student, result: Result, source: str
) -> list[Row]:
    name = content_hash(result_bytes(result))[:16]
    if state.records.value("attempt", student.id, name):
        return []
    work = result.submission_hash or name
    key = key_of(result, course, state.policy.key)
    grading = Grading(
        layers=[(name, [])], is_whole=True, key=key, work=work, submission=work, result=""
    )
    keep_result(grading, state.database, result)
    for earlier in state.gradings_of(student.id):
        if earlier.files and state.earned_by(student.id, earlier).submission_hash == work:
            names = ("work", "files", "pictures", "sealed")
            grading = grading.model_copy(update={n: getattr(earlier, n) for n in names})
    sources = state.database.files(grading.files)
    attempt = Attempt(
        id=name,
        student=student,
        origin="platform" if student.platform == "folder" else "beside",
        source=source,
        arrival=state.records.revision + 1,
        received=datetime.now(UTC),
        files=[
            StoredFile(path, 0, len(sources[path]), file) for path, file in grading.files.items()
        ],
        work=grading.work,
        is_result_only=not grading.files,
    )
    return [Row("attempt", student.id, name, attempt), row_of(student.id, grading)]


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


def _require_one_rubric(results: list[Result]) -> None:
    kinds = {
        (r.rubric_version, r.corpus_fingerprint): r.student for r in results if r.score is not None
    }
    if len(kinds) > 1:
        raise SetupError(
            f"{' and '.join(kinds.values())} were graded with different rubrics or corpora. "
            "Grade everyone again, then merge."
        )
