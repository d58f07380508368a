"""The student's modules, as a test imports them."""

import ast
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any, NoReturn

from autograder.common.names import bound_by
from autograder.course.layout import given_modules
from autograder.course.tasks import reference_source
from autograder.judge.cases.reference import reference_of
from autograder.judge.live.student import Student
from autograder.sandbox.protocol.messages import CallError


class _Missing:
    """A name that the student's module lacks. It costs only the tests that use it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise _NotDefined(self._name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("_", "pytest")):  # pytest probes whatever a suite holds.
            raise AttributeError(name)
        self._refuse()

    __call__ = __eq__ = __ne__ = __bool__ = _refuse
    __hash__ = object.__hash__


class _NotDefined(BaseException):
    """Not an Exception, so that it cannot pass for one that a test asks for."""


def as_call_error(error: BaseException | None) -> BaseException | None:
    return CallError("missing", str(error)) if isinstance(error, _NotDefined) else error


def install(student: Student, modules: Collection[str]) -> dict[str, ModuleType]:
    made = {name: _stand_in(student, name, modules) for name in modules}
    sys.modules.update(made)
    return made


def given(student: Student, names: Collection[str]) -> dict[str, ModuleType]:
    """Their functions run here. Their classes are the worker's, which the student's code has."""
    found = {}
    for name in names:
        path = given_modules(student.course.assignment)[name]
        module = found[name] = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
        for key, value in list(vars(module).items()):
            if isinstance(value, type) and value.__module__ == name:
                setattr(module, key, getattr(student.module("import", name), key))
    return found


def missing_in(item: Any) -> BaseException | None:
    """A test that only looks at such a name, as `callable(f)` does, fails too."""
    values = (vars(item.module).get(name) for name in item.function.__code__.co_names)
    return next((_NotDefined(one._name) for one in values if type(one) is _Missing), None)


def _own_names(student: Student, module: str) -> Iterator[str]:
    for statement in ast.parse(reference_source(student.course.assignment, f"{module}.py")).body:
        nodes = [node for node in ast.walk(statement) if isinstance(node, ast.alias)]
        imported = {name for alias in nodes for name in bound_by(alias)}
        is_code = isinstance(statement, ast.FunctionDef | ast.ClassDef)
        yield from (name for name in bound_by(statement) if is_code or name not in imported)


def _stand_in(student: Student, name: str, modules: Collection[str]) -> ModuleType:
    """Only the reference's names can be imported with `*`, so none can replace a test's tools."""
    names = {own for module in modules for own in _own_names(student, module)}
    loaded: list[Any] = []
    functions: dict[str, Any] = {}  # To ask again for each call would double its time.

    def theirs() -> Any:
        loaded[:] = loaded or [student.module("import", name)]
        return loaded[0]

    class StandIn(ModuleType):
        def __getattr__(self, attribute: str) -> Any:
            if attribute == "__all__":
                ours = vars(reference_of(student.course).module(name))
                return ours.get("__all__") or [n for n in ours if not n.startswith("_")]
            if attribute.startswith(("__", "_pytest", "pytest")):
                raise AttributeError(attribute)
            if attribute not in names:  # What the reference imports, such as `np`, is ours.
                with suppress(KeyError):
                    return vars(reference_of(student.course).module(name))[attribute]
            if attribute in functions:
                return functions[attribute]
            try:
                value = getattr(theirs(), attribute)
            except AttributeError:
                if attribute in names and not student.key:
                    return _Missing(attribute)
                raise
            if callable(value):
                functions[attribute] = value
            return value

        def __setattr__(self, attribute: str, value: Any) -> None:
            functions.pop(attribute, None)
            setattr(theirs(), attribute, value)

        def __delattr__(self, attribute: str) -> None:
            functions.pop(attribute, None)
            delattr(theirs(), attribute)

    return StandIn(name)
