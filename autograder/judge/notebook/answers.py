"""One notebook's way: find the answers, call them on the visible cases, then on the hidden ones."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from autograder.common.compare import Mismatch
from autograder.common.notebook.cells import Cell, UnreadableNotebook, read_cells
from autograder.common.notebook.code_answers import CodeAnswers, Program
from autograder.course import Course
from autograder.course.layout import given_code
from autograder.course.master import Exercise
from autograder.judge.cases.recording import SuiteCheck
from autograder.judge.cases.rehearsal import Rehearsal
from autograder.judge.feedback.explainer import Explainer
from autograder.judge.modules import slips
from autograder.judge.modules.accounts import Account
from autograder.judge.modules.blame import Blame
from autograder.judge.modules.failures import Caller
from autograder.judge.modules.sources import Name
from autograder.judge.notebook.asserts import CellTests
from autograder.judge.notebook.expectations import check_of, module_for
from autograder.judge.notebook.feedback import in_cells
from autograder.judge.notebook.ordinary import OrdinaryCells
from autograder.judge.written import written_answers
from autograder.results import Check, Feedback, Outcome
from autograder.sandbox.protocol.messages import CallError, Step
from autograder.sandbox.trusted.session import Session

_MOST_ITEMS = 10_000


@dataclass
class _Reading:
    """One definition that the student may have meant, as a module in the worker."""

    exercise: Exercise
    module: str
    program: Program
    account: Account

    @property
    def check(self) -> SuiteCheck:
        return self.account.checks[0]


class NotebookGrader:
    """Grades one student's notebook. `files` are those that its sessions need."""

    def __init__(
        self, course: Course, files: Mapping[str, bytes], rehearsal: Rehearsal | None = None
    ) -> None:
        self.files = files
        self.checks: list[Check] = []
        self.written_answers: dict[str, str] = {}
        self.notes: list[str] = []
        self.staff_notes: list[str] = []
        self._course = course
        self._exercises = [e for e in course.master.exercises if not e.is_ordinary]
        self._readings: list[_Reading] = []
        self._rehearsal = rehearsal or Rehearsal()
        self._ordinary: OrdinaryCells | None = None

    def grade(
        self,
        new_session: Callable[[Mapping[str, bytes]], Session],
        explainer: Explainer | None = None,
        reveal: bool = False,
    ) -> None:
        """`reveal` is for staff only: it shows a failed hidden case in full."""
        course, name = self._course, self._course.assignment.notebook or ""
        if name not in self.files:
            return self._end_all("blocked", f"{name} was not handed in.")
        try:
            cells = read_cells(self.files[name])
            answers, tests = CodeAnswers(cells, course.master.outline), CellTests(course, cells)
        except UnreadableNotebook as error:
            return self._end_all("error", f"{name} cannot be read: {error}.")
        self._readings = [
            self._reading(exercise, module_for(exercise.function, number), program)
            for exercise in self._exercises
            for number, program in enumerate(answers.programs(exercise.function))
        ]
        sources = [*(reading.program.source for reading in self._readings), *tests.sources.values()]
        self.files = given_code(course.assignment, course.layout, sources) | dict(self.files)
        with new_session(self.files) as session:
            caller = self._caller(session)
            self.notes = list(dict.fromkeys([*self._duplicates(cells), *self._run(caller)]))
            self.checks = [
                self._check_of(exercise, answers, caller, explainer, reveal)
                for exercise in self._exercises
            ]
            if tests.exercises:
                self._ordinary = OrdinaryCells(course, tests, self._rehearsal)
                self.checks += self._ordinary.grade(session, answers, explainer, reveal)
                self.staff_notes += self._ordinary.staff_notes
        self.written_answers = written_answers(course.master, cells)
        self.checks += self._written_checks()

    def written_but_failing(self) -> bool:
        return bool(self._failing() or (self._ordinary and self._ordinary.failed))

    def _failing(self) -> list[_Reading]:
        lost = {check.function for check in self.checks if check.outcome != "passed"}
        return [reading for reading in self._readings if reading.exercise.function in lost]

    def any_failure_passes_in(self, session: Session) -> bool:
        """Each failed case again, in another environment's session."""
        caller = self._caller(session)
        accounts = (reading.account for reading in self._failing())
        if any(caller.passes_any(account.checks, account.failures) for account in accounts):
            return True
        return bool(self._ordinary and self._ordinary.any_failure_passes_in(session))

    def _reading(self, exercise: Exercise, module: str, program: Program) -> _Reading:
        check = check_of(self._course, exercise, self._course.settings.seed, module)
        account = Account(Name(exercise.part, exercise.function), [check], {})
        return _Reading(exercise, module, program, account)

    def _caller(self, session: Session) -> Caller:
        sources = {reading.module: reading.program.source for reading in self._readings}
        for module, source in sources.items():
            session.define(module, source)
        encoded = {module: source.encode(errors="replace") for module, source in sources.items()}
        return Caller(self._course, session, {**session.files, **encoded})

    def _run(self, caller: Caller) -> list[str]:
        """Returns the notes on what was skipped or printed, as far as that is safe."""
        # A session reports skipped statements only until its worker is first called.
        if loads := [Step(reading.module, "__name__") for reading in self._readings]:
            with suppress(CallError):
                caller.session.call(loads)
        self._try(caller, is_shown=True)
        # From here on, whatever the worker says could quote a hidden input.
        notes = [*self._skips(caller.session), *_warnings(caller.session)]
        self._try(caller, is_shown=False)
        return notes

    def _try(self, caller: Caller, is_shown: bool) -> None:
        for reading in self._readings:
            failures = reading.account.failures
            if not any(failure.is_fatal for failure in failures.values()):
                cases = [case for case in reading.check.cases if case.is_shown == is_shown]
                failures |= caller.run_in_full([replace(reading.check, cases=cases)])

    def _check_of(
        self,
        exercise: Exercise,
        answers: CodeAnswers,
        caller: Caller,
        explainer: Explainer | None,
        reveal: bool,
    ) -> Check:
        """The reading that loses least counts."""
        course, blank = self._course, self._course.master.blank_check(exercise)
        readings = [reading for reading in self._readings if reading.exercise is exercise]
        if not readings:
            words = _absence(exercise.function, answers)
            return blank.model_copy(update=words.feedback() | {"rule": blank.rule})
        if not all(reading.account.failures for reading in readings):
            return slips.passed(blank)
        for reading in readings:
            reading.account.assess()
        reading = min(readings, key=lambda reading: reading.account.price(course))
        account, result = reading.account, slips.passed(blank)
        account.charge(course, {reading.check: result}, partial(self._words, reading, caller))
        if explainer and not reading.program.definition.statement.broken:
            public = [check_of(course, exercise, "public", reading.module)]
            self.staff_notes += explainer.teach(
                caller, account, lambda: public, [result], account.checks
            )
        slips.sum_up(result)
        if reveal:
            failure = next(iter(account.failures.values()))
            slips.describe(course, result, failure, caller.files, _MOST_ITEMS)
        for words in (result, *result.slips):
            in_cells(words, reading.module, reading.program, course.assignment.notebook or "")
        return result

    def _words(self, reading: _Reading, caller: Caller, blame: Blame) -> Feedback:
        fault, words = blame.failures[0].fault, Feedback(rule=self._course.cite(blame.rule) or None)
        if isinstance(fault, Mismatch):
            words.outcome, words.message = fault.outcome, fault.summary
            return words
        slips.report_error(self._course, words, fault, caller.files)
        # Only if the worker's Python could not parse the definition either.
        message = reading.program.definition.syntax_error(reading.exercise.function)
        if message and (fault.kind == "missing" or "SyntaxError" in fault.classes):
            return Feedback(outcome="error", message=message)
        return words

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
        for exercise in self._exercises:
            for name in (exercise.function, f"test_{exercise.function}"):
                if (count := copies[name]) > 1:
                    yield f"The notebook has {count} copies of the cell {name}. It counts once."

    def _skips(self, session: Session) -> Iterator[str]:
        """A definition's own syntax error is its check's message, and needs no note."""
        programs = {
            reading.module: reading.program
            for reading in self._readings
            if not (reading.account.failures and reading.program.definition.statement.broken)
        }
        for file, line, reason in session.skips.values():
            if file in programs and (found := programs[file].locate(line)):
                yield f"In the notebook, {found} was skipped because {reason.removesuffix('.')}."


def _absence(function: str, answers: CodeAnswers) -> Feedback:
    if syntax_error := answers.syntax_error_in(function):
        return Feedback(outcome="error", message=syntax_error)
    if answers.is_stub(function):
        return Feedback(outcome="not_attempted", message="It is not written yet.")
    return Feedback(outcome="not_attempted", message=f"No cell defines {function}. Was it renamed?")


def _warnings(session: Session) -> Iterator[str]:
    """A progress bar goes to the same stream, and is no warning."""
    if found := re.search(r"\w*Warning: .*", session.usage.warned.decode(errors="replace")):
        yield f"The notebook's answers gave a warning, which costs nothing: {found[0][:300]}"
