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

_PATCHING = re.compile(r"(\bpatch(\.object|\.dict)?|monkeypatch\.(setattr|delattr|setenv))$")
_STREAMS = ("sys.stdout", "sys.stderr")


class Reading(NamedTuple):
    """One test. `code` has its definition first, and then all in the suites that it rests on.

    `uses` are the student's names, as `module.name`. It `is_ordinary` if it has to see the
    answers, and cannot just state them.
    """

    code: Sequence[ast.stmt]
    uses: frozenset[str]
    is_ordinary: bool


class SuiteSources:
    """`imported` are the student's modules that a suite imports, and `given` the given ones."""

    def __init__(self, course: Course) -> None:
        assignment = course.assignment
        self._modules = [p.name for p in assignment.described_parts if p.kind == "module"]
        references = {m: _parsed(reference_source(assignment, f"{m}.py"), m) for m in self._modules}
        self._definitions = {
            module: {name: s for s in tree.body if not _is_an_import(s) for name in bound_by(s)}
            for module, tree in references.items()
        }
        self._uses = uses_in_modules(assignment)
        texts = {p: p.read_text("utf-8-sig") for p in assignment.folders.suites.glob("*.py")}
        self._files = {path: _parsed(text, str(path)) for path, text in texts.items()}
        own = (name.removesuffix(".py") for name in given_files(assignment))
        self.given = sorted(imported_names("\n".join(texts.values())).intersection(own))
        self.imported: set[str] = set()
        self._direct: dict[Path, set[str]] = defaultdict(set)
        for path, tree in self._files.items():
            self._direct[path].update(*map(self._imported_by, _nodes_of(tree)))
            self._refuse_what_checks_nothing(path, tree)
        self.read = functools.cache(self._read)
        self._bound_for = functools.cache(self._bound_in)

    def subject(self, module: str, place: Sequence[str], reading: Reading) -> str | None:
        """What the test is named for, or else what it calls last. Code comes before constants."""
        title, names = "".join(place).lower().replace("_", ""), self._definitions[module]
        for code in (reading.code[:1], reading.code):
            calls = [
                node for part in code for node in _nodes_of(part) if isinstance(node, ast.Call)
            ]
            calls.sort(key=lambda call: (call.end_lineno, call.end_col_offset))
            last = {_dotted_name(call.func).rpartition(".")[2]: n for n, call in enumerate(calls)}
            ranks = [
                (
                    isinstance(names[name], DEFINITIONS) and not name.endswith("Error"),
                    len(key) if (key := name.lower().replace("_", "")) in title else 0,
                    last.get(name, -1),
                    name,
                )
                for name in names.keys() & frozenset().union(*map(_words_in, code))
            ]
            if ranks and max(ranks)[0]:
                break
        return max(ranks)[-1] if ranks else None

    def may_lend(self, module: str, function: str) -> bool:
        """Not if its arguments could lead it to other things in the judge."""
        used = (name.partition(".") for name in self._used_by(f"{module}.{function}"))
        found = (self._definitions.get(owner, {}).get(name) for owner, _, name in used)
        return all(REFLECTIVE.isdisjoint(_words_in(statement)) for statement in found if statement)

    def in_order(self, module: str, uses: dict[str, set[str]]) -> list[str]:
        """These functions, each after those that it or its tests use, where that can be."""
        names, order, seen = self._definitions[module], list[str](), set[str]()
        by_code = {name: self._used_by(f"{module}.{name}") for name in (*names, *uses)}

        def visit(name: str) -> None:
            seen.add(name)
            for other in names:
                is_caller = f"{module}.{name}" in by_code[other]
                by_tests = () if is_caller else uses.get(name, ())
                if other not in seen and f"{module}.{other}" in (*by_code[name], *by_tests):
                    visit(other)
            order.append(name)

        for name in by_code:
            if name not in seen:
                visit(name)
        return [name for name in order if name in uses]

    def _read(self, path: Path, place: tuple[str, ...], fixtures: tuple[str, ...]) -> Reading:
        """`place` has the test's name, after those of its classes."""
        bound = self._bound_for(path)
        own, around = _test_in(self._files[path].body, place)
        around += [statement for name in fixtures for statement in bound.get(name, ())]
        code = reached(
            [*own, *around], lambda s: (t for n in sorted(_read_by(s)) for t in bound.get(n, ()))
        )
        words = frozenset().union(*map(_words_in, code))
        uses = (
            f"{m}.{name}" for m, names in self._definitions.items() for name in words & {*names}
        )
        direct = set().union(*map(self._direct.__getitem__, self._shared_with(path)))
        is_ordinary = (
            "corpus" in fixtures
            or any(direct & _read_by(statement) for statement in code)
            or any(self._looks_at_an_answer(node) for test in own for node in _nodes_of(test))
        )
        return Reading(code, frozenset(uses), is_ordinary)

    def _shared_with(self, path: Path) -> list[Path]:
        return sorted(
            file for file in self._files if file == path or not file.name.startswith("test_")
        )

    def _bound_in(self, path: Path) -> dict[str, list[ast.stmt]]:
        bound: dict[str, list[ast.stmt]] = defaultdict(list)
        for statement in (s for file in self._shared_with(path) for s in self._files[file].body):
            for name in () if _is_an_import(statement) else bound_by(statement):
                bound[name].append(statement)
        return bound

    def _used_by(self, name: str) -> list[str]:
        return reached([name], lambda user: self._uses.get(user, ()))

    def _imported_by(self, node: ast.AST) -> Iterator[str]:
        """The names that it binds to the student's code."""
        if isinstance(node, ast.Import):
            for alias in (alias for alias in node.names if alias.name in self._modules):
                self.imported.add(alias.name)
                yield alias.asname or alias.name
        elif isinstance(node, ast.ImportFrom) and node.module in self._modules:
            self.imported.add(node.module)
            for name in bound_by(node):
                yield from self._definitions[node.module] if name == "*" else [name]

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
        imports = filter(_is_an_import, _nodes_of(tree))
        libraries = {name for node in imports for name in bound_by(node)} - self._direct[path]
        for node in (node for node in _nodes_of(tree) if isinstance(node, ast.Call) and node.args):
            called, reason = _dotted_name(node.func), None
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


@functools.lru_cache(maxsize=64)
def _parsed(source: str, file: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError as error:
        raise SetupError(
            f"The hidden suites are broken. {file}, line {error.lineno}: {error.msg}."
        ) from error


def _dotted_name(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted_name(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _is_an_import(node: ast.AST) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _test_in(body: list[ast.stmt], place: Sequence[str]) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """Its definition, and what else in its classes it may rest on."""
    around: list[ast.stmt] = []
    for name in place[:-1]:
        found = [node for node in body if isinstance(node, ast.ClassDef) and node.name == name]
        body = [member for node in found for member in node.body]
        around += [ast.Expr(part) for node in found for part in (*node.bases, *node.decorator_list)]
        around += [node for node in body if not getattr(node, "name", "").startswith("test")]
    return [node for node in body if getattr(node, "name", None) == place[-1]][-1:], around


@functools.lru_cache(maxsize=4096)
def _nodes_of(tree: ast.AST) -> list[ast.AST]:
    return list(ast.walk(tree))


@functools.lru_cache(maxsize=4096)
def _words_in(statement: ast.stmt) -> frozenset[str]:
    return frozenset(mentioned_by(statement))


@functools.lru_cache(maxsize=4096)
def _read_by(statement: ast.stmt) -> frozenset[str]:
    nodes = _nodes_of(statement)
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return frozenset(node.id for node in nodes if isinstance(node, ast.Name)) - parameters
