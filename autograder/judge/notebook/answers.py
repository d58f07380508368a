"""One notebook's way: find the answers, call them on the visible cases, then on the hidden ones."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from autograder.common.notebook.cells import Cell, UnreadableNotebook, read_cells
from autograder.common.notebook.code_answers import CodeAnswers, Program
from autograder.course import Course
from autograder.course.layout import given_code
from autograder.course.master import Exercise
from autograder.judge.cases.calls import Case, Observation
from autograder.judge.modules.failures import Failure
from autograder.judge.notebook import feedback
from autograder.judge.notebook.expectations import Cases, Expectation, cases_of
from autograder.judge.written import written_answers
from autograder.results import Check, Feedback, Outcome
from autograder.sandbox.protocol.messages import CallError, Step
from autograder.sandbox.trusted.session import Session


@dataclass
class _Reading:
    """One definition that the student may have meant, as a module in the worker."""

    function: str
    module: str
    program: Program
    cases: Cases
    failed: Case | None = None
    words: Feedback | None = None


class NotebookGrader:
    """Grades one student's notebook. `files` are those that its sessions need."""

    def __init__(self, course: Course, files: Mapping[str, bytes]) -> None:
        self.files = files
        self.checks: list[Check] = []
        self.written_answers: dict[str, str] = {}
        self.notes: list[str] = []
        self._course = course
        self._readings: list[_Reading] = []

    def grade(
        self, new_session: Callable[[Mapping[str, bytes]], Session], reveal: bool = False
    ) -> None:
        """`reveal` is for staff only: it shows a failed hidden case in full."""
        course, name = self._course, self._course.assignment.notebook or ""
        if name not in self.files:
            return self._end_all("blocked", f"{name} was not handed in.")
        try:
            cells = read_cells(self.files[name])
            answers = CodeAnswers(cells, course.master.outline)
        except UnreadableNotebook as error:
            return self._end_all("error", f"{name} cannot be read: {error}.")
        self._readings = [
            _Reading(
                e.function, f"answer {e.function} {n}", program, cases_of(e, course.settings.seed)
            )
            for e in course.master.exercises
            for n, program in enumerate(answers.programs(e.function))
        ]
        sources = (reading.program.source for reading in self._readings)
        self.files = given_code(course.assignment, course.layout, sources) | dict(self.files)
        with new_session(self.files) as session:
            notes = self._run(session, reveal)
        self.notes = list(dict.fromkeys([*self._duplicates(cells), *notes]))
        self.written_answers = written_answers(course.master, cells)
        self.checks = [self._check_of(exercise, answers) for exercise in course.master.exercises]
        self.checks += self._written_checks()

    def written_but_failing(self) -> list[_Reading]:
        lost = {check.function for check in self.checks if check.outcome != "passed"}
        return [reading for reading in self._readings if reading.function in lost]

    def any_failure_passes_in(self, session: Session) -> bool:
        """Each failed case again, in another environment's session."""
        for reading in self.written_but_failing():
            session.define(reading.module, reading.program.source)
            if reading.failed and not reading.failed.fault_in(_observe(session, reading.failed)):
                return True
        return False

    def _run(self, session: Session, reveal: bool) -> list[str]:
        """Returns the notes on what was skipped or printed, as far as that is safe."""
        for reading in self._readings:
            session.define(reading.module, reading.program.source)
        # A session reports skipped statements only until its worker is first called.
        if loads := [Step(reading.module, "__name__") for reading in self._readings]:
            with suppress(CallError):
                session.call(loads)
        for reading in self._readings:
            self._try(reading, reading.cases.visible, session, is_shown=True)
        # From here on, whatever the worker says could quote a hidden input.
        notes = [*self._skips(session), *_warnings(session)]
        for reading in self._readings:
            if not reading.failed:
                self._try(reading, reading.cases.hidden, session, is_shown=reveal)
        return notes

    def _try(
        self, reading: _Reading, expected: Sequence[Expectation], session: Session, is_shown: bool
    ) -> None:
        for case in (expectation.case(reading.module) for expectation in expected):
            answer = _observe(session, case)
            if fault := case.fault_in(answer):
                describe = feedback.on_visible if is_shown else feedback.on_hidden
                reading.words = describe(
                    self._course, Failure(case, answer, fault), reading.program
                )
                reading.failed = case
                return

    def _check_of(self, exercise: Exercise, answers: CodeAnswers) -> Check:
        """It is enough that one reading is right."""
        blank = self._course.master.blank_check(exercise)
        endings = [r.words for r in self._readings if r.function == exercise.function]
        if None in endings:
            return blank.model_copy(update={"outcome": "passed", "score": exercise.points})
        words = next(filter(None, endings), None) or _absence(exercise.function, answers)
        return blank.model_copy(update=words.feedback() | {"rule": words.rule or blank.rule})

    def _written_checks(self) -> Iterator[Check]:
        for question in self._course.master.questions:
            check = question.blank_check()
            if question.id in self.written_answers:
                check.outcome, check.message = "needs_marking", "Staff will mark this answer."
            else:
                check.outcome, check.message = "not_attempted", f"{question.heading} has no answer."
            yield check

    def _end_all(self, outcome: Outcome, message: str) -> None:
        self.checks = self._course.master.blank_checks()
        for check in self.checks:
            check.outcome, check.message = outcome, message

    def _duplicates(self, cells: Sequence[Cell]) -> Iterator[str]:
        copies = Counter(cell.grade_id for cell in cells)
        for exercise in self._course.master.exercises:
            for name in (exercise.function, f"test_{exercise.function}"):
                if (count := copies[name]) > 1:
                    yield f"The notebook has {count} copies of the cell {name}. It counts once."

    def _skips(self, session: Session) -> Iterator[str]:
        """A definition's own syntax error is its check's message, and needs no note."""
        programs = {
            reading.module: reading.program
            for reading in self._readings
            if not (reading.failed and reading.program.definition.statement.broken)
        }
        for file, line, reason in session.skips.values():
            if file in programs and (found := programs[file].locate(line)):
                yield f"In the notebook, {found[0]} was skipped because {reason.removesuffix('.')}."


def _observe(session: Session, case: Case) -> Observation:
    try:
        return session.call(case.steps)
    except CallError as error:
        return error


def _absence(function: str, answers: CodeAnswers) -> Feedback:
    if syntax_error := answers.syntax_error_in(function):
        return Feedback(outcome="error", message=syntax_error)
    if answers.is_stub(function):
        return Feedback(outcome="not_attempted", message="It is not written yet.")
    return Feedback(outcome="not_attempted", message=f"No cell defines {function}. Was it renamed?")


def _warnings(session: Session) -> Iterator[str]:
    if warned := session.usage.warned.decode(errors="replace").strip():
        yield f"The notebook's answers gave a warning, which costs nothing: {warned[:300]}"
