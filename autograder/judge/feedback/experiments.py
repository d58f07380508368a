"""Putting derived inputs to one function of a student's. Budgets count calls, so results repeat.

Whatever a worker wrote may quote any input that it has met. So the words of an example come from
a new worker, which meets that example alone.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest

from pydantic import BaseModel, Field, ValidationError

from autograder.judge.cases.calls import Case, Steps, steps_key
from autograder.judge.cases.diagnosis import are_alike
from autograder.judge.cases.likeness import is_nearly
from autograder.judge.feedback.oracle import Oracle
from autograder.judge.feedback.public_cases import Subject, input_of
from autograder.judge.feedback.variations import size_of
from autograder.judge.modules.accounts import Account
from autograder.judge.modules.failures import Caller, Failure
from autograder.sandbox.protocol.messages import CallError

_CALLS_FOR_A_SUBMISSION = 3000
_CALLS_TO_SHRINK = 50
_CANDIDATES_FOR_A_CALL = 6
_NEIGHBOURS = 16
_MOST_CELLS_TO_FOLLOW = 60
_EARLIER_CALLS = 4
# After so many instructions, a small call is taken not to end: in a search, and for an example.
_WORK_IN_A_SEARCH, _WORK_TO_CONFIRM = 10_000, 300_000
# A hidden input this small, such as an empty list, is no secret.
_SIZE_OF_NO_SECRET = 2


class Trace(BaseModel):
    """The worker's word on where a call ended. `arguments` are by call, as they were left."""

    file: str = ""
    line: int = 0
    ran: list[int] = Field(default=[], max_length=500)
    variables: dict[str, str] = Field(default={}, max_length=12)
    arguments: list[tuple[int, int | str, str]] = []


@dataclass(frozen=True)
class Confirmed:
    """A failure in a new worker. If it `is_as_seen`, the other experiments can be trusted."""

    failure: Failure
    trace: Trace
    is_as_seen: bool = False
    needs_an_earlier_call: bool = False


def is_long(case: Case) -> bool:
    """Too long for a student to follow by hand."""
    return _size(case)[0] > _MOST_CELLS_TO_FOLLOW


def kind_of(failure: Failure) -> str:
    """Failures of one kind may have one cause."""
    if failure.is_runaway:
        return "runaway"
    if failure.manner != "wrong answer":
        return failure.manner
    if (value := getattr(failure.observation, "value", None)) is None:
        return "None"
    # A last digit may be off for quite another reason, such as a callee's small error.
    return "nearly" if is_nearly(value, failure.case.expected) else "wrong"


class Lab:
    """`tried` has every case that it has put, with its failure or None."""

    def __init__(
        self,
        caller: Caller,
        account: Account,
        subject: Subject,
        oracle: Oracle,
        hidden: Collection[tuple[bytes, ...]],
    ) -> None:
        self.subject, self.oracle = subject, oracle
        self.tried: dict[Case, Failure | None] = {}
        self.further: list[Case] = []
        self._caller, self._lent, self._function = caller, account.lent, account.name.name
        self._hidden, self._by_key = hidden, dict[bytes, Case | None]()
        is_endless = any(failure.is_runaway for failure in account.scored_failures)
        self._most_work = _WORK_IN_A_SEARCH if is_endless else 0
        self._is_stopped = False

    def survey(self, recast: bool) -> None:
        """Put the public cases, and the probes."""
        caller, cases = self._caller, self.subject.cases
        self.forget_inputs()
        caller.allow_more_time(self._function)
        if self._most_work:
            for case in sorted((c for c in cases if not c.is_large), key=_size)[:_CALLS_TO_SHRINK]:
                self._attempt(case)
        else:
            failures = caller.run_in_full(self.subject.checks, recast)
            self._is_stopped = any(failure.is_runaway for failure in failures.values())
            self.tried = {case: failures.get(case) for case in cases}
        self._by_key = {steps_key(case.steps): case for case in self.tried}
        probes = (self._put(like, steps) for like, steps in self.subject.probes)
        self.further = [case for case in probes if case and case not in cases]

    def shrunk(self, failure: Failure, is_same: Callable[[Failure], bool]) -> Failure:
        """It stops where no smaller input fails in the same way, or at its budget."""
        variations = self.subject.variations_of(failure.case)
        stop = len(self.tried) + _CALLS_TO_SHRINK * (2 if is_long(failure.case) else 1)
        while failure.case.can_vary:
            size, like = _size(failure.case), failure.case
            moves = islice(
                variations.smaller(like.steps), _CALLS_TO_SHRINK * _CANDIDATES_FOR_A_CALL
            )
            smaller = (steps for steps in moves if len(self.tried) < stop and size_of(steps) < size)
            found = filter(None, map(self.tried.get, self._fair(like, smaller)))
            if (better := next(filter(is_same, found), None)) is None:
                break
            failure = better
        return failure

    def neighbours_of(self, case: Case) -> list[Case]:
        """Inputs that differ from it in one place, which are then in `tried`."""
        if not case.can_vary:
            return []
        variations = self.subject.variations_of(case)
        others = list(islice(variations.others(case.steps), _NEIGHBOURS * _CANDIDATES_FOR_A_CALL))
        # Spread over all its arguments.
        others = [steps for start in range(5) for steps in others[start::5]]
        smaller = islice(variations.smaller(case.steps), _NEIGHBOURS)
        moves = filter(None, chain.from_iterable(zip_longest(others, smaller)))
        return list(islice((c for c in self._fair(case, moves) if c is not case), _NEIGHBOURS))

    def may_show(self, case: Case) -> bool:
        is_no_secret = max(_size(case)) <= _SIZE_OF_NO_SECRET
        return is_no_secret or input_of(case) not in self._hidden

    def confirm(self, seen: Failure) -> Confirmed | None:
        """It must fail as a student will run it too: with their own functions, and none lent."""
        if found := self._afresh(seen.case):
            failure, trace = found
            is_as_seen = kind_of(failure) == kind_of(seen) and (
                failure.is_runaway or are_alike(seen.case, failure.observation, seen.observation)
            )
            return Confirmed(failure, trace, is_as_seen)
        return None

    def confirm_after_another(self, seen: Failure) -> Confirmed | None:
        usable = (c for c in self.tried if c.has_value and self.may_show(c) and _size(c)[0])
        for earlier in [seen.case, *sorted(usable, key=_size)[1:_EARLIER_CALLS]]:
            both = replace(seen.case, steps=earlier.steps + seen.case.steps)
            found = self._afresh(both)
            # An exception might be the earlier call's own.
            if found and (earlier is seen.case or not isinstance(found[0].fault, CallError)):
                return Confirmed(*found, needs_an_earlier_call=True)
        return None

    def forget_inputs(self) -> None:
        self._caller.session.restart(self._lent)

    def _afresh(self, case: Case) -> tuple[Failure, Trace] | None:
        caller, session = self._caller, self._caller.session
        caller.allow_more_time(self._function)
        if self._lent:
            session.restart()
            if not caller.attempt(case, self._function, _WORK_TO_CONFIRM):
                self.forget_inputs()
                return None
        self.forget_inputs()
        failure = caller.attempt(case, self._function, _WORK_TO_CONFIRM)
        if failure and failure.is_runaway and not self._most_work:
            self.forget_inputs()
            # It may only need more than a trace allows.
            failure = caller.attempt(case, self._function)
        if failure is None:
            return None
        try:
            return failure, Trace.model_validate(session.trace())
        except ValidationError:
            return failure, Trace()

    def _fair(self, like: Case, moves: Iterable[Steps]) -> Iterator[Case]:
        variations = self.subject.variations_of(like)
        for steps in moves:
            is_known = steps_key(steps) in self._by_key
            case = self._put(like, steps) if is_known or variations.is_fair(steps) else None
            if case and (case.raises, case.is_free) == (like.raises, like.is_free):
                yield case

    def _put(self, like: Case, steps: Steps) -> Case | None:
        if (key := steps_key(steps)) not in self._by_key:
            if self._is_stopped or self._caller.calls > _CALLS_FOR_A_SUBMISSION:
                return None
            case = self._by_key[key] = self.oracle.case_like(like, steps)
            if case:
                self._attempt(case)
        return case if (case := self._by_key[key]) in self.tried else None

    def _attempt(self, case: Case) -> None:
        if not self._is_stopped:
            failure = self._caller.attempt(case, self._function, self._most_work)
            self.tried[case] = failure
            # A real limit was hit, and each further call might take as long.
            self._is_stopped = (
                bool(failure and failure.is_runaway) and not self._caller.session.has_worker
            )


def _size(case: Case) -> tuple[float, ...]:
    return size_of(case.steps)
