"""What running ordinary tests on the reference has shown. A student's run is held to it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from autograder.sandbox.protocol.messages import Step

# The corpus as a test gets it. `live/dev_set.py` explains each.
Sets = Literal["real", "scrambled", "new", "new and relabelled"]


class Observed(NamedTuple):
    """A call with those that it builds on. It was the test's call number `position`."""

    steps: tuple[Step, ...]
    position: int


@dataclass
class Rehearsal:
    """A label says where an object came from, such as `fit()` or `items`. Tests go by their keys.

    `operations` are those that gave an object something to work with, by its label. Where the
    reference gave plain data, no object of a student's is asked whether it equals or contains the
    expected value. In the `blind` tests, the reference's `==` tells no near copy apart.
    """

    labels: set[str] = field(default_factory=set)
    operations: set[tuple[str, str]] = field(default_factory=set)
    blind: set[str] = field(default_factory=set)
    calls: dict[str, list[Observed]] = field(default_factory=dict)
    controls: dict[str, Sets] = field(default_factory=dict)

    def add(self, other: "Rehearsal") -> None:
        self.labels |= other.labels
        self.operations |= other.operations
        self.blind |= other.blind
        self.calls = other.calls | self.calls
