"""The student's code as a test sees it. The verdict of each comparison is reached on this side."""

import operator
import random
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from autograder.course import Course
from autograder.judge.cases.reference import reference_of
from autograder.judge.cases.rehearsal import Observed, Rehearsal
from autograder.judge.live.giving import Giver
from autograder.judge.live.transcript import Entry, Transcript
from autograder.sandbox.objects import handles
from autograder.sandbox.objects.files import Files
from autograder.sandbox.objects.handles import Handle, handle_of
from autograder.sandbox.protocol.messages import CallError
from autograder.sandbox.trusted.connection import reported_error

# Their arguments are no expected value, or they give the code nothing that it could use as one.
_HARMLESS = ("getattr", "__getitem__", "__round__", "__format__", "__exit__")
_OTHER_FORMS = {n for n in handles.ARITHMETIC if f"__{n[3:]}" in handles.ARITHMETIC}
_CALLS_KEPT, _MOST_ITEMS_KEPT = 40, 300
_CALLS_FOLLOWED = 500
_DECOYS = 3


class Student(Giver):
    """With no `rehearsal` this is the reference, and `learnt` becomes one.

    `errors` has the reports of the exceptions that came, by their ids. `last` is what the last
    call gave or raised.
    """

    def __init__(
        self,
        transport: Callable[[bytes], bytes],
        root: Path,
        course: Course,
        rehearsal: Rehearsal | None,
        lent: Mapping[str, Collection[str]],
    ) -> None:
        folders = course.assignment.folders
        super().__init__(transport, Files(root), [folders.suites, folders.student])
        self.course, self.rehearsal, self.learnt = course, rehearsal, Rehearsal()
        self.transcript, self.keeps_every_call = Transcript(), False
        self.errors: dict[int, tuple[BaseException, CallError]] = {}
        self.borrowed: dict[str, None] = {}
        self._lent = lent
        # Calling one of a module's or a class's functions again changes no object.
        self._modules: set[int] = set()
        self._makers: set[int] = set()
        self._recipes: dict[Handle, tuple[Any, tuple[Any, ...], dict[str, Any]]] = {}
        self.blind: Collection[str] = ()
        self._label = "module"
        self.start("")

    def start(self, key: str) -> None:
        self.key, self.calls = key, 0
        self.last: Any = None
        self.shared.start_a_test()
        self._dice = random.Random(f"{self.course.settings.seed} {key} decoys")

    def module(self, action: str, name: str, *more: Any) -> Any:
        """Have the worker import or run it."""
        module = self.ask(action, name, *more)
        if handle := handle_of(module):
            self.transcript.is_module(handle, name)
            self._modules.add(handle.number)
        return module

    def operate(self, handle: Handle, name: str, /, *args: Any, **kwargs: Any) -> Any:
        if name in handles.COMPARISONS and not handle_of(args[0]):
            return self._here(handle, name, *args)
        if name == "__eq__":
            return self._equals(handle, args[0])
        if (args or kwargs) and not self._may(handle, name, *args):
            return self._here(handle, name, *args)
        return self._there(handle, name, args, kwargs)

    def perform(self, action: str, /, *args: Any, **kwargs: Any) -> Any:
        if action != "borrow":
            return super().perform(action, *args, **kwargs)
        module, name, given, named = args
        if name not in self._lent[module]:
            raise NameError(name)
        self.borrowed[name] = None
        return getattr(reference_of(self.course).module(module), name)(*given, **named)

    def met(self, stand_in: Any) -> Any:
        """Where the reference gave plain data, even a known object has no label."""
        handle = handle_of(stand_in)
        assert handle
        if isinstance(stand_in, type) or not self.rehearsal or self._label in self.rehearsal.labels:
            handle.labels.add(self._label)
            handle.latest = self._label
            self.learnt.labels.add(self._label)
            if type(stand_in).__module__ != "builtins":  # `in` on a class of the student's own.
                self.learnt.operations.add((self._label, "__contains__"))
            return stand_in
        held = stand_in.args if issubclass(type(stand_in), BaseException) else ()
        return handles.stand_in(type(stand_in), replace(handle, labels=set()), held)

    def arrived(self, error: Any, report: list[Any]) -> BaseException:
        error = super().arrived(error, report)
        match report:
            case [_, str(detail), list(classes), frames]:
                self.errors[id(error)] = error, reported_error("raised", detail, classes, frames)
        return error

    def _may(self, handle: Handle, name: str, *args: Any) -> bool:
        """Whether the worker may see these operands. `+` may come as `+=`, or reflected."""
        family = re.sub(r"^__[ri]", "__", name) if name in _OTHER_FORMS else name
        asked = {(label, family) for label in handle.labels}
        self.learnt.operations |= asked
        if name in _HARMLESS or not self.rehearsal:
            return True
        is_among_theirs = bool(handle.labels and args and all(map(handle_of, args)))
        return is_among_theirs or bool(asked & self.rehearsal.operations)

    def _label_for(self, handle: Handle, name: str, args: Sequence[Any]) -> str:
        """Items have their container's, so that a generator may stand for a list."""
        if not handle.labels:
            return ""
        if name in ("__iter__", "__next__", "__getitem__", "__reversed__"):
            return handle.latest
        if name in handles.ARITHMETIC:
            return "arithmetic"
        return (
            str(args[0])
            if name == "getattr"
            else f"{handle.name}()"
            if name == "__call__"
            else name
        )

    def _there(
        self, handle: Handle, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        target, outer = self._stand_ins[handle.number], self._label
        self._label = self._label_for(handle, name, args)
        flatten = bool(self.rehearsal and self._label not in self.rehearsal.labels)
        self.calls += name != "getattr"
        entry = None if name == "getattr" else self._begin(handle, name, args, kwargs)
        try:
            result = self.last = self.converse(name, [target, *args], kwargs, flatten)
        except Exception as error:
            self.last = error
            self._end(entry, error)
            raise
        finally:
            self._label = outer
        if name == "getattr":
            if found := handle_of(result):
                found.name = args[0]
                if handle.number in self._modules or isinstance(target, type):
                    self._makers.add(found.number)
            if self._keeps_calls():
                self.transcript.found(result, handle, args[0])
                self._keep(self.transcript.entries[-1:], result)
        elif name == "__call__" and handle.number in self._makers and (made := handle_of(result)):
            self._recipes[made] = target, args, kwargs
        self._end(entry, result)
        return result

    def _here(self, handle: Handle, name: str, *args: Any) -> Any:
        """On the built-in value that it holds, if any. The worker learns nothing of `args`."""
        target = self._stand_ins[handle.number]
        if name == "__contains__" and "__iter__" in handle.operators:
            return any(item == args[0] for item in target)
        value = self.ask("value", target) if handle.value is None else handle.value
        if value is not None and not handle_of(value) and hasattr(value, name):
            is_comparison = name in handles.COMPARISONS
            return getattr(operator if is_comparison else type(value), name)(value, *args)
        if name in handles.COMPARISONS | handles.ARITHMETIC:
            return NotImplemented
        raise TypeError(f"the result is a {type(target).__name__}, where plain data is needed")

    def _equals(self, handle: Handle, other: Any) -> Any:
        """The class's own `==` is believed only while it tells other things apart."""
        target = self._stand_ins[handle.number]
        if target is other:
            return True
        if "__eq__" not in handle.operators or not self._may(handle, "__eq__", other):
            return self._here(handle, "__eq__", other)
        # The worker must not know which comparison is the real one.
        is_honest = self._tells_apart(target, other) if self._dice.random() < 1 / 2 else None
        answer = self._there(handle, "__eq__", (other,), {})
        if answer is NotImplemented or not bool(answer):
            return answer
        if not (self._tells_apart(target, other) if is_honest is None else is_honest):
            self.learnt.blind.add(self.key)
            return not self.rehearsal or self.key in self.rehearsal.blind
        return True

    def _tells_apart(self, one: Any, other: Any) -> bool:
        def differ(make: Callable[[], tuple[Any, Any]]) -> bool:
            with suppress(Exception):
                answer = self.ask("__eq__", *make())
                return answer is NotImplemented or not answer
            return True

        if not differ(lambda: (one, Path("nothing that is expected"))):
            return False
        if self.key in self.blind:
            return True
        for is_left, value in ((False, other), (True, one)):
            if (recipe := self._recipes.get(handle_of(value))) and (near := _near(self, *recipe)):  # type: ignore[arg-type]
                pairs = (lambda d=d: (d(), other) if is_left else (one, d()) for d in near)  # noqa: B023
                return any(map(differ, pairs))
        return True

    def _keeps_calls(self) -> bool:
        return self.keeps_every_call or not self.rehearsal

    def _begin(
        self, handle: Handle, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Entry | None:
        if not self._keeps_calls() or (self.calls > _CALLS_FOLLOWED and not self.keeps_every_call):
            return None
        is_small = all(_size_of(v) <= _MOST_ITEMS_KEPT for v in (*args, *kwargs.values()))
        has_file = any(type(v) is str and self.files.name_of(v) for v in (*args, *kwargs.values()))
        is_wanted = self.keeps_every_call or (is_small and self.calls <= _CALLS_KEPT)
        is_wanted &= not has_file
        method = f"__{name}__" if name.endswith("attr") else name
        return self.transcript.begin(handle, method, args, kwargs, is_wanted)

    def _end(self, entry: Entry | None, result: Any) -> None:
        if entry:
            self.transcript.end(entry, result if id(result) not in self.errors else None)
            entry.result = result
            self._keep([entry], result)

    def _keep(self, entries: list[Entry], result: Any) -> None:
        for entry in entries:
            is_new = entry.step and entry.result is result and self.calls <= _CALLS_KEPT
            if is_new and not self.rehearsal and (steps := self.transcript.steps_to(entry)):
                self.learnt.calls.setdefault(self.key, []).append(Observed(steps, self.calls))


def _size_of(value: Any) -> int:
    if isinstance(value, np.ndarray | pd.Series | pd.DataFrame) or sparse.issparse(value):
        return int(value.size)
    return len(value) if type(value) in (list, tuple, set, dict) else 0


def _near(
    student: Student, kind: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> list[Callable[[], Any]]:
    """Ways to build an object as this one was built, but for one argument."""
    given: dict[Any, Any] = dict([*enumerate(args), *kwargs.items()])

    def build(changed: dict[Any, Any]) -> Callable[[], Any]:
        values = [changed[number] for number in range(len(args))]
        return lambda: student.ask("__call__", kind, *values, **{k: changed[k] for k in kwargs})

    others = [build(given | {key: new}) for key in given for new in _others(given[key])]
    return others[:_DECOYS] or [build(given)]  # As it was, before the test changed it.


def _others(value: Any) -> Iterator[Any]:
    kind = type(value)
    if kind is bool:
        yield not value
    elif kind is str:
        yield f"{value}x"
    elif kind in (list, tuple, set, frozenset) and value:
        yield kind(list(value)[1:])
    elif kind is dict and value:
        yield dict(list(value.items())[1:])
    elif not handle_of(value) and hasattr(kind, "__abs__"):
        yield value + 1
