"""Students' code as numbered, highlighted lines. It is only ever read as text."""

import ast
import difflib
import re
import warnings
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.common.names import bound_by
from autograder.common.source import Broken, lines_of, split_statements
from autograder.results import Check
from autograder.text import clip, printable

MAX_LINES = 3000
MAX_LINE_CHARACTERS = 500
MAX_HIGHLIGHTED_CHARACTERS = 60_000
MAX_FUNCTIONS = 3
LINES_AROUND = 3


@dataclass(frozen=True)
class Line:
    """`kind` is a class of the style sheet. A line with no number stands for lines left out."""

    number: int | None
    html: Markup
    kind: str = ""


@dataclass(frozen=True)
class CodeView:
    file: str
    lines: list[Line]


_GAP = Line(None, Markup("&hellip;"), "gap")


def whole(file: str, text: str, marked: Collection[int] = ()) -> CodeView:
    return CodeView(file, _lines(text.rstrip().split("\n"), 1, marked))


def around(file: str, text: str, marked: Collection[int], also: Iterable[int] = ()) -> CodeView:
    """The marked lines and those in `also`, with a few on either side."""
    near = {n + step for n in (*marked, *also) for step in range(-LINES_AROUND, LINES_AROUND + 1)}
    lines: list[Line] = []
    for line in whole(file, text, set(marked)).lines:
        if line.number in near:
            lines.append(line)
        elif lines[-1:] != [_GAP]:
            lines.append(_GAP)
    return CodeView(file, lines)


def behind(checks: Iterable[Check], code: Mapping[str, str]) -> list[CodeView]:
    """The functions that these checks blame and those that they call, with failed lines marked."""
    checks = list(checks)
    places = {(c.location.file, c.location.line) for c in checks if c.location}
    blamed = {(c.caused_by or c.function or "").partition(", ")[0]: c.part for c in checks}
    wanted = [(name, f"{part}.py") for name, part in blamed.items() if name]
    definitions = {file: _definitions(text) for file, text in code.items()}
    listings: list[CodeView] = []
    for name, home in wanted:
        files = sorted(code, key=lambda file: file != home)
        file = next((file for file in files if name in definitions[file]), None)
        if file is None or len(listings) == MAX_FUNCTIONS:
            continue
        span = definitions[file][name]
        lines = (
            "\n".join(code[file].split("\n")[span.start - 1 : span.stop - 1]).rstrip().split("\n")
        )
        marked = {line for where, line in places if where == file and line in span}
        places -= {(file, line) for line in marked}
        listings.append(CodeView(file, _lines(lines, span.start, marked)))
        called = dict.fromkeys(re.findall(r"\b(\w+)\(", "\n".join(lines)))
        known = {name for name, _ in wanted}
        wanted += [(name, file) for name in called if name not in known]
    # A notebook's lines are counted otherwise than in its listing.
    rest = [(file, line) for file, line in sorted(places) if file in code and file.endswith(".py")]
    return listings + [around(file, code[file], [line]) for file, line in rest[:MAX_FUNCTIONS]]


def differences(before: Mapping[str, str], after: Mapping[str, str]) -> list[CodeView]:
    """One listing for each file that differs."""
    files = [file for file in {**after, **before} if before.get(file) != after.get(file)]
    return [_difference(file, before.get(file, ""), after.get(file, "")) for file in files]


def side_by_side(first: str, second: str, texts: Mapping[str, str]) -> tuple[CodeView, CodeView]:
    """Two of the `texts`, each around the lines in which they differ."""
    sides = [texts[name].rstrip().split("\n")[:MAX_LINES] for name in (first, second)]
    changes = difflib.SequenceMatcher(None, sides[0], sides[1]).get_opcodes()
    spans = [((a, b), (c, d)) for change, a, b, c, d in changes if change != "equal"]
    left, right = (
        around(name, texts[name], _numbers(s[side] for s in spans), [s[side][0] for s in spans])
        for side, name in enumerate((first, second))
    )
    return left, right


def _numbers(spans: Iterable[tuple[int, int]]) -> list[int]:
    return [index + 1 for start, stop in spans for index in range(start, stop)]


def _difference(file: str, before: str, after: str) -> CodeView:
    old, new = (text.rstrip().split("\n")[:MAX_LINES] if text else [] for text in (before, after))
    old_lines, new_lines = _lines(old, 1), _lines(new, 1)
    lines = []
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(LINES_AROUND):
        for change, a, b, c, d in group:
            if change != "equal":
                lines += [Line(line.number, line.html, "removed") for line in old_lines[a:b]]
            kind = "" if change == "equal" else "added"
            lines += [Line(line.number, line.html, kind) for line in new_lines[c:d]]
        lines.append(_GAP)
    return CodeView(file, lines[:-1])


@lru_cache(maxsize=64)
def _definitions(text: str) -> dict[str, range]:
    """The lines of each name's last definition, also where it does not parse."""
    spans: dict[str, range] = {}
    with warnings.catch_warnings(action="ignore"):
        for statement in split_statements(text):
            if isinstance(statement, Broken):
                names = [statement.name] if statement.name else []
            else:
                is_import = isinstance(statement, ast.Import | ast.ImportFrom)
                names = [] if is_import else list(bound_by(statement))
            spans |= dict.fromkeys(names, lines_of(statement))
    return spans


def _lines(lines: list[str], first: int, marked: Collection[int] = ()) -> list[Line]:
    text = "\n".join(printable(clip(line, MAX_LINE_CHARACTERS)) for line in lines[:MAX_LINES])
    shown = [
        Line(number, Markup(html), "marked" if number in marked else "")
        for number, html in enumerate(_highlighted(text)[: len(lines)], first)
    ]
    return shown + [_GAP] * (len(lines) > MAX_LINES)


@lru_cache(maxsize=256)
def _highlighted(text: str) -> list[str]:
    if len(text) > MAX_HIGHLIGHTED_CHARACTERS:
        return str(escape(text)).split("\n")
    html = highlight(text + "\n", PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return html.split("\n")[:-1]
