"""How wrong answers relate to the right ones: rounded, scaled, shifted, reordered or opposite."""

import contextlib
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from autograder.common.compare import is_same
from autograder.judge.cases.calls import Case, Observation
from autograder.judge.cases.topics import Symptom
from autograder.sandbox.protocol.messages import Reply

_MOST_CELLS = 1_000_000
_LEAST_DISTINCT = 3
_LONG = 20
_CLOSE = 0.95
OPPOSITE = Symptom("gives_the_opposite", "You return True for False, and False for True.")
REORDERED = Symptom(
    "has_the_right_values_in_another_order",
    "You have the right values in another order. The rule says which order.",
)

Pairs = list[tuple[Any, Any]]


def numbers_in(value: Any) -> np.ndarray:
    """In one order for equal values. Raises ValueError or TypeError if it holds anything else."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    elif isinstance(value, pd.DataFrame):
        value = value[sorted(value.columns)]
    elif sparse.issparse(value) and np.prod(value.shape, dtype=float) <= _MOST_CELLS:
        value = value.toarray()
    if value is None or np.asarray(value).dtype.kind in "US":
        raise TypeError("not numbers")
    return np.asarray(value, dtype=float)


def is_rounded(got: Any, expected: Any, least_digits: int = 1) -> bool:
    """Each number is either right, or rounded to one same number of places."""
    ours, theirs = numbers_in(expected), numbers_in(got)
    if ours.shape != theirs.shape or is_same(theirs, ours) or not _same_names(got, expected):
        return False
    for digits in range(least_digits, 6):
        is_close = np.abs(theirs - ours) <= 0.501 / 10**digits  # A half may go either way.
        if (_near(theirs, ours) | (is_close & _near(theirs, theirs.round(digits)))).all():
            return True
    return False


def is_reordered(got: Any, expected: Any) -> bool:
    """The same rows or items, in another order."""
    return Counter(items_of(got)) == Counter(items_of(expected))


def relation_in(failures: Mapping[Case, Observation]) -> Symptom | None:
    """One slip that turns each right answer into the wrong one."""
    pairs = [(a.value, c.expected) for c, a in failures.items() if isinstance(a, Reply)]
    if pairs and len(pairs) == len(failures) and all(case.has_value for case in failures):
        for relation in (_opposite, _rounded, _other_axes, _reordered, _linear, _in_one_column):
            # An answer may be any plain data, and one that a test cannot handle does not show it.
            with contextlib.suppress(Exception), np.errstate(all="ignore"):
                if symptom := relation(pairs):
                    return symptom
    return None


def is_nearly(got: Any, expected: Any) -> bool:
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        theirs, ours = numbers_in(got), numbers_in(expected)
        return theirs.shape == ours.shape and np.allclose(theirs, ours, rtol=1e-4, atol=1e-4)
    return False


def follows_closely(failures: Mapping[Case, Observation]) -> bool:
    """Whether wrong numbers rise and fall with the right ones, as with a slip in a formula."""
    with contextlib.suppress(Exception), np.errstate(all="ignore"):
        pairs = [
            (numbers_in(a.value), numbers_in(c.expected))
            for c, a in failures.items()
            if isinstance(a, Reply)
        ]
        theirs, ours = (np.concatenate([pair[side].ravel() for pair in pairs]) for side in (0, 1))
        is_comparable = all(got.shape == expected.shape for got, expected in pairs)
        is_varied = len(np.unique(ours)) > _LEAST_DISTINCT
        return is_comparable and is_varied and bool(np.corrcoef(theirs, ours)[0, 1] >= _CLOSE)
    return False


def is_mostly_right(failures: Mapping[Case, Observation]) -> bool:
    """Whether long vectors of labels are far nearer to the right ones than any one label is."""
    right = guessed = count = 0
    with contextlib.suppress(Exception):
        for case, answer in failures.items():
            got, expected = items_of(getattr(answer, "value", None)), items_of(case.expected)
            right += sum(one == other for one, other in zip(got, expected, strict=True))
            guessed += max(Counter(expected).values())
            count += len(expected)
        return count >= _LONG * len(failures) and right - guessed >= (count - guessed) / 3 > 0
    return False


def _opposite(pairs: Pairs) -> Symptom | None:
    if {(got, expected) for got, expected in pairs} != {(True, False), (False, True)}:
        return None
    is_truth = all(isinstance(value, bool) for pair in pairs for value in pair)
    return OPPOSITE if is_truth else None


def _rounded(pairs: Pairs) -> Symptom | None:
    hint = "Your values are right, but rounded. Round only when you print."
    return Symptom("is_rounded", hint) if all(is_rounded(*pair) for pair in pairs) else None


def _other_axes(pairs: Pairs) -> Symptom | None:
    arrays = [(numbers_in(got), numbers_in(expected)) for got, expected in pairs]
    if not any(got.shape != expected.shape for got, expected in arrays):
        return None
    if all(is_same(got.squeeze(), expected.squeeze()) for got, expected in arrays):
        return Symptom(
            "has_other_axes",
            "Your values are right, but your array has an axis of length 1 too many or too few. "
            "Compare its shape with the docstring's, also for a single row.",
        )
    if all(is_same(got.T, expected) for got, expected in arrays):
        return Symptom("is_transposed", "Your values are right, but rows and columns are swapped.")
    return None


def _reordered(pairs: Pairs) -> Symptom | None:
    if len(pairs) < _LEAST_DISTINCT or not all(is_reordered(*pair) for pair in pairs):
        return None
    return REORDERED


def _linear(pairs: Pairs) -> Symptom | None:
    arrays = [(numbers_in(got), numbers_in(expected)) for got, expected in pairs]
    if any(got.shape != expected.shape for got, expected in arrays):
        return None
    theirs, ours = (np.concatenate([pair[side].ravel() for pair in arrays]) for side in (0, 1))
    if len(np.unique(ours)) < _LEAST_DISTINCT or _near(theirs, ours).all():
        return None
    factor, shift = theirs @ ours / (ours @ ours), np.mean(theirs - ours)
    if _near(theirs, 100 * ours).all():
        hint = "Your values are 100 times too large. Return fractions, not percentages."
        return Symptom("is_in_percent", hint)
    if _near(theirs, 1 - ours).all():
        return Symptom("is_the_complement", "Each of your values is 1 minus the right one.")
    if factor and _near(theirs, factor * ours).all():
        hint = (
            f"You are off by a constant factor: a wrong value is {factor:.3g} times the right one."
        )
        return Symptom("is_off_by_a_factor", hint)
    if _near(theirs, ours + shift).all():
        hint = f"You are off by a constant: each wrong value is the right one {shift:+.3g}."
        return Symptom(
            "is_off_by_one" if round(abs(shift), 4) == 1 else "is_off_by_a_constant", hint
        )
    return None


def _in_one_column(pairs: Pairs) -> Symptom | None:
    if not all(isinstance(got, pd.DataFrame) and _same_names(got, ours) for got, ours in pairs):
        return None
    (name,) = {n for got, ours in pairs for n in ours.columns if not is_same(got[n], ours[n])}
    columns = [(got[name], expected[name]) for got, expected in pairs]
    found = _rounded(columns) or _linear(columns)
    return found and Symptom(found.name, f"Only the column `{name}` is wrong. {found.hint}")


def _near(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.isclose(first, second, rtol=3e-6, atol=1e-6)


def _same_names(got: Any, expected: Any) -> bool:
    return not isinstance(expected, dict | pd.DataFrame) or {*got.keys()} == {*expected.keys()}


def items_of(value: Any) -> list[str]:
    if isinstance(value, pd.DataFrame):
        value = value[sorted(value.columns)].to_dict("records")
    elif isinstance(value, np.ndarray | pd.Series):
        value = value.tolist()
    elif not isinstance(value, list | tuple):
        raise TypeError("not a sequence")
    return [repr(_rough(item)) for item in value]


def _rough(item: Any) -> Any:
    if isinstance(item, dict):
        return {key: _rough(value) for key, value in item.items()}
    if isinstance(item, list | tuple | np.ndarray):
        return [_rough(value) for value in item]
    return round(float(item), 5) if isinstance(item, int | float) else item
