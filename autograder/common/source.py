"""The one place where source is cut into statements, so that a syntax error costs only its own."""

import ast
import io
import math
import re
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import cast

CONFLICT = "git conflict markers are left here: keep one version, and delete the marker lines"

_MARKER = re.compile(r"(<{7}|={7}|>{7}|\|{7})(\s|$)")
_STARTS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION = re.compile(r"^(?:async\s+def|def|class)\s+(\w+)", re.MULTILINE)
_MOST_PIECES_IN_A_STATEMENT = 200
# In one file. Without this, each of many broken lines would be parsed with all those below it.
_MOST_JOINS = 2_000


@dataclass(frozen=True)
class Broken:
    """A statement that does not parse, with the function or class that it tried to define.

    `line` is where the fault is, and `lines` is the whole statement. Both count from 1.
    """

    name: str | None
    line: int
    reason: str
    lines: range = field(default=range(0), compare=False)


def decode_source(content: bytes) -> str:
    """By Python's own rule, except that a stray byte or a wrong coding line loses nothing."""
    try:
        text = content.decode(tokenize.detect_encoding(io.BytesIO(content).readline)[0])
    except (SyntaxError, LookupError, ValueError):
        text = content.decode("utf-8-sig", errors="replace")
    return re.sub(r"\r\n?", "\n", text)


def is_conflict_marker(line: str) -> bool:
    return bool(_MARKER.match(line))


def lines_of(statement: ast.stmt | Broken) -> range:
    """Counted from 1, with any decorators."""
    if isinstance(statement, Broken):
        return statement.lines
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    return range(first, (statement.end_lineno or first) + 1)


def split_statements(source: str) -> Iterator[ast.stmt | Broken]:
    whole = _parse(source, first_line=1)
    for statement in _recover(source) if isinstance(whole, Broken) else whole:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            yield from _one_import_per_name(statement)
        else:
            yield statement


def _recover(source: str) -> Iterator[ast.stmt | Broken]:
    """Cut before each unindented line, and join pieces again where only that makes them parse."""
    lines = source.split("\n")
    unindented = sorted({0, *_first_lines(lines)})
    starts = [0, *(n for above, n in pairwise(unindented) if not lines[above].startswith("@"))]
    ends = [*starts[1:], len(lines)]
    piece = joins = 0
    while piece < len(starts):
        start = starts[piece]
        own_definitions = _definitions_allowed(lines[start])
        attempts: list[list[ast.stmt] | Broken] = []
        most = _MOST_PIECES_IN_A_STATEMENT if joins < _MOST_JOINS else 1
        for end in ends[piece : piece + most]:
            text = "\n".join(lines[start:end])
            if attempts and len(_DEFINITION.findall(text)) > own_definitions:
                break  # An unclosed quote or bracket must not swallow the next function.
            attempts.append(_parse(text, start + 1))
            if not isinstance(attempts[-1], Broken):
                break
        if isinstance(parsed := attempts[-1], Broken):
            joins += len(attempts) - 1
            broken = replace(cast(Broken, attempts[0]), lines=range(start + 1, ends[piece] + 1))
            yield from _salvage(lines, start, _blame_markers(lines, broken))
            piece += 1
        else:
            yield from parsed
            piece += len(attempts)


def _first_lines(lines: list[str]) -> Iterator[int]:
    """A conflict marker is unindented, but belongs to the statement that goes on below it."""
    goes_on = False
    for number, line in reversed(list(enumerate(lines))):
        if is_conflict_marker(line):
            if not goes_on:
                yield number
        elif _STARTS_STATEMENT.match(line):
            goes_on = False
            yield number
        elif line.strip() and not line.lstrip().startswith("#"):
            goes_on = True


def _blame_markers(lines: list[str], broken: Broken) -> Broken:
    marker = next((n for n in broken.lines if is_conflict_marker(lines[n - 1])), None)
    return replace(broken, line=marker, reason=CONFLICT) if marker else broken


def _definitions_allowed(first_line: str) -> float:
    """Old code is often put away in a top-level string, and must stay there."""
    if first_line.startswith("@") or _DEFINITION.match(first_line):
        return 1
    return math.inf if first_line.count('"""') % 2 or first_line.count("'''") % 2 else 0


def _salvage(lines: list[str], start: int, broken: Broken) -> list[ast.stmt | Broken]:
    """A wrongly indented line spoils the statement above it, unless that one is whole."""
    faulty = "".join(lines[broken.line - 1 : broken.line]).lstrip()
    next_definition = _DEFINITION.match(faulty)
    if broken.name is None or (next_definition and lines[start].startswith(("def", "@"))):
        above = _parse("\n".join(lines[start : broken.line - 1]), start + 1)
        if above and not isinstance(above, Broken):
            name = next_definition and next_definition[1]
            return [*above, replace(broken, name=name, lines=range(broken.line, broken.lines.stop))]
    return [broken]


def _parse(text: str, first_line: int) -> list[ast.stmt] | Broken:
    above = first_line - 1
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        definition = _DEFINITION.search(text) if text.startswith("@") else _DEFINITION.match(text)
        reason = getattr(error, "msg", "the code is nested too deeply, or is not text")
        reason = re.sub(r"(?<=\bline )\d+", lambda number: str(int(number[0]) + above), reason)
        line = (getattr(error, "lineno", None) or 1) + above
        return Broken(definition and definition[1], line, reason)
    return (ast.increment_lineno(tree, above) if above else tree).body


def _one_import_per_name(statement: ast.Import | ast.ImportFrom) -> Iterator[ast.stmt]:
    """In `import torch, numpy`, a missing torch should not lose numpy."""
    for alias in statement.names:
        single: ast.stmt
        if isinstance(statement, ast.Import):
            single = ast.Import([alias])
        else:
            single = ast.ImportFrom(statement.module, [alias], statement.level)
        yield ast.copy_location(single, statement)
