"""Finding a student's answer, and the few other statements that it needs.

Answers are found by name, so it does not matter which cell holds them. Whatever no answer needs,
which is all the exploring, is never run.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..names import reached
from .cells import Cell, check_code_size
from .outline import Outline
from .statements import STAR, Statement, statements_of

_MOST_COPIES = 3
_FENCE = re.compile(r"^```.*", re.MULTILINE)
# What a cell in Jupyter finds already defined.
_ALWAYS_GIVEN = "display = print\n__name__ = '__main__'\n"


class Placed(NamedTuple):
    """A statement and its cell, counted from 1. Cell 0 holds what the course gives."""

    cell: int
    statement: Statement

    def syntax_error(self, function: str) -> str | None:
        """In words, if this Python cannot parse it."""
        if not (broken := self.statement.broken):
            return None
        place = f"cell {self.cell}, line {broken.line}"
        return f"{function} has a syntax error in {place}: {broken.reason}."


class Place(NamedTuple):
    cell: int
    line: int

    def __str__(self) -> str:
        return f"cell {self.cell}, line {self.line}"


@dataclass(frozen=True)
class Program:
    """One definition of an exercise's function, among the statements that it needs."""

    parts: tuple[Placed, ...]
    definition: Placed

    @property
    def source(self) -> str:
        return "\n".join(part.statement.text for part in self.parts)

    def locate(self, line: int) -> Place | None:
        """Where a line of `source` stands in the notebook."""
        for cell, statement in self.parts:
            lines = statement.text.split("\n")
            if 1 <= line <= len(lines):
                return Place(cell, statement.line + line - 1)
            line -= len(lines)
        return None


class CodeAnswers:
    def __init__(self, cells: Sequence[Cell], outline: Outline) -> None:
        self._cells = cells
        sources = dict(_code_of(cells, outline))
        check_code_size(sources.values())
        self._placed = [
            Placed(number, statement)
            for number, source in {0: _ALWAYS_GIVEN + outline.imports, **sources}.items()
            for statement in statements_of(source)
        ]
        imported = {name for _, s in self._placed if s.is_import for name in s.sets}
        self._setters: dict[str, list[int]] = defaultdict(list)
        for position, (_, statement) in enumerate(self._placed):
            if not statement.is_stub:
                for name in statement.sets | (statement.alters - imported):
                    self._setters[name].append(position)

    def programs(self, function: str) -> list[Program]:
        """Each reading of which definition the student meant, the likeliest first.

        They are: the one in force at the test cell; the last; and those in copies of the answer
        cell. Usually all are one and the same.
        """
        setters = self._setters[function]
        sure = [position for position in setters if not _is_a_guess(self._placed[position])]
        last_in_cell = {self._placed[position].cell: position for position in sure or setters}
        written = [cell for cell in last_in_cell if self._cells[cell - 1].kind == "code"]
        test_cell = max(self._numbers_of(f"test_{function}"), default=len(self._cells))
        copies = self._numbers_of(function)
        cells = [cell for cell in written if cell <= test_cell][-1:] + written[-1:]
        cells += [cell for cell in last_in_cell if cell in copies and len(copies) > 1][
            :_MOST_COPIES
        ]
        # A cell that was turned into Markdown counts if it is the answer cell or the only answer.
        cells += [c for c in last_in_cell if c not in written and (c in copies or not written)][-1:]
        return [
            self._slice(function, last_in_cell[cell], max(cell, test_cell))
            for cell in dict.fromkeys(cells)
        ]

    def program_for(self, names: Iterable[str]) -> Program | None:
        """The likeliest reading of each of these, as one program."""
        found = [program for name in names for program in self.programs(name)[:1]]
        parts = {part for program in found for part in program.parts}
        order = sorted(parts, key=lambda p: (not p.statement.is_import, p.cell, p.statement.line))
        return Program(tuple(order), found[0].definition) if found else None

    def is_stub(self, function: str) -> bool:
        return any(s.is_stub and function in s.sets for _, s in self._placed)

    def syntax_error_in(self, function: str) -> str | None:
        """The first in the function's own answer cell."""
        cells = self._numbers_of(function)
        errors = (placed.syntax_error(function) for placed in self._placed if placed.cell in cells)
        return next(filter(None, errors), None)

    def _numbers_of(self, grade_id: str) -> set[int]:
        return {n for n, cell in enumerate(self._cells, 1) if grade_id in (cell.grade_id, cell.id)}

    def _slice(self, function: str, definition: int, last_cell: int) -> Program:
        """A name has the value that it had at `last_cell`, or else the one that it got later."""
        seen: set[str] = set()

        def needed_by(position: int) -> Iterator[int]:
            for name in self._placed[position].statement.needs - seen:
                seen.add(name)
                setters = self._setters.get(name) or self._setters.get(STAR, [])
                if name == function:
                    setters = [at for at in setters if at < definition]
                yield from [at for at in setters if self._placed[at].cell <= last_cell] or setters

        chosen = reached([definition], needed_by)
        order = sorted(chosen, key=lambda at: (not self._placed[at].statement.is_import, at))
        return Program(tuple(self._placed[at] for at in order), self._placed[definition])


def _is_a_guess(placed: Placed) -> bool:
    """Whether its names may be mere words, as in a remark that was typed in a code cell."""
    broken = placed.statement.broken
    return bool(broken and not broken.name)


def _code_of(cells: Sequence[Cell], outline: Outline) -> Iterator[tuple[int, str]]:
    """Code cells, and other cells that define a graded function."""
    names = "|".join(outline.tests) or "(?!)"
    defines_answer = re.compile(rf"^(?:def +(?:{names}) *\(|(?:{names}) *=)", re.MULTILINE)
    for number, cell in enumerate(cells, 1):
        if cell.kind == "code":
            yield number, cell.source
        elif defines_answer.search(cell.source):
            yield number, _FENCE.sub("", cell.source)
