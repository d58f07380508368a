"""The student's modules, as a test imports them."""

import ast
import sys
from collections.abc import Collection
from types import ModuleType
from typing import Any, NoReturn

from autograder.common.names import bound_by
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


def _stand_in(student: Student, name: str, modules: Collection[str]) -> ModuleType:
    """Only the reference's names can be imported with `*`, so none can replace a test's tools."""
    statements = ast.parse(reference_source(student.course.assignment, f"{name}.py")).body
    names = [bound for statement in statements for bound in bound_by(statement)]
    libraries = {
        bound
        for statement in statements
        if isinstance(statement, ast.Import)
        or (isinstance(statement, ast.ImportFrom) and statement.module not in modules)
        for bound in bound_by(statement)
    }
    loaded: list[Any] = []

    def theirs() -> Any:
        loaded[:] = loaded or [student.module("import", name)]
        return loaded[0]

    class StandIn(ModuleType):
        def __getattr__(self, attribute: str) -> Any:
            if attribute == "__all__":
                ours = vars(reference_of(student.course).module(name))
                return ours.get("__all__") or [n for n in ours if not n.startswith("_")]
            if attribute in libraries:
                return getattr(reference_of(student.course).module(name), attribute)
            if attribute.startswith(("__", "_pytest", "pytest")):
                raise AttributeError(attribute)
            try:
                return getattr(theirs(), attribute)
            except AttributeError:
                if attribute in names and not student.key:
                    return _Missing(attribute)
                raise

        def __setattr__(self, attribute: str, value: Any) -> None:
            setattr(theirs(), attribute, value)

        def __delattr__(self, attribute: str) -> None:
            delattr(theirs(), attribute)

    return StandIn(name)
