"""What a submission's text says, read and never run: who uses whom, and on which lines."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from autograder.common.names import altered_by, bound_by, mentioned_by, reached
from autograder.common.source import decode_source, split_statements
from autograder.results import Excerpt, Location

_MOST_LINES = 30
_MOST_COLUMNS = 160
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


class Name(NamedTuple):
    module: str
    name: str


class Sources:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._parsed: dict[str, list[ast.stmt]] = {}
        self._bindings: dict[str, dict[str, list[ast.stmt]]] = {}
        self._reached: dict[object, tuple[set[str], list[Name]]] = {}

    def mentions(self, function: Name) -> set[str]:
        """Every name that the function uses, directly or through the student's other code."""
        return self._reach(function, frozenset())[0]

    def uses(self, function: Name, apart_from: Collection[Name] = ()) -> list[Name]:
        """The student's top-level functions that it reaches, without passing through those."""
        reached = self._reach(function, frozenset(apart_from) - {function})[1]
        return [name for name in reached if name != function]

    def excerpt(self, function: Name, location: Location | None = None) -> Excerpt | None:
        """The innermost definition that holds `location`, or else the function's."""
        module = _module_of(location.file) if location else function.module
        definitions = [n for n in self._statements(module) if isinstance(n, _DEFINITIONS)]
        if location:
            inner = (n for top in definitions for n in ast.walk(top) if isinstance(n, _DEFINITIONS))
            definitions = [n for n in inner if n.lineno <= location.line <= _end(n)]
        else:
            definitions = [n for n in definitions if n.name == function.name]
        if not definitions:
            return None
        node, file = definitions[-1], self._file_of[module]
        has_docstring = ast.get_docstring(node) is not None and len(node.body) > 1
        first = _end(node.body[0]) + 1 if has_docstring else node.lineno
        if location:
            first = min(max(first, location.line - _MOST_LINES + 4), location.line)
        lines = decode_source(self._files[file]).split("\n")[first - 1 : _end(node)]
        shown = [line[:_MOST_COLUMNS].rstrip() for line in lines[:_MOST_LINES]]
        more = ["    ..."] if len(lines) > _MOST_LINES else []
        return Excerpt(file=file, line=first, text="\n".join(shown + more))

    @cached_property
    def _file_of(self) -> dict[str, str]:
        """A notebook's answer is a source with no suffix."""
        return {_module_of(f): f for f in self._files if f.endswith(".py") or "." not in f}

    def _statements(self, module: str) -> list[ast.stmt]:
        if module not in self._parsed:
            source = decode_source(self._files.get(self._file_of.get(module, ""), b""))
            self._parsed[module] = [s for s in split_statements(source) if isinstance(s, ast.stmt)]
        return self._parsed[module]

    def _bound_in(self, module: str) -> dict[str, list[ast.stmt]]:
        if module not in self._bindings:
            bindings = self._bindings[module] = defaultdict(list)
            for statement in self._statements(module):
                for name in {*bound_by(statement), *altered_by(statement)}:
                    bindings[name].append(statement)
        return self._bindings[module]

    def _reach(self, function: Name, barred: frozenset[Name]) -> tuple[set[str], list[Name]]:
        """It errs towards too much: a name is followed into every file that is mentioned."""
        if (function, barred) not in self._reached:
            names = reached([function], lambda name: self._next_to(name, barred))
            words = {word for name in names for word in self._words_of(name)}
            functions = [
                name
                for name in names
                if any(isinstance(s, ast.FunctionDef) for s in self._definitions_of(name))
            ]
            self._reached[function, barred] = words, functions
        return self._reached[function, barred]

    def _definitions_of(self, name: Name) -> list[ast.stmt]:
        bound = self._bound_in(name.module)
        return bound.get(name.name) or bound.get("*", [])

    def _words_of(self, name: Name) -> set[str]:
        statements = self._definitions_of(name)
        words = {word for statement in statements for word in mentioned_by(statement)}
        if any(map(_repeats_a_list, statements)):
            words.add("[]*")
        return words | {name.name} if statements else words

    def _next_to(self, name: Name, barred: frozenset[Name]) -> list[Name]:
        words, bound = self._words_of(name), self._bound_in(name.module)
        aliased = (module for word in words for s in bound.get(word, ()) for module in _imported(s))
        modules = {name.module, *words, *aliased} & self._file_of.keys()
        found = (Name(module, word) for module in sorted(modules) for word in sorted(words))
        return [other for other in found if other not in barred]


def _module_of(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _repeats_a_list(statement: ast.stmt) -> bool:
    """As `[0] * n` does, or a comprehension of lists."""
    return any(
        (isinstance(node, ast.BinOp) and ast.List in (type(node.left), type(node.right)))
        or (isinstance(node, ast.ListComp) and isinstance(node.elt, ast.ListComp))
        for node in ast.walk(statement)
    )


def _end(node: ast.stmt) -> int:
    return node.end_lineno or node.lineno


def _imported(statement: ast.stmt) -> Iterator[str]:
    """The modules that a name may stand for, as after `import helpers as h`."""
    if isinstance(statement, ast.Import):
        yield from (alias.name for alias in statement.names)
