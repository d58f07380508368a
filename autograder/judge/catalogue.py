"""The known mistakes: in solutions/mistakes/MODULE.py, each is named FUNCTION__what_is_wrong."""

import ast
import functools
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from autograder import paths
from autograder.judge import course_code
from autograder.judge.submission import Submission


@dataclass(frozen=True)
class Mistake:
    module: str
    name: str
    hint: str

    @property
    def function(self) -> str:
        return self.name.partition("__")[0]

    @property
    def code(self) -> Any:
        return getattr(_loaded(self.module), self.name)

    def applied_to(self, solution: Submission) -> Submission:
        """The solution with this one function replaced."""
        file = f"{self.module}.py"
        override = f"{self.function} = {self.name}\n".encode()
        source = b"\n".join([solution.files[file], (paths.MISTAKES / file).read_bytes(), override])
        return Submission({**solution.files, file: source})


@functools.cache
def mistakes(module: str) -> tuple[Mistake, ...]:
    path = paths.MISTAKES / f"{module}.py"
    return tuple(
        Mistake(module, node.name, " ".join((ast.get_docstring(node) or "").split()))
        for node in (ast.parse(path.read_bytes()).body if path.exists() else ())
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and "__" in node.name.strip("_")
    )


@functools.cache
def _loaded(module: str) -> ModuleType:
    return course_code.load(paths.MISTAKES / f"{module}.py")
