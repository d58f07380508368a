"""The checks of a notebook's ordinary test cells, with their slips and feedback."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from autograder.common.compare import Mismatch
from autograder.common.notebook.code_answers import CodeAnswers
from autograder.course import Course
from autograder.course.master import Exercise
from autograder.judge.cases.recording import SuiteCheck
from autograder.judge.cases.reference import reference_of
from autograder.judge.cases.rehearsal import Observed, Rehearsal
from autograder.judge.feedback.explainer import Explainer
from autograder.judge.live.running import Ending
from autograder.judge.modules import slips
from autograder.judge.modules.accounts import Account
from autograder.judge.modules.blame import Blame
from autograder.judge.modules.failures import Caller
from autograder.judge.modules.sources import Name
from autograder.judge.notebook.asserts import MODULE, CellTests, with_visible_line
from autograder.judge.notebook.expectations import answers_in, module_for
from autograder.judge.notebook.feedback import in_cells
from autograder.results import Check, Feedback
from autograder.rounding import rounded
from autograder.sandbox.trusted.session import Session
from autograder.text import out_of


class OrdinaryCells:
    """`failed` are the cells that lost points in code that was written."""

    def __init__(self, course: Course, tests: CellTests, rehearsal: Rehearsal) -> None:
        self._course, self._tests, self._rehearsal = course, tests, rehearsal
        self.failed: list[str] = []
        self.staff_notes: list[str] = []

    def grade(
        self, session: Session, answers: CodeAnswers, explainer: Explainer | None, reveal: bool
    ) -> list[Check]:
        endings, _ = self._tests.endings(session, self._rehearsal)
        checks = []
        for exercise in self._tests.exercises:
            ending = with_visible_line(exercise, endings[exercise.cell_id])
            checks.append(check := slips.passed(self._course.master.blank_check(exercise)))
            if ending.fault:
                self._charge(check, exercise, ending, session, answers, explainer)
            elif ending.score is not None and ending.score < exercise.points:
                check.score, check.outcome = rounded(ending.score), "failed"
                check.message = f"Its test cell gives {out_of(check.score, check.max_score)}."
            if reveal and ending.fault:
                check.message = f"Line {ending.place[1]}: {ending.fault.detail}"
            if check.outcome not in ("passed", "not_attempted") or (ending.fault and session.skips):
                self.failed.append(exercise.cell_id)
        return checks

    def any_failure_passes_in(self, session: Session) -> bool:
        endings = self._tests.endings(session, self._rehearsal)[0] if self.failed else {}
        return any(not endings[cell].fault for cell in self.failed)

    def _charge(
        self,
        result: Check,
        exercise: Exercise,
        ending: Ending,
        session: Session,
        answers: CodeAnswers,
        explainer: Explainer | None,
    ) -> None:
        """An example runs by itself, so it gets just the statements that its calls need."""
        course, module, key = self._course, module_for(exercise.function, 0), exercise.cell_id
        calls = self._rehearsal.calls.get(key, [])
        names = sorted({s.name for call in calls for s in call.steps if s.owner == MODULE})
        theirs, ours = answers.program_for(names), answers_in(course).program_for(names)
        sources = dict(self._tests.sources)
        check = SuiteCheck(course.master.blank_check(exercise), False)
        check.make_ordinary(key)
        if theirs and ours:
            reference_of(course).define(module, ours.source)
            session.define(module, sources.setdefault(module, theirs.source))
            check.rehearsal = Rehearsal(calls={key: [_made_in(module, call) for call in calls]})
        encoded = {name: source.encode(errors="replace") for name, source in sources.items()}
        caller = Caller(course, session, {**session.files, **encoded})
        name = Name(exercise.part, exercise.function)
        account = Account(name, [check], caller.failures_in({check: ending}))
        account.assess()
        account.charge(course, {check: result}, partial(self._words, caller.files))
        if explainer:
            self.staff_notes += explainer.teach(caller, account, list, [result], [check])
        for words in (result, *result.slips):
            if theirs:
                in_cells(words, module, theirs, course.assignment.notebook or "")
            words.location = (
                words.location if words.location and "." in words.location.file else None
            )

    def _words(self, files: Mapping[str, bytes], blame: Blame) -> Feedback:
        words, fault = Feedback(), blame.failures[0].fault
        if isinstance(fault, Mismatch):
            words.outcome, words.message = fault.outcome, fault.summary
        else:
            slips.report_error(self._course, words, fault, files)
        return words


def _made_in(module: str, call: Observed) -> Observed:
    steps = (replace(step, owner=module) if step.owner == MODULE else step for step in call.steps)
    return Observed(tuple(steps), call.position)
