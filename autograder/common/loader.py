"""Imports the student's files one statement at a time, and skips those that fail."""

import __future__

import ast
import sys
from collections.abc import Callable, Collection
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from .names import DEFINITIONS
from .source import Broken, decode_source, split_statements

_IMPORTS = (ast.Import, ast.ImportFrom)
_SKIP_LIMIT = 4


class Skipped(Exception):
    """Its words complete "the line was skipped because ..."."""


class Loader:
    """`report` tells the session which statement is running, in case it never returns."""

    def __init__(
        self,
        report: Callable[..., None],
        skipped: Collection[tuple[str, int]],
        after_import: Callable[[ModuleType], None],
        folder: Path | None = None,
    ) -> None:
        self.folder = (folder or Path.cwd()).resolve()
        self._report = report
        self._skipped = skipped
        self._after_import = after_import

    def install(self) -> None:
        outer = self

        class StatementLoader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                source = decode_source(self.get_data(self.path))
                outer.run(source, Path(self.path).relative_to(outer.folder).as_posix(), module)
                outer._after_import(module)

        def find_in(entry: str) -> FileFinder:
            if not Path(entry).resolve().is_relative_to(self.folder):
                raise ImportError("not the student's folder")
            return FileFinder(str(Path(entry).resolve()), (StatementLoader, [".py"]))

        sys.path_hooks.insert(0, find_in)
        sys.path.insert(0, str(self.folder))

    def run(self, source: str, file: str, module: ModuleType) -> None:
        for statement in split_statements(source):
            code = statement if isinstance(statement, Broken) else self._compile(statement, file)
            if isinstance(code, Broken):
                self._report("skipped", file, code.line, f"it has a syntax error ({code.reason})")
                if code.name:
                    setattr(module, code.name, self._raiser(code, file))
            elif isinstance(statement, ast.stmt) and not _is_docstring(statement):
                self._run_statement(statement, code, file, module)

    def execute(self, code: CodeType, namespace: dict[str, Any]) -> None:
        """Run one statement. Whatever this raises skips the statement."""
        exec(code, namespace)

    def _compile(self, statement: ast.stmt, file: str) -> CodeType | Broken:
        # Annotations stay unevaluated, so one that names a skipped import costs nothing.
        flags = __future__.annotations.compiler_flag
        try:
            return compile(ast.Module([statement], []), str(self.folder / file), "exec", flags)
        except SyntaxError as error:
            name = statement.name if isinstance(statement, DEFINITIONS) else None
            return Broken(name, error.lineno or statement.lineno, error.msg)

    def _run_statement(
        self, statement: ast.stmt, code: CodeType, file: str, module: ModuleType
    ) -> None:
        if (file, statement.lineno) in self._skipped:
            return
        is_import = isinstance(statement, _IMPORTS)
        is_watched = not isinstance(statement, ast.FunctionDef)
        has_hung_often = sum(name == file for name, _ in self._skipped) >= _SKIP_LIMIT
        if has_hung_often and not _defines_something(statement):
            self._report("skipped", file, statement.lineno, "so many lines above it had hung")
            return
        if is_watched:
            self._report("enter", file, statement.lineno, is_import)
        try:
            self.execute(code, module.__dict__)
        except Skipped as why:
            self._report("skipped", file, statement.lineno, str(why))
        except BaseException as error:
            reason = f"it raised {type(error).__name__}: {describe(error)}".removesuffix(": ")
            self._report("skipped", file, statement.lineno, reason)
        if is_watched:
            self._report("leave")

    def _raiser(self, broken: Broken, file: str) -> Any:
        """A function of the broken one's name, whose traceback points at the faulty line."""
        text = f"def {broken.name}(*args, **kwargs): raise SyntaxError({broken.reason!r})"
        namespace: dict[str, Any] = {}
        try:
            exec(compile("\n" * (broken.line - 1) + text, self.folder / file, "exec"), namespace)
        except SyntaxError:  # The name itself is the fault.
            return None
        return namespace[broken.name or ""]


def describe(error: BaseException) -> str:
    try:
        return str(error)[:400]
    except BaseException:
        return ""


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _defines_something(statement: ast.stmt) -> bool:
    is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
    return is_assignment or any(isinstance(n, DEFINITIONS + _IMPORTS) for n in ast.walk(statement))
