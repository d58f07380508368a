"""Finding a class's course file, and applying it whenever it has been edited."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from autograder.classroom.book import Book
from autograder.classroom.grades.lateness import read_extensions
from autograder.classroom.grades.reveal import may_reveal
from autograder.classroom.grades.state import ClassState
from autograder.classroom.people.matching import Directory, Matching
from autograder.classroom.store.database import Database, Row, content_hash
from autograder.classroom.store.facts import Key, Policy, Roster, Setup
from autograder.classroom.store.values import Item
from autograder.course import Course, load_course
from autograder.course.description import Scheme
from autograder.course.guide_items import guide_items
from autograder.course.master import QUIZ_QUESTION
from autograder.course.rubric import rubric_files
from autograder.course.settings import LateTerms, read_settings
from autograder.course.terms import terms_of
from autograder.errors import SetupError
from autograder.storage import file_hash, hash_of
from autograder.tables.reading import table_bytes


@dataclass(frozen=True)
class Named:
    """What staff say on a command line, in place of what the class remembers."""

    course: Path | None = None
    data: Path | None = None
    text_column: str | None = None
    label_column: str | None = None


class CourseWatch:
    """Keeps a class's policy in line with its course file. With that gone, the last one stands."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._files: list[Path] = []
        self._seen: object = None
        self.course: Course | None = None

    def current(self, named: Named | None = None) -> ClassState:
        state = self._book.latest()
        if named or self._seen != self._signs(state):
            state = self._apply(state, named or Named())
        if _is_time_to_reveal(state):
            self._book.add([Row("clock", "", "", datetime.now(UTC).isoformat())])
            state = self._book.latest()
        return state

    def _apply(self, state: ClassState, named: Named) -> ClassState:
        out = self._book.out
        setup = followed(state.records.setup, out, state.policy.key.seed)
        if not named.course and setup.course and not setup.course.is_file():
            self.course, self._files = None, [setup.course]
            self._seen = self._signs(state)
            return state
        course = course_for(setup, named)
        files = files_behind(course)
        as_read = list(map(_revision_of, files))
        policy = policy_of(course, state.database, state.policy)
        self._book.add(
            [Row("setup", "", "", with_course(setup, out, course)), Row("policy", "", "", policy)]
        )
        state, self.course, self._files = self._book.latest(), course, files
        self._seen = state.records.setup, policy.signature, as_read
        return state

    def _signs(self, state: ClassState) -> object:
        return state.records.setup, state.policy.signature, list(map(_revision_of, self._files))


def followed(setup: Setup, out: Path, seed: str | None) -> Setup:
    """A course file that was moved or copied along with the class is found beside it.

    Its seed must be the class's. No input is looked for in this way, since nothing could show
    that it is the same one.
    """
    here = out.resolve()

    def beside(path: Path) -> Path:
        return (here / os.path.relpath(path, setup.place or here)).resolve()

    if setup.course and (found := beside(setup.course)) != setup.course and found.is_file():
        with suppress(SetupError):
            if seed in (None, hash_of(read_settings(found).seed)):
                data = setup.data and beside(setup.data)
                data = data if data and data.exists() else setup.data
                return setup.model_copy(update={"place": here, "course": found, "data": data})
    return setup


def with_course(setup: Setup, out: Path, course: Course) -> Setup:
    """Of the corpus, only what the course file does not say, so that an edit of it still counts."""
    used = course.settings
    written = read_settings(used.path) if used.path else used
    data = used.data if used.data != written.data else None
    update = {"place": out.resolve(), "course": used.path, "data": data}
    columns = {
        name: getattr(used, name) if data or getattr(used, name) != getattr(written, name) else None
        for name in ("text_column", "label_column")
    }
    return setup.model_copy(update=update | columns)


def course_for(setup: Setup, named: Named) -> Course:
    """As staff name it, or else the class's own. A class that has none takes the default."""
    if not named.course and setup.course and not setup.course.is_file():
        raise gone(setup)
    course = load_course(named.course or setup.course, for_grading=False)
    course = course.with_data(setup.data, setup.text_column, setup.label_column)
    course = course.with_data(named.data, named.text_column, named.label_column)
    if named.data or named.text_column or named.label_column:
        _ = course.corpus  # A mistyped one must not be remembered.
    return course


def gone(setup: Setup) -> SetupError:
    return SetupError(
        f"The class uses the course file {setup.course}, which is gone. Put it back, or name its "
        "new place.",
        "--course",
    )


def _is_time_to_reveal(state: ClassState) -> bool:
    """Whether a student's deadline has passed since the class last noted the time."""
    policy, noted = state.policy, state.records.value("clock")
    times = (noted and datetime.fromisoformat(noted), datetime.now(UTC))
    if not (policy.late and may_reveal(policy.reveal, policy.late, None, times[1])):
        return False
    waiting = (s for s in state.students if any(g.sealed.remarks for g in state.gradings_of(s)))
    return any(
        may_reveal(policy.reveal, policy.late, deadline, times[0])
        != may_reveal(policy.reveal, policy.late, deadline, times[1])
        for deadline in set(map(state.deadline_of, waiting))
    )


def _revision_of(path: Path) -> object:
    with suppress(FileNotFoundError):
        status = path.stat()
        return status.st_ino, status.st_ctime_ns, status.st_size
    return None


def files_behind(course: Course) -> list[Path]:
    """All that a policy is made from."""
    settings, assignment = course.settings, course.assignment
    own = [settings.path, settings.late.extensions if settings.late else None, settings.data]
    others = [*_corpus_files(course), *rubric_files(assignment), *assignment.pages]
    return [*filter(None, own), *others]


def policy_of(course: Course, database: Database, earlier: Policy | None) -> Policy:
    """The `earlier` one if nothing was edited, which spares reading the corpus."""
    settings, assignment = course.settings, course.assignment
    path = settings.late and settings.late.extensions
    extensions = table_bytes(path) if path else None
    corpus = [(file.name, file_hash(file)) for file in _corpus_files(course)]
    said = settings.model_dump(
        exclude={"data": True, "late": {"extensions"}, "assignment": {"folder"}}
    )
    extensions_hash = None if extensions is None else content_hash(extensions)
    signature = hash_of(said, extensions_hash, corpus, course.rubric_version)
    if earlier and earlier.signature == signature:
        return earlier
    if settings.late and extensions is not None:
        # A file that cannot be read is refused before the class keeps it.
        read_extensions(settings.late, Directory([], Roster(), Matching()), extensions)
        database.put([extensions])
    return Policy(
        signature=signature,
        key=_key_of(course, earlier.key if earlier else None),
        assignment=Scheme(**{name: getattr(assignment, name) for name in Scheme.model_fields}),
        questions=[*course.master.questions, *([QUIZ_QUESTION] if assignment.has_quiz else [])],
        guide_items=[
            Item(id=hash_of(q.id, *own)[:8], question=q.id, out_of=q.points, **own._asdict())
            for q in course.master.questions
            for own in guide_items(q.marking_guide, q.points)
        ],
        late=settings.late and LateTerms(**dict(settings.late)),
        extensions=extensions_hash,
        reveal=settings.assignment.reveal,
        terms=terms_of(settings),
    )


def _key_of(course: Course, earlier: Key | None) -> Key:
    """A corpus that is not at hand is taken to be as it was. Nothing can be graded without it."""
    corpus, inputs = (earlier.corpus, earlier.plugins) if earlier else (None, None)
    with suppress(SetupError):
        fingerprint = course.corpus.fingerprint if course.corpus else ""
        from autograder.judge import plugins

        corpus, inputs = fingerprint, hash_of(plugins.inputs(course))
    return Key(
        rubric=course.rubric_version.partition("+")[0],
        seed=hash_of(course.settings.seed),
        limits=hash_of(course.settings.limits.model_dump()),
        corpus=corpus,
        plugins=inputs,
        tasks=tuple(course.graded_tasks),
        given=tuple(sorted(course.assignment.given)),
    )


def _corpus_files(course: Course) -> list[Path]:
    if (data := course.settings.data) is None:
        return []
    return sorted(filter(Path.is_file, data.iterdir() if data.is_dir() else [data]))
