"""Reading a notebook's cells, and nothing else of it: saved outputs count for nothing."""

import json
from dataclasses import dataclass
from typing import Any

MAX_BYTES = 50_000_000
MAX_CELLS = 2_000
MAX_SOURCE_CHARACTERS = 1_000_000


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


def _cell(entry: Any) -> Cell:
    lines = _field(entry, "source", list) or [_field(entry, "source", str)]
    nbgrader = _field(_field(entry, "metadata", dict), "nbgrader", dict)
    return Cell(
        kind=_field(entry, "cell_type", str),
        source="".join(line for line in lines if isinstance(line, str)),
        id=_field(entry, "id", str),
        grade_id=_field(nbgrader, "grade_id", str),
        points=_field(nbgrader, "points", int),
    )


def _field(container: Any, name: str, kind: type) -> Any:
    """The named value, or an empty one if it is missing or of another type."""
    value = container.get(name) if isinstance(container, dict) else None
    return value if isinstance(value, kind) else kind()
