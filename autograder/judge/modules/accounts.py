"""One function's failures, and the slips that they come to. Modules and the notebook share it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from autograder.common.compare import is_same
from autograder.course import Course
from autograder.judge.cases import likeness
from autograder.judge.cases.calls import Case, Observation
from autograder.judge.cases.diagnosis import finder_for
from autograder.judge.cases.recording import SuiteCheck
from autograder.judge.cases.topics import Edge
from autograder.judge.modules import credit, slips
from autograder.judge.modules.blame import Assessment, Blame, assess, share_right
from autograder.judge.modules.failures import Failure, Failures, answers_in
from autograder.judge.modules.lending import Lender
from autograder.judge.modules.sources import Name
from autograder.results import Check, Feedback, Slip
from autograder.sandbox.protocol.messages import Reply
from autograder.sandbox.trusted.session import Lent

_THIRD, _HALF = 1 / 3, 1 / 2
# Fewer right answers than this may be luck.
_LEAST_SHARE_RIGHT = 1 / 4


@dataclass(eq=False)
class Account:
    """What one function got wrong, and what `lender` answered for while that was found.

    One that `remembers` earlier calls is right in a new worker.
    It `has_credit` for its work, and not just for a check that any answer would pass.
    """

    name: Name
    checks: list[SuiteCheck]
    failures: Failures
    lender: Lender | None = None
    relies_on: list[str] = field(default_factory=list)
    altered_by: list[str] = field(default_factory=list)
    assessment: Assessment = field(default_factory=Assessment)
    slips: dict[Blame, list[Slip]] = field(default_factory=dict)
    paid_as: dict[Blame, Slip] = field(default_factory=dict)
    remembers: bool = False
    has_credit: bool = False

    @property
    def lent(self) -> Lent:
        return self.lender.lent if self.lender else {}

    @property
    def is_ordinary(self) -> bool:
        """Each of its checks is then an ordinary test, which is passed or failed whole."""
        return bool(self.checks[0].key)

    @property
    def cases(self) -> list[Case]:
        return [case for check in self.checks for case in check.cases]

    @property
    def ordinary_failures(self) -> list[Failure]:
        plain = (f for case, f in self.failures.items() if not (case.edges or case.raises))
        return [failure for failure in plain if not isinstance(failure.cause, Edge)]

    @property
    def scored_failures(self) -> list[Failure]:
        return [failure for case, failure in self.failures.items() if not case.is_free]

    def assess(self, paid: Collection[str] = ()) -> None:
        if self.is_ordinary:
            blames = [Blame(case.rule, [f], is_broken=True) for case, f in self.failures.items()]
            self.assessment = Assessment(blames, works=len(blames) < len(self.checks))
        else:
            self.assessment = assess(self.cases, self.failures, paid)

    def charge(
        self,
        course: Course,
        results: Mapping[SuiteCheck, Check],
        words_for: Callable[[Blame], Feedback],
        waived: Collection[Blame] = (),
    ) -> None:
        """Add its slips to the `results`. The `waived` were paid for elsewhere."""
        lost = self.price(course, [failure for blame in waived for failure in blame.failures])
        found = credit.charges(self.checks, self.assessment.blames, waived, lost)
        for blame, taken in found.items():
            slip = slips.slip_for(blame, self.name, words_for(blame))
            if blame in self.paid_as:
                slip.key = self.paid_as[blame].key
            self.slips[blame] = [slip.model_copy(update={"points": p}) for p in taken.values()]
            for check, own in zip(taken, self.slips[blame], strict=True):
                results[check].slips.append(own)
        for check in self.checks:
            slips.sum_up(results[check])

    def price(self, course: Course, waived: Collection[Failure] = ()) -> float:
        failures = [f for own in self.failures.values() for f in (own, own.behind) if f]
        works, total = self.assessment.works, sum(check.blank.max_score for check in self.checks)
        if self.is_ordinary:
            self.has_credit = works
            return sum(c.blank.max_score for c in self.checks if c.cases[0] in self.failures)
        lost = credit.price(self.checks, failures, waived, works)
        kept = self._share_kept(course) if lost > total * _HALF or not works else 0
        self.has_credit = works or bool(kept)
        return credit.price(self.checks, failures, waived, works, kept) if kept else lost

    def _share_kept(self, course: Course) -> float:
        """For one slip that explains its ordinary failures, or for being right now and then."""
        wrong = {f.case: f.observation for f in self.ordinary_failures if not f.cause}
        hidden = {case: answer for case, answer in wrong.items() if not case.is_shown}
        is_work = bool(hidden) and not _is_trivial(self.failures, hidden)
        if is_work and self._has_one_relation(hidden):
            return _HALF
        if self.remembers or share_right(self.cases, self.failures) >= _LEAST_SHARE_RIGHT:
            return _THIRD
        if not is_work:
            return 0
        answers = answers_in({case: self.failures.get(case) for case in self.cases})
        values = {c: a for c, a in answers.items() if a and c.has_value and not c.is_shown}
        if likeness.is_mostly_right(hidden) or likeness.follows_closely(values):
            return _THIRD
        finder = finder_for(course, self.name.module)
        return _THIRD if finder.suspects(self.name.name, list(wrong), answers) else 0

    def _has_one_relation(self, wrong: Mapping[Case, Observation]) -> bool:
        relation = likeness.relation_in(wrong)
        if relation is likeness.OPPOSITE:  # Any wrong truth value is the opposite of the right one.
            return len(self.failures) == len(self.cases)
        return bool(relation) and not (relation is likeness.REORDERED and _only_reorders(wrong))


def _is_trivial(failures: Failures, cases: Collection[Case]) -> bool:
    """Whether the answers to these are one constant, or one of the arguments."""
    replies = (failures[case].observation for case in cases)
    values = [reply.value for reply in replies if isinstance(reply, Reply)]
    if len(values) < len(cases):
        return not values
    if len(values) > 1 and all(is_same(value, values[0]) for value in values):
        return True
    pairs = zip(cases, values, strict=True)
    return all(any(is_same(value, given) for given in case.arguments) for case, value in pairs)


def _only_reorders(cases: Collection[Case]) -> bool:
    """Then the order is the whole exercise."""

    def is_reordering(given: object, case: Case) -> bool:
        try:
            return likeness.is_reordered(given, case.expected)
        except TypeError:
            return False

    return all(any(is_reordering(given, case) for given in case.arguments) for case in cases)
