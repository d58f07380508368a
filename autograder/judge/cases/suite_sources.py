"""What the suites' text says of each test: whose code it reaches, and how. Nothing is run."""

import ast
import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from autograder.common.names import DEFINITIONS, bound_by, imported_names, mentioned_by, reached
from autograder.course import Course
from autograder.course.layout import given_files
from autograder.course.needs import uses_in_modules
from autograder.course.tasks import reference_source
from autograder.errors import SetupError
from autograder.judge.guards import REFLECTIVE
from autograder.storage import hash_of

_PATCHING = re.compile(r"(\bpatch(\.object|\.dict)?|monkeypatch\.(setattr|delattr|setenv))$")
_STREAMS = ("sys.stdout", "sys.stderr")


class Reading(NamedTuple):
    """`uses` are the student's names, as `module.name`, and `function` is the one under test.

    It `is_ordinary` if it has to see the answers, and cannot just state them. The `digest`
    changes with its code.
    """

    function: str | None
    uses: frozenset[str]
    is_ordinary: bool
    digest: str


class SuiteSources:
    """`imported` are the student's modules that a suite imports, and `given` the given ones."""

    def __init__(self, course: Course) -> None:
        assignment = course.assignment
        self._modules = [p.name for p in assignment.described_parts if p.kind == "module"]
        self._names = {
            m: _defined_in(reference_source(assignment, f"{m}.py")) for m in self._modules
        }
        self._uses = uses_in_modules(assignment)
        self._words = {
            f"{module}.{name}": set(mentioned_by(statement))
            for module in self._modules
            for statement in ast.parse(reference_source(assignment, f"{module}.py")).body
            for name in bound_by(statement)
        }
        self._files = {path: _parsed(path) for path in assignment.folders.suites.glob("*.py")}
        texts = "\n".join(path.read_text(encoding="utf-8-sig") for path in self._files)
        own = (name.removesuffix(".py") for name in given_files(assignment))
        self.given = sorted(imported_names(texts).intersection(own))
        self.imported: set[str] = set()
        self._direct: dict[Path, set[str]] = defaultdict(set)
        for path, tree in self._files.items():
            self._direct[path].update(*map(self._imported_by, ast.walk(tree)))
            self._refuse_what_checks_nothing(path, tree)

    def read(
        self, path: Path, place: Sequence[str], fixtures: Sequence[str], module: str
    ) -> Reading:
        """`place` has the test's name, after those of its classes."""
        shared = [file for file in self._files if file == path or not file.name.startswith("test_")]
        bound: dict[str, list[ast.stmt]] = defaultdict(list)
        for statement in (statement for file in shared for statement in self._files[file].body):
            if not isinstance(statement, ast.Import | ast.ImportFrom):
                for name in bound_by(statement):
                    bound[name].append(statement)
        own, around = _test_in(self._files[path].body, place)
        around += [statement for name in fixtures for statement in bound.get(name, ())]
        statements = reached(
            [*own, *around], lambda s: (t for name in _read_by(s) for t in bound.get(name, ()))
        )
        words = {word for statement in statements for word in mentioned_by(statement)}
        uses = {f"{m}.{name}" for m in self._modules for name in words.intersection(self._names[m])}
        direct = set().union(*(self._direct[file] for file in shared))
        is_ordinary = (
            "corpus" in fixtures
            or any(direct & _read_by(statement) for statement in statements)
            or any(self._looks_at_an_answer(node) for test in own for node in ast.walk(test))
        )
        digest = hash_of(sorted(map(ast.unparse, statements)))
        function = self._subject(module, place, own)
        if not self._names[module].get(function or ""):
            function = self._subject(module, place, statements)
        return Reading(function, frozenset(uses), is_ordinary, digest)

    def may_lend(self, module: str, function: str) -> bool:
        """Not if its arguments could lead it to other things in the judge."""
        return all(
            REFLECTIVE.isdisjoint(self._words.get(n, ()))
            for n in self._used_by(f"{module}.{function}")
        )

    def in_order(self, module: str, uses: dict[str, set[str]]) -> list[str]:
        """These functions, each after those that it or its tests use, where that can be."""
        order: list[str] = []
        seen: set[str] = set()

        def visit(name: str) -> None:
            seen.add(name)
            by_code = self._used_by(f"{module}.{name}")
            for other in self._names[module]:
                is_used = f"{module}.{other}" in uses.get(name, ())
                is_caller = f"{module}.{name}" in self._used_by(f"{module}.{other}")
                if other not in seen and (
                    f"{module}.{other}" in by_code or (is_used and not is_caller)
                ):
                    visit(other)
            order.append(name)

        for name in (*self._names[module], *uses):
            if name not in seen:
                visit(name)
        return [name for name in order if name in uses]

    def _used_by(self, name: str) -> list[str]:
        return reached([name], lambda user: self._uses.get(user, ()))

    def _subject(self, module: str, place: Sequence[str], code: list[ast.stmt]) -> str | None:
        """The one that the test is named for, or else the one that it calls last."""
        title, kinds = "".join(place).lower().replace("_", ""), self._names[module]
        calls = [node for part in code for node in ast.walk(part) if isinstance(node, ast.Call)]
        calls.sort(key=lambda call: (call.end_lineno, call.end_col_offset))
        last = {ast.unparse(call.func).rpartition(".")[2]: n for n, call in enumerate(calls)}

        def rank(name: str) -> tuple[bool, int, int, str]:
            key = name.lower().replace("_", "")
            return kinds[name], len(key) if key in title else 0, last.get(name, -1), name

        words = {word for statement in code for word in mentioned_by(statement)}
        return max(words.intersection(kinds), key=rank, default=None)

    def _imported_by(self, node: ast.AST) -> Iterator[str]:
        """The names that it binds to the student's code."""
        if isinstance(node, ast.Import):
            for alias in (alias for alias in node.names if alias.name in self._modules):
                self.imported.add(alias.name)
                yield alias.asname or alias.name
        elif isinstance(node, ast.ImportFrom) and node.module in self._modules:
            self.imported.add(node.module)
            for name in bound_by(node):
                yield from self._names[node.module] if name == "*" else [name]

    def _looks_at_an_answer(self, node: ast.AST) -> bool:
        """Stating the answer would get these wrong, and raise no error."""
        match node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(module)))):
                return module in self._modules
            case ast.Assert(ast.BoolOp(ast.Or())) | ast.Assert(ast.UnaryOp(ast.Not())):
                return True
            case ast.Assert(ast.Compare(ops=operators)):
                return not all(isinstance(operator, ast.Eq) for operator in operators)
        return False

    def _refuse_what_checks_nothing(self, path: Path, tree: ast.Module) -> None:
        """These would pass whatever the student's code does, since that runs elsewhere."""
        imports = (n for n in ast.walk(tree) if isinstance(n, ast.Import | ast.ImportFrom))
        libraries = {name for node in imports for name in bound_by(node)} - self._direct[path]
        for node in (node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args):
            called, reason = ast.unparse(node.func), None
            if _PATCHING.search(called):
                first, *more = (ast.unparse(part).strip("'") for part in node.args[:2])
                target = first if "." in first else ".".join([first, *more])
                owner, is_text = target.partition(".")[0], isinstance(node.args[0], ast.Constant)
                is_ours = owner not in self._modules if is_text else owner in libraries
                if is_ours and target not in _STREAMS:
                    reason = f"patches {target}. Patch a name in the student's own module"
            elif called.endswith(("shares_memory", "may_share_memory")):
                reason = "asks about memory. Arrays are copied to the student's code and back"
            if reason:
                raise SetupError(f"{path}, line {node.lineno}: this {reason}.")


@functools.lru_cache(maxsize=4)
def suite_sources(course: Course) -> SuiteSources:
    return SuiteSources(course)


def _parsed(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise SetupError(
            f"The hidden suites are broken. {path}, line {error.lineno}: {error.msg}."
        ) from error


def _defined_in(source: str) -> dict[str, bool]:
    """A module's own names, and whether each is a function or class that is no exception."""
    return {
        name: isinstance(node, DEFINITIONS) and not name.endswith(("Error", "Exception"))
        for node in ast.parse(source).body
        if not isinstance(node, ast.Import | ast.ImportFrom)
        for name in bound_by(node)
    }


def _test_in(body: list[ast.stmt], place: Sequence[str]) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """Its definition, and what else in its classes it may rest on."""
    around: list[ast.stmt] = []
    for name in place[:-1]:
        found = [node for node in body if isinstance(node, ast.ClassDef) and node.name == name]
        body = [member for node in found for member in node.body]
        around += [ast.Expr(part) for node in found for part in (*node.bases, *node.decorator_list)]
        around += [node for node in body if not getattr(node, "name", "").startswith("test")]
    return [node for node in body if getattr(node, "name", None) == place[-1]][-1:], around


def _read_by(statement: ast.stmt) -> set[str]:
    nodes = list(ast.walk(statement))
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {node.id for node in nodes if isinstance(node, ast.Name)} - parameters
