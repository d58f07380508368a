"""The rows that nobody decides: the course as it was applied, uploads, gradings and the roster."""

from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from pydantic import BaseModel

from autograder.classroom.store.values import Item
from autograder.common.uploads.file_texts import plain_name
from autograder.course.description import Scheme
from autograder.course.master import Question
from autograder.course.settings import LateTerms, Reveal
from autograder.platforms.people import Person
from autograder.platforms.records import Student
from autograder.results import Sealed

# What a result depends on besides the work, as staff would call it.
GRADED_WITH = {
    "rubric": "rubric",
    "seed": "seed",
    "limits": "limits",
    "corpus": "corpus",
    "plugins": "test labels or a part's settings",
}


class Key(BaseModel, frozen=True):
    """What work is graded with. None is not known. The seed is kept only as a hash.

    `tasks` are those that the judge looks at, and `given` those that the course writes itself.
    """

    rubric: str
    seed: str | None = None
    limits: str | None = None
    corpus: str | None = None
    plugins: str | None = None
    tasks: tuple[str, ...] = ()
    given: tuple[str, ...] = ()

    def changes_to(self, other: "Key") -> list[str]:
        """The names in GRADED_WITH that are known to differ."""
        pairs = ((name, getattr(self, name), getattr(other, name)) for name in GRADED_WITH)
        return [name for name, old, new in pairs if old != new and None not in (old, new)]


class Policy(BaseModel):
    """The course as it was applied: all that a standing needs of it.

    `signature` covers the files that it was read from. `extensions` is that file's hash.
    """

    signature: str
    key: Key
    assignment: Scheme
    questions: list[Question]
    guide_items: list[Item] = []
    late: LateTerms | None
    extensions: str | None
    reveal: Reveal
    terms: str


class Setup(BaseModel):
    """Where the class's files lie, and what staff said on the command line. `place` is OUT."""

    place: Path | None = None
    course: Path | None = None
    data: Path | None = None
    text_column: str | None = None
    label_column: str | None = None
    inputs: list[Path] = []
    assignment: str | None = None
    allow_unconfined: bool = False


class StoredFile(NamedTuple):
    """A file by its path in an upload. One with no `hash` was not kept, for the `problem`."""

    path: str
    age: int
    size: int
    hash: str | None
    problem: str = ""


class Attempt(BaseModel):
    """One upload, as the class keeps it.

    `origin` says who brought it: the student's own platform, a folder beside that, or staff.
    Uploads that came in one batch share an `arrival`, and `source` is their input.
    `digest` tells the upload as it came. Of some, only the graded `work` is known, and they have
    none. `stands_for` names such an attempt, once the upload itself has been found.
    `terms` are those of the release that it was done on. `saved` dates its newest file.
    """

    id: str
    student: Student
    origin: Literal["platform", "beside", "staff"] = "platform"
    source: str = ""
    arrival: int = 0
    received: datetime
    saved: float = 0
    digest: str | None = None
    files: list[StoredFile] = []
    notes: list[str] = []
    problem: str | None = None
    terms: str | None = None
    work: str | None = None
    stands_for: str | None = None
    is_result_only: bool = False

    @cached_property
    def code(self) -> list[StoredFile]:
        return [f for f in self.files if ".py" in f.path.lower() or ".ipynb" in f.path.lower()]

    @cached_property
    def names(self) -> set[str]:
        """Of the code, as the assignment would call it."""
        return {plain_name(PurePosixPath(file.path).name) for file in self.code}


class Grading(BaseModel):
    """What some of a student's attempts were read as, and the automatic result.

    `layers` are those attempts, newest first, each with the paths that staff chose in it. Unless
    it `is_whole`, an older attempt could add files. `work` names the student's own files,
    `submission` all that the judge got, and `machine` the environments and our reader of uploads.
    `result`, and each file, candidate and picture, is a hash. `illustrated` has the text of each
    answer with pictures, under the names that they have here.
    """

    layers: list[tuple[str, list[str]]]
    is_whole: bool
    key: Key
    machine: tuple[str, str] = ("", "")
    work: str
    submission: str | None = None
    result: str
    sealed: Sealed = Sealed()
    files: dict[str, str] = {}
    candidates: dict[str, str] = {}
    pictures: dict[str, dict[str, str]] = {}
    illustrated: dict[str, str] = {}


class Roster(BaseModel):
    """`layout` names the platform that wrote it. `groups` has an id of each member, by group."""

    layout: str = "plain"
    people: list[Person] = []
    groups: dict[str, list[str]] = {}

    @cached_property
    def times(self) -> dict[str, str]:
        """Of submission, as they were written, by the platform's id."""
        return {person.platform_id: person.submitted for person in self.people}


class Gradebook(BaseModel):
    """A platform's export that staff gave. `file` is its hash, and `seen` when that was saved."""

    name: str
    file: str
    seen: datetime | None = None
    column: str | None = None
    out_of: float | None = None
