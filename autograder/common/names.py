"""The one place where names are traced through code. Nothing is run."""

import ast
import re
import symtable
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def bound_by(node: ast.AST) -> Iterator[str]:
    """The global names that a top-level statement sets. `from m import *` sets `*`."""
    waiting = [node]
    while waiting:
        match node := waiting.pop():
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.Name(name, ast.Store() | ast.Del()):
                yield name
            case ast.alias(name, other):
                yield other or name.partition(".")[0]
            case ast.comprehension() | ast.Lambda():
                pass
            case _:
                waiting += reversed(list(ast.iter_child_nodes(node)))


def altered_by(statement: ast.stmt) -> Iterator[str]:
    """The `x` of `x[i] = ...`, `x.a = ...` and of a bare `x.method(...)`."""
    if isinstance(statement, DEFINITIONS):
        return
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(ast.Name(name), _, ast.Store() | ast.Del()):
                yield name
            case ast.Attribute(ast.Name(name), _, ast.Store()):
                yield name
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                yield name


def read_by(code: str) -> Iterator[str]:
    """The global names that the code reads, in any of its scopes. Raises SyntaxError."""
    scopes = [top := symtable.symtable(code, "code", "exec")]
    for scope in scopes:  # This grows.
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            if symbol.is_referenced() and (scope is top or symbol.is_global()):
                yield symbol.get_name()


def mentioned_by(statement: ast.stmt) -> Iterator[str]:
    """Every word that may stand for other code: names, attributes, modules and quoted names."""
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=word) | ast.Attribute(attr=word) | ast.alias(name=word):
                yield word
            case ast.ImportFrom(module=str(word)):
                yield word
            case ast.Constant(value=str(word)) if word.isidentifier():
                yield word


def imported_names(text: str) -> set[str]:
    """Every word of every line that imports. Text is searched, so a syntax error hides nothing."""
    lines = [line for line in re.sub(r"\\\r?\n", " ", text).splitlines() if "import" in line]
    words = (re.findall(r"\w+", line.partition("#")[0]) for line in lines)
    return {word for line in words if "import" in line for word in line}


def reached(starts: Iterable[Item], following: Callable[[Item], Iterable[Item]]) -> list[Item]:
    """The starts, and all that `following` leads to from them, nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for item in found:  # This grows.
        for other in following(item):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found
