"""Puts cases to a submission's code, and finds what each failure can be put down to."""

import contextlib
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, starmap

from autograder.common.compare import Mismatch
from autograder.course import Course
from autograder.judge.cases.calls import Case, ChangedArgument, Observation
from autograder.judge.cases.diagnosis import Answers
from autograder.judge.cases.recording import SuiteCheck
from autograder.judge.cases.topics import EDGE_SHARE, Edge, NearMiss, Recast, Scheme
from autograder.judge.live.running import Ending
from autograder.judge.live.suites import Tests
from autograder.judge.modules.call_errors import is_unwritten
from autograder.judge.modules.sources import Sources
from autograder.sandbox.protocol.messages import CallError, Reply
from autograder.sandbox.trusted.session import Session

# After one of these, more calls of the same function would only cost more time.
RUNAWAYS = ("timeout", "idle", "deadline", "memory", "output", "disk", "garbled")
_TRIAL_SECONDS = 1.0
_OF_A_WRONG_TYPE = {"TypeError", "AttributeError", "KeyError"}


@dataclass(frozen=True, eq=False)
class Failure:
    """`cause` is set where the failure itself shows it. `behind` is one that it was hiding.

    An ordinary test has made so many `calls`.
    """

    case: Case
    observation: Observation
    fault: Mismatch | CallError
    cause: Edge | NearMiss | None = None
    behind: "Failure | None" = None
    is_fatal: bool = False
    calls: int = 0

    @property
    def is_runaway(self) -> bool:
        return isinstance(self.fault, CallError) and self.fault.kind in RUNAWAYS

    @property
    def manner(self) -> str:
        """How it failed. One slip tends to fail in one manner."""
        if isinstance(self.fault, CallError):
            return "".join(self.fault.classes[:1]) or self.fault.kind
        if isinstance(self.fault, ChangedArgument):
            return "changes an argument"
        return "does not refuse" if self.case.raises else "wrong answer"


Failures = dict[Case, Failure]


def answers_in(tried: Mapping[Case, Failure | None]) -> Answers:
    return {case: failure.observation if failure else None for case, failure in tried.items()}


class Caller:
    """`files` are the student's sources, by the names that a worker's frames have."""

    def __init__(
        self, course: Course, session: Session, files: Mapping[str, bytes] | None = None
    ) -> None:
        self.course, self.session, self.files = course, session, files or session.files
        self.sources, self.calls = Sources(self.files), 0
        self.tests = Tests(course, session)
        self._patience = 1.0
        self._cures: set[tuple[str, Recast]] = set()
        self._spent: dict[str, float] = defaultdict(float)

    def observe(self, case: Case, function: str, most_work: int = 0) -> Observation:
        limits, before = self.course.settings.limits, self.session.seconds_spent
        if self._spent[function] > 2 * limits.large_call_seconds:
            return CallError("timeout")
        seconds = limits.call_seconds * self._patience
        self.calls += 1
        try:
            return self.session.call(
                case.steps,
                limits.large_call_seconds if case.is_large else seconds,
                idle_seconds=limits.idle_seconds * self._patience,
                most_work=most_work,
            )
        except CallError as error:
            if error.kind in ("timeout", "idle") and not (case.is_free or most_work):
                self._patience = 0.5  # Whatever calls an endless function is endless too.
            return error
        finally:
            self._spent[function] += self.session.seconds_spent - before

    def all_pass(self, checks: Sequence[SuiteCheck]) -> bool:
        """A quick trial, which blames nobody. If it fails, the worker must be ended.

        Small cases go together, within less time than any one of them may take.
        """
        limits, patience = self.course.settings.limits, self._patience
        seconds = min(_TRIAL_SECONDS, limits.call_seconds * patience)
        idle_seconds = min(_TRIAL_SECONDS, limits.idle_seconds * patience)
        cases = ((case, check.function) for check in checks for case in check.cases)
        try:
            for is_large, group in groupby(cases, lambda pair: pair[0].is_large):
                own = list(group)
                seen = (
                    starmap(self.observe, own)
                    if is_large
                    else self.session.call_together(
                        [c.steps for c, _ in own], seconds, idle_seconds
                    )
                )
                if any(case.fault_in(each) for (case, _), each in zip(own, seen, strict=True)):
                    return False
            return True
        finally:
            self._patience = patience
            self._spent.clear()

    def allow_more_time(self, function: str) -> None:
        """For another round of its cases."""
        self._spent.pop(function, None)

    def attempt(self, case: Case, function: str, most_work: int = 0) -> Failure | None:
        return self.judged(case, self.observe(case, function, most_work))

    def judged(self, case: Case, observation: Observation) -> Failure | None:
        if not (fault := case.fault_in(observation)):
            return None
        return Failure(case, observation, fault, is_fatal=self._is_fatal(fault))

    def failures_in(self, endings: Mapping[SuiteCheck, Ending]) -> Failures:
        failures: Failures = {}
        for check, ending in endings.items():
            if fault := ending.fault:
                seen, [case] = fault if isinstance(fault, CallError) else Reply(...), check.cases
                is_fatal = self._is_fatal(fault)
                failures[case] = Failure(case, seen, fault, is_fatal=is_fatal, calls=ending.calls)
        return failures

    def _is_fatal(self, fault: Mismatch | CallError) -> bool:
        return isinstance(fault, CallError) and (
            fault.kind != "raised" or is_unwritten(fault, self.files)
        )

    def run(self, checks: Sequence[SuiteCheck]) -> dict[SuiteCheck, Failure]:
        """Each check's first failure that can cost a point."""
        failures: dict[SuiteCheck, Failure] = {}
        runaways: dict[str, Failure] = {}
        for check in checks:
            tried = (self.attempt(case, check.function) for case in check.scored_cases)
            if failure := runaways.get(check.function) or next(filter(None, tried), None):
                failures[check] = failure
                if failure.is_runaway and not failure.case.is_large:
                    runaways[check.function] = failure
        return failures

    def run_in_full(self, checks: Sequence[SuiteCheck], recast: bool = True) -> Failures:
        """Every failure. The cases that decide which checks pass go first, while there is time."""
        failures = self.failures_in(self.tests.endings([check for check in checks if check.key]))
        checks = [check for check in checks if not check.key]
        firsts = self.run(checks)
        stopped = {c.function for c, failure in firsts.items() if failure.is_fatal}
        for check, first in firsts.items():
            cases = check.scored_cases
            start = cases.index(first.case) if first.case in cases else 0
            last: Failure | None = first
            for case in cases[start:]:
                if last and last.is_fatal:
                    last = replace(last, case=case)
                elif case is not first.case:
                    last = self.attempt(case, check.function)
                if last:
                    failures[case] = self._traced(last, check, recast)
        for check in checks:
            for case in (case for case in check.cases if case.is_free):
                if check.function not in stopped and (last := self.attempt(case, check.function)):
                    failures[case] = self._traced(last, check, recast)
        return failures

    def passes_any(self, checks: Sequence[SuiteCheck], failed: Collection[Case]) -> bool:
        """Whether one of a function's failed cases passes here. It gives up where `run` would."""
        if checks[0].key:
            again = self.tests.endings([check for check in checks if check.cases[0] in failed])
            return not all(ending.fault for ending in again.values())
        for check in checks:
            for case in (case for case in check.scored_cases if case in failed):
                if (failure := self.attempt(case, check.function)) is None:
                    return True
                if failure.is_fatal and not case.is_large:
                    return False
                if failure.is_fatal:
                    break
        return False

    def _traced(self, failure: Failure, check: SuiteCheck, recast: bool) -> Failure:
        if failure.is_fatal:
            return failure
        if isinstance(failure.fault, ChangedArgument):
            return replace(failure, cause=_changing(failure.case.against_changes or ""))
        if near_miss := near_miss_in(failure, check.scheme):
            return replace(failure, cause=near_miss)
        is_about_types = bool(_OF_A_WRONG_TYPE & {*getattr(failure.fault, "classes", ())})
        if not recast or (failure.case.raises and not is_about_types):
            return failure
        for form in check.scheme.all(Recast):
            # A large input takes long, so it gets only a form that has cured a small one.
            is_worth_it = not failure.case.is_large or (check.function, form) in self._cures
            if is_worth_it and (variant := failure.case.recast(form.change)):
                again = self.attempt(variant, check.function)
                if again is None:
                    self._cures.add((check.function, form))
                    return replace(failure, cause=form.edge)
                if again.is_fatal:
                    break
                if is_about_types and isinstance(again.fault, Mismatch):
                    behind = self._traced(replace(again, case=failure.case), check, recast=False)
                    return replace(failure, cause=form.edge, behind=behind)
        return failure


def near_miss_in(failure: Failure, scheme: Scheme) -> NearMiss | None:
    if isinstance(failure.observation, Reply) and not failure.case.raises:
        for near_miss in scheme.all(NearMiss):
            # The answer may be any plain data, and one that `fits` cannot handle does not fit.
            with contextlib.suppress(Exception):
                if near_miss.fits(failure.observation.value, failure.case):
                    return near_miss
    return None


def _changing(rule: str) -> NearMiss:
    return NearMiss(
        rule,
        "changes an argument",
        ChangedArgument.HINT,
        share=EDGE_SHARE,
        is_shared=True,
    )
