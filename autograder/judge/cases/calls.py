"""A case is one call and what it must give. Suites write them; the judge puts them to workers."""

import hashlib
import operator
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any, Protocol

from autograder.common.compare import Comparison, Mismatch, same
from autograder.judge.cases.reference import Reference
from autograder.judge.cases.topics import Edge
from autograder.sandbox.protocol import wire
from autograder.sandbox.protocol.messages import CallError, Reply, Step
from autograder.sandbox.protocol.steps import SELF

Steps = tuple[Step, ...]
Observation = Reply | CallError

_LARGE_INPUT_BYTES = 4000
_MOST_ACCEPTED = 32


@dataclass(frozen=True)
class ByInput:
    """A comparison that depends on the input. `make` gives it for any case, a derived one too."""

    make: Callable[["Case"], Comparison]


@dataclass(frozen=True, eq=False)
class Case:
    """It tests `rule`, on an input with these `edges`, and `needs` some other rules to hold.

    A changed argument fails it only if there is a rule `against_changes`. One that `is_shown` to
    students can cost points, but proves nothing by passing.
    """

    steps: Steps
    expected: Any = None
    compare: Comparison | ByInput = same
    raises: str | None = None
    rule: str = ""
    edges: tuple[Edge, ...] = ()
    needs: tuple[str, ...] = ()
    against_changes: str | None = None
    is_shown: bool = False
    reference: Reference | None = field(default=None, repr=False)
    _variants: dict[object, "Case | None"] = field(default_factory=dict, init=False, repr=False)
    _accepted: set[bytes] = field(default_factory=set, init=False, repr=False)

    @property
    def arguments(self) -> list[Any]:
        return [a for step in self.steps for a in (*(step.args or ()), *step.kwargs.values())]

    @property
    def has_value(self) -> bool:
        """Whether it expects one value, and not an exception or any value of some kind."""
        return not self.raises and self.expected is not ...

    @cached_property
    def comparison(self) -> Comparison:
        return self.compare.make(self) if isinstance(self.compare, ByInput) else self.compare

    @property
    def can_vary(self) -> bool:
        """A comparison that has closed over some values holds for this input alone."""
        is_plain = isinstance(self.compare, FunctionType) and not self.compare.__closure__
        return bool(self.arguments) and (is_plain or isinstance(self.compare, ByInput))

    @cached_property
    def is_free(self) -> bool:
        """A failure is explained, but costs nothing."""
        return any(edge.share == 0 for edge in self.edges)

    def reference_module(self, name: str) -> ModuleType:
        """For a suite's near misses and symptoms, which may ask about other inputs."""
        assert self.reference, "Only a case that a suite recorded has a reference."
        return self.reference.module(name)

    def recast(self, change: Callable[[Any], Any]) -> "Case | None":
        """With `change` made to each argument, or None if it leaves them all as they are."""
        if change not in self._variants:
            steps = tuple(
                replace(step, args=tuple(map(change, step.args))) if step.args else step
                for step in self.steps
            )
            variant = replace(self, steps=steps)
            is_new = any(map(operator.is_not, variant.arguments, self.arguments))
            self._variants[change] = variant if is_new else None
        return self._variants[change]

    @cached_property
    def is_large(self) -> bool:
        sizes = (len(data) for step in self.steps for data in (step.packed[2] or {}).values())
        return sum(sizes) > _LARGE_INPUT_BYTES

    def fault_in(self, observation: Observation) -> Mismatch | CallError | None:
        """What is wrong with what the code did, if anything."""
        if isinstance(observation, CallError):
            is_wanted = observation.kind == "raised" and self.raises in observation.classes
            return None if is_wanted else observation
        if self.raises:
            return Mismatch(f"It returned a result where it should raise {self.raises}.")
        if observation.hash in self._accepted:  # Most right answers in a class are the same bytes.
            return None
        try:
            self.comparison(observation.value, self.expected)
        except Mismatch as mismatch:
            return mismatch
        if observation.changed and self.against_changes:
            return ChangedArgument(*observation.changed)
        if observation.hash and len(self._accepted) < _MOST_ACCEPTED:
            self._accepted.add(observation.hash)
        return None


class ChangedArgument(Mismatch):
    HINT = (
        "You change an argument in place, and the caller still needs it. "
        "Another name for an object is not a copy of it."
    )

    def __init__(self, function: str, argument: int | str) -> None:
        self.which = function, argument
        which = f"argument {argument + 1}" if isinstance(argument, int) else f"`{argument}`"
        super().__init__(
            "It changed one of its arguments.",
            f"The result is right, but {function} changed {which}. Work on a copy.",
        )


class FailedTest(Mismatch):
    """An ordinary test that failed. `title` says how, where that can be told."""

    def __init__(self, summary: str, detail: str = "", title: str | None = None) -> None:
        super().__init__(summary, detail)
        self.title = title

    def __reduce__(self) -> tuple[Any, ...]:
        return FailedTest, (self.summary, self.detail, self.title)


def steps_key(steps: Steps) -> bytes:
    return hashlib.sha256(wire.encode([step.packed for step in steps])).digest()[:16]


class Recorder(Protocol):
    def answer(self, steps: Steps) -> Observation: ...
    def keep(self, case: Case) -> Case: ...


class Call:
    """A call of the student's code, as a suite sees it. Each assertion on it becomes a case."""

    def __init__(self, recorder: Recorder, steps: Steps) -> None:
        self._recorder, self._steps = recorder, steps

    def __call__(self, *args: Any, **kwargs: Any) -> "Call":
        *earlier, last = self._steps
        return Call(self._recorder, (*earlier, replace(last, args=args, kwargs=kwargs)))

    def then(self, method: str, *args: Any, **kwargs: Any) -> "Call":
        """Call a method of the object that the first step built."""
        first, *later = self._steps
        built = first if first.keep else replace(first, keep="model")
        return Call(self._recorder, (built, *later, Step("model", method, args, kwargs)))

    def meanwhile(self, other: "Call") -> "Call":
        """Build and use a second object, which must not disturb this one."""
        first, *later = other._steps
        steps = (replace(first, keep="other"), *(replace(step, owner="other") for step in later))
        return Call(self._recorder, self._steps + steps)

    @property
    def expected(self) -> Any:
        """What the reference returns."""
        answer = self._recorder.answer(self._steps)
        if isinstance(answer, CallError):
            raise AssertionError(f"The reference raised {answer.classes[0]}: {answer.detail}")
        require_plain(answer.value, "The reference's answer")
        return answer.value

    def matches_reference(self, compare: Comparison | ByInput = same) -> bool:
        return self._record(Case(self._steps, self.expected, compare))

    def raises(self, exception: type[Exception]) -> bool:
        return self._record(Case(self._steps, raises=exception.__name__))

    def satisfies(self, rule: Callable[[Any], object]) -> bool:
        """`rule` raises Mismatch for a wrong value. Feedback shows no expected value."""

        def compare(got: Any, expected: Any) -> None:
            rule(got)

        return self._record(Case(self._steps, ..., compare))

    def __eq__(self, expected: object) -> bool:
        return self._record(Case(self._steps, expected))

    def __bool__(self) -> bool:
        raise TypeError("Assert on ==, matches_reference(), raises() or satisfies().")

    def _record(self, case: Case) -> bool:
        """A case that the reference would fail is a fault in the suite."""
        for step in case.steps:
            for argument in (step.packed[2] or {}).values():
                require_plain(wire.decode(argument, is_ours=True), "An argument")
        if fault := self._recorder.keep(case).fault_in(self._recorder.answer(case.steps)):
            raise AssertionError(f"The reference fails this case: {fault!r}")
        return True


def require_plain(value: Any, what: str) -> None:
    """Otherwise every answer of the same type would pass for the right one."""
    for part in wire.opaque_parts(value):
        if part != SELF:
            raise AssertionError(
                f"{what} holds a value that the grader cannot compare or send: {part.type_name}. "
                "Assert on its attributes or methods instead."
            )


class Module:
    """One of the student's modules, as a suite sees it."""

    def __init__(self, recorder: Recorder, name: str) -> None:
        self._recorder, self._name = recorder, name

    def __getattr__(self, name: str) -> Call:
        if name.startswith("_"):
            raise AttributeError(name)
        return Call(self._recorder, (Step(self._name, name),))
