"""The one door to a class. The commands, the desk and the API call it, and hold no rule.

Each verb takes its own lock and returns data. Every refusal is a SetupError that users can read.
The grader and the platforms' clients are loaded only by the verbs that need them.
"""

import copy
import getpass
import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Self

from autograder.classroom import applying, finishing, opening, quizzing
from autograder.classroom.applying import CourseWatch, Named
from autograder.classroom.book import Book, Change, Outcome
from autograder.classroom.exports.feedback_zips import BUNDLE_NAME
from autograder.classroom.exports.folder import PRIVATE_FOLDERS
from autograder.classroom.exports.sheet import SHEET_NAME
from autograder.classroom.finishing import Choices, Finished
from autograder.classroom.grades.moves import Move, moves_between
from autograder.classroom.grades.state import ClassState
from autograder.classroom.people import roster
from autograder.classroom.similarity.report import Ranking
from autograder.classroom.store.database import NAME as DATABASE_NAME
from autograder.classroom.store.database import Row
from autograder.classroom.store.facts import Roster, Setup
from autograder.classroom.store.records import Decision
from autograder.classroom.store.values import EVERYONE
from autograder.classroom.verbs import answering, marking, marks, overrides, settling, times
from autograder.classroom.verbs.sheet_reading import read_sheet
from autograder.classroom.verbs.teams import for_whole_teams
from autograder.classroom.view import ClassView
from autograder.course import Course, require_secret_seed
from autograder.errors import SetupError, Stale
from autograder.results import Check, Result
from autograder.storage import file_hash
from autograder.submission import Submission

if TYPE_CHECKING:
    from autograder.classroom.batch.grading import Summary
    from autograder.classroom.canvas.changes import Plan
    from autograder.classroom.canvas.plan import PushOptions
    from autograder.classroom.canvas.pull import Fetched
    from autograder.classroom.canvas.push import Pushed
    from autograder.judge.grading import Judge

Arguments = ParamSpec("Arguments")


def _verb(
    rows_for: Callable[Concatenate[ClassState, Arguments], list[Row]],
) -> Callable[Concatenate["Classroom", Arguments], Outcome]:
    """A decision is checked against the latest revision, under the lock that stores it."""

    def decide(room: "Classroom", /, *values: Arguments.args, **named: Arguments.kwargs) -> Outcome:
        return room._decide(lambda state: rows_for(state, *values, **named))

    return decide


@dataclass(frozen=True)
class Received:
    inputs: list[Path]
    notes: list[str]


class Classroom:
    """Any thread may use it. With `may_be_new`, the class begins when it first gets some work."""

    def __init__(self, out: Path, named: Named | None = None, *, may_be_new: bool = False) -> None:
        self.out, self._named = out, named or Named()
        self._book = Book(out)
        self._watch = CourseWatch(self._book)
        self._who, self._is_preview = _default_name(), False
        self._previewed: str | None = None
        self._as_opened = ClassState(self._book.database)
        self._returns_as_opened: list[str] = []
        self.is_new = not opening.holds_a_class(out)
        if self.is_new and not may_be_new:
            raise SetupError(f"{out} holds no class. Run `autograder batch` first.")
        if not self.is_new:
            self._returns_as_opened = self._book.exports.for_return()
            opening.require_current_format(self._book, self._named)
            self._as_opened = self._book.latest()
            self._watch.current(self._named)

    def acting(
        self, who: str | None, *, preview: bool = False, previewed: str | None = None
    ) -> Self:
        """`who` signs the decisions. A `preview` stores none, and gives a token to confirm with."""
        other = copy.copy(self)
        other._who, other._is_preview, other._previewed = who or self._who, preview, previewed
        return other

    # Looking

    def state(self) -> ClassState:
        """The class as it is now, with any edit of the course file applied."""
        return self._watch.current()

    def view(self) -> ClassView:
        return ClassView(self.state())

    def course(self) -> Course:
        """The course in full, which only grading needs."""
        if self.is_new:
            self._watch.course = self._watch.course or applying.course_for(Setup(), self._named)
            return self._watch.course
        setup = self.state().records.setup
        if self._watch.course is None:
            raise applying.gone(setup)
        return self._watch.course

    def history(self, student: str | None = None) -> list[Decision]:
        """Oldest first. A student's include those about everyone, and about their rubric items."""
        records = self.state().records
        if student is None:
            return records.decisions
        items = {item for mark in records.values("mark", student).values() for item in mark.items}
        about = (d for d in records.decisions if d.row.student in (student, EVERYONE))
        return [d for d in about if d.row.kind != "item" or d.row.subject in items]

    def past_moves(self, student: str | None = None) -> list[tuple[Row, Move]]:
        return [pair for pair in self._book.moves() if student in (None, pair[1].student)]

    def moves_since_opened(self) -> list[Move]:
        before, now = self._as_opened, self.state()
        has_changed = before.records.last_change != now.records.last_change
        return moves_between(before, now, now.students) if has_changed else []

    def returns_outdated(self) -> list[str]:
        """The files for the platform that a change has removed since the class was opened."""
        return [name for name in self._returns_as_opened if not (self.out / name).exists()]

    def has_returns(self) -> bool:
        return bool(self._book.exports.for_return())

    def has_unread_marks(self) -> bool:
        return self._book.exports.has_unread_marks()

    def is_busy(self) -> bool:
        return self._book.is_busy

    # Deciding

    override = _verb(overrides.override)
    add_credit = _verb(overrides.add_credit)
    remove_override = _verb(overrides.remove_override)
    extend = _verb(times.extend)
    set_time = _verb(times.set_time)
    remove_time = _verb(times.remove_time)
    mark = _verb(marks.mark)
    set_item = _verb(marks.set_item)
    remove_item = _verb(marks.remove_item)
    accept = _verb(answering.accept)
    match = _verb(answering.match)
    undo = _verb(answering.undo)
    use_paths = _verb(settling.use_paths)
    use_attempt = _verb(settling.use_attempt)
    use_input = _verb(settling.use_input)
    unsettle = _verb(settling.unsettle)

    def use_files(self, student: str, path: Path) -> Outcome:
        """A folder, an archive or one file, which joins the student's other files."""
        from autograder.classroom.batch.receiving import added_by_staff

        attempt = added_by_staff(self.state(), self.course(), student, path)
        return self._decide(lambda state: settling.use_files(state, attempt))

    def read_roster(
        self,
        file: Path | None = None,
        groups: Path | None = None,
        matches: Sequence[tuple[str, str]] = (),
        only: bool = False,
    ) -> Outcome:
        """The file's people join the roster, or with `only` take its place."""

        def rows(state: ClassState) -> list[Row]:
            known = Roster() if only and file else state.records.roster
            if file:
                listed = roster.read_roster(file, list(state.students.values()))
                known = roster.joined(known, listed.roster)
            if groups:
                teams = roster.read_groups(groups)
                known = known.model_copy(update={"groups": teams.groups}) if known.people else teams
            found = [Row("roster", "", "", known)] if file or groups else []
            return found + answering.match(state.after(found), matches)

        return self._decide(rows)

    def read_marks(self, sheet: Path | None = None, called: str = "") -> list[str]:
        """The class's own sheet, or a copy. Returns what staff should know."""
        own = self.out / SHEET_NAME
        if not (sheet or own.exists()):
            self.export()
        path, as_read = sheet or own, file_hash(sheet or own)
        source = SHEET_NAME if path.resolve() == own.resolve() else f"a copy, {called or path}"
        lines = self._take_marks(read_sheet(path, self.state()), source)
        with self._book.held():
            self._book.exports.release_sheet(as_read)
        return lines

    def read_formgrader(self, folder: Path) -> list[str]:
        from autograder.classroom import formgrader

        entries, strangers = formgrader.read_marks(self.state(), self.course(), folder)
        lines = self._take_marks(entries, "formgrader")
        if strangers:
            lines.append(f"Marked in formgrader, but not in this class: {', '.join(strangers)}")
        return lines

    # Taking work in, and grading it

    def receive(
        self,
        downloads: Sequence[Path] = (),
        *,
        assignment: str | None = None,
        only: bool = False,
        remember: bool = True,
    ) -> Received:
        """What is new in these and, unless `only`, in the inputs that the class remembers."""
        from autograder.classroom.batch import receiving

        course, out = self.course(), self.out.resolve()
        setup = Setup() if self.is_new else self.state().records.setup
        named = [_as_input(path.resolve(), out) for path in downloads]
        earlier = [] if only else [path for path in setup.inputs if path not in named]
        gone = [path for path in earlier if not (out / path).exists()]
        inputs = [path for path in earlier if path not in gone] + list(dict.fromkeys(named))
        if not inputs and (self.is_new or only):
            raise SetupError("Name the submissions to grade.")
        sources = {
            str(path if remember or path not in named else path.name): out / path for path in inputs
        }
        assignment = assignment or setup.assignment
        with receiving.opened(course, sources, out, assignment) as found:
            self._begin()
            with self._book.one_job():
                notes = receiving.receive(self._book, course, found, only)
                if remember:
                    is_known = not only and set(named) <= set(setup.inputs)
                    self._note(
                        inputs=setup.inputs if is_known else gone + inputs, assignment=assignment
                    )
        notes += [note for download in found.values() for note in download.notes]
        notes += [
            f"{out / path} is gone. The class keeps the work that it had from there."
            for path in gone
        ]
        return Received([out / path for path in inputs], list(dict.fromkeys(notes)))

    def grade(
        self,
        students: Sequence[str] | None = None,
        *,
        jobs: int | None = None,
        allow_unconfined: bool | None = None,
    ) -> "Summary":
        """Whoever has no result for their files and the course as they are now."""
        from autograder.classroom.batch.grading import GradingRun

        with self._book.one_job():
            if allow_unconfined is not None:
                self._note(allow_unconfined=allow_unconfined)
            course, state = self.course_for_grading(), self.state()
            students = list(state.students) if students is None else students
            return GradingRun(self._book, state, course).grade(students, jobs)

    def try_grading(self, allow_unconfined: bool | None = None) -> list[Move]:
        """The totals that `grade` would move. It grades a copy of the class."""
        course = self.course_for_grading().settings
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, DATABASE_NAME).write_bytes(self.state().database.as_bytes())
            trial = Classroom(Path(folder), Named(course.path, course.data))
            trial.grade(allow_unconfined=allow_unconfined)
            return [move for move in trial.moves_since_opened() if move.before != move.after]

    def course_for_grading(self) -> Course:
        course = self.course()
        require_secret_seed(course.settings)
        _ = course.corpus
        return course

    def merge(self, results: Path) -> tuple[list[Result], list[str]]:
        """The results that arrived, and those for whom the earlier one was kept."""
        from autograder.classroom.batch import merge

        arrived = merge.results_in(results, self.course())
        self._begin()
        with self._book.one_job():
            return list(arrived.values()), merge.merge(self._book, self.course(), arrived, results)

    def replay(
        self, submission: Submission, name: str, allow_unconfined: bool = False
    ) -> tuple[list[Check], str]:
        """The checks with this id or function, with their hidden inputs, and what was printed."""
        from autograder.judge import replay

        if not submission.files:
            raise SetupError("The class has no files of this work to run.")
        with self._judge(allow_unconfined) as judge:
            return replay.replay(judge, submission, name)

    def make_quizzes(self, student: str | None = None) -> dict[str, int]:
        """For one student or all. Returns how many questions each has."""
        state = self.state()
        students = [state.directory.require(student)] if student else list(state.students)
        with self._book.one_job():
            quizzing.make_quizzes(self._book, students, self._judge)
        self.export()
        quizzes = {name: self.state().quiz_of(name) for name in students}
        return {name: quiz.size if quiz else 0 for name, quiz in quizzes.items()}

    def compare(self) -> Ranking:
        from autograder.classroom.similarity.comparing import compare_class

        ranking = compare_class(self.state(), self.course().assignment)
        self._book.add([Row("similarity", "", "", ranking)])
        return ranking

    # Giving back

    def export(self) -> None:
        """Write the files in the class's folder that are absent."""
        self.state()
        self._book.export()

    def finish(self, export: Path | None, choices: Choices) -> Finished:
        """The feedback, and the uploads for this export and any other section's."""
        self.state()
        if self.has_unread_marks():
            self.read_marks()
        if export:
            finishing.take_export(self._book, export, choices)
        else:
            finishing.choose_column(self._book, choices)
        if not (gradebooks := list(self.state().records.values("gradebook").values())):
            raise SetupError(
                "Give your platform's export of its gradebook. The class then keeps it."
            )
        return finishing.write_returns(self._book, gradebooks, choices, choices.include_pending)

    def fill_gradebook(
        self, export: Path, choices: Choices, output: Path | None = None
    ) -> Finished:
        if export.resolve() in (
            (output or self.out).resolve(),
            (self.out / "upload.csv").resolve(),
        ):
            raise SetupError(
                f"{export} is the export itself. Give the upload another name.", "--output"
            )
        as_made = bool(self.state().records.value("feedback"))
        had_feedback = (self.out / BUNDLE_NAME).exists()
        gradebook = finishing.take_export(self._book, export, choices)
        # What the export adds to the roster may outdate the feedback, which is then made again.
        feedback = as_made if had_feedback and not (self.out / BUNDLE_NAME).exists() else None
        return finishing.write_returns(self._book, [gradebook], choices, feedback, output)

    def hand_back(self, include_pending: bool = False) -> Finished:
        self.state()
        return finishing.write_returns(self._book, [], Choices(), include_pending)

    def fill_formgrader(self, folder: Path) -> list[str]:
        from autograder.classroom import formgrader

        return formgrader.export_scores(self.state(), self.course(), folder)

    def file(self, name: str, revision: int | None = None) -> tuple[bytes, datetime]:
        """An export or the database, with the time of the last change that it shows."""
        self.export()
        with self._book.held() as state:
            path = self.out / name
            if not path.is_file() or revision not in (None, state.records.last_change.revision):
                raise Stale("The class has changed since that file was made. Make it again.")
            return (
                self._book.database.as_bytes() if name == DATABASE_NAME else path.read_bytes(),
                state.records.changed_at,
            )

    # Canvas

    def pull(self, address: str | None = None) -> "Fetched":
        """Take in the roster and what is new. Without an address, from where the class came."""
        from autograder.classroom.canvas import pull

        linked = pull.address_for(None if self.is_new else self.state(), address)
        course, snapshot = self.course(), pull.snapshot_at(linked)
        self._begin()
        with self._book.one_job():
            fetched = pull.pull(course, self.out, linked, snapshot)
            self._book.add(
                [Row("canvas", "", "", str(linked)), Row("roster", "", "", fetched.roster)]
            )
            if fetched.submissions:
                fetched.lines += self.receive([fetched.folder]).notes
        return fetched

    def plan_push(self, options: "PushOptions") -> "Plan":
        from autograder.classroom.canvas import plan, pull, push

        with self._book.one_job():
            made = plan.make_plan(self.state(), pull.address_for(self.state(), None), options)
            push.note_agreement(self._book, made.up_to_date)
        return made

    def push(self, plan: "Plan") -> "Pushed":
        from autograder.classroom.canvas import push

        with self._book.one_job():
            self.state()
            return push.push(self._book, plan)

    def _decide(self, rows_for: Change) -> Outcome:
        def change(state: ClassState) -> list[Row]:
            return for_whole_teams(state, rows_for(state), self._who)

        self.state()
        if self._is_preview:
            return self._book.preview(change, self._who)
        return self._book.change(change, self._who, self._previewed)

    def _judge(self, allow_unconfined: bool = False) -> "Judge":
        from autograder.classroom.batch.grading import judge_for

        setup = self.state().records.setup
        return judge_for(self.course_for_grading(), setup, self.out, allow_unconfined)

    def _take_marks(self, entries: list[marking.IncomingMark], source: str) -> list[str]:
        lines: list[str] = []

        def rows(state: ClassState) -> list[Row]:
            found, lines[:] = marking.joined(state, entries, source)
            return found

        self._decide(rows)
        return lines

    def _note(self, **changes: object) -> None:
        self._book.add(
            [Row("setup", "", "", self.state().records.setup.model_copy(update=changes))]
        )

    def _begin(self) -> None:
        if self.is_new:
            course = self.course()
            opening.make_private(self.out)
            with self._book.one_job():
                if not opening.holds_a_class(self.out):
                    opening.create(self._book, course)
            self.is_new = False


def _as_input(download: Path, out: Path) -> Path:
    """One inside the class's folder moves with it."""
    if download == out or any(download.is_relative_to(out / name) for name in PRIVATE_FOLDERS):
        raise SetupError(f"Grading into {out} would overwrite {download}. Choose another --out.")
    return download.relative_to(out) if download.is_relative_to(out) else download


def _default_name() -> str:
    try:
        return os.environ.get("AUTOGRADER_USER") or getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "staff"
