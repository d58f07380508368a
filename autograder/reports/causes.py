"""Why a result lost points: the few causes, for the feedback page, the class page and the desk."""

from collections import defaultdict
from dataclasses import dataclass

from autograder.results import Check, Example, Location, Outcome, Result, Slip
from autograder.rounding import Points, total
from autograder.text import points

_Loss = tuple[Check, Slip]


@dataclass(frozen=True)
class Cause:
    """One thing to fix, and the `points` that it cost in all. `slip` is its costliest showing.

    `other_parts` are the titles of the later parts in which it costs points too.
    `key` is the same for every student who made this slip, so a class can be counted by it.
    """

    key: str
    title: str
    points: Points
    slip: Slip
    checks: list[Check]
    other_parts: list[str]

    @property
    def cost(self) -> str:
        if not self.points:
            return "no points lost"
        return f"{points(self.points)} point{'' if self.points == 1 else 's'} lost"

    @property
    def part(self) -> str:
        return self.checks[0].part

    @property
    def function(self) -> str | None:
        return self.checks[0].function

    @property
    def functions(self) -> list[str]:
        return list(dict.fromkeys(check.function for check in self.checks if check.function))

    @property
    def outcome(self) -> Outcome:
        return self.slip.outcome

    @property
    def rule(self) -> str | None:
        return self.slip.rule

    @property
    def hint(self) -> str | None:
        return self.slip.hint

    @property
    def location(self) -> Location | None:
        return self.slip.location

    @property
    def example(self) -> Example | None:
        return self.slip.example


def causes(result: Result, *, free: bool = False, written: bool = False) -> list[Cause]:
    """Largest first. Their points add up to the automatic points lost, weighted or not.

    `free` adds the slips that cost nothing, and `written` the answers that have lost points.
    """
    if result.score is None:
        return []
    checks = (c for c in result.checks if written or result.kind_of(c.part) != "written")
    losses = [(check, slip) for check in checks for slip in check.losses()]
    groups: dict[str, list[_Loss]] = defaultdict(list)
    for check, slip in losses:
        if not slip.caused_by:
            groups[slip.key].append((check, slip))
    for group in groups.values():
        group.sort(key=lambda loss: (not loss[1].points, loss[1].example is None))
    for check, slip in losses:
        if slip.caused_by:
            groups[_key_of_callee(slip, groups) or slip.key].append((check, slip))
    found = [_cause(result, key, group) for key, group in groups.items()]
    return sorted((c for c in found if c.points or free), key=lambda cause: -cause.points)


def _key_of_callee(slip: Slip, groups: dict[str, list[_Loss]]) -> str | None:
    """The callee's slip that ended the same way, or else its costliest."""
    own = [(key, *loss) for key, group in groups.items() for loss in group]
    own = [found for found in own if found[1].function == slip.culprits[0]]

    def likeness(other: Slip) -> tuple[bool, bool, float]:
        return other.outcome == slip.outcome, other.location == slip.location, other.points

    return max(own, key=lambda found: likeness(found[2]))[0] if own else None


def _cause(result: Result, key: str, group: list[_Loss]) -> Cause:
    checks = list({check.id: check for check, _ in group}.values())
    slip, first = group[0][1], checks[0]
    own = [check for check, shown in group if check.part == first.part and not shown.caused_by]
    names = list(dict.fromkeys(c.function for c in own or checks if c.function))
    if len(names) > 3:
        subject = f"{', '.join(names[:2])} and {len(names) - 2} more"
    elif names:
        subject = ", ".join(names)
    else:
        subject = first.title if len(checks) == 1 and first.title else result.title_of(first.part)
    parts = dict.fromkeys(c.part for c in checks if c.score < c.max_score and c.part != first.part)
    lost = total(slip.points for _, slip in group)
    return Cause(
        key, f"{subject}: {slip.title}", lost, slip, checks, [*map(result.title_of, parts)]
    )
