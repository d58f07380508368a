"""A notebook in the order in which nbgrader runs it, for test cells that hold ordinary code."""

from collections.abc import Sequence

from .cells import Cell, check_code_size
from .outline import Outline
from .statements import statements_of


def cells_before_tests(cells: Sequence[Cell], outline: Outline) -> dict[str, dict[str, str]]:
    """For each test cell, the code since the last one, by names such as `cell 3`.

    A locked cell is as it was released. With its test cell gone, a test comes after all the code.
    """
    if not outline.test_cells:
        return {}
    ids = {n: cell.grade_id or cell.id for n, cell in enumerate(cells, 1) if cell.kind == "code"}
    tests = {*outline.test_cells, *(f"test_{function}" for function in outline.tests)}
    left = {
        number: outline.locked.get(name, cells[number - 1].source)
        for number, name in ids.items()
        if name not in tests
    }
    check_code_size(left.values())
    gone = [source for name, source in outline.locked.items() if name not in ids.values()]
    left = {0: "\n".join([outline.imports, *gone]), **left}
    found = {}
    for test in outline.test_cells:
        end = max((n for n, name in ids.items() if name == test), default=len(cells))
        found[test] = {f"cell {n}": plain_python(left.pop(n)) for n in list(left) if n <= end}
    return found


def plain_python(source: str) -> str:
    """With no magics, and each statement on its own line number."""
    lines: list[str] = []
    for statement in statements_of(source):
        lines += [""] * (statement.line - 1 - len(lines)) + statement.text.split("\n")
    return "\n".join(lines)
