"""What keeps a total from being final, as fields. `classroom/wording.py` has the words."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from autograder.classroom.store.database import Topic

# In the order in which staff should take them.
Kind = Literal[
    "hold",
    "environment",
    "release",
    "waiting",
    "outdated",
    "fault",
    "upload",
    "order",
    "partial",
    "unmatched",
    "rival",
    "variant",
    "untimed",
    "time",
    "deadline",
    "extension",
    "override",
    "misfit",
    "moved",
    "clash",
    "team",
    "marks",
]
Verb = Literal[
    "accept",
    "grade",
    "use",
    "attempt",
    "input",
    "replace",
    "total",
    "match",
    "roster",
    "time",
    "extend",
    "remove",
    "mark",
]


class Reply(NamedTuple):
    """One way to answer a question, such as to `use` the path that is its `argument`."""

    verb: Verb
    argument: str = ""


ACCEPT = Reply("accept")


@dataclass(frozen=True)
class OpenQuestion:
    """`about` tells it from others of its kind. One answer covers all who have a shared one."""

    kind: Kind
    replies: tuple[Reply, ...]
    evidence: tuple[str, ...] = ()
    about: str = ""
    is_shared: bool = False

    def topic(self, student: str) -> Topic:
        """Of the decision that accepts it."""
        return Topic("acceptance", student, f"{self.kind} {self.about}")
