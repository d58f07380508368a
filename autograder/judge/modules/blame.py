"""From one function's failures to the few things that it gets wrong.

Say that `recall` has eight ordinary cases of rule M6, and two with the edge "nothing is positive".
If only those two fail, the function works, and the edge is blamed. If five ordinary cases fail too,
in the same manner, then M6 is broken and is blamed for all seven. `credit` prices each blame.
"""

import functools
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from autograder.common.compare import is_same
from autograder.common.shown import shown
from autograder.judge.cases.calls import Case
from autograder.judge.cases.topics import Edge, NearMiss, Topic
from autograder.judge.modules.failures import Failure, Failures

_LONGEST_CONSTANT = 40


@dataclass(eq=False)
class Blame:
    """The failures that one topic explains. A rule `is_broken` if half of its cases fail."""

    topic: Topic
    failures: list[Failure]
    is_broken: bool = False

    @property
    def rule(self) -> str:
        return self.topic if isinstance(self.topic, str) else self.topic.rule

    @property
    def is_fatal(self) -> bool:
        return self.failures[0].is_fatal and not self.failures[0].case.is_free


@dataclass
class Assessment:
    """A function `works` if it is right on most ordinary cases of at least one of its rules.

    It must also be right more often than any constant or echoed answer is.
    """

    blames: list[Blame] = field(default_factory=list)
    works: bool = False


def name_of(topic: Topic) -> str:
    """Two modules' rules may speak of one edge, such as an empty row."""
    return topic if isinstance(topic, str) else topic.title


def topics_of(failure: Failure) -> list[Topic]:
    return [failure.cause] if failure.cause else [*failure.case.edges, *failure.case.needs]


def ordinary(cases: Sequence[Case], rule: str) -> list[Case]:
    return [case for case in cases if case.rule == rule and not case.edges]


def share_right(cases: Sequence[Case], failures: Failures) -> float:
    """Of the hidden values, those that it gets right or nearly so. 0 if a trivial answer would."""
    hidden = [case for case in cases if not (case.is_shown or case.is_free)]
    valued = [case for case in hidden if case.has_value]
    wrong = {case for case, failure in failures.items() if failure.behind or not failure.cause}
    right, count = sum(case not in wrong for case in valued or hidden), len(valued or hidden)
    trivial = Counter(answer for case in valued for answer in _trivial_answers(case))
    return right / count if right == count > 0 or right > max(trivial.values(), default=0) else 0


@functools.lru_cache(maxsize=2048)
def _trivial_answers(case: Case) -> list[object]:
    """What would pass for its answer: an argument, by its place, an empty or a short constant."""
    found: list[object] = [n for n, v in enumerate(case.arguments) if is_same(v, case.expected)]
    if len(text := shown(case.expected)) <= _LONGEST_CONSTANT:
        found.append(text)
    if 0 in getattr(case.expected, "shape", ()):
        found.append("empty")
    return found


def assess(cases: Sequence[Case], failures: Failures, paid: Collection[str] = ()) -> Assessment:
    """`paid` names the topics that were charged elsewhere, and so are blamed first."""
    return _Assessor(cases, failures).assess(paid)


class _Assessor:
    def __init__(self, cases: Sequence[Case], failures: Failures) -> None:
        self._cases = [case for case in cases if not case.is_free]
        self._failures = failures
        every = [f for c in cases if c in failures for f in (failures[c], failures[c].behind) if f]
        self._left = [failure for failure in every if not failure.case.is_free]
        self._free = [failure for failure in every if failure.case.is_free]
        self._rules = list(dict.fromkeys(case.rule for case in self._cases if not case.edges))
        self._found = Assessment()

    def assess(self, paid: Collection[str]) -> Assessment:
        fatal = [failure for failure in self._left if failure.is_fatal]
        if fatal:
            self._blame(fatal[0].case.rule, lambda failure: failure.is_fatal)
        for topic in dict.fromkeys(t for failure in self._left for t in topics_of(failure)):
            if name_of(topic) in paid:
                self._blame_all(topic)
        for rule in self._rules:
            self._assess_rule(rule)
        for cause in dict.fromkeys(failure.cause for failure in self._left if failure.cause):
            self._blame_all(cause)
        while edges := self._suspects():
            self._blame_all(max(edges, key=self._evidence_against))
        for rule in dict.fromkeys(failure.case.rule for failure in self._left):
            self._blame(rule, lambda failure, rule=rule: failure.case.rule == rule)  # type: ignore[misc]
        self._found.works &= share_right(self._cases, self._failures) > 0
        self._assess_free_cases()
        return self._found

    def _assess_rule(self, rule: str) -> None:
        blamed = {blame.topic for blame in self._found.blames if not blame.is_fatal}
        own = [case for case in ordinary(self._cases, rule) if not blamed & {*case.needs}]
        wrong = [failure for failure in self._left if failure.case in own and not failure.cause]
        ended = [c for c in own if c in self._failures and self._failures[c].is_fatal]
        hidden = [case for case in own if not case.is_shown] or own
        failed = {*ended, *(failure.case for failure in wrong)}.intersection(hidden)
        is_broken = 2 * len(failed) >= len(hidden)
        self._found.works |= not is_broken
        manners = {failure.manner for failure in wrong}

        def follows(failure: Failure) -> bool:
            case = failure.case
            if isinstance(failure.cause, Edge):
                return False
            base = case.rule if case.rule in self._rules else self._rules[0]
            is_under_it = rule in (base, *(edge.rule for edge in case.edges))
            is_under_it |= bool(failure.cause and failure.cause.rule == rule)
            return rule in case.needs or (is_under_it and failure.manner in manners)

        if wrong and (blame := self._blame(rule, follows)):
            blame.is_broken = is_broken
            blame.failures.sort(key=lambda failure: failure not in wrong)

    def _suspects(self) -> list[Edge]:
        """An edge that cases merely happen to have is suspect only if half of them fail."""
        edges = dict.fromkeys(edge for failure in self._left for edge in failure.case.edges)
        return [e for e in edges if not e.applies or self._evidence_against(e)[0] >= 1 / 2]

    def _evidence_against(self, edge: Edge) -> tuple[float, int]:
        """The share of its cases that fail, and their number. Explained failures do not count."""
        failed = sum(edge in failure.case.edges for failure in self._left)
        passed = sum(edge in case.edges and not self._is_wrong(case) for case in self._cases)
        return failed / (failed + passed), failed

    def _is_wrong(self, case: Case) -> bool:
        failure = self._failures.get(case)
        return bool(failure and (failure.behind or not failure.cause))

    def _assess_free_cases(self) -> None:
        """They can start no charge, and add nothing to the account of code that does not work."""
        blamed = {blame.topic for blame in self._found.blames}
        self._left = [f for f in self._free if self._found.works and f.cause not in blamed]
        self._left = [f for f in self._left if not isinstance(f.cause, NearMiss)]
        for edge in dict.fromkeys(failure.case.edges[0] for failure in self._left):
            self._blame(edge, lambda failure, edge=edge: edge in failure.case.edges)  # type: ignore[misc]

    def _blame_all(self, topic: Topic) -> None:
        self._blame(topic, lambda failure: topic in topics_of(failure))

    def _blame(self, topic: Topic, explains: Callable[[Failure], bool]) -> Blame | None:
        taken = [failure for failure in self._left if explains(failure)]
        self._left = [failure for failure in self._left if failure not in taken]
        if not taken:
            return None
        self._found.blames.append(blame := Blame(topic, taken))
        return blame
