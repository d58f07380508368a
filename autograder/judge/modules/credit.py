"""What a function's failures cost: the price of their cheapest explanation.

A function of 4 points works, but fails two cases, both with an empty row. That edge explains them
for a sixth, rounded up to 0.75. So does "its rule is sometimes broken", for a third, but the lower
price counts. Whatever explains some failures explains fewer too, so failing more never earns more.
A check whose own cases all pass never loses a point.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from autograder.judge.cases.recording import SuiteCheck
from autograder.judge.cases.topics import EDGE_SHARE, NEAR_MISS_SHARE
from autograder.judge.modules.blame import Blame, ordinary, topics_of
from autograder.judge.modules.failures import Failure
from autograder.rounding import Points, rounded

_ALL_EDGES_SHARE = 1 / 3
_ALL_SLIPS_SHARE = 1 / 2
_STEP = 0.25
_MOST_TOGETHER = 4

Charges = dict[Blame, dict[SuiteCheck, Points]]


class _Explanation(NamedTuple):
    kind: Literal["edge", "slip", "broken rule"]
    price: float
    failures: frozenset[Failure]


def price(
    checks: Sequence[SuiteCheck],
    failures: Sequence[Failure],
    waived: Collection[Failure],
    works: bool,
    kept: float = 0,
) -> float:
    """`waived` failures were paid for elsewhere. It keeps the share `kept`, but for a limit."""
    total = sum(check.blank.max_score for check in checks)
    charged = [f for f in failures if not f.case.is_free and not (works and f in waived)]
    ended = _worth(checks, [failure for failure in charged if failure.is_fatal])
    prices = [_worth(checks, charged)]
    if kept:
        prices.append(max(ended, total - min(_part_of(total, kept), total / 2)))
    if works:
        wrong = frozenset(failure for failure in charged if not failure.is_fatal)
        found = list(dict.fromkeys(_explanations(checks, failures, wrong, total)))
        some = (c for size in range(_MOST_TOGETHER + 1) for c in combinations(found, size))
        for chosen in (*some, *_all_slips_with_some_rules(found)):
            if wrong <= frozenset().union(*(one.failures for one in chosen)):
                prices.append(ended + _price_of(chosen, total))
    return min(prices)


def charges(
    checks: Sequence[SuiteCheck], blames: Sequence[Blame], waived: Collection[Blame], lost: float
) -> Charges:
    """For each blame, the checks in which it shows and its part of `lost` in each."""
    left = {check: check.blank.max_score for check in checks}
    total = sum(left.values())
    found: Charges = {}
    for blame in blames:
        cases = {failure.case for failure in blame.failures}
        found[blame] = {check: 0 for check in checks if cases.intersection(check.cases)}
    for is_first_round in (True, False):
        for blame in sorted(blames, key=lambda blame: blame in waived):
            cost = min(lost, _usual_price(checks, blame, total)) if is_first_round else lost
            cases = {failure.case for failure in blame.failures}
            payers = [check for check in checks if cases.intersection(check.scored_cases)]
            # The check that exists for this rule pays first.
            for check in sorted(payers, key=lambda check: check.rule != blame.rule):
                taken = 0 if is_first_round and blame in waived else rounded(min(cost, left[check]))
                found[blame][check] = rounded(found[blame][check] + taken)
                left[check], cost, lost = left[check] - taken, cost - taken, lost - taken
    return found


def _usual_price(checks: Sequence[SuiteCheck], blame: Blame, total: float) -> float:
    if blame.is_fatal or blame.is_broken:
        own = [check for check in checks if blame.is_fatal or check.rule == blame.topic]
        return _worth(own or checks, blame.failures)
    return _part_of(total, NEAR_MISS_SHARE if isinstance(blame.topic, str) else blame.topic.share)


def _explanations(
    checks: Sequence[SuiteCheck],
    failures: Sequence[Failure],
    wrong: frozenset[Failure],
    total: float,
) -> Iterator[_Explanation]:
    cases = [case for check in checks for case in check.scored_cases]
    rules = list(dict.fromkeys(case.rule for case in cases if not case.edges))
    topics = {failure: [*topics_of(failure), *failure.case.edges] for failure in wrong}
    for topic in dict.fromkeys(t for f in failures if f in wrong for t in topics[f]):
        if not isinstance(topic, str):
            kind: Literal["edge", "slip"] = "edge" if topic.share <= EDGE_SHARE else "slip"
            explained = frozenset(failure for failure in wrong if topic in topics[failure])
            yield _Explanation(kind, _part_of(total, topic.share), explained)
    for rule in dict.fromkeys(case.rule for case in cases):
        if under := frozenset(failure for failure in wrong if _is_under(rule, failure, rules)):
            own = [case for case in ordinary(cases, rule) if not case.is_shown]
            own_checks = [check for check in checks if check.rule == rule]
            failed = {failure.case for failure in failures}.intersection(own)
            if 2 * len(failed) < len(own) or not own_checks:
                yield _Explanation("slip", _part_of(total, NEAR_MISS_SHARE), under)
            if own_checks:
                least = min(check.blank.max_score for check in own_checks)
                yield _Explanation("broken rule", max(least, _worth(own_checks, wrong)), under)


def _is_under(rule: str, failure: Failure, rules: Sequence[str]) -> bool:
    """A case of a rule that has only edges belongs to the first rule too, unless it must raise."""
    case = failure.case
    base = case.rule if case.rule in rules or case.raises or not rules else rules[0]
    if failure.cause and failure.cause.rule == rule:
        return True
    return rule in (case.rule, base, *case.needs, *(e.rule for e in case.edges if not case.raises))


def _all_slips_with_some_rules(found: Sequence[_Explanation]) -> Iterator[list[_Explanation]]:
    """Many slips together reach their limit, so there is no need to choose among them."""
    broken = [one for one in found if one.kind == "broken rule"]
    for kinds in (("edge",), ("edge", "slip")):
        for size in range(min(len(broken), _MOST_TOGETHER) + 1):
            for rules in combinations(broken, size):
                yield [*rules, *(one for one in found if one.kind in kinds)]


def _price_of(chosen: Sequence[_Explanation], total: float) -> float:
    edges, slips, rules = (
        sum(one.price for one in chosen if one.kind == kind)
        for kind in ("edge", "slip", "broken rule")
    )
    edges = min(edges, _part_of(total, _ALL_EDGES_SHARE))
    return rules + min(edges + slips, total * _ALL_SLIPS_SHARE)


def _worth(checks: Sequence[SuiteCheck], failures: Collection[Failure]) -> float:
    """Of the checks in which these show."""
    cases = {failure.case for failure in failures}
    return sum(c.blank.max_score for c in checks if cases.intersection(c.scored_cases))


def _part_of(total: float, share: float) -> float:
    """In quarter points, where the function is worth enough for that."""
    return math.ceil(round(total * share / _STEP, 6)) * _STEP if total >= 1 else total * share
