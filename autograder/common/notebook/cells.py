"""Reading a notebook's cells, and nothing else of it: saved outputs count for nothing."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..source import is_conflict_marker

MAX_BYTES = 64 * 2**20
MAX_JSON_VALUES = 5_000_000
MAX_CELLS = 2_000
MAX_CODE_LINES = 10_000
MAX_CODE_CHARACTERS = 300_000

_CELLS_COME_FIRST = re.compile(r'\s*\{\s*"cells"\s*:\s*')


class UnreadableNotebook(Exception):
    """The message tells the student why."""


@dataclass(frozen=True)
class Cell:
    """`released_as` and `prompt` are the id and the question that the release gave this cell.

    `attachments` pairs each pasted picture's name with its base64.
    """

    kind: str
    source: str
    id: str = ""
    grade_id: str = ""
    points: float = 0
    released_as: str = ""
    prompt: str = ""
    attachments: tuple[tuple[str, str], ...] = field(default=(), repr=False)


class Reading(NamedTuple):
    """`damage` says what was wrong with a file whose cells are certain all the same."""

    document: Any
    damage: str | None = None


def read_cells(content: bytes) -> list[Cell]:
    return cells_of(read_notebook(content).document)


def read_notebook(content: bytes) -> Reading:
    if len(content) > MAX_BYTES:
        raise UnreadableNotebook(f"it is larger than {MAX_BYTES // 2**20} MB; clear its outputs")
    # Tiny JSON values take far more memory than their bytes.
    if len(content) > MAX_JSON_VALUES and sum(map(content.count, b",[{")) > MAX_JSON_VALUES:
        raise UnreadableNotebook("it holds too many values; clear its outputs")
    return parse_notebook(content)


def parse_notebook(content: bytes) -> Reading:
    """With no limit on size."""
    if not content.strip(b"\0 \t\r\n"):
        raise UnreadableNotebook("the file is empty")
    try:
        try:
            return Reading(json.loads(content))
        except json.JSONDecodeError as error:
            return _recovered(error.doc, error)
    except RecursionError:
        raise UnreadableNotebook("its JSON is nested too deeply") from None
    except ValueError as error:
        raise UnreadableNotebook(f"it is not valid JSON ({error})") from None


def without_outputs(document: Any) -> bytes:
    """The notebook as Jupyter saves it after "Clear All Outputs"."""
    for entry in _field(document, "cells", list):
        if _field(entry, "outputs", list):
            entry["outputs"] = []
    _field(document, "metadata", dict).pop("widgets", None)
    return json.dumps(document, indent=1).encode() + b"\n"


def cells_of(document: Any) -> list[Cell]:
    entries = _field(document, "cells", list)
    if not entries:
        raise UnreadableNotebook("it has no cells")
    if len(entries) > MAX_CELLS:
        raise UnreadableNotebook(f"it has more than {MAX_CELLS:,} cells")
    return [_cell(entry) for entry in entries]


def check_code_size(sources: Iterable[str]) -> None:
    code = "\n".join(sources)
    if len(code) > MAX_CODE_CHARACTERS or code.count("\n") >= MAX_CODE_LINES:
        limits = f"{MAX_CODE_LINES:,} lines or {MAX_CODE_CHARACTERS:,} characters"
        raise UnreadableNotebook(f"it has more than {limits} of code")


def _recovered(text: str, error: ValueError) -> Reading:
    lines = text.split("\n")
    if any(map(is_conflict_marker, lines)):
        return Reading(_agreed_version(lines), "it holds git conflict markers")
    if (start := _CELLS_COME_FIRST.match(text)) and text.count('"cells"') == 1:
        cells, end = json.JSONDecoder().raw_decode(text, start.end())
        if '"source"' not in text[end:]:
            document = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
            return Reading(document, "it is damaged after its last cell")
    raise error


def _agreed_version(lines: list[str]) -> Any:
    """Either side of git's conflicts, if they differ in nothing that is graded."""
    ours, theirs, place = [], [], ">"
    for line in lines:
        if is_conflict_marker(line):
            place = line[0]
            continue
        if place in "><":
            ours.append(line)
        if place in ">=":
            theirs.append(line)
    try:
        versions = [json.loads("\n".join(side)) for side in (ours, theirs)]
    except ValueError:
        raise UnreadableNotebook("it holds git conflict markers") from None
    first, second = ([replace(cell, id="") for cell in cells_of(each)] for each in versions)
    if first != second:
        raise UnreadableNotebook("it holds git conflict markers around two versions of a cell")
    return versions[0]


def _cell(entry: Any) -> Cell:
    metadata = _field(entry, "metadata", dict)
    nbgrader = _field(metadata, "nbgrader", dict)
    return Cell(
        kind=_field(entry, "cell_type", str),
        source=_text(entry, "source"),
        id=_field(entry, "id", str) or _field(metadata, "id", str),  # Where Colab keeps it.
        grade_id=_field(nbgrader, "grade_id", str),
        points=_field(nbgrader, "points", float) or _field(nbgrader, "points", int),
        released_as=_field(metadata, "released_as", str),
        prompt=_text(metadata, "prompt"),
        attachments=tuple(
            (name, _text(forms, form))
            for name, forms in _field(entry, "attachments", dict).items()
            if isinstance(forms, dict)
            for form in forms
        ),
    )


def _text(container: Any, name: str) -> str:
    lines = _field(container, name, list) or [_field(container, name, str)]
    text = "".join(line for line in lines if isinstance(line, str))
    # JSON can spell half a surrogate pair, which no file can hold.
    return re.sub(r"\r\n?", "\n", text.encode(errors="replace").decode())


def _field(container: Any, name: str, kind: type) -> Any:
    """The named value, or an empty one if it is missing or of another type."""
    value = container.get(name) if isinstance(container, dict) else None
    return value if isinstance(value, kind) else kind()
