"""Reading a notebook's cells, and nothing else of it: saved outputs count for nothing."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

MAX_BYTES = 50_000_000
MAX_JSON_VALUES = 5_000_000
MAX_CELLS = 2_000
MAX_CODE_LINES = 10_000
MAX_CODE_CHARACTERS = 300_000


class UnreadableNotebook(Exception):
    """The message tells the student why."""


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    id: str = ""
    grade_id: str = ""
    points: int = 0


def read_cells(content: bytes) -> list[Cell]:
    if len(content) > MAX_BYTES:
        raise UnreadableNotebook(f"it is larger than {MAX_BYTES // 10**6} MB; clear its outputs")
    # Tiny JSON values take far more memory than their bytes.
    if len(content) > MAX_JSON_VALUES and sum(map(content.count, b",[{")) > MAX_JSON_VALUES:
        raise UnreadableNotebook("it holds too many values; clear its outputs")
    try:
        document = json.loads(content)
    except RecursionError:
        raise UnreadableNotebook("its JSON is nested too deeply") from None
    except ValueError as error:
        raise UnreadableNotebook(f"it is not valid JSON ({error})") from None
    return cells_of(document)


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


def _cell(entry: Any) -> Cell:
    lines = _field(entry, "source", list) or [_field(entry, "source", str)]
    nbgrader = _field(_field(entry, "metadata", dict), "nbgrader", dict)
    source = "".join(line for line in lines if isinstance(line, str))
    return Cell(
        kind=_field(entry, "cell_type", str),
        # JSON can spell half a surrogate pair, which no file can hold.
        source=re.sub(r"\r\n?", "\n", source.encode(errors="replace").decode()),
        id=_field(entry, "id", str),
        grade_id=_field(nbgrader, "grade_id", str),
        points=_field(nbgrader, "points", int),
    )


def _field(container: Any, name: str, kind: type) -> Any:
    """The named value, or an empty one if it is missing or of another type."""
    value = container.get(name) if isinstance(container, dict) else None
    return value if isinstance(value, kind) else kind()
