"""Bringing class.db into being: for a new class, or from one of an earlier format."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from autograder.classroom.applying import Named, course_for, followed, policy_of, with_course
from autograder.classroom.book import Book
from autograder.classroom.exports.folder import GRADES_NAME, STAMP_NAME
from autograder.classroom.store import database
from autograder.classroom.store.database import Database, Row
from autograder.classroom.store.facts import Setup
from autograder.course import Course
from autograder.errors import SetupError
from autograder.storage import hash_of

_EARLIER_RECORD = "class.json"


def holds_a_class(out: Path) -> bool:
    """Also one whose database is missing, which must not pass for an empty folder."""
    is_exported = (out / GRADES_NAME).exists() and (out / "students").is_dir()
    return is_exported or any(
        (out / n).exists() for n in (database.NAME, STAMP_NAME, _EARLIER_RECORD)
    )


def require_current_format(book: Book, named: Named) -> None:
    if _format_of(book) == database.FORMAT:
        return
    if not (book.out / _EARLIER_RECORD).is_file():
        raise database.missing(book.out / database.NAME)
    with book.one_job(seconds=600), database.reporting_faults(book.database.path):
        if _format_of(book) != database.FORMAT:
            _migrate(book, named)


def make_private(out: Path) -> None:
    """A folder that already holds other things keeps its mode: it may be a shared one."""
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(out.iterdir()):
        out.chmod(0o700)


def create(book: Book, course: Course) -> None:
    def first_rows(draft: Database) -> list[Row]:
        setup = with_course(Setup(), book.out, course)
        return [Row("setup", "", "", setup), Row("policy", "", "", policy_of(course, draft, None))]

    _install(book, first_rows)


def _format_of(book: Book) -> int:
    found = book.database.format if book.database.path.is_file() else 0
    if found > database.FORMAT:
        raise SetupError(
            f"{book.database.path} is of format {found}. Upgrade autograder to open it."
        )
    return found


def _migrate(book: Book, named: Named) -> None:
    from autograder.classroom.migration.converting import converted
    from autograder.classroom.migration.old_files import OldClass

    old = OldClass(book.out)
    setup = followed(old.setup, book.out, old.seed)
    course = course_for(setup, named)
    if not (named.course or setup.course or old.seed in (None, hash_of(course.settings.seed))):
        raise SetupError(f"The class in {book.out} does not say its course file.", "--course")

    def all_rows(draft: Database) -> list[Row]:
        rows = converted(old, course, policy_of(course, draft, None), draft)
        old.back_up()
        students = [student.id for student in (*old.students, *old.absent)]
        book.exports.adopt(students, old.handback.sheet_digest)
        return [Row("setup", "", "", with_course(setup, book.out, course)), *rows]

    _install(book, all_rows)
    old.clear_away()


def _install(book: Book, rows_for: Callable[[Database], list[Row]]) -> None:
    """It is built under another name, so that class.db is whole or as it was."""
    path = book.database.path.with_name(f".{database.NAME}.draft")
    path.unlink(missing_ok=True)
    try:
        rows = rows_for(draft := Database.create(path))
        with draft.locked() as connection:
            # The steps of earlier decisions stay, apart from any that is to come.
            numbered = (replace(r, revision=n, step=-r.step or n) for n, r in enumerate(rows, 1))
            database.append(connection, numbered)
        path.replace(book.database.path)
    finally:
        path.unlink(missing_ok=True)
