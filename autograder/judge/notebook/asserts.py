"""Test cells that hold ordinary code, as nbgrader defines them.

The worker runs the student's cells in order. A test cell runs in the judge, and there a name that
an answer cell sets is the worker's. Every other name, such as `np` or the expected values, comes
from the master's own cells, so no student can replace it.
"""

import ast
import builtins
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from types import FunctionType
from typing import Any

from autograder.common.compare import Mismatch, same
from autograder.common.names import reached
from autograder.common.notebook.cells import Cell
from autograder.common.notebook.order import cells_before_tests, plain_python
from autograder.common.notebook.statements import STAR, Statement, statements_of
from autograder.course import Course
from autograder.course.master import Exercise
from autograder.course.notebook import HIDDEN_TESTS, blanked
from autograder.errors import SetupError
from autograder.judge.cases.rehearsal import Rehearsal
from autograder.judge.live import modules
from autograder.judge.live.running import Ending, Run, Stage
from autograder.judge.live.suites import in_full
from autograder.sandbox.objects.handles import handle_of
from autograder.sandbox.protocol.messages import CallError
from autograder.sandbox.trusted.session import Session

MODULE = "the notebook"


class CellTests:
    """`sources` has the student's cells as the worker runs them, by names such as `cell 3`."""

    def __init__(self, course: Course, cells: Sequence[Cell]) -> None:
        self._course, self._master = course, course.master
        self.exercises = [exercise for exercise in course.master.exercises if exercise.is_ordinary]
        self._before = cells_before_tests(cells, course.master.released_outline)
        self.sources = {name: code for own in self._before.values() for name, code in own.items()}

    def endings(
        self, session: Session, rehearsal: Rehearsal | None
    ) -> tuple[dict[str, Ending], Run]:
        limits = self._course.settings.limits
        session.sources |= self.sources
        run = Run(self._course, session, rehearsal, 2 * limits.large_call_seconds)
        seconds, session.seconds = session.seconds, limits.large_call_seconds
        try:
            return run.endings(self._play, [exercise.cell_id for exercise in self.exercises]), run
        finally:
            session.seconds = seconds

    @cached_property
    def _theirs(self) -> set[str]:
        """A given class is theirs too, or its objects would not be its instances here."""
        names: set[str] = set()
        for cell in self._master.cells:
            for statement in statements_of(cell.source) if self._master.is_code(cell) else ():
                if cell.grade_id in self._master.answer_ids or _is_a_class(statement):
                    names |= statement.sets | statement.alters
        # An answer may be `from statistics import median`. A library itself is never theirs.
        everywhere = (s for cell in self._master.cells for s in _statements(cell))
        ours = [s for s in everywhere if s.is_import and s.text.startswith("import")]
        ours += (
            s
            for cell in self._master.cells
            for s in _statements(self._as_given(cell))
            if s.is_import
        )
        return names - {name for statement in ours for name in statement.sets}

    def _as_given(self, cell: Cell) -> Cell:
        is_an_answer = cell.grade_id in self._master.answer_ids
        return replace(cell, source=blanked(cell.source, cell.kind)) if is_an_answer else cell

    def _watched_in(self, exercise: Exercise) -> set[str]:
        """Given data that the cell only asserts on. That asks what the answers have done to it."""
        given = [statement for own in self._given.values() for statement in own]
        data = [s for s in given if not (s.is_import or _is_code(s) or s.needs & self._theirs)]
        own = statements_of(exercise.test_source)
        results = self._theirs | {name for statement in own for name in statement.sets}
        others = (s for s in own if s.needs & results or not _is_code(s, ast.Assert))
        passed_on = {name for statement in others for name in statement.needs}
        asserted = {name for statement in own for name in statement.needs} - passed_on
        derived = {name for s in given if s not in data and not s.is_import for name in s.sets}
        return asserted & {name for s in data if not s.needs & derived for name in s.sets}

    def _settings_in(self, exercise: Exercise) -> set[str]:
        """What the cell may set for their code to read. A value that it compares with is none."""
        statements = [
            statement
            for cell in self._master.cells
            if self._master.is_code(cell)
            for statement in _statements(cell)
        ]
        read = {name for statement in statements if _is_code(statement) for name in statement.needs}
        known = {name for statement in statements for name in statement.sets}
        tree = ast.parse(plain_python(exercise.test_source))
        compared = (node for node in ast.walk(tree) if isinstance(node, ast.Compare))
        sides = (side for node in compared for side in (node.left, *node.comparators))
        expected = {side.id for side in sides if isinstance(side, ast.Name)}
        return {name for name in known if name in read or name.isupper()} - expected

    @cached_property
    def _given(self) -> dict[str, list[Statement]]:
        """For each test cell, the statements since the last one that some test needs."""
        placed: list[tuple[str, Statement]] = []
        waiting = list[Statement]()
        for cell in self._master.cells:
            if cell.grade_id in self._before:
                placed += [(cell.grade_id, statement) for statement in waiting]
                waiting = []
            elif self._master.is_code(cell):
                waiting += (s for s in _statements(cell) if not (s.sets | s.alters) & self._theirs)
        tests = (s for exercise in self.exercises for s in statements_of(exercise.test_source))
        needed = reached(
            tests, lambda user: (s for _, s in placed if (s.sets | s.alters) & {*user.needs, STAR})
        )
        return {
            test: [s for at, s in placed if at == test and s in needed] for test in self._before
        }

    def _play(self, stage: Stage, keys: Collection[str]) -> None:
        """Cells that have had their verdict run again too, for what they leave behind."""
        modules.install(stage.student, self._course.assignment.modules)
        names = _Names(self._theirs)
        names.update(__name__="__main__", display=print, expect=_expect)
        for number, exercise in enumerate(self.exercises):
            for file, source in self._before[exercise.cell_id].items():
                stage.start(exercise.cell_id)
                names.module = stage.student.module("run", MODULE, file, source)
                for name in self._theirs & {n for s in statements_of(source) for n in s.sets}:
                    names.pop(name, None)
            if exercise.cell_id not in stage.stopped:
                stage.start(exercise.cell_id)
                self._test(stage, exercise, names)
                self._share(stage, exercise, self.exercises[number + 1 :], names)

    def _test(self, stage: Stage, exercise: Exercise, names: "_Names") -> None:
        file, earlier, score = f"test cell {exercise.cell_id}", None, None
        names.settings = set()
        for statement in self._given[exercise.cell_id]:
            try:
                exec(statement.text, names)
            except Exception as error:  # nbgrader goes on, too.
                earlier = earlier or error
        names.settings = self._settings_in(exercise)
        ours = {name: names[name] for name in self._watched_in(exercise) & names.keys()}
        try:
            names.update({name: getattr(names.module, name, None) for name in ours})
            score = _run(plain_python(exercise.test_source), file, names)
        except BaseException as error:
            cause = earlier if earlier and isinstance(error, NameError) else error
            if isinstance(cause, NameError) and cause.name in self._theirs:
                cause = CallError("missing", cause.name or "").with_traceback(error.__traceback__)
            stage.end(modules.as_call_error(cause), file.__eq__)
        else:
            stage.end(None, file.__eq__, score)
        names.update(ours)

    def _share(
        self, stage: Stage, exercise: Exercise, later: Sequence[Exercise], names: "_Names"
    ) -> None:
        """In Jupyter, later cells may use what a visible test has defined."""
        sources = (source for other in later for source in self._before[other.cell_id].values())
        wanted = {name for source in sources for s in statements_of(source) for name in s.needs}
        for hidden in HIDDEN_TESTS.findall(exercise.test_source):
            wanted -= {n for s in statements_of(hidden) for n in s.sets | s.alters}
        for statement in statements_of(exercise.visible_source):
            with suppress(Exception):
                if statement.is_import:
                    stage.student.module("run", MODULE, "a test cell", statement.text)
                for name in () if statement.is_import else statement.sets & wanted & names.keys():
                    setattr(names.module, name, names[name])


class _Names(dict[str, Any]):
    """A test cell's globals. It may replace or delete their functions, and their `settings`."""

    def __init__(self, theirs: set[str]) -> None:
        self.module: Any = None
        self.settings: set[str] = set()
        self._theirs = theirs

    def __missing__(self, name: str) -> Any:
        if name in self._theirs:
            with suppress(AttributeError):
                return getattr(self.module, name)
        raise KeyError(name)

    def __setitem__(self, name: str, value: Any) -> None:
        is_theirs = name in self._theirs and handle_of(value)
        if is_theirs or name in self.settings or _bans_a_built_in(name, value):
            setattr(self.module, name, value)
            if name in self._theirs:
                self.pop(name, None)
                return
        super().__setitem__(name, value)

    def __delitem__(self, name: str) -> None:
        is_here = name in self or name not in self._theirs
        if not is_here or _bans_a_built_in(name, self.get(name)):
            delattr(self.module, name)
        if is_here:
            super().__delitem__(name)


def _bans_a_built_in(name: str, value: Any) -> bool:
    return name in vars(builtins) and isinstance(value, FunctionType)


def _run(source: str, file: str, names: dict[str, Any]) -> float | None:
    """nbgrader takes a cell's last value for its score, if that is a number from 0 up."""
    *first, last = ast.parse(source).body or [ast.Pass(lineno=1, col_offset=0)]
    has_value = isinstance(last, ast.Expr) and not source.rstrip().endswith(";")
    exec(compile(ast.Module(first if has_value else [*first, last], []), file, "exec"), names)
    if isinstance(last, ast.Expr) and has_value:
        value = eval(compile(ast.Expression(last.value), file, "eval"), names)
        if type(value) in (int, float) and value >= 0:
            return float(value)
    return None


def _expect(function: Any, *arguments: Any, gives: Any, rule: str = "") -> None:
    same(function(*arguments), gives)


def _statements(cell: Cell) -> tuple[Statement, ...]:
    return statements_of(cell.source) if cell.kind == "code" else ()


def _is_a_class(statement: Statement) -> bool:
    return _is_code(statement, ast.ClassDef)


def _is_code(statement: Statement, kind: Any = ast.FunctionDef | ast.ClassDef) -> bool:
    return not statement.broken and isinstance(ast.parse(statement.text).body[0], kind)


def rehearse(course: Course, session: Session) -> Rehearsal:
    """Refuses a cell that the master's own answers do not pass here."""
    tests = CellTests(course, course.master.cells)
    endings, run = tests.endings(session, None)
    for exercise in tests.exercises:
        ending, where = endings[exercise.cell_id], f"the test cell {exercise.cell_id}"
        if ending.fault:
            line = f", line {ending.place[1]}" if ending.place[1] else ""
            skipped = (
                f"\n  {s.file}, line {s.line} was skipped: {s.reason}"
                for s in session.skips.values()
            )
            raise SetupError(
                f"In {course.assignment.notebook}, {where}{line} fails with the notebook's own "
                f"answers: {in_full(ending)}{''.join(skipped)}\nIf it passes in Jupyter, see what "
                "tests cannot do in docs/new-assignment.md."
            )
        if ending.score is not None and ending.score != exercise.points:
            raise SetupError(
                f"In {course.assignment.notebook}, {where} ends with the number {ending.score:g}, "
                f"which nbgrader takes for its score, but it is worth {exercise.points:g}."
            )
    return run.learnt


def with_visible_line(exercise: Exercise, ending: Ending) -> Ending:
    """Students have the visible part of the cell, so its failing line can be named."""
    lines, number = exercise.test_source.split("\n"), ending.place[1]
    hidden = (found.span() for found in HIDDEN_TESTS.finditer(exercise.test_source))
    start = len("\n".join(lines[: number - 1])) + 1
    if not (number and isinstance(ending.fault, Mismatch)) or any(
        a <= start < b for a, b in hidden
    ):
        return ending
    summary = f"This line of its test cell fails: {lines[number - 1].strip()[:200]}"
    return replace(ending, fault=Mismatch(summary, ending.fault.detail))
