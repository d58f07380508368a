"""The questions that some runs of one listing allow. Each answer was observed.

A question is left out if its answer can be guessed, copied from the call, or known from the
handout without reading the code.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from autograder.judge.feedback.traits import arguments_in, sizes_of
from autograder.quiz.listings import Listing
from autograder.quiz.observing import Observer, Run
from autograder.quiz.paper import Asked, Kind
from autograder.quiz.spots import Spot, removable_lines

_TIMES = {2: "second", 3: "third", 4: "fourth"}
_MOST_LINES_REMOVED = 6
_LONGEST_CHOICE = 90
_GUESSES = {"0", "0.0", "1", "1.0", "True", "False", "None", "set"}


class Candidate(NamedTuple):
    """`line` is what it is about. A quiz asks about each only once."""

    asked: Asked
    line: int


# The runs of one call, with its sets in each order.
Orders = Sequence[Run]


def candidates(
    listing: Listing, observer: Observer, runs: Sequence[Orders], draw: random.Random
) -> list[Candidate]:
    first = [orders[0] for orders in runs]
    values: dict[Spot, set[str | None]] = defaultdict(set)
    for spot, value in (event for run in first for event in run.events):
        values[spot].add(value)
    varying = {spot for spot, seen in values.items() if len(seen) > 1 and not spot.is_plain}
    counted = [spot for spot in values if _is_worth_counting(spot, first)]
    found = list(_branches(runs, draw))
    for orders in runs:
        found += _agreed(orders, lambda run: _values(run, varying))
        found += _agreed(orders, lambda run: _counts(run, counted))
        found += _agreed(orders, _result)
    return found + list(_removals(listing, observer, runs, draw))


def _agreed(orders: Orders, find: Callable[[Run], Iterable[Candidate]]) -> list[Candidate]:
    """No answer may depend on the order of a set."""
    first, *others = (list(find(run)) for run in orders)
    return [candidate for candidate in first if all(candidate in other for other in others)]


def _values(run: Run, varying: set[Spot]) -> Iterator[Candidate]:
    totals, so_far = Counter(spot for spot, _ in run.events), Counter[Spot]()
    for spot, value in run.events:
        so_far[spot] += 1
        if spot not in varying or value == run.result or not _is_telling(value, run):
            continue
        only_counts = so_far[spot] > 1 and value in (str(so_far[spot]), str(so_far[spot] - 1))
        only_looks_up = spot.text.endswith("]") and str(value)[0] not in "[({"
        if only_counts or only_looks_up:
            continue
        is_once = totals[spot] == 1 and run.is_whole
        when = "" if is_once else f" for the {_TIMES.get(so_far[spot], 'first')} time"
        if not (is_once or so_far[spot] in _TIMES or totals[spot] == 1):
            continue
        if spot.kind == "variable":
            words = f"What does `{spot.text}` hold just after {spot.place} has run{when}?"
            yield _candidate("variable", run, words, value, spot.lines[0])
        elif spot.kind == "expression":
            words = f"In {spot.place}, what is the value of `{spot.text}`"
            words += f" when it is worked out{when}?" if when else "?"
            yield _candidate("expression", run, words, value, spot.lines[0])


def _is_worth_counting(spot: Spot, runs: Sequence[Run]) -> bool:
    """Not if it always runs once for each item of an argument, or always equally often."""
    whole = [run for run in runs if run.is_whole]
    counts = [_times(spot, run) for run in whole]
    sizes = [
        {
            (place, axis)
            for place, v in arguments_in(run.call.steps)
            for axis, n in enumerate(sizes_of(v))
            if n == count
        }
        for run, count in zip(whole, counts, strict=True)
    ]
    is_a_block = spot.kind in ("loop", "branch") and not spot.is_plain
    return is_a_block and len(set(counts)) > 1 and not set.intersection(*sizes)


def _counts(run: Run, spots: Sequence[Spot]) -> Iterator[Candidate]:
    for spot in spots if run.is_whole else ():
        if (count := _times(spot, run)) > 1:
            what = (
                f"the body of the loop in {spot.place} start"
                if spot.kind == "loop"
                else f"{spot.place} run"
            )
            yield _candidate(
                "count", run, f"How many times in all does {what}?", str(count), spot.lines[0]
            )


def _branches(runs: Sequence[Orders], draw: random.Random) -> Iterator[Candidate]:
    short = [
        orders
        for orders in runs
        if all(run.is_whole for run in orders) and len(orders[0].call.text) <= _LONGEST_CHOICE
        if len(orders[0].events) <= 40
    ]
    spots = dict.fromkeys(s for orders in short for s, _ in orders[0].events if s.kind == "branch")
    for spot in (spot for spot in spots if not spot.is_plain):
        reached = {o[0].call.text: {bool(_times(spot, run)) for run in o} for o in short}
        is_run = {call: seen.pop() for call, seen in reached.items() if len(seen) == 1}
        mixed = [c for c in combinations(is_run, 3) if len(set(map(is_run.get, c))) > 1]
        if mixed:
            calls = draw.sample(draw.choice(mixed), 3)
            letters = [letter for letter, call in zip("ABC", calls, strict=True) if is_run[call]]
            words = f"Which of these run {spot.place} at least once? Name all that do."
            asked = Asked(
                kind="branch", calls=tuple(calls), question=words, answer=" and ".join(letters)
            )
            yield Candidate(asked, spot.lines[0])


def _removals(
    listing: Listing, observer: Observer, runs: Sequence[Orders], draw: random.Random
) -> Iterator[Candidate]:
    lines, whole = removable_lines(listing), [orders[0] for orders in runs if orders[0].result]
    for line in draw.sample(lines, min(len(lines), _MOST_LINES_REMOVED)):
        words = f"What would this give if line {line} were replaced by `pass`?"
        trials = [(run, observer.runs(run.call, line)) for run in whole[:4]]
        results = [{changed.result for changed in orders} for _, orders in trials]
        if len({frozenset(seen) for seen in results if seen}) < 2:  # Any call would give it.
            continue
        for (run, _), seen in zip(trials, results, strict=True):
            if len(seen) == 1 and (value := seen.pop()) != run.result and _is_telling(value, run):
                yield _candidate("without", run, words, value, line)


def _result(run: Run) -> Iterator[Candidate]:
    if _is_telling(run.result, run):
        yield _candidate("result", run, "What does this give?", run.result, 0)


def _is_telling(value: str | None, run: Run) -> bool:
    items = re.findall(r"'[^']*'|[\w./-]+", value or "")
    is_a_guess = len(set(items)) < 2 and _GUESSES.issuperset(items)
    inside = str(value)[1:-1].replace(".0", "")
    is_copied = str(value)[0] in "[({'" and inside in run.call.text.replace(".0", "")
    return not (is_a_guess or is_copied)


def _times(spot: Spot, run: Run) -> int:
    return sum(event.spot == spot for event in run.events)


def _candidate(kind: Kind, run: Run, words: str, answer: str | None, line: int) -> Candidate:
    return Candidate(
        Asked(kind=kind, calls=(run.call.text,), question=words, answer=str(answer)), line
    )
