"""A cell's top-level statements, with the names that each one sets and needs. Nothing is run."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..names import altered_by, bound_by, imported_names, read_by
from ..source import Broken, lines_of, split_statements
from .magics import without_magics

STAR = "*"
_SETS = re.compile(
    r"^[ \t]*+(?:(?:def|class|type)[ \t]++(\w++)|([\w, ]++)(?::[^=\n]*+)?=(?!=))", re.MULTILINE
)


@dataclass(frozen=True)
class Statement:
    """`sets` are the names that it binds; `alters` those whose values it may change in place.

    One that is `broken` here may be right for a later Python, so it is still run where needed.
    """

    text: str
    line: int
    sets: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()
    alters: frozenset[str] = frozenset()
    is_import: bool = False
    is_stub: bool = False
    broken: Broken | None = None


@lru_cache(maxsize=128)  # Most cells are the same in every submission.
def statements_of(source: str) -> tuple[Statement, ...]:
    with warnings.catch_warnings(action="ignore"):  # Such as an invalid escape in a string.
        found = tuple(_statements(source))
        if any(s.broken for s in found) and (plain := without_magics(source)) != source:
            return tuple(_statements(plain))
        return found


def _statements(source: str) -> Iterator[Statement]:
    lines = source.split("\n")
    groups: list[tuple[range, list[ast.stmt | Broken]]] = []
    for node in split_statements(source):
        span = lines_of(node)
        if groups and span.start < groups[-1][0].stop:  # Those that share a line stay together.
            before, nodes = groups.pop()
            nodes.append(node)
            groups.append((range(before.start, span.stop), nodes))
        else:
            groups.append((span, [node]))
    for span, nodes in groups:
        yield _described("\n".join(lines[span.start - 1 : span.stop - 1]), span.start, nodes)


def _described(text: str, line: int, nodes: list[ast.stmt | Broken]) -> Statement:
    if broken := next((node for node in nodes if isinstance(node, Broken)), None):
        return _unparsed(text, line, broken)
    parsed = [node for node in nodes if isinstance(node, ast.stmt)]
    try:
        needs = frozenset(read_by(text))
    except (SyntaxError, RecursionError) as error:  # Such as two arguments of one name.
        at = line + (getattr(error, "lineno", None) or 1) - 1
        reason = getattr(error, "msg", "the code is nested too deeply")
        return _unparsed(text, line, Broken(getattr(parsed[0], "name", None), at, reason))
    return Statement(
        text,
        line,
        sets=frozenset(name for node in parsed for name in bound_by(node)),
        needs=needs,
        alters=frozenset(name for node in parsed for name in altered_by(node)),
        is_import=isinstance(parsed[0], ast.Import | ast.ImportFrom),
        is_stub=_is_stub(parsed[0]),
    )


def _unparsed(text: str, line: int, broken: Broken) -> Statement:
    """Its names are read from its text, and err towards too many."""
    if broken.name:
        sets = {broken.name}
    else:
        targets = " ".join(name for found in _SETS.findall(text) for name in found)
        sets = {*re.findall(r"\w+", targets), *imported_names(text)}
    needs = frozenset(re.findall(r"\w+", text)) - sets
    return Statement(text, line, frozenset(sets), needs, broken=broken)


def _is_stub(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    match node.body[1:] if ast.get_docstring(node) else node.body:
        case [ast.Raise(ast.Call(ast.Name(name)) | ast.Name(name))]:
            return name == "NotImplementedError"
    return False
