"""Keeping every file in a class's folder current or absent.

A change removes what it outdates before it is committed, and whatever is absent is written later.
So a kill at any moment leaves nothing stale. `.exports` names the revision that the files are of,
in case class.db was swapped for a backup.
"""

import json
import re
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path, PurePosixPath

from pydantic import BaseModel, ValidationError

from autograder.classroom.exports.class_page import class_page, grades_table
from autograder.classroom.exports.sheet import SHEET_NAME, picture_paths, sheet_text
from autograder.classroom.grades.state import ClassState
from autograder.classroom.grades.totals import Standing
from autograder.classroom.store.database import content_hash
from autograder.classroom.store.facts import Grading
from autograder.classroom.view import ClassView
from autograder.quiz.paper import Sheet, quiz_page
from autograder.storage import file_hash, write_atomically

STAMP_NAME, GRADES_NAME, PAGE_NAME = ".exports", "grades.csv", "class.html"
PRIVATE_FOLDERS = ("students", "sources", "attempts", "pictures", "sheets", "quiz")
QUIZZES_NAME, ANSWERS_NAME = "quizzes.html", "quiz-answers.html"
# These are made only when staff ask for them.
FOR_RETURN = re.compile(r"upload(-[\w-]*)?\.(csv|tsv|txt|xls)|feedback\.zip|canvas-reupload\.zip")

_MANY_PAGES = 200

# A file's content, or a folder's files.
Content = str | bytes | Mapping[str, bytes]


class Stamp(BaseModel):
    """`sheet` is the hash of the marking sheet as it was last written or read."""

    revision: str = ""
    sheet: str | None = None
    students: list[str] = []


class ExportFolder:
    """Whatever writes or removes must hold the class's lock."""

    def __init__(self, out: Path) -> None:
        self.out = out

    def is_of(self, state: ClassState) -> bool:
        return self._stamp().revision == _revision_of(state)

    def advance(self, before: ClassState, after: ClassState, concerned: Iterable[str]) -> None:
        """Remove all that is not true of `after`."""
        stamp = self._stamp()
        if after.records.last.kind == "quiz" and before is not after:
            self._remove(QUIZZES_NAME, ANSWERS_NAME)
        if stamp.revision == _revision_of(before) == _revision_of(after):
            return
        known = stamp.revision == _revision_of(before)
        self._keep()  # A disk that takes no more refuses here, before anything is removed.
        for name in (GRADES_NAME, PAGE_NAME, QUIZZES_NAME, ANSWERS_NAME, *self.for_return()):
            self._remove(name)
        if not self.has_unread_marks():
            self._remove(SHEET_NAME)
        gone, pages = set(stamp.students) - after.students.keys(), []
        for student in [*gone, *(concerned if known else after.students)]:
            is_kept = known and student in before.students and student in after.students
            if not (is_kept and _same_gradings(before, after, student)):
                self._remove(*_work_of(student), _page_of(student), _quiz_of(student))
            elif not before.standing(student).shows_the_same_as(after.standing(student)):
                pages.append(_page_of(student))
            if is_kept and _sheet(before, student) != _sheet(after, student):
                self._remove(_quiz_of(student))
        if len(pages) > _MANY_PAGES and (self.out / "students").is_dir():
            (self.out / "students").rename(self._draft())  # Staff need not wait for each to go.
        else:
            self._remove(*pages)
        for student in gone:
            with suppress(OSError):
                (self.out / "students" / student).rmdir()
        self._keep(revision=_revision_of(after), students=list(after.students))

    def drafts(self) -> list[Path]:
        """What a kill has left, or a change has put aside."""
        return list(self.out.glob(".*.partial"))

    def absent(self, state: ClassState) -> Iterator[tuple[str, Callable[[], Content]]]:
        """Each file or folder that is not there, with what makes it."""
        for name, make in _everything(state):
            if not (self.out / name).exists():
                yield name, make

    def write(self, name: str, content: Content) -> None:
        path = self.out / name
        if (top := PurePosixPath(name).parts[0]) in PRIVATE_FOLDERS:
            (self.out / top).mkdir(mode=0o700, exist_ok=True)
        if isinstance(content, str | bytes):
            content = content.encode() if isinstance(content, str) else content
            if name == SHEET_NAME:
                if path.exists():
                    return
                self._keep(sheet=content_hash(content))
            write_atomically(path, content)
        elif not path.exists():
            (draft := self._draft()).mkdir(mode=0o700)
            for inside, file in content.items():
                (draft / inside).parent.mkdir(parents=True, exist_ok=True)
                (draft / inside).write_bytes(file)
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(path)

    def for_return(self) -> list[str]:
        return sorted(path.name for path in self.out.iterdir() if FOR_RETURN.fullmatch(path.name))

    def has_unread_marks(self) -> bool:
        """Whether staff have edited the sheet. It is then theirs, until it has been read."""
        return file_hash(self.out / SHEET_NAME) not in (None, self._stamp().sheet)

    def release_sheet(self, as_read: str | None) -> None:
        """Whatever else was typed in it, such as beside the marking guide, stays in a copy."""
        if self.has_unread_marks() and file_hash(self.out / SHEET_NAME) == as_read:
            self.write(f"sheets/{as_read}.csv", (self.out / SHEET_NAME).read_bytes())
            self._remove(SHEET_NAME)

    def adopt(self, students: list[str], unedited_sheet: str | None) -> None:
        """Take over files that were written with no stamp. The next look removes them."""
        self._keep(revision="", students=students, sheet=unedited_sheet)

    def _draft(self) -> Path:
        return self.out / f".{secrets.token_hex(8)}.partial"

    def _stamp(self) -> Stamp:
        with suppress(FileNotFoundError, ValidationError):
            return Stamp.model_validate_json((self.out / STAMP_NAME).read_bytes())
        return Stamp()

    def _keep(self, **changes: object) -> None:
        stamp = self._stamp().model_copy(update=changes)
        write_atomically(self.out / STAMP_NAME, stamp.model_dump_json())

    def _remove(self, *names: str) -> None:
        for name in names:
            path = self.out / name
            try:
                path.unlink(missing_ok=True)
            except (IsADirectoryError, PermissionError):
                # Renamed first, so that no half of it is ever seen.
                shutil.rmtree(path.rename(self._draft()))


def page_of(standing: Standing) -> str:
    """The student's feedback page. The same standing always gives the same text."""
    from autograder.reports.html import feedback_page  # Jinja is slow to load.

    return feedback_page(standing.result, standing.explanations)


def _revision_of(state: ClassState) -> str:
    return f"{state.records.last_change.revision} {state.records.changed_at.isoformat()}"


def _same_gradings(before: ClassState, after: ClassState, student: str) -> bool:
    graded = before.records.values("grading", student) is after.records.values("grading", student)
    return graded and before.work_of(student).grading is after.work_of(student).grading


def _page_of(student: str) -> str:
    return f"students/{student}/feedback.html"


def _quiz_of(student: str) -> str:
    return f"quiz/{student}.html"


def _sheet(state: ClassState, student: str) -> tuple[str, Sheet] | None:
    """All that the student's quiz page shows."""
    if not (quiz := state.quiz_of(student)):
        return None
    return state.policy.assignment.title, Sheet(student, state.work_of(student).name, quiz)


def _work_of(student: str) -> list[str]:
    own = [f"students/{student}/{name}" for name in ("result.json", "candidates")]
    return own + [f"{folder}/{student}" for folder in ("sources", "attempts", "pictures")]


def _everything(state: ClassState) -> Iterator[tuple[str, Callable[[], Content]]]:
    files = state.database.files
    for student in state.students:
        if not (versions := state.versions_of(student)):
            continue
        *earlier, grading = versions
        result, candidates, sources, attempts, pictures = _work_of(student)
        yield _page_of(student), partial(_page, state, student)
        yield result, partial(_result_file, state, grading)
        if grading.candidates:
            numbered = enumerate(grading.candidates.items(), start=1)
            copies = {f"{n}_{_safe_name(path)}": file for n, (path, file) in numbered}
            yield candidates, partial(files, copies)
        if grading.files:
            yield sources, partial(files, grading.files)
        if earlier:
            yield attempts, partial(_attempt_files, state, earlier)
        paths = (picture_paths(student, grading, question) for question in grading.pictures)
        if inside := {p.removeprefix(f"{pictures}/"): f for own in paths for p, f in own.items()}:
            yield pictures, partial(files, inside)
    yield from _quiz_pages(state)
    view = cache(partial(ClassView, state))
    if state.policy.questions:
        yield SHEET_NAME, partial(sheet_text, state)
    yield PAGE_NAME, lambda: class_page(view())
    yield GRADES_NAME, lambda: grades_table(view())


def _quiz_pages(state: ClassState) -> Iterator[tuple[str, Callable[[], Content]]]:
    """The folder has no answer in it, so that it can be handed out."""
    page = partial(quiz_page, state.policy.assignment.title)
    sheets = [sheet for _, sheet in filter(None, (_sheet(state, s) for s in state.students))]
    for sheet in sheets:
        yield _quiz_of(sheet.student), partial(page, [sheet], with_answers=False)
    if sheets:
        yield QUIZZES_NAME, partial(page, sheets, with_answers=False)
        yield ANSWERS_NAME, partial(page, sheets, with_answers=True)


def _page(state: ClassState, student: str) -> str:
    return page_of(state.standing(student))


def _result_file(state: ClassState, grading: Grading) -> bytes:
    result = state.database.result(grading.result).model_dump(mode="json")
    return f"{json.dumps(result, indent=1)}\n".encode()


def _attempt_files(state: ClassState, gradings: list[Grading]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for number, grading in enumerate(gradings, start=1):
        sources = state.database.files(grading.files)
        files |= {f"{number:04}/sources/{name}": file for name, file in sources.items()}
        files[f"{number:04}/result.json"] = _result_file(state, grading)
    return files


def _safe_name(path: str) -> str:
    return re.sub(r"[^\w.-]", "_", PurePosixPath(path).name)[-50:]
