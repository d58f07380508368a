"""Feedback for each slip, once the points are settled. None of it changes a point."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial

from autograder.common.compare import Mismatch
from autograder.course import Course
from autograder.judge.cases.recording import SuiteCheck
from autograder.judge.cases.reference import reference_of
from autograder.judge.feedback.culprits import Culprits
from autograder.judge.feedback.experiments import Lab
from autograder.judge.feedback.lesson import Lesson
from autograder.judge.feedback.memory import try_memory
from autograder.judge.feedback.oracle import Oracle
from autograder.judge.feedback.public_cases import (
    Subject,
    hidden_inputs,
    input_of,
    public_checks,
    subject_of,
)
from autograder.judge.modules.accounts import Account
from autograder.judge.modules.blame import Blame
from autograder.judge.modules.failures import Caller
from autograder.judge.modules.grader import ModuleGrader
from autograder.judge.modules.slips import sum_up
from autograder.results import Check, Result, Slip

_NOT_TAUGHT = ("not_attempted", "blocked")


class Explainer:
    def __init__(self, course: Course) -> None:
        self._course, self._oracle = course, Oracle(reference_of(course))

    def explain(
        self,
        grader: ModuleGrader,
        modules: Sequence[tuple[Sequence[SuiteCheck], Sequence[Check]]],
        result: Result,
    ) -> None:
        """`modules` has each graded module's checks, and what they came to."""
        for checks, results in modules:
            module = checks[0].blank.part
            for account in (a for a in grader.accounts if a.name.module == module):
                public = partial(public_checks, self._course, module)
                result.staff_notes += self.teach(grader, account, public, results, checks)
            with _noting_faults(result.staff_notes):
                try_memory(grader, checks, results)

    def teach(
        self,
        caller: Caller,
        account: Account,
        public: Callable[[], Sequence[SuiteCheck]],
        results: Sequence[Check],
        hidden: Sequence[SuiteCheck],
    ) -> list[str]:
        """Rewrites the account's slips in `results`. Returns notes for staff."""
        notes, sources = list[str](), caller.sources
        with _noting_faults(notes), closing(self._oracle):
            blames = [blame for blame in account.slips if _is_teachable(account, blame)]
            if blames and account.is_ordinary:
                self._teach_by_calls(caller, account, blames, results, hidden)
            elif blames:
                checks = (c for c in public() if c.function == account.name.name and not c.key)
                lab = Lab(caller, account, subject_of(*checks), self._oracle, hidden_inputs(hidden))
                _rewrite(account, blames, Lesson(caller, account, lab), results)
        for blame, slips in account.slips.items():
            for slip in slips:
                slip.excerpt = slip.excerpt or sources.excerpt(account.name, slip.location)
                slip.key = account.paid_as.get(blame, slip).key
        for check in results:
            sum_up(check)
        return notes

    def _teach_by_calls(
        self,
        caller: Caller,
        account: Account,
        blames: Sequence[Blame],
        results: Sequence[Check],
        hidden: Sequence[SuiteCheck],
    ) -> None:
        """An ordinary test has no public version. Its own calls are shrunk until they are new."""
        culprits = Culprits(caller, account, [c for c in hidden if c.key], self._oracle)
        failed = [c for c, result in zip(hidden, results, strict=True) if result.slips]
        for shown in culprits.accounts(blames, failed):
            secret = {input_of(case) for case in culprits.hidden_cases() if not case.is_shown}
            lab = Lab(caller, shown, Subject(shown.checks), self._oracle, secret)
            for blame, slips in shown.slips.items():
                if isinstance(fault := blame.failures[0].fault, Mismatch):
                    name = blame.failures[0].case.steps[-1].name
                    # For when no example can be shown. These words hold nothing of the input.
                    slips[0].message += f" It goes wrong in `{name}`. {fault.summary}"
            _rewrite(shown, list(shown.slips), Lesson(caller, shown, lab), results)
            for slip in (s for slips in shown.slips.values() for s in slips):
                if account.checks[0].function not in ("", shown.name.name):
                    slip.message = f"This test uses {shown.name.name} too. {slip.message}"
            for blame, slips in shown.slips.items():
                method = blame.failures[0].case.steps[-1].name
                for slip in slips if method != shown.name.name and method[0] != "_" else ():
                    slip.title, slip.key = f"{method} {slip.title}", f"{slip.key}:{method}"
        _join_by_place([slip for slips in account.slips.values() for slip in slips])


@contextmanager
def _noting_faults(notes: list[str]) -> Iterator[None]:
    try:
        yield
    except Exception:  # The points are settled; only the feedback is poorer.
        notes.append(f"Feedback is incomplete. {traceback.format_exc()}")


def _join_by_place(slips: Sequence[Slip]) -> None:
    """An exception from one line is one cause, whether or not each test could show it."""
    for slip in slips:
        alike = (s for s in slips if s.example and s.location and s.location == slip.location)
        if other := next(alike, None):
            slip.key, slip.title = other.key, other.title


def _is_teachable(account: Account, blame: Blame) -> bool:
    is_late = getattr(blame.failures[0].fault, "kind", "") in ("deadline", "idle", "garbled")
    slip = account.slips[blame][0]
    return slip.outcome not in _NOT_TAUGHT and not (is_late or slip.caused_by)


def _rewrite(
    account: Account, blames: Sequence[Blame], lesson: Lesson, results: Sequence[Check]
) -> None:
    first_of: dict[str, Slip] = {}
    for blame in blames:
        slips = account.slips[blame]
        own, *others = lesson.slips_for(blame)
        if own.mistake:  # One mistake is one cause, however many rules it breaks.
            first = first_of.setdefault(f"{own.mistake} {own.hint}", own)
            own.key, own.title = first.key, first.title
        for slip in slips:
            vars(slip).update(vars(own) | {"points": slip.points})
        home = next(check for check in results if any(slip is slips[0] for slip in check.slips))
        home.slips += [other.model_copy(update={"points": 0}) for other in others]
