"""For an ordinary test that failed: the call in it that goes wrong, which a lesson can then shrink.

The test's calls are made again one by one, and their answers set beside the reference's. Not every
difference is a fault, since the test may allow any order or some tolerance. So the loosest
comparison that shows one is used, and only if the calls of the tests that passed show none by it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from autograder.common.compare import Comparison, Mismatch, same
from autograder.common.shown import Writer, content_of, kind_of, shown
from autograder.judge.cases.calls import Case, Observation, Steps
from autograder.judge.cases.recording import SuiteCheck
from autograder.judge.cases.reference import reference_of
from autograder.judge.feedback import experiments
from autograder.judge.feedback.oracle import Oracle
from autograder.judge.modules.accounts import Account
from autograder.judge.modules.blame import Blame
from autograder.judge.modules.failures import Caller, Failure
from autograder.judge.modules.sources import Name
from autograder.sandbox.protocol import wire
from autograder.sandbox.protocol.messages import CallError, Reply
from autograder.sandbox.protocol.steps import SELF

_MOST_PASSED_CALLS = 40
_MOST_WORK = 300_000


def loosely(got: Any, expected: Any) -> None:
    """In any order, and to two digits."""
    try:
        same(_blurred(got), _blurred(expected))
    except Mismatch:
        same(got, expected)


def exactly(got: Any, expected: Any) -> None:
    same(got, expected)
    if wire.encode(_sorted_keys(got)) != wire.encode(_sorted_keys(expected)):
        is_type = type(got) is not type(expected)
        words = (
            kind_of(v) if is_type else Writer(10**6, None).write(v)[:300] for v in (got, expected)
        )
        detail = "The result is {}; expected {}.".format(*words)
        raise Mismatch(
            "The result is not exactly right.", detail, aspect="type" if is_type else None
        )


def leaving_its_arguments(got: Any, expected: Any) -> None:
    """A case with this comparison also fails if it changes an argument that the reference keeps."""
    same(got, expected)


_LOOSEST_FIRST: tuple[Comparison, ...] = (loosely, same, leaving_its_arguments, exactly)


class Culprits:
    """For one function's failed tests. `siblings` are all the module's ordinary tests."""

    def __init__(
        self, caller: Caller, account: Account, siblings: Sequence[SuiteCheck], oracle: Oracle
    ) -> None:
        self._caller, self._account, self._oracle = caller, account, oracle
        self._siblings = siblings
        self._cases: dict[SuiteCheck, list[tuple[Case, int]]] = {}
        self._seen: dict[Case, Observation] = {}

    def hidden_cases(self) -> list[Case]:
        return [case for cases in self._cases.values() for case, _ in cases]

    def accounts(self, blames: Sequence[Blame], failed: Sequence[SuiteCheck]) -> list[Account]:
        """One for each function and comparison. Its blames have the slips of the original ones."""
        account, found = self._account, dict[tuple[str, Any], Account]()
        self._caller.session.restart(account.lent)
        passed = [check for check in self._siblings if check not in failed]
        for blame in blames:
            [check] = (c for c in account.checks if c.cases[0] is blame.failures[0].case)
            if failure := self._cause_of(check, blame.failures[0], passed):
                failure = self._with_fewer_steps(failure)
                self._cases[check].append((failure.case, 0))
                key = _root_of(failure.case), failure.case.compare
                if key not in found:
                    found[key] = self._account_for(check, failure.case, passed)
                found[key].checks[0].cases.append(failure.case)
                found[key].failures[failure.case] = failure
                _join(found[key], failure, account.slips[blame])
        return list(found.values())

    def _cause_of(
        self, check: SuiteCheck, ended: Failure, passed: Sequence[SuiteCheck]
    ) -> Failure | None:
        cases = self._cases_of(check)
        reached = [case for case, position in cases if position <= ended.calls][::-1]
        ordered = reached or [case for case, _ in cases]
        for compare in _LOOSEST_FIRST:
            for case in ordered:
                failure = self._failure(case, compare, ended.is_runaway)
                if failure and _fits(failure, ended) and not self._differs(case, compare, passed):
                    return failure
        # The tests that passed may just not have looked. Its last call is then the likeliest.
        for case, compare in product(ordered[:1], (loosely, leaving_its_arguments)):
            if (failure := self._failure(case, compare, ended.is_runaway)) and _fits(
                failure, ended
            ):
                return failure
        return None

    def _with_fewer_steps(self, failure: Failure) -> Failure:
        """Without the earlier calls that change neither the reference's answer nor the failure."""
        for place in reversed(range(0 if failure.is_fatal else len(failure.case.steps) - 1)):
            case = failure.case
            steps = (*case.steps[:place], *case.steps[place + 1 :])
            if _is_used(case.steps[place].keep, steps) or not (
                answer := self._oracle.answer(steps)
            ):
                continue
            if not replace(case, compare=exactly).fault_in(answer):
                again = self._failure(replace(case, steps=steps), case.comparison)
                if again and experiments.kind_of(again) == experiments.kind_of(failure):
                    failure = again
        return failure

    def _differs(self, like: Case, compare: Comparison, passed: Sequence[SuiteCheck]) -> bool:
        """Whether the same function differs in that way where the tests were content."""
        name = like.steps[-1].name
        alike = (case for case in self._passed_cases(like, passed) if case.steps[-1].name == name)
        return any(self._failure(case, compare) for case in alike)

    def _passed_cases(self, like: Case, passed: Sequence[SuiteCheck]) -> list[Case]:
        root = _root_of(like)
        related = (
            c for c in passed if any(use.endswith(f".{root}") for use in c.uses) or not c.uses
        )
        cases = [case for check in related for case, _ in self._cases_of(check)]
        return [case for case in cases if _root_of(case) == root][:_MOST_PASSED_CALLS]

    def _account_for(self, check: SuiteCheck, like: Case, passed: Sequence[SuiteCheck]) -> Account:
        compare: Any = like.compare
        right = [c for c in self._passed_cases(like, passed) if not self._failure(c, compare)]
        cases = [replace(self._with(case, compare), rule=like.rule) for case in right]
        own, name = self._account, Name(self._account.name.module, _root_of(like))
        checks = [SuiteCheck(check.blank, False, cases)]
        return Account(name, checks, {}, own.lender, altered_by=own.altered_by)

    def _failure(self, case: Case, compare: Comparison, is_endless: bool = False) -> Failure | None:
        if case not in self._seen:
            function = self._account.name.name
            self._caller.allow_more_time(function)
            self._seen[case] = self._caller.observe(case, function, _MOST_WORK if is_endless else 0)
        if any(
            part != SELF for part in wire.opaque_parts(getattr(self._seen[case], "value", None))
        ):
            return None  # An object of the student's own, which may be as good.
        return self._caller.judged(self._with(case, compare), self._seen[case])

    def _with(self, case: Case, compare: Comparison) -> Case:
        is_kept = not getattr(self._oracle.answer(case.steps), "changed", True)
        rule = "as the test asks" if compare is leaving_its_arguments and is_kept else None
        return replace(case, compare=compare, against_changes=rule)

    def _cases_of(self, check: SuiteCheck) -> list[tuple[Case, int]]:
        if check not in self._cases:
            self._cases[check] = list(self._answered(check))
        return self._cases[check]

    def _answered(self, check: SuiteCheck) -> Iterator[tuple[Case, int]]:
        blank = Case((), rule=check.rule, reference=reference_of(self._caller.course))
        for steps, position in check.rehearsal.calls.get(check.key, ()) if check.rehearsal else ():
            answer = self._oracle.answer(steps)
            if isinstance(answer, CallError):
                yield replace(blank, steps=steps, raises=answer.classes[0]), position
            elif answer and all(part == SELF for part in wire.opaque_parts(answer.value)):
                yield replace(blank, steps=steps, expected=answer.value), position
            if isinstance(answer, Reply) and answer.changed and answer.changed[0] == steps[-1].name:
                in_place = (*steps[:-1], replace(steps[-1], keep=None, gives=answer.changed[1]))
                if isinstance(after := self._oracle.answer(in_place), Reply):
                    yield replace(blank, steps=in_place, expected=after.value), position


def _root_of(case: Case) -> str:
    """The function or class in which its last call starts."""
    made = {step.keep: step for step in case.steps}
    step = case.steps[-1]
    while step.owner in made:
        step = made[step.owner]
    return step.name


def _is_used(name: str | None, steps: Steps) -> bool:
    given = (str(content_of(value)) for step in steps for value in step.given.values())
    return name in {*given, *(step.owner for step in steps)}


def _fits(failure: Failure, ended: Failure) -> bool:
    """An exception that ended the test is shown by the call that raises it."""
    if isinstance(ended.fault, CallError):
        return experiments.kind_of(failure) == experiments.kind_of(ended)
    return not failure.is_fatal


def _join(account: Account, failure: Failure, slips: list[Any]) -> None:
    """Failures of one kind are taught as one."""
    kind = failure.case.rule, experiments.kind_of(failure)
    for blame, own in account.slips.items():
        if (blame.topic, experiments.kind_of(blame.failures[0])) == kind:
            blame.failures.append(failure)
            return own.extend(slips)
    account.slips[Blame(failure.case.rule, [failure])] = list(slips)
    return None


def _blurred(value: Any) -> Any:
    if isinstance(content_of(value), list):
        value = content_of(value)
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple | set):
        return sorted(map(_blurred, value), key=shown)
    if isinstance(value, dict):
        return {key: _blurred(item) for key, item in value.items()}
    return float(f"{value:.2g}") if isinstance(value, float) and math.isfinite(value) else value


def _sorted_keys(value: Any) -> Any:
    """`==` minds neither a dict's order, nor 1 against 1.0."""
    if type(value) in (list, tuple):
        return type(value)(map(_sorted_keys, value))
    if isinstance(value, dict):
        return {key: _sorted_keys(value[key]) for key in sorted(value, key=repr)}
    return int(value) if isinstance(value, bool | float) and value % 1 == 0 else value
