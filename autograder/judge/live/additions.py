"""`matches_reference()` and its kin, in a test that also does ordinary things with its answers.

There an answer is a plain value, with no such method. So a suite is compiled with
`f(x).matches_reference()` turned into `Stated(lambda: f(x)).matches_reference()`.
"""

import ast
import builtins
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from autograder.common.compare import Comparison, Mismatch, same
from autograder.judge.cases.calls import ByInput, Case, require_plain
from autograder.judge.cases.reference import observation, reference_of
from autograder.judge.live.running import Stage
from autograder.sandbox.objects.handles import handle_of
from autograder.sandbox.protocol import wire
from autograder.sandbox.protocol.messages import Reply
from autograder.sandbox.protocol.steps import encode_result

_STATED, _THEN, _FIGURE = "_autograder_stated", "_autograder_then", "_autograder_figure"


class Stated:
    def __init__(self, stage: Stage, call: Callable[[], Any]) -> None:
        self._student, self._call = stage.student, call

    def matches_reference(self, compare: Comparison | ByInput = same) -> bool:
        value, transcript = self._call(), self._student.transcript
        entry = next((e for e in reversed(transcript.entries) if e.result is value), None)
        if not (steps := entry and transcript.steps_to(entry, for_its_value=True)):
            raise TypeError("matches_reference() needs the result of a call with plain arguments")
        reference = reference_of(self._student.course)
        if not isinstance(answer := observation(reference.observe(steps)), Reply):
            raise AssertionError(f"The reference raised {answer.classes[0]}: {answer.detail}")
        require_plain(answer.value, "The reference's answer")
        Case(steps, answer.value, compare, reference=reference).comparison(
            self._plain(value), answer.value
        )
        return True

    def satisfies(self, rule: Callable[[Any], object]) -> bool:
        rule(self._plain(self._call()))
        return True

    def raises(self, exception: type[Exception]) -> bool:
        try:
            self._call()
        except exception:
            return True
        raise Mismatch(f"It returned a result where it should raise {exception.__name__}.")

    def _plain(self, value: Any) -> Any:
        return wire.decode(
            self._student.ask("plain", value) if handle_of(value) else encode_result(value)
        )


def _then(first: Any, *calls: Callable[[Any], Any]) -> Any:
    return [call(first) for call in calls][-1]


class _Rewriter(ast.NodeTransformer):
    def __init__(self, has_additions: bool, has_corpus: bool) -> None:
        self._has_additions, self._has_corpus = has_additions, has_corpus
        self.states = False

    def visit_Call(self, node: ast.Call) -> ast.AST:
        first, later = node, list[ast.expr]()
        while self._has_additions and (method := _method_after_then(first)):
            later.insert(0, _function(ast.Call(method, first.args[1:], first.keywords), "_it"))
            first = first.func.value  # type: ignore[attr-defined]
        if later:
            return ast.Call(ast.Name(_THEN, ast.Load()), [self.visit(first), *later], [])
        self.generic_visit(node)
        match node.func:
            case ast.Attribute(_, "matches_reference") | ast.Attribute(
                ast.Call(), "satisfies" | "raises"
            ) if self._has_additions or node.func.attr == "matches_reference":
                self.states = True
                thunk = _function(node.func.value)
                node.func.value = ast.Call(ast.Name(_STATED, ast.Load()), [thunk], [])
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        """`assert accuracy >= target`, so that a miss can be told with both figures."""
        self.generic_visit(node)
        match node.test:
            case ast.Compare(left, [ast.Gt() | ast.GtE()], [right]) if self._has_corpus:
                node.test.left, node.test.comparators = _figure(left, 0), [_figure(right, 1)]
        return node


def _method_after_then(node: ast.expr) -> ast.expr | None:
    match node:
        case ast.Call(ast.Attribute(_, "then"), [ast.Constant(str(name)), *_]):
            return ast.Attribute(ast.Name("_it", ast.Load()), name, ast.Load())
    return None


def _function(body: ast.expr, *parameters: str) -> ast.Lambda:
    return ast.Lambda(
        ast.arguments([], list(map(ast.arg, parameters)), None, [], [], None, []), body
    )


def _figure(value: ast.expr, side: int) -> ast.Call:
    return ast.Call(ast.Name(_FIGURE, ast.Load()), [value, ast.Constant(side)], [])


def install(stage: Stage, folder: Path, has_corpus: bool) -> None:
    """For the files in `folder` that this process imports from now on."""

    def figure(value: Any, side: int) -> Any:
        stage.figures[side:] = [value]
        return value

    class Loader(SourceFileLoader):
        def get_code(self, name: str) -> CodeType:
            source = self.get_data(self.path)
            rewriter = _Rewriter(b"autograder" in source, has_corpus)
            tree = ast.fix_missing_locations(rewriter.visit(ast.parse(source)))
            stage.student.keeps_every_call |= rewriter.states
            return compile(tree, self.path, "exec", dont_inherit=True)

    class Finder:
        def find_spec(
            self, name: str, path: Sequence[str] | None, _: Any = None
        ) -> ModuleSpec | None:
            spec = PathFinder.find_spec(name, path)
            if not (spec and spec.origin and Path(spec.origin).parent == folder):
                return None
            spec.loader = Loader(name, spec.origin)
            return spec

    sys.meta_path.insert(0, Finder())
    added = {_STATED: lambda call: Stated(stage, call), _THEN: _then, _FIGURE: figure}
    vars(builtins).update(added)
