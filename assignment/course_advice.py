"""Given code: says what to do next when unfinished work stops a cell. Do not edit it."""

import ast
import contextlib
import inspect
import linecache
import re
import sys
import textwrap
import traceback
from pathlib import Path
from types import FrameType, TracebackType
from typing import Any

from course_reload import FOLDER, NotReady

from autograder.common.notebook.cells import Cell, UnreadableNotebook, read_cells
from autograder.common.notebook.outline import opening
from autograder.common.notebook.statements import statements_of
from autograder.common.uploads.layout import read_facts

_MORE = " ..."
_STOPPED = "That cell did not finish. First, "


class Adviser:
    """An error in your own code keeps its traceback. One in ours is put into words."""

    def __init__(self, shell: Any) -> None:
        self._facts = read_facts(FOLDER)
        self._layout = self._facts["layout"]
        self._source = ""
        # The names that a cell was to set when it stopped, with what stopped it.
        self._unfinished: dict[str, str] = {}
        shell.events.register("pre_run_cell", self._before_cell)
        shell.set_custom_exc((Exception,), lambda *given, **_: self._show(*given[:4]))

    def _before_cell(self, cell: Any) -> None:
        self._source = cell.raw_cell
        for name in _sets(self._source):
            self._unfinished.pop(name, None)

    def _show(self, shell: Any, kind: type, error: BaseException, trace: TracebackType) -> None:
        frames = list(traceback.walk_tb(trace))[1:]
        advice = self._advice(error, [pair for pair in frames if _is_here(pair[0])])
        cause = (advice or "fix its error.").rpartition(_STOPPED)[2]
        self._unfinished |= dict.fromkeys(_sets(self._source), cause)
        shell.showtraceback((NotReady, NotReady(advice), None) if advice else (kind, error, trace))

    def _advice(self, error: BaseException, frames: list[tuple[FrameType, int]]) -> str | None:
        if hasattr(error, "_render_traceback_") or not frames:
            return str(error) if isinstance(error, NotReady) else None
        code = frames[-1][0].f_code
        if isinstance(error, NotImplementedError):
            if code.co_name.startswith("<"):
                return "replace `raise NotImplementedError()` with your code."
            place = Path(code.co_filename).name if _is_a_file(frames[-1][0]) else "this notebook"
            return f"write {code.co_name} in {place}."
        unknown = (
            error.name if isinstance(error, NameError) and not _is_a_file(frames[-1][0]) else None
        )
        needed = [name for s in statements_of(self._source) for name in sorted(s.needs)]
        for name in filter(None, [unknown, *needed]):
            is_missing = name in self._unfinished or name == unknown
            if is_missing and name not in _sets(self._source) and (cell := self._cell_for(name)):
                why = self._unfinished.get(name)
                cure = _STOPPED + why if why else "Run that cell first."
                return f"this needs `{name}`, from {cell}. {cure}"
        used = self._your_functions_in(frames)
        if silent := [name for name, function in used.items() if _returns_nothing(function)]:
            return f"{silent[0]} has no `return`, so it gives None. Add one."
        if not (used and self._is_given(frames[-1][0]) and self._is_given(frames[0][0])):
            return None
        line = linecache.getline(code.co_filename, frames[-1][1]).strip()
        return (
            f"the given code could not go on at `{line}`.\n{type(error).__name__}: {error}\n"
            f"It uses your {', '.join(used)}. Run `pytest` to see which of them is not right yet."
        )

    def _cell_for(self, name: str) -> str | None:
        """How to find the first cell of the saved notebook that sets the name."""
        section = "the top"
        with contextlib.suppress(OSError, UnreadableNotebook):
            for cell in read_cells((FOLDER / self._layout.notebook).read_bytes()):
                if cell.kind != "code" and (heading := re.match(r"## (\d+)", cell.source)):
                    section = f"section {heading[1]}"
                elif cell.kind == "code" and name in _sets(cell.source):
                    lines = (
                        line for line in cell.source.splitlines() if re.search(rf"\b{name}\b", line)
                    )
                    start = textwrap.shorten(next(lines), 60, placeholder=_MORE)
                    return f"the cell with `{start}` in {section}"
        return None

    def _your_functions_in(self, frames: list[tuple[FrameType, int]]) -> dict[str, Any]:
        """Those that the running code names, the innermost first."""
        tasks = [task.split(".") for task in self._facts["functions"]]
        tasks += [["__main__", name] for name in self._layout.outline.tests]
        words = (name for frame, _ in reversed(frames) for name in frame.f_code.co_names)
        found = (
            (name, sys.modules.get(module)) for w in words for module, name in tasks if name == w
        )
        return {name: vars(module).get(name) for name, module in found if module}

    def _is_given(self, frame: FrameType) -> bool:
        """Your own functions get what the given code passes on, but their errors are yours."""
        file = frame.f_code.co_filename
        if _is_a_file(frame):
            return Path(file).name.startswith("course_") or "course_grader" in Path(file).parts
        source = "".join(linecache.getlines(file))
        is_released = opening(Cell("code", source)) in self._layout.outline.openings
        return is_released and _sets(source).isdisjoint(self._layout.outline.tests)


def _sets(source: str) -> set[str]:
    return {name for statement in statements_of(source) for name in statement.sets}


def _is_a_file(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") != "__main__"


def _is_here(frame: FrameType) -> bool:
    """In the notebook or in this folder, and not in a library."""
    file = Path(frame.f_code.co_filename)
    return not _is_a_file(frame) or (
        file.is_relative_to(FOLDER) and "site-packages" not in file.parts
    )


def _returns_nothing(function: Any) -> bool:
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError):
        return False
    is_written = "NotImplementedError" not in ast.dump(tree)
    gives = (isinstance(node, ast.Return | ast.Yield) and node.value for node in ast.walk(tree))
    return isinstance(tree.body[0], ast.FunctionDef) and is_written and not any(gives)
