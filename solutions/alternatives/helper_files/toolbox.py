"""What the five modules share."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np


class BadArgument(ValueError):
    """A ValueError of the student's own."""


def commonest(labels: Iterable[Any]) -> Any:
    votes = Counter(labels)
    return min(votes, key=lambda label: (-votes[label], label))


def fraction_true(flags: Iterable[Any]) -> float:
    tally = Counter(map(bool, flags))
    return float(Fraction(tally[True], tally.total() or 1))


def pairs(left: Any, right: Any) -> list[tuple[Any, Any]]:
    if len(left) != len(right):
        raise BadArgument("the vectors differ in length")
    return list(zip(left, right, strict=True))


def normalized(rows: Any) -> Any:
    lengths = np.sqrt(rows.multiply(rows).sum(axis=1))
    return rows.multiply(np.reciprocal(np.where(lengths, lengths, np.inf))[:, None]).tocsr()
