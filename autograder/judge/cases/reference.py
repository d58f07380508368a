"""The course's own trusted code, loaded by path: the reference, and the known mistakes."""

import contextlib
import importlib
import io
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any
from weakref import WeakKeyDictionary

from autograder.common.names import imported_names
from autograder.course import Course
from autograder.course.layout import given_modules
from autograder.sandbox.protocol import wire
from autograder.sandbox.protocol.messages import CallError, Reply, Step
from autograder.sandbox.protocol.steps import encode_result, perform

# NLTK imports these only if it can. They take two seconds and 100 MB that we never use.
_OPTIONAL_TO_NLTK = ("sklearn", "scipy.stats")


class Reference:
    """The reference solution in `folder`. Each of its modules is run when first needed.

    It may import the `given` modules, which are by name.
    """

    def __init__(self, folder: Path, given: Mapping[str, Path]) -> None:
        self.folder, self._given = folder, given
        self._loaded: dict[Path, ModuleType] = {}
        self._loading: set[Path] = set()
        self._defined: dict[Path, str] = {}

    @property
    def module_names(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.py"))

    def module(self, name: str) -> ModuleType:
        return self.load(self.folder / f"{name}.py")

    def define(self, name: str, source: str) -> None:
        """A module that has no file, such as an answer of the master notebook."""
        self._defined[self.folder / f"{name}.py"] = source

    def load(self, path: Path) -> ModuleType:
        """A file whose imports of the assignment's modules mean the reference's."""
        if path not in self._loaded:
            self._loading.add(path)
            try:
                self._loaded[path] = self._run(path)
            finally:
                self._loading.remove(path)
        return self._loaded[path]

    def observe(
        self, steps: Sequence[Step], overrides: Mapping[str, Any] | None = None
    ) -> list[Any]:
        """What it does, with some functions replaced, as plain data for `observation`."""
        objects = {
            module: SimpleNamespace(**vars(self.module(module)) | dict(overrides or {}))
            for module in {step.owner for step in steps} - {step.keep for step in steps}
        }
        quiet = contextlib.redirect_stdout(io.StringIO())
        with warnings.catch_warnings(action="ignore"), quiet:
            try:
                value, changed = perform([step.packed for step in steps], objects, True)
                return ["value", encode_result(value), changed]
            except Exception as error:
                return ["raised", str(error), [cls.__name__ for cls in type(error).__mro__]]

    def _run(self, path: Path) -> ModuleType:
        source = self._defined.get(path) or path.read_text(encoding="utf-8-sig")
        imported = imported_names(source)
        files = {**self._given, **{name: self.folder / f"{name}.py" for name in self.module_names}}
        siblings = {
            name: self.load(file)
            for name, file in files.items()
            if name in imported and file not in self._loading
        }
        if "nltk" in imported and "nltk" not in sys.modules:
            absent = {name: None for name in _OPTIONAL_TO_NLTK if name not in sys.modules}
            with modules_replaced(absent):
                importlib.import_module("nltk")
        module = ModuleType(f"course_{path.parent.name}_{path.stem}")
        with modules_replaced(siblings | {module.__name__: module}):  # A dataclass looks for it.
            exec(compile(source, path, "exec"), module.__dict__)
        return module


_references: WeakKeyDictionary[Course, Reference] = WeakKeyDictionary()


def reference_of(course: Course) -> Reference:
    """One for as long as the course lives, since a notebook's answers are defined on it."""
    if course not in _references:
        assignment = course.assignment
        _references[course] = Reference(assignment.folders.reference, given_modules(assignment))
    return _references[course]


def observation(stored: list[Any]) -> Reply | CallError:
    kind, first, second = stored
    if kind == "raised":
        return CallError("raised", first, tuple(second))
    return Reply(wire.decode(first), second and tuple(second))


@contextlib.contextmanager
def modules_replaced(replacements: Mapping[str, Any]) -> Iterator[None]:
    displaced = {name: sys.modules[name] for name in replacements if name in sys.modules}
    sys.modules.update(replacements)
    try:
        yield
    finally:
        for name in replacements:
            del sys.modules[name]
        sys.modules.update(displaced)
