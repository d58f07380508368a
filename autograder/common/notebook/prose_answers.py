"""Finding the written answers, even where cells have lost their metadata or were added."""

import ast
import inspect
import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from .cells import Cell
from .outline import Outline, opening
from .statements import statements_of

_NOT_AN_ANSWER = re.compile(r"YOUR ANSWER HERE|### (BEGIN|END) SOLUTION")
_PROMPT = "_prompt"
_SHOWING = ("print", "display", "Markdown")
_CODE = (ast.Assign, ast.Import, ast.ImportFrom, ast.For)


def answer_cells(cells: Sequence[Cell], outline: Outline) -> dict[str, list[Cell]]:
    """By question: its cells and those added after them, cut down to what the student wrote.

    A question with no answer is left out.
    """
    found: dict[str, list[tuple[str, Cell]]] = {name: [] for name in outline.prompts}
    current = None
    for cell in cells:
        if origin := _origin(cell, outline):
            current = found.get(origin.removesuffix(_PROMPT))
        if current is not None and origin:
            current.append((origin, _without_its_blank(cell, outline.blanks.get(origin))))
        elif current is not None:
            current.append((origin, replace(cell, source=_prose_in(cell))))
    answers = {name: _own_cells(placed, outline.prompts[name]) for name, placed in found.items()}
    return {name: own for name, own in answers.items() if own}


def _without_its_blank(cell: Cell, blank: str | None) -> Cell:
    """An answer in code is shown whole, if it was changed at all."""
    if blank is None or cell.source.strip() == blank.strip():
        return cell if blank is None else replace(cell, source="")
    return replace(cell, source=f"```python\n{cell.source}\n```") if cell.kind == "code" else cell


def _origin(cell: Cell, outline: Outline) -> str:
    """The id of the released cell that this one was, going by its ids or else its text."""
    for name in (cell.grade_id, cell.id):
        if name in outline.cell_ids or name.endswith(_PROMPT) or name == cell.released_as != "":
            return name
    if HEADING.match(cell.source.lstrip()):  # Its number changes when questions come and go.
        for name, wordings in outline.prompts.items():
            if any(recognises(cell.source, wording) for wording in wordings):
                return name + _PROMPT
        return outline.openings.get(opening(cell), _PROMPT)
    # An nbgrader course adds task cells, which are no part of an answer either.
    return outline.openings.get(opening(cell), cell.grade_id)


def _prose_in(cell: Cell) -> str:
    """Of a code cell: its remarks, its strings, and words that are not Python.

    A cell that does anything else is an experiment, and so is code that was commented out.
    """
    if cell.kind != "code":
        return cell.source
    statements = statements_of(cell.source)
    strings = [_string_in(statement.text) for statement in statements if not statement.broken]
    if None in strings:
        return ""
    text = cell.source
    for statement, string in zip((s for s in statements if not s.broken), strings, strict=True):
        text = text.replace(statement.text, inspect.cleandoc(string or ""), 1)
    return "\n".join(line for line in text.split("\n") if not _is_commented_code(line))


def _string_in(statement: str) -> str | None:
    """The words of `"words"`, `answer = "words"`, `print("words")` or `print(answer)`."""
    match ast.parse(statement.strip()).body:
        case [ast.Expr(value) | ast.Assign(_, value)]:
            while (
                isinstance(value, ast.Call) and value.args and ast.unparse(value.func) in _SHOWING
            ):
                value = value.args[0] if len(value.args) == 1 else ast.Tuple(value.args)
            parts = value.elts if isinstance(value, ast.Tuple) else [value]
            if all(isinstance(part, ast.Name) for part in parts):
                return ""
            if any(_is_sentence(part) for part in parts):
                return " ".join(
                    str(
                        getattr(p, "value", None) if isinstance(p, ast.Constant) else ast.unparse(p)
                    )
                    for p in parts
                )
    return None


def _is_sentence(node: ast.expr) -> bool:
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)


def _is_commented_code(line: str) -> bool:
    """A call, an assignment or an import. `# Forecast: 0.7` and `# k = 1 overfits` are words."""
    if not line.lstrip().startswith("#"):
        return False
    code = line.lstrip("# \t").strip()
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(f"{code} pass" if code.endswith(":") else code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    is_a_call = any(isinstance(node, ast.Call) for node in nodes) and not re.search(r"\w \(", code)
    return is_a_call or any(isinstance(node, _CODE) for node in nodes)


def _own_cells(placed: Sequence[tuple[str, Cell]], wordings: Sequence[str]) -> list[Cell]:
    """The question is taken out wherever it stands: students also quote it in their answers."""
    prompts = [cell for origin, cell in placed if origin.endswith(_PROMPT)]
    asked = [
        line
        for cell in prompts
        for line in question_lines(cell.source, [*filter(None, [cell.prompt]), *wordings])
    ] or [line for wording in wordings for line in wording.splitlines()]
    removable = sorted(set(asked), key=lambda line: (-len(line), line))
    own = []
    for _, cell in placed:
        text = cell.source
        for line in () if text.startswith("```python") and cell.kind == "code" else removable:
            text = text.replace(line, "")
        if text := _NOT_AN_ANSWER.sub("", text).strip():
            own.append(replace(cell, source=text))
    return own


HEADING = re.compile(r"#+ Question \d+ \([\d.]+ points?\)")
_ALIKE = 0.6
_ENDING_LENGTH = 20
_MOST_LINES = 200


def question_lines(text: str, wordings: Sequence[str]) -> list[str]:
    """The pieces of a prompt cell's text that the course wrote."""
    known = [line for wording in wordings for line in _lines(wording)]
    if any(recognises(text, wording) for wording in wordings):
        exact = [line for line in known if line in text]
        others = [own for own in _lines(text) if not any(map(own.startswith, exact))]
        alike = filter(None, (_asked(own, known) for own in others))
        return [*exact, *alike, *HEADING.findall(text)]
    # Under a question's heading this is a wording that we never saw. Else the student replaced it.
    return text.splitlines() if HEADING.match(text.lstrip()) else []


def recognises(text: str, wording: str) -> bool:
    """Whether the text asks this question, give or take some words."""
    first = _lines(wording)[:1]
    return any(line in text for line in first) or any(_asked(own, first) for own in _lines(text))


def _lines(text: str) -> list[str]:
    return [line for line in HEADING.sub("", text).splitlines() if line.strip()][:_MOST_LINES]


def _asked(own: str, known: Sequence[str]) -> str | None:
    """The line, if it is like a known one, without any answer that was typed at its end."""
    for line in known:
        head, ending, _ = own.partition(line[-_ENDING_LENGTH:])
        words = (head + ending)[: 2 * len(line)].split()
        if SequenceMatcher(None, words, line.split(), autojunk=False).ratio() > _ALIKE:
            return head + ending
    return None
