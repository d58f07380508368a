"""A student's function, cut out with all that it needs, so that it can be read and run alone."""

import ast
import sys
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from autograder.common.names import (
    DEFINITIONS,
    altered_by,
    bound_by,
    mentioned_by,
    reached,
    read_by,
)
from autograder.common.source import lines_of, split_statements

_MOST_LINES = 24
_MOST_COLUMNS = 110
_NO_ANNOTATIONS = "from __future__ import annotations\n"
_LIBRARIES = {"numpy", "scipy", "pandas", *sys.stdlib_module_names}
_USUAL_ALIASES = (None, "np", "pd")
# What these give cannot be told from the code: it depends on chance, the machine or a tie.
_NOT_BY_HAND = {
    *("random", "secrets", "time", "now", "today", "os", "open", "input", "hash", "uuid"),
    *("argsort", "argpartition", "sort_values", "value_counts", "empty", "empty_like"),
    *("indices", "indptr", "threading", "concurrent", "multiprocessing"),
}


@dataclass(frozen=True)
class Listing:
    """`text` is what the student sees, and `imports` stand before it when it runs."""

    file: str
    imports: str
    text: str

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")


def listing_of(file: str, source: str, names: Collection[str]) -> Listing | None:
    """None if it is long, unwritten, or rests on code that cannot be shown or followed by hand."""
    lines = source.split("\n")
    with warnings.catch_warnings(action="ignore"):
        try:
            statements = _needed(
                [s for s in split_statements(source) if isinstance(s, ast.stmt)], names
            )
            hidden = [s for s in statements if _is_a_usual_import(s)]
            shown = [line for s in statements if s not in hidden for line in _code_of(s, lines)]
            ast.parse("\n".join(shown))
        except (SyntaxError, RecursionError, ValueError):
            return None
    words = {word for statement in statements for word in mentioned_by(statement)}
    imported = {name for statement in statements for name in _libraries_of(statement)}
    is_fair = imported <= _LIBRARIES and words.isdisjoint({*_NOT_BY_HAND, "NotImplementedError"})
    if not (is_fair and 0 < len(shown) <= _MOST_LINES and max(map(len, shown)) <= _MOST_COLUMNS):
        return None
    imports = "".join(f"{ast.unparse(statement)}\n" for statement in hidden)
    return Listing(file, _NO_ANNOTATIONS + imports, "\n".join(shown))


def _needed(statements: list[ast.stmt], names: Collection[str]) -> list[ast.stmt]:
    """A later definition replaces an earlier one. A trial run of the function is no part of it."""
    setters: dict[str, list[ast.stmt]] = defaultdict(list)
    for statement in statements:
        if isinstance(statement, (*DEFINITIONS, ast.Import, ast.ImportFrom)):
            setters |= {name: [statement] for name in bound_by(statement)}
            continue
        for name in {*bound_by(statement), *altered_by(statement)}:
            if not any(isinstance(s, ast.Import) for s in setters.get(name, ())):
                setters[name].append(statement)

    def used_by(statement: ast.stmt) -> Iterator[ast.stmt]:
        for name in read_by(_NO_ANNOTATIONS + ast.unparse(statement)):
            yield from setters.get(name, ())

    found = reached((s for name in names for s in setters.get(name, ())), used_by)
    return [statement for statement in statements if statement in found]


def _code_of(statement: ast.stmt, lines: list[str]) -> Iterator[str]:
    """Without docstrings, comments on lines of their own, and empty lines."""
    docstrings = (
        node.body[0]
        for node in ast.walk(statement)
        if isinstance(node, DEFINITIONS) and ast.get_docstring(node) and len(node.body) > 1
    )
    left_out = {number for docstring in docstrings for number in lines_of(docstring)}
    for number in lines_of(statement):
        line = lines[number - 1].rstrip().expandtabs(4)
        if number not in left_out and line and not line.lstrip().startswith("#"):
            yield line


def _is_a_usual_import(statement: ast.stmt) -> bool:
    is_import = isinstance(statement, ast.Import | ast.ImportFrom)
    return is_import and all(a.asname in _USUAL_ALIASES for a in getattr(statement, "names", ()))


def _libraries_of(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (node.module or "").partition(".")[0]
