"""The reference's modules as students get them, or as a perfect student hands them in."""

import ast
import re
from collections.abc import Callable, Collection

from autograder.common.names import bound_by
from autograder.common.source import lines_of
from autograder.course.description import Assignment
from autograder.course.needs import names_used_by
from autograder.course.tasks import SOLUTION, all_tasks, functions_to_write, reference_source
from autograder.errors import SetupError

MARKER = re.compile(r"^ *### (BEGIN|END) SOLUTION\n", re.MULTILINE)
_ANY_MARKER = re.compile(r"(?i)#.*\b(?:begin|end)\W*solution")
GIVEN_REMARK = "# Given: this is already written, and has no points."


def course_stub(assignment: Assignment, file: str, source: str | None = None) -> str:
    """Without what the course omits. What it gives is written, with the helpers that it needs.

    A reference with no markers has its author's own stub, or else an empty one.
    """
    source = source or reference_source(assignment, file)
    if not has_markers(source):
        own = assignment.folders.student / file
        stub = own.read_text(encoding="utf-8-sig") if own.is_file() else ""
        return _without(stub, lambda name: not assignment.has(f"{file[:-3]}.{name}"))
    source = _with_given_versions(assignment, file, source)
    given = assignment.given and [t for t in all_tasks(assignment) if t in assignment.given]
    return stub_of(_written(assignment, file, source, given, remark=GIVEN_REMARK))


def has_markers(source: str) -> bool:
    return bool(_ANY_MARKER.search(source))


def course_solution(assignment: Assignment, file: str, source: str) -> str:
    source = _with_given_versions(assignment, file, source)
    if assignment.omitted - set(assignment.optional) and file[:-3] in assignment.modules:
        tasks = list(filter(assignment.has, all_tasks(assignment)))
        return stub_of(_written(assignment, file, source, tasks))
    return without_markers(source)


def stub_of(source: str) -> str:
    """A module with each solution block taken out."""
    function_lines = {
        line
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef)
        for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)
    }

    def blank(block: re.Match[str]) -> str:
        if not block["indent"]:
            return ""
        if _line_of(block) in function_lines:
            return f"{block['indent']}raise NotImplementedError\n"
        return f"{block['indent']}# To do: fill this in.\n"

    return _replace_solutions(source, blank)


def without_markers(source: str) -> str:
    """A module as a perfect student would hand it in."""
    return _replace_solutions(source, lambda block: block["code"])


def _written(
    assignment: Assignment, file: str, source: str, tasks: Collection[str], remark: str = ""
) -> str:
    """Without omitted functions, and without the markers around `tasks` and their helpers."""
    module = file.removesuffix(".py")
    source = _without(source, lambda name: not assignment.has(f"{module}.{name}"))
    rewritten = {f"{module}.{name}" for name in _given_versions(assignment, file)}
    used = names_used_by(assignment, set(tasks) - rewritten) if tasks else set()
    names = {name.removeprefix(f"{module}.") for name in used if name.startswith(f"{module}.")}
    written = [s for name, s in functions_to_write(source).items() if f"{module}.{name}" in tasks]

    def opened(block: re.Match[str]) -> str:
        indent, code = block["indent"], block["code"]
        if not indent:
            return _only(code, names)
        if any(s.lineno < _line_of(block) <= (s.end_lineno or 0) for s in written):
            return f"{indent}{remark}\n{code}" if remark else code
        return block[0]

    return _replace_solutions(source, opened)


def _given_versions(assignment: Assignment, file: str) -> dict[str, str]:
    """Bodies from `given/FILE`, for functions whose own would give unwritten ones away."""
    path = assignment.folders.reference / "given" / file
    if not (assignment.given and path.is_file()):
        return {}
    source = path.read_text(encoding="utf-8-sig")
    return {
        node.name: "".join(source.splitlines(True)[node.body[0].lineno - 1 : node.end_lineno])
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef) and f"{file[:-3]}.{node.name}" in assignment.given
    }


def _with_given_versions(assignment: Assignment, file: str, source: str) -> str:
    bodies = _given_versions(assignment, file)
    functions = {name: s for name, s in functions_to_write(source).items() if name in bodies}

    def replaced(block: re.Match[str]) -> str:
        own = (n for n, s in functions.items() if s.lineno < _line_of(block) <= (s.end_lineno or 0))
        return next((block[0].replace(block["code"], bodies[name]) for name in own), block[0])

    return SOLUTION.sub(replaced, source)


def _without(source: str, is_omitted: Callable[[str], bool]) -> str:
    """A function goes with its decorators and the comment above it."""
    lines = source.splitlines(keepends=True)
    for name, statement in reversed(functions_to_write(source).items()):
        if is_omitted(name):
            first = lines_of(statement).start - 1
            while first and lines[first - 1].startswith("# "):
                first -= 1
            last = statement.end_lineno or first
            # A function's closing marker is a comment, so it lies after the function's last line.
            while last < len(lines) and re.match(r" +#|\s*$", lines[last]):
                last += 1
            del lines[first:last]
    return "".join(lines)


def _only(code: str, names: Collection[str]) -> str:
    """The top-level statements that bind these names, each with the comments above it."""
    lines, kept, start = code.splitlines(keepends=True), [], 0
    for statement in ast.parse(code).body:
        bound = list(bound_by(statement))
        text = "".join(lines[start : statement.end_lineno])
        start = statement.end_lineno or start
        if isinstance(statement, ast.ImportFrom) and not all(name in names for name in bound):
            statement.names = [a for a in statement.names if (a.asname or a.name) in names]
            text = ast.unparse(statement) + "\n"
        if any(name in names for name in bound) or (names and not bound):
            kept.append(text)
    return "".join([*kept, *lines[start:]]).lstrip("\n") if kept else ""


def _line_of(block: re.Match[str]) -> int:
    return block.string.count("\n", 0, block.start()) + 1


def _replace_solutions(source: str, replacement: Callable[[re.Match[str]], str]) -> str:
    markers = MARKER.findall(source)
    # A mistyped marker would otherwise leave its solution in the stub.
    if markers != ["BEGIN", "END"] * (len(markers) // 2) or len(markers) != len(
        _ANY_MARKER.findall(source)
    ):
        raise SetupError(
            "In the reference, each '### BEGIN SOLUTION' needs one '### END SOLUTION' after it, "
            "written exactly so, on a line of its own."
        )
    return re.sub(r"\n{4,}", "\n\n\n", SOLUTION.sub(replacement, source)).rstrip() + "\n"
