"""Plain words for a call that gave no value."""

import ast
import builtins
import functools
import re
from collections.abc import Mapping

from autograder.common.names import DEFINITIONS
from autograder.common.source import decode_source, is_conflict_marker, split_statements
from autograder.course import Course
from autograder.results import Location, Outcome
from autograder.sandbox.protocol.messages import CallError, Frame

_FIXED: dict[str, tuple[Outcome, str]] = {
    "timeout": ("timeout", "It ran out of time. Look for an endless loop, or a very slow one."),
    "idle": ("timeout", "It slept or waited for too long."),
    "deadline": ("timeout", "Grading reached its time limit before this check could finish."),
    "memory": (
        "out_of_memory",
        "It ran out of memory. Look for something that grows without end, or a large sparse "
        "matrix that is made dense.",
    ),
    "output": ("error", "It printed far too much. Look for a print inside an endless loop."),
    "disk": ("error", "It wrote far too much to disk."),
    "too_large": ("failed", "It returned something far larger than the answer."),
    "garbled": ("error", "It interfered with the grader's connection, so no result came back."),
}


def explain_error(
    course: Course, error: CallError, files: Mapping[str, bytes], trusted: bool = False
) -> tuple[Outcome, str]:
    """Unless `trusted`, nothing that the worker wrote is repeated: it could quote hidden input."""
    if error.kind in _FIXED:
        return _FIXED[error.kind]
    if error.kind == "crashed":
        return "error", f"It ended the whole program ({error.detail})."
    if error.kind == "missing":
        return "not_attempted", "It is not defined. Check the name, and any skipped lines."
    if error.kind == "withheld":
        forbidden = course.assignment.libraries.forbidden
        named = (name for package, name in forbidden.items() if error.detail.startswith(package))
        library = next(named, "a library that is not allowed")
        if "NameError" in error.classes:
            return "error", (
                f"It uses a name that is not defined. If that name is from {library}, by "
                "`import *`, it may not be used: write the function yourself."
            )
        return "blocked", (
            f"It hands its work to {library}, so each check in which it does that earns nothing. "
            "Write it yourself."
        )
    if is_unwritten(error, files):
        return "not_attempted", "It is not written yet."
    place = locate(error, files)
    at = f" at {place.file}, line {place.line}" if place else ""
    if "SystemExit" in error.classes:
        return "error", f"It called exit(){at}."
    if "EOFError" in error.classes:
        return "error", f"It called input(){at}, and nobody is there to answer during grading."
    if "SyntaxError" in error.classes:
        if place and is_conflict_marker(source_line(files, place.file, place.line) or ""):
            return "blocked", (
                f"There are git conflict markers{at}. Keep one of the two versions, and delete "
                "the lines that start with <<<<<<<, ======= and >>>>>>>."
            )
        return "error", f"There is a syntax error{at}."
    return "error", f"It raised {exception_name(error, trusted)}{at}."


def is_unwritten(error: CallError, files: Mapping[str, bytes]) -> bool:
    """A stub raises its own NotImplementedError, whatever the arguments are.

    SciPy raises one too, as for `1 - sparse_matrix`, and so does work that covers only some cases.
    """
    if "NotImplementedError" not in error.classes:
        return False
    return all(
        "NotImplementedError" in text and frame.line not in _reached_by_choice(files[frame.file])
        for frame, text in _real_frames(error, files)[-1:]
    )


@functools.lru_cache(maxsize=16)
def _reached_by_choice(source: bytes) -> set[int]:
    """The lines that raise in a function that may also return before them, or under a condition."""
    lines = set()
    statements = (s for s in split_statements(decode_source(source)) if isinstance(s, ast.stmt))
    for function in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(function, ast.FunctionDef):
            has_returned = False
            for statement in function.body:
                inside = [] if isinstance(statement, DEFINITIONS) else list(ast.walk(statement))
                if has_returned or not isinstance(statement, ast.Raise):
                    lines |= {node.lineno for node in inside if isinstance(node, ast.Raise)}
                has_returned |= any(isinstance(node, ast.Return) for node in inside)
    return lines


def exception_name(error: CallError, trusted: bool) -> str:
    names = (
        name for name in error.classes if trusted or isinstance(getattr(builtins, name, None), type)
    )
    return next(names, "an exception")


def locate(error: CallError, files: Mapping[str, bytes]) -> Location | None:
    frames = _real_frames(error, files)
    return Location(file=frames[-1][0].file, line=frames[-1][0].line) if frames else None


def traceback(error: CallError, files: Mapping[str, bytes], trusted: bool) -> str | None:
    """The student's own lines, read from our copy of their files."""
    lines, frames = [], _real_frames(error, files)
    # A choice of several lines could spell out a hidden input.
    for frame, text in frames if trusted else frames[-1:]:
        inside = f", in {frame.function}" if frame.function else ""
        lines += [f'File "{frame.file}", line {frame.line}{inside}', f"    {text}"]
    if lines and error.kind == "raised":
        detail = f": {error.detail}" if trusted and error.detail else ""
        lines.append(exception_name(error, trusted) + detail)
    return "\n".join(lines) or None


def source_line(files: Mapping[str, bytes], file: str, line: int) -> str | None:
    lines = decode_source(files.get(file, b"")).split("\n")
    return lines[line - 1].strip()[:200] if file in files and 0 < line <= len(lines) else None


def _real_frames(error: CallError, files: Mapping[str, bytes]) -> list[tuple[Frame, str]]:
    frames = []
    for frame in dict.fromkeys(error.frames):
        if (text := source_line(files, frame.file, frame.line)) is not None:
            name = frame.function.rpartition(".")[2]
            is_real = re.search(rf"\bdef {re.escape(name)}\(".encode(), files[frame.file])
            frames.append((frame._replace(function=name if is_real else ""), text))
    return frames
