"""What is needed of the master to find the answers in a student's notebook. None is secret."""

import hashlib
import re
from dataclasses import dataclass, field

from .cells import Cell

_POINTS = re.compile(r" \([\d.]+ points?\)")


@dataclass(frozen=True)
class Outline:
    """`tests` has each exercise's visible test, and `imports` the cell that all answers may use.

    `prompts` has each question's wordings by its answer cell's id, the current one first.
    `openings` gives a released cell's id by its `opening`, for notebooks that have lost their ids.
    Of an ordinary nbgrader notebook, it has the visible part of the `test_cells`, the `locked`
    cells, and the answer cells as `blanks`.
    """

    imports: str = ""
    tests: dict[str, str] = field(default_factory=dict)
    prompts: dict[str, list[str]] = field(default_factory=dict)
    cell_ids: list[str] = field(default_factory=list)
    openings: dict[str, str] = field(default_factory=dict)
    test_cells: dict[str, str] = field(default_factory=dict)
    locked: dict[str, str] = field(default_factory=dict)
    blanks: dict[str, str] = field(default_factory=dict)


def opening(cell: Cell) -> str:
    """A hash of the cell's first line, whatever points it states."""
    line = _POINTS.sub("", cell.source.lstrip().partition("\n")[0].strip())
    return hashlib.sha256(line.encode()).hexdigest()[:12]
