"""The places in a listing that a question can be about, each wrapped in a call of the watcher."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from autograder.quiz.listings import Listing

_WATCHED = (
    *(ast.Call, ast.BinOp, ast.Compare, ast.Subscript),
    *(ast.Set, ast.ListComp, ast.SetComp, ast.DictComp),
)
_SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return, ast.Break, ast.Continue)
# A line that only does one of these asks for no thought.
_PLAIN_CALLS = {
    *("len", "list", "tuple", "dict", "int", "float", "range", "copy", "deepcopy", "print"),
    *("array", "asarray", "tolist", "toarray", "to_numpy", "astype", "ravel", "reshape", "Series"),
    *("zeros", "ones", "full", "arange", "csr_array", "csr_matrix", "tocsr"),
}
_LONGEST_EXPRESSION = 60


class Spot(NamedTuple):
    """`text` is a variable or an expression. One that `is_plain` is not asked about."""

    kind: Literal["variable", "expression", "loop", "branch"]
    lines: range
    text: str = ""
    is_plain: bool = False

    @property
    def place(self) -> str:
        first, last = self.lines[0], self.lines[-1]
        return f"line {first}" if first == last else f"the statement in lines {first} to {last}"


@lru_cache(maxsize=16)  # Each call of a listing needs it again.
def watched(listing: Listing, without_line: int = 0) -> tuple[str, list[Spot]]:
    """The source to run, and what each number that it reports stands for."""
    wrapper = _Wrapper(listing, without_line)
    tree = ast.fix_missing_locations(wrapper.visit(ast.parse(listing.text)))
    return listing.imports + ast.unparse(tree), wrapper.spots


def removable_lines(listing: Listing) -> list[int]:
    """Those inside a function that hold one whole statement, and nothing else."""
    functions = (n for n in ast.walk(ast.parse(listing.text)) if isinstance(n, ast.FunctionDef))
    found = (node for f in functions for node in ast.walk(f) if isinstance(node, _SIMPLE))
    return sorted({node.lineno for node in found if _fills_its_line(node, listing)})


class _Wrapper(ast.NodeTransformer):
    def __init__(self, listing: Listing, without_line: int) -> None:
        self.spots: list[Spot] = []
        self._listing, self._without_line = listing, without_line
        self._parameters: set[str] = set()
        self._whole_value: ast.expr | None = None

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.arguments | ast.pattern | ast.JoinedStr):
            return node
        if isinstance(node, ast.FunctionDef):
            self._parameters = {a.arg for a in ast.walk(node.args) if isinstance(a, ast.arg)}
        if isinstance(node, _SIMPLE):
            return self._statement(node)
        if isinstance(node, ast.For | ast.While | ast.If):
            return self._block(node)
        if isinstance(node, _WATCHED) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return self._expression(node)
        return self.generic_visit(node)

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        if node.lineno == self._without_line:
            return [ast.Pass()]
        self._whole_value = value = getattr(node, "value", None)
        is_plain = isinstance(node, ast.Assign | ast.AnnAssign | ast.Expr) and _is_plain(value)
        is_plain &= not any(isinstance(t, ast.Subscript) for t in getattr(node, "targets", ()))
        is_plain |= ";" in self._listing.lines[node.lineno - 1]
        names = (name for name in dict.fromkeys(_changed_by(node)) if name != "_")
        spots = [Spot("variable", _lines(node), name, is_plain) for name in names]
        after = [
            ast.Expr(self._call(spot, ast.parse(spot.text, mode="eval").body)) for spot in spots
        ]
        self.generic_visit(node)
        return [node, *after]

    def _block(self, node: ast.For | ast.While | ast.If) -> ast.stmt:
        marks = [(node.body, Spot("loop", range(node.lineno, node.lineno + 1)))]
        if isinstance(node, ast.If):
            names = {n.id for n in ast.walk(node.test) if isinstance(n, ast.Name)}
            looks_inside = any(isinstance(n, ast.Call | ast.Subscript) for n in ast.walk(node.test))
            is_a_flag = names <= self._parameters and not looks_inside
            marks = [
                (body, Spot("branch", range(body[0].lineno, body[0].lineno + 1), "", is_a_flag))
                for body in (node.body, node.orelse)
                if body and _fills_its_line(body[0], self._listing)
            ]
        calls = [(body, ast.Expr(self._call(spot))) for body, spot in marks]
        self.generic_visit(node)
        for body, call in calls:
            body.insert(0, call)
        return node

    def _expression(self, node: ast.expr) -> ast.expr:
        text = ast.get_source_segment(self._listing.text, node) or ""
        is_clear = self._listing.lines[node.lineno - 1].count(text) == 1
        is_plain = node is self._whole_value or _is_plain(node) or len(text) > _LONGEST_EXPRESSION
        spot = Spot("expression", _lines(node), text, is_plain or not is_clear)
        self.generic_visit(node)
        return self._call(spot, node)

    def _call(self, spot: Spot, *value: ast.expr) -> ast.Call:
        self.spots.append(spot)
        return ast.Call(
            ast.Name("_seen_", ast.Load()), [ast.Constant(len(self.spots) - 1), *value], []
        )


def _lines(node: ast.stmt | ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _fills_its_line(node: ast.stmt, listing: Listing) -> bool:
    line = listing.lines[node.lineno - 1]
    is_first = not line[: node.col_offset].strip()
    return isinstance(node, _SIMPLE) and len(_lines(node)) == 1 and is_first and ";" not in line


def _changed_by(statement: ast.stmt) -> Iterator[str]:
    """Variables, and attributes of `self`, that it sets or may change in place."""
    match statement:
        case ast.Assign(targets):
            pass
        case ast.AugAssign(target) | ast.AnnAssign(target, _, ast.expr()):
            targets = [target]
        case ast.Expr(ast.Call(ast.Attribute(target))):
            targets = [target]
        case _:
            targets = []
    for one in (part for target in targets for part in getattr(target, "elts", [target])):
        while isinstance(one, ast.Subscript):
            one = one.value
        match one:
            case ast.Name() | ast.Attribute(ast.Name("self")):
                yield ast.unparse(one)


def _is_plain(node: ast.AST | None) -> bool:
    """Whether it only copies, converts, measures or looks up something."""
    for part in ast.walk(node) if node else ():
        if isinstance(part, ast.Call):
            if ast.unparse(part.func).rpartition(".")[2] not in _PLAIN_CALLS:
                return False
        elif isinstance(part, ast.BinOp | ast.Compare | ast.BoolOp | ast.IfExp | ast.comprehension):
            is_a_size = isinstance(part, ast.BinOp) and "len(" in ast.unparse(part)
            if not is_a_size or isinstance(getattr(part, "op", None), ast.Div):
                return False
        elif isinstance(part, ast.Subscript) and any(
            isinstance(inner, ast.Name | ast.UnaryOp) for inner in ast.walk(part.slice)
        ):
            return False
    return True
