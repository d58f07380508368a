"""What each of a function's slips costs. A check whose own cases all pass never loses a point.

A function of 4 points that works, but fails on one edge, loses a sixth, rounded up to 0.75. A near
miss beside it would cost a third, 1.5, but takes only 1.25, since slips take half at most.
"""

import math
from collections.abc import Collection, Sequence

from autograder.judge.cases.recording import SuiteCheck
from autograder.judge.cases.topics import EDGE_SHARE, NEAR_MISS_SHARE
from autograder.judge.modules.blame import Assessment, Blame
from autograder.rounding import Points, rounded

_ALL_EDGES_SHARE = 1 / 3
_ALL_SLIPS_SHARE = 1 / 2
_STEP = 0.25

Charges = dict[Blame, dict[SuiteCheck, Points]]


def charges(
    checks: Sequence[SuiteCheck], assessment: Assessment, waived: Collection[Blame] = ()
) -> Charges:
    """For each blame, the checks in which it shows and the points that it takes from each."""
    left = {check: check.blank.max_score for check in checks}
    total = sum(left.values())
    for_edges, for_slips = _part_of(total, _ALL_EDGES_SHARE), total * _ALL_SLIPS_SHARE
    found: Charges = {}
    for blame in assessment.blames:
        cases = {failure.case for failure in blame.failures}
        shown_in = [check for check in checks if cases.intersection(check.cases)]
        payers = [check for check in shown_in if cases.intersection(check.scored_cases)]
        own = [check for check in payers if check.rule == blame.topic]
        cost: float = math.inf
        if assessment.works and not blame.is_fatal:
            if blame.is_broken and own:
                payers = own
            else:
                share = NEAR_MISS_SHARE if isinstance(blame.topic, str) else blame.topic.share
                is_edge = share <= EDGE_SHARE
                most = min(for_slips, for_edges) if is_edge else for_slips
                room = sum(left[check] for check in payers)
                cost = 0 if blame in waived else min(_part_of(total, share), most, room)
                for_slips -= cost
                for_edges -= cost if is_edge else 0
        found[blame] = dict.fromkeys(shown_in, 0)
        # The check that exists for this rule pays first.
        for check in sorted(payers, key=lambda check: check.rule != blame.rule):
            found[blame][check] = taken = rounded(min(cost, left[check]))
            left[check] -= taken
            cost -= taken
    return found


def _part_of(total: float, share: float) -> float:
    """In quarter points, where the function is worth enough for that."""
    return math.ceil(round(total * share / _STEP, 6)) * _STEP if total >= 1 else total * share
