"""Code without the idle lines that a copy may be padded with. The others keep their place."""

import ast
import warnings
from collections.abc import Iterator
from itertools import pairwise

from autograder.common.source import lines_of


def without_padding(text: str) -> str:
    """Text that is not Python stays as it is."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tops = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return text
    lines = text.split("\n")
    for top in (top for top in tops if isinstance(top, ast.FunctionDef | ast.ClassDef)):
        nodes = list(ast.walk(top))
        read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        for block in _blocks_in(nodes):
            useful = [statement for statement in block if not _is_idle(statement, read)]
            idle = [statement for statement in block if _is_idle(statement, read)]
            for pair in pairwise(useful):
                match pair:
                    case ast.Assign([ast.Name(name)]) as first, ast.Return(ast.Name(same)) as last:
                        if name == same:
                            line = lines[first.lineno - 1]
                            lines[first.lineno - 1] = f"return {line.partition('=')[2]}"
                            idle.append(last)
            for statement in idle:
                if not lines[statement.lineno - 1][: statement.col_offset].strip():
                    for number in lines_of(statement):
                        lines[number - 1] = ""
    return "\n".join(lines)


def _blocks_in(nodes: list[ast.AST]) -> Iterator[list[ast.stmt]]:
    for node in (node for node in nodes if isinstance(node, ast.stmt)):
        for part in ("body", "orelse"):
            if isinstance(block := getattr(node, part, None), list):
                yield block


def _is_idle(statement: ast.stmt, read: set[str]) -> bool:
    match statement:
        case ast.Assign([ast.Name(name)]):
            return name not in read
        case ast.Pass() | ast.Assert() | ast.If(ast.Constant(False)):
            return True
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
            return True
    return False
