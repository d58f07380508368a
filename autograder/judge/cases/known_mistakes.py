"""The known mistakes: in mistakes/MODULE.py, each is named FUNCTION__what_is_wrong."""

import ast
import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.common.names import mentioned_by, reached
from autograder.course import Course
from autograder.submission import Submission


@dataclass(frozen=True)
class Mistake:
    path: Path
    name: str
    hint: str

    @property
    def module(self) -> str:
        return self.path.stem

    @property
    def function(self) -> str:
        return self.name.partition("__")[0]

    @property
    def title(self) -> str:
        """What the hint says was seen, without its reasons. The name may guess at the source."""
        words = re.split(r"[.:]( |$)|, (so|which|as|because|whatever) ", self.hint)[0]
        return words[:1].lower() + words[1:] if not words[1:2].isupper() else words


def mistakes(course: Course, module: str) -> list[Mistake]:
    path = course.assignment.folders.mistakes / f"{module}.py"
    return [
        Mistake(path, node.name, " ".join((ast.get_docstring(node) or "").split()))
        for node in (_parsed(path.read_bytes()) if path.exists() else ())
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and "__" in node.name.strip("_")
    ]


def with_mistakes(solution: Submission, chosen: Sequence[Mistake]) -> Submission:
    """The solution with each of these functions replaced."""
    files = dict(solution.files)
    for path in {mistake.path for mistake in chosen}:
        own = [mistake for mistake in chosen if mistake.path == path]
        # A worker would spend most of its time compiling the other mistakes.
        kept = _needed_for([mistake.name for mistake in own], _parsed(path.read_bytes()))
        lines = ["", *map(ast.unparse, kept), *(f"{m.function} = {m.name}\n" for m in own)]
        files[path.name] += "\n".join(lines).encode()
    return Submission(files)


@functools.lru_cache(maxsize=16)
def _parsed(source: bytes) -> list[ast.stmt]:
    return ast.parse(source).body


def _needed_for(names: Sequence[str], statements: Sequence[ast.stmt]) -> list[ast.stmt]:
    """These definitions, those that they use, and every statement that is no definition."""
    definitions = {node.name: node for node in statements if hasattr(node, "name")}
    used = reached(names, lambda name: definitions.keys() & set(mentioned_by(definitions[name])))
    return [node for node in statements if getattr(node, "name", "") in {"", *used}]
