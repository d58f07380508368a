"""The pytest plugin that turns the hidden suites into checks.

A test with `@points` that only states answers is run once per seed, against the reference, and its
cases then serve every submission. Any other is *ordinary*, and `judge/live/` runs it for each.
"""

import ast
import contextlib
import functools
import inspect
import os
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar
from unittest import mock

import pytest

from autograder.course import Course
from autograder.course.rubric import rule_id
from autograder.errors import SetupError
from autograder.judge.cases import topics
from autograder.judge.cases.answer_cache import AnswerCache
from autograder.judge.cases.calls import Case, Module, Observation, Steps, steps_key
from autograder.judge.cases.reference import modules_replaced, observation, reference_of
from autograder.judge.cases.rehearsal import Rehearsal
from autograder.judge.cases.suite_sources import suite_sources
from autograder.results import Check
from autograder.rounding import Points

T = TypeVar("T")

_PYTEST_OPTIONS = (
    *("-c", os.devnull),
    *("--import-mode=importlib", "--assert=plain"),
    *(f"-pno:{name}" for name in ("terminal", "cacheprovider", "faulthandler", "logging")),
    "-pno:unraisableexception",  # It ends each run with several full collections of garbage.
)


def points(value: Points, function: str = "", rule: str = "") -> pytest.MarkDecorator:
    """A check of `function`, worth `value`, that enforces this rule of the handout."""
    return pytest.mark.points(value, function, rule)


@dataclass(frozen=True)
class InputSource:
    """Where a run's inputs come from. `scale` runs from 0, the smallest, to 1, full size."""

    seed: int | str
    scale: float = 1
    sentences: Sequence[str] = field(default=(), repr=False)


@dataclass(eq=False)
class SuiteCheck:
    """An ordinary test has a `key`, and one case with no steps. `uses` are the student's names."""

    blank: Check
    is_lendable: bool
    cases: list[Case] = field(default_factory=list)
    scheme: topics.Scheme = field(default_factory=topics.Scheme)
    key: str = ""
    place: tuple[str, int] = ("", 0)
    uses: frozenset[str] = frozenset()
    code: Sequence[ast.stmt] = ()
    has_corpus: bool = False
    inputs: InputSource = InputSource(seed=0)
    rehearsal: Rehearsal | None = None

    def make_ordinary(self, key: str) -> None:
        self.key, self.cases = key, [Case((), ..., rule=self.rule)]

    @property
    def rule(self) -> str:
        return rule_id(self.blank.rule)

    @property
    def scored_cases(self) -> list[Case]:
        return [case for case in self.cases if not case.is_free]

    @property
    def function(self) -> str:
        return self.blank.function or ""


class Recording:
    """Collects the checks and, unless `cache` is None, their cases."""

    def __init__(self, course: Course, inputs: InputSource, cache: AnswerCache | None) -> None:
        self.course, self.inputs = course, inputs
        self.reference = reference_of(course)
        self.checks: dict[str, SuiteCheck] = {}
        self.faults: list[str] = []
        self._cache = cache
        self._running = SuiteCheck(Check(id="", part="", max_score=0), False)
        self._answers: dict[bytes, Observation] = {}
        self._keys: dict[str, str] = {}

    def module(self, name: str) -> Any:
        """For the fixture of that name."""
        return Module(self, name)

    def importable(self) -> dict[str, Any]:
        """What a suite's `import` of a student's module finds."""
        return {name: self.reference.module(name) for name in suite_sources(self.course).imported}

    def corpus(self) -> Any:
        raise NotImplementedError("Only an ordinary test has the corpus.")

    def answer(self, steps: Steps) -> Observation:
        key = steps_key(steps)
        if key not in self._answers:
            compute = functools.partial(self.reference.observe, steps)
            stored = self._cache.get(key, compute) if self._cache else compute()
            self._answers[key] = observation(stored)
        return self._answers[key]

    def keep(self, case: Case) -> Case:
        check = self._running

        def said(word: str) -> list[Any]:
            return [value for kind, value in reversed(topics.said) if kind == word]

        edges = said("edge")
        for edge in check.scheme.all(topics.Edge):
            if edge.applies and any(map(edge.applies, case.arguments)):
                edges.append(edge)
        rule = next(iter(said("rule")), check.rule)
        for number in (rule, *said("needs"), *(edge.rule for edge in edges)):
            self.course.cite(number)  # A rule that the handout lacks is a fault in the suite.
        against_changes = self.course.assignment.rules.unchanged_arguments
        case = replace(
            case,
            rule=rule,
            edges=tuple(edges),
            needs=tuple(said("needs")),
            against_changes=against_changes if against_changes in self.course.rules else None,
            reference=self.reference,
        )
        check.cases.append(case)
        return case

    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        for key, item in keyed(items):
            if not _is_switched_off(item):
                self._keys[item.nodeid] = key
                self.checks[item.nodeid] = self._check_for(key, item)
        items[:] = [i for i in items if i.nodeid in self.checks and not self.checks[i.nodeid].key]

    def _check_for(self, key: str, item: pytest.Function) -> SuiteCheck:
        part, marker = (
            self.course.assignment.module_of(item.path),
            item.get_closest_marker("points"),
        )
        given: tuple[Any, ...] = marker.args if marker else (1,)
        function, rule = (*given[1:], "", "")[:2]
        _, *place = key.partition("[")[0].split("::")
        sources = suite_sources(self.course)
        reading = sources.read(item.path, tuple(place), tuple(item.fixturenames))
        function = function or sources.subject(part, place, reading)
        name = ".".join([*place[:-1], place[-1].removeprefix("test_")])
        title = inspect.cleandoc(item.function.__doc__ or "").partition("\n\n")[0]
        title = " ".join(title.split()) or place[-1].removeprefix("test").replace("_", " ").strip()
        # pytest's own names for parameters hold the inputs, and often the answers.
        if number := key.partition("[")[2].rstrip("]"):
            name += item.name.removeprefix(item.originalname) if rule else f"[{number}]"
            title += "" if rule else f" (case {number})"
        if item.path.stem != f"test_{part}":
            name = f"{item.path.stem.removeprefix(f'test_{part}_')}.{name}"
        blank = Check(
            id=f"{part}.{name}",
            part=part,
            function=function,
            title=title,
            rule=self.course.cite(rule) or None,
            max_score=given[0],
        )
        check = SuiteCheck(
            blank,
            function in getattr(item.module, "BUILDING_BLOCKS", [function])
            and sources.may_lend(part, function or ""),
            scheme=topics.Scheme.of(function or "", item.module),
            place=(str(item.path), (item.location[1] or 0) + 1),
            uses=reading.uses,
            code=reading.code,
            has_corpus="corpus" in item.fixturenames and bool(self.course.assignment.corpus),
            inputs=self.inputs,
        )
        if reading.is_ordinary or not (marker and function):
            check.make_ordinary(key)
        return check

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Iterator[None]:
        self._running = self.checks[item.nodeid]
        yield
        assert self._running.scored_cases, "This check asserts nothing about the student's code."

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.faults.append(f"{report.nodeid}: {report.longreprtext[-1500:]}")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """It did more than state answers. If it is wrong too, its rehearsal will say so."""
        if not report.passed and report.nodeid in self.checks:
            self.checks[report.nodeid].make_ordinary(self._keys[report.nodeid])


def keyed(items: Sequence[pytest.Function]) -> Iterator[tuple[str, pytest.Function]]:
    """Each test with a name that does not depend on its parameters' values."""
    counts: Counter[str] = Counter()
    for item in items:
        counts[key := f"{item.parent and item.parent.nodeid}::{item.originalname}"] += 1
        yield f"{key}[{counts[key]}]" if hasattr(item, "callspec") else key, item


def _holds(condition: object) -> bool:
    """One that is written as text is left to pytest."""
    return bool(condition) and not isinstance(condition, str)


def _is_switched_off(item: pytest.Function) -> bool:
    marks = (mark for mark in item.iter_markers() if mark.name in ("skip", "skipif", "xfail"))
    conditions = (
        mark.name == "skip" or _holds(mark.kwargs.get("condition", (*mark.args, True)[0]))
        for mark in marks
    )
    flags = ("__unittest_skip__", "__unittest_expecting_failure__")
    flagged = (getattr(owner, flag, False) for owner in (item.cls, item.function) for flag in flags)
    return any(conditions) or any(flagged)


class Draw(random.Random):
    """Seeded inputs. Each check has its own stream, so adding one changes no other's inputs."""

    def __init__(self, inputs: InputSource, check: str) -> None:
        super().__init__(f"{inputs.seed} {check}")
        self.inputs = inputs

    def size(self, smallest: int, largest: int) -> int:
        """Near `largest` for grading, and from `smallest` up for the examples in feedback."""
        extra = round((largest - smallest) * self.inputs.scale)
        return smallest + self.randint(extra * 2 // 3, extra)

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self.sample(list(items), len(items))


class Fixtures:
    """A pytest plugin. An assignment's conftest may replace `draw` with one that knows more."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "points(value, function, rule): a scored check")
        modules = {name: _module_fixture(name) for name in self._recording.reference.module_names}
        config.pluginmanager.register(type("Modules", (), modules)())

    @pytest.fixture(scope="session")
    def recording(self) -> Recording:
        return self._recording

    @pytest.fixture(scope="session")
    def corpus(self) -> Any:
        return self._recording.corpus()

    @pytest.fixture
    def draw(self, request: pytest.FixtureRequest) -> Draw:
        return Draw(self._recording.inputs, request.node.name)


def _module_fixture(name: str) -> Callable[..., Any]:
    @pytest.fixture(name=name, scope="session")
    def module(self: object, recording: Recording) -> Any:
        return recording.module(name)

    return module


def record(
    course: Course, inputs: InputSource, cache: AnswerCache, modules: Sequence[str] = ()
) -> list[SuiteCheck]:
    checks = _run(Recording(course, inputs, cache), modules)
    cache.save()
    return checks


@functools.lru_cache(maxsize=4)
def collect(course: Course) -> list[SuiteCheck]:
    """The checks without their cases."""
    return _run(Recording(course, InputSource(seed=0), None), (), "--collect-only")


def _run(recording: Recording, modules: Sequence[str], *options: str) -> list[SuiteCheck]:
    suite_sources(recording.course)
    status = run_pytest(recording, modules, "--capture=no", *options)
    if status == pytest.ExitCode.INTERRUPTED and not recording.faults:
        raise KeyboardInterrupt
    if status in (pytest.ExitCode.INTERNAL_ERROR, pytest.ExitCode.USAGE_ERROR) or recording.faults:
        raise SetupError("The hidden suites are broken. " + "\n".join(recording.faults[:3]))
    return list(recording.checks.values())


def run_pytest(recording: Recording, modules: Sequence[str], *options: str) -> int:
    assignment = recording.course.assignment
    files = [
        str(f) for module in modules or assignment.modules for f in assignment.suites_of(module)
    ]
    options += tuple(f"--{name}={assignment.folders.suites}" for name in ("rootdir", "confcutdir"))
    isolated = {"PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    if not files:
        return pytest.ExitCode.OK
    with (
        mock.patch.dict(os.environ, isolated),
        _own_imports(assignment.folders.suites, assignment.folders.student),
        modules_replaced(recording.importable()),
    ):
        plugins = [recording, Fixtures(recording)]
        return pytest.main([*_PYTEST_OPTIONS, *options, *files], plugins=plugins)


@contextlib.contextmanager
def _own_imports(*folders: Path) -> Iterator[None]:
    """A suite may import the files beside it, and the given ones. Another assignment must not."""
    before = set(sys.modules)
    try:
        with mock.patch.object(sys, "path", [*sys.path, *map(str, folders)]):
            yield
    finally:
        for name in {path.stem for folder in folders for path in folder.glob("*.py")} - before:
            file = getattr(sys.modules.get(name), "__file__", None)
            if file and Path(file).parent in folders:
                del sys.modules[name]
