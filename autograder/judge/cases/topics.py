"""What a suite may say about its cases, beyond right and wrong. All of it is optional.

A case with no edge is *ordinary*, and tests its check's rule.
"""

import contextlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, NamedTuple

EDGE_SHARE = 1 / 6
NEAR_MISS_SHARE = 1 / 3

# What the `with` blocks around the running assertion have said, outermost first.
said: list[tuple[str, Any]] = []


@dataclass(frozen=True)
class Edge:
    """An unusual kind of input. Cases have it inside `with edge:`, or where `applies(argument)`.

    `when` completes "It goes wrong when ...". Feedback tests that on other inputs, if `applies`
    or `holds(case)` can tell which have the edge. A failure costs `share` of the function's
    points. A rule that `is_shared` by a module's functions is charged once in that module.
    """

    rule: str
    when: str
    advice: str = ""
    applies: Callable[[Any], bool] | None = field(default=None, compare=False)
    share: float = EDGE_SHARE
    is_shared: bool = False
    holds: Callable[[Any], object] | None = field(default=None, compare=False)

    @property
    def title(self) -> str:
        return f"goes wrong when {self.when}"

    def is_in(self, case: Any) -> bool | None:
        """None if there is no telling."""
        if self.holds:
            return bool(self.holds(case))
        return any(map(self.applies, case.arguments)) if self.applies else None

    def __enter__(self) -> None:
        said.append(("edge", self))

    def __exit__(self, *exception: object) -> None:
        said.pop()


@dataclass(frozen=True)
class Recast:
    """`change` gives the same values in another form. If that cures a call, `edge` is to blame."""

    edge: Edge
    change: Callable[[Any], Any]


@dataclass(frozen=True)
class NearMiss:
    """An answer that is right but for one thing, as `fits(answer, case)` tells."""

    rule: str
    title: str
    advice: str
    fits: Callable[[Any, Any], object] | None = field(default=None, compare=False)
    share: float = NEAR_MISS_SHARE
    is_shared: bool = False


class Symptom(NamedTuple):
    """A hint for failures that all pass `shows(case, observation)`. It changes no point.

    `hides_error` leaves out the exception's own message, where that would mislead.
    """

    name: str
    hint: str
    shows: Callable[[Any, Any], object] | None = None
    hides_error: bool = False
    when: str = ""

    @property
    def title(self) -> str:
        what = self.name.replace("_", " ") or "goes wrong"
        return f"{what} when {self.when}" if self.when else what


@dataclass(frozen=True)
class MemoryTrial:
    """`arguments()` are small, but would not fit if mishandled. It changes no point.

    It is tried only on code that mentions one of the `suspects`. `[]*` is a repeated list.
    """

    rule: str
    advice: str
    arguments: Callable[[], tuple[Any, ...]]
    suspects: Collection[str]


# An ordinary rule goes by its number.
Topic = str | Edge | NearMiss


@dataclass(frozen=True)
class Scheme:
    """What a suite's `SCHEME`, `SAME_JOB` and `HELPERS` say of one function."""

    items: Sequence[Any] = ()
    same_job: Collection[str] = ()
    helpers: Sequence[Callable[..., Any]] = ()

    @classmethod
    def of(cls, function: str, suite: ModuleType) -> "Scheme":
        twins = (group for group in getattr(suite, "SAME_JOB", ()) if function in group)
        return cls(
            getattr(suite, "SCHEME", {}).get(function, ()),
            {name for group in twins for name in group},
            getattr(suite, "HELPERS", ()),
        )

    def all(self, kind: type) -> list[Any]:
        return [item for item in self.items if isinstance(item, kind)]


def rule(number: str) -> contextlib.AbstractContextManager[None]:
    """The cases inside test this rule, in place of their check's."""
    return _saying("rule", number)


def needs(number: str) -> contextlib.AbstractContextManager[None]:
    """The cases inside rely on this rule too, so they are not charged if it already was."""
    return _saying("needs", number)


@contextlib.contextmanager
def _saying(word: str, value: str) -> Iterator[None]:
    said.append((word, value))
    try:
        yield
    finally:
        said.pop()
