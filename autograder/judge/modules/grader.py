"""Scores one submission's modules, a function at a time, so that one slip is paid for once.

A function that fails is tried again with the reference's in place of the broken ones above it.
Lending goes only down that order, so no two functions can pass on each other's answers.
"""

from collections.abc import Sequence
from contextlib import closing
from typing import cast

from autograder.common.compare import Mismatch
from autograder.course import Course
from autograder.judge.cases.calls import Case
from autograder.judge.cases.recording import SuiteCheck
from autograder.judge.cases.reference import reference_of
from autograder.judge.cases.suite_sources import suite_sources
from autograder.judge.live.suites import KnowsTheDevSet
from autograder.judge.modules import slips
from autograder.judge.modules.accounts import Account
from autograder.judge.modules.blame import Blame, name_of
from autograder.judge.modules.call_errors import is_unwritten, source_line
from autograder.judge.modules.failures import Caller, Failure, Failures
from autograder.judge.modules.lending import Lender
from autograder.judge.modules.reference_process import Function, ReferenceProcess
from autograder.judge.modules.sources import Name
from autograder.results import Check, Feedback, Hold, Slip
from autograder.sandbox.protocol.messages import CallError
from autograder.sandbox.trusted.session import Lent, Session

_MOST_HELPERS_TRIED = 3
_MOST_SKIPS_SHOWN = 20
_FRESH_WORKERS = 3


class ModuleGrader(Caller):
    """`failures` holds the checks so far that fail by a fault of their own function."""

    def __init__(self, course: Course, session: Session) -> None:
        super().__init__(course, session)
        self.failures: dict[SuiteCheck, Failure] = {}
        self.accounts: list[Account] = []
        self.excused: list[str] = []
        self._graded: set[Name] = set()
        self._stand_ins: dict[Name, Function | None] = {}
        self._reference = reference_of(course)
        self._process = ReferenceProcess()

    def close(self) -> None:
        self._process.close()

    def grade(self, checks: Sequence[SuiteCheck]) -> list[Check]:
        """Score one module's checks. Modules must come in the handout's order."""
        module, groups = checks[0].blank.part, self._by_function(checks)
        self._graded |= {Name(module, own[0].function) for own in groups}
        if (file := f"{module}.py") not in self.files:
            missing = CallError("missing", file)
            self.failures |= {c: Failure(Case(()), missing, missing) for c in checks}
            message = f"{file} is missing from your submission."
            return [check.blank.model_copy(update={"message": message}) for check in checks]
        results = {check: slips.passed(check.blank) for check in checks}
        failures: Failures = {}
        if not self._passes_a_trial(checks):
            self.session.restart()
            failures = self.run_in_full(checks)
        lender = None
        for own in groups:
            failed = {case: failures[case] for c in own for case in c.cases if case in failures}
            if failed:
                account = Account(Name(module, own[0].function), own, failed)
                lender = self._retry_with_lending(account, lender)
                if self._may_remember(account):
                    account.remembers, lender = self._passes_afresh(account), None
                self._settle(account, results)
        return list(results.values())

    def _by_function(self, checks: Sequence[SuiteCheck]) -> list[list[SuiteCheck]]:
        """In the suite's order, unless it has ordinary tests. Those are priced apart."""
        groups: dict[tuple[str, bool], list[SuiteCheck]] = {}
        uses: dict[str, set[str]] = {}
        for check in checks:
            groups.setdefault((check.function, bool(check.key)), []).append(check)
            uses.setdefault(check.function, set()).update(check.uses)
        if not any(check.key for check in checks):
            return list(groups.values())
        order = suite_sources(self.course).in_order(checks[0].blank.part, uses)
        return sorted(groups.values(), key=lambda own: order.index(own[0].function))

    def _passes_a_trial(self, checks: Sequence[SuiteCheck]) -> bool:
        """Modules share a worker while all goes well. No point is lost, or note missed, by this."""
        if self.failures or self.accounts or self.excused or any(check.key for check in checks):
            return False
        return self.all_pass(checks) and not self.session.has_unreported_skips

    def _retry_with_lending(self, account: Account, current: Lender | None) -> Lender | None:
        """Keeps only the failures that lending does not cure. Returns the worker's lender."""
        if self._is_stub(account):
            return current
        known = len(self._stand_ins)
        lender = self._lender_for(account)
        if len(self._stand_ins) > known:
            current = None
        if not lender.lent:
            return current
        if current and current.functions == lender.functions:
            lender = current
        else:
            self.session.restart(lender.lent)
        lender.borrowed.clear()
        self.allow_more_time(account.name.name)
        self.tests.borrowed = lender.borrowed
        own = account.failures
        failed = (c for c in account.checks if not c.key or c.cases[0] in own)
        again = self.run_in_full(list(failed))
        if lender.borrowed:
            # A caller that makes up for its callee's slip does worse with a right callee.
            is_better = _weight(again) <= _weight(own)
            account.lender = lender if is_better else None
            account.relies_on = [] if is_better else list(lender.borrowed)
            account.failures = {c: (again if is_better else own)[c] for c in own if c in again}
            if any(_words(own[case]) != _words(f) for case, f in account.failures.items()):
                account.altered_by = list(lender.borrowed)
            self.excused += lender.borrowed if _weight(account.failures) < _weight(own) else []
        return lender

    def _lender_for(self, account: Account) -> Lender:
        mentioned, scheme = self.sources.mentions(account.name), account.checks[0].scheme
        # Where one function is the other with its arguments swapped, one of them must be written.
        withheld = {*scheme.same_job} - {a.name.name for a in self.accounts if a.assessment.works}
        if account.is_ordinary:  # Such a test may call other functions itself.
            for used in (Name(*use.split(".")) for check in account.checks for use in check.uses):
                mentioned = mentioned | self.sources.mentions(used) - {account.name.name}
        broken = [check for check in self.failures if check.function in mentioned - withheld]
        lender = Lender(self._reference, broken, self._process)
        others = (other for other in reversed(self.accounts) if other.ordinary_failures)
        payers = {helper: other for other in others for helper in self._helpers_of(other)}
        shared = [helper for helper in self._helpers_of(account) if helper in payers]
        for helper in shared[:_MOST_HELPERS_TRIED]:
            if helper not in self._stand_ins:
                self._stand_ins[helper] = self._stand_in(helper, payers[helper])
        for helper in self.sources.uses(account.name):
            if stand_in := self._stand_ins.get(helper):
                lender.lend(helper, stand_in)
        self._process.prepare(list(lender.functions.values()))
        return lender

    def _helpers_of(self, account: Account) -> list[Name]:
        """The student's own. What a graded callee uses is that callee's affair."""
        return self.sources.uses(account.name, apart_from=self._graded)

    def _stand_in(self, helper: Name, payer: Account) -> Function | None:
        """A usual helper that cures a failure which is already paid for, in this one's place."""
        candidates = payer.checks[0].scheme.helpers
        cases = [failure.case for failure in payer.ordinary_failures[:2]]
        if (
            not candidates
            or payer.is_ordinary
            or any(failure.is_runaway for failure in payer.scored_failures)
        ):
            return None
        self._process.prepare(candidates)
        lender = Lender(self._reference, (), self._process)
        for name, function in payer.lender.functions.items() if payer.lender else ():
            lender.lend(name, function)
        lender.lend(helper, candidates[0])
        self.session.restart(lender.lent)
        for candidate in candidates:
            lender.lend(helper, candidate)
            if any(self.attempt(case, helper.name) is None for case in cases):
                return candidate
        return None

    def _may_remember(self, account: Account) -> bool:
        """Its first call was right, and several later ones were not."""
        wrong = [failure for failure in account.ordinary_failures if not failure.is_fatal]
        return (
            len(wrong) > 1 and not account.is_ordinary and account.cases[0] not in account.failures
        )

    def _passes_afresh(self, account: Account) -> bool:
        for failure in account.ordinary_failures[:_FRESH_WORKERS]:
            self.session.restart(account.lent)
            if self.attempt(failure.case, account.name.name):
                return False
        return True

    def _is_stub(self, account: Account) -> bool:
        return all(
            isinstance(failure.fault, CallError)
            and is_unwritten(failure.fault, self.files)
            and len({frame.function.partition(".")[0] for frame in failure.fault.frames}) <= 1
            for failure in account.failures.values()
        )

    def _settle(self, account: Account, results: dict[SuiteCheck, Check]) -> None:
        if not account.failures:
            return
        through_helpers = {} if account.is_ordinary else self._paid_through_helpers(account)
        account.assess(through_helpers)
        shared = {
            blame.rule
            for earlier in self.accounts
            for blame in earlier.slips
            if earlier.name.module == account.name.module and _is_shared(blame)
        }
        waived = []
        for blame in account.assessment.blames:
            if not blame.is_fatal and (slip := through_helpers.get(name_of(blame.topic))):
                account.paid_as[blame] = slip
            if blame in account.paid_as or (_is_shared(blame) and blame.rule in shared):
                waived.append(blame)
            shared |= {blame.rule} if _is_shared(blame) else set()

        def words_for(blame: Blame) -> Feedback:
            words = Feedback(rule=self.course.cite(blame.rule) or None)
            self.report_fault(words, blame.failures[0].fault, account.name.name)
            if account.is_ordinary and words.outcome == "failed":
                [test] = (c for c in account.checks if c.cases[0] is blame.failures[0].case)
                words.message = f'The test "{test.blank.title}" fails. {words.message}'
            return words

        account.charge(self.course, results, words_for, waived)
        for check in account.checks:
            failed = (account.failures.get(case) for case in check.scored_cases)
            if failure := next(filter(None, failed), None):
                self.failures[check] = failure
        self.accounts.append(account)

    def _paid_through_helpers(self, account: Account) -> dict[str, Slip]:
        """The slips of functions that share a helper with this one, by their topics' names."""
        earlier = [a for a in self.accounts if a.scored_failures and a.assessment.works]
        helpers = set(self._helpers_of(account)) if earlier else set()
        paid: dict[str, Slip] = {}
        for other in earlier:
            common = helpers.intersection(self._helpers_of(other))
            # A callee with arguments of its own cannot be answered for, so it counts as a helper.
            if common := common | ({other.name} if other.name.name in account.relies_on else set()):
                for blame, own in other.slips.items():
                    if not blame.is_fatal and _may_lie_in(common, blame.failures[0]):
                        paid.setdefault(name_of(blame.topic), own[0])
        return paid

    def lent_alone(self, function: str) -> Lent:
        """The reference's in place of this one broken function."""
        broken = [check for check in self.failures if check.function == function]
        return Lender(self._reference, broken, self._process).lent

    def culprit(self, fault: Mismatch | CallError, function: str | None) -> str | None:
        """Another function that failed its own checks, and that the error happened inside."""
        broken = {check.function for check in self.failures} - {function}
        frames = fault.frames if isinstance(fault, CallError) else ()
        inside = (frame.function.partition(".")[0] for frame in reversed(frames))
        return next((name for name in inside if name in broken), None)

    def report_fault(
        self, words: Feedback, fault: Mismatch | CallError, function: str | None = None
    ) -> None:
        """Say how a call on hidden input ended, in our own words only."""
        if isinstance(fault, Mismatch):
            words.outcome, words.message = fault.outcome, fault.summary
            return
        slips.report_error(self.course, words, fault, self.files)
        # An ordinary exception may be the caller's doing, by way of a bad argument.
        is_callees_fault = (
            fault.kind != "raised" or words.outcome == "not_attempted" or not function
        )
        if is_callees_fault and (culprit := self.culprit(fault, function)):
            words.caused_by = culprit
            if words.outcome == "not_attempted":
                words.outcome = "blocked"
                words.message = f"It needs {culprit}, which is not written yet."

    def notes(self) -> list[str]:
        session = self.session
        notes = [
            f"{file}, line {line} was skipped because {reason}. The line: {text}"
            for file, line, reason in sorted(session.skips.values())[:_MOST_SKIPS_SHOWN]
            if (text := source_line(session.files, file, line)) is not None
        ]
        if self.excused:
            names = ", ".join(dict.fromkeys(self.excused))
            notes.append(f"Other functions were checked with a correct {names}, so you pay once.")
        if session.usage.warned:
            notes.append("Your code printed warnings. They cost nothing.")
        return notes

    def holds(self) -> list[Hold]:
        """A list of words with their labels may be honest work, so staff look."""
        found = (c for c, failure in self.failures.items() if type(failure.fault) is KnowsTheDevSet)
        message = (
            "It reaches a dev target, but not on new sentences with swapped labels. Code that has "
            "stored the dev labels does that, and so may a fixed list of words. Staff will look."
        )
        parts = tuple(dict.fromkeys(check.blank.part for check in found))
        return [Hold(cause="dev set", message=message, parts=parts)] if parts else []

    def written_but_failing(self) -> list[Account]:
        """A stub fails on any Python, unless a skipped line was meant to replace it."""

        def is_written(failure: Failure) -> bool:
            fault, session = failure.fault, self.session
            is_stub = isinstance(fault, CallError) and is_unwritten(fault, session.files)
            return not is_stub or session.skip_count > 0

        return [a for a in self.accounts if any(map(is_written, a.scored_failures))]

    def any_failure_passes_in(self, session: Session) -> bool:
        """Each failed case again, with the same functions lent, in another environment."""
        caller, lent = Caller(self.course, session), cast(Lent, {})
        with closing(self._process):
            for account in self.written_but_failing():
                if lent != account.lent:
                    session.restart(lent := account.lent)
                if caller.passes_any(account.checks, account.failures):
                    return True
        return False


def _weight(failures: Failures) -> int:
    return sum(1 + bool(failure.behind) + failure.is_fatal for failure in failures.values())


def _words(failure: Failure) -> tuple[str, str]:
    return failure.manner, failure.fault.detail


def _is_shared(blame: Blame) -> bool:
    return not isinstance(blame.topic, str) and blame.topic.is_shared and blame.topic.share > 0


def _may_lie_in(helpers: set[Name], failure: Failure) -> bool:
    """An exception shows where it came from. A wrong value does not."""
    frames = getattr(failure.fault, "frames", None)
    if failure.case.is_free:
        return False
    return frames is None or any(f.function in {h.name for h in helpers} for f in frames)
