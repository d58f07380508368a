"""The pytest plugin that turns the hidden suites into cases.

A suite's assertions never see a student's answer, so pytest runs once per seed, against the
reference, and the cases that it recorded then serve every submission.
"""

import contextlib
import functools
import os
import random
import sys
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
from autograder.judge.cases.reference import observation, reference_of
from autograder.results import Check
from autograder.rounding import Points

T = TypeVar("T")

_PYTEST_OPTIONS = (
    *("-c", os.devnull),
    *("--import-mode=importlib", "--assert=plain", "--capture=no"),
    *(f"-pno:{name}" for name in ("terminal", "cacheprovider", "faulthandler", "logging")),
)


def points(value: Points, function: str, rule: str) -> pytest.MarkDecorator:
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
    blank: Check
    is_lendable: bool
    cases: list[Case] = field(default_factory=list)
    scheme: topics.Scheme = field(default_factory=topics.Scheme)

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
        for item in items:
            marker = item.get_closest_marker("points")
            if marker is None:
                self.faults.append(f"{item.nodeid} has no @points")
                continue
            value, function, rule = marker.args
            part, name = item.path.stem.removeprefix("test_"), item.name.removeprefix("test_")
            blank = Check(
                id=f"{part}.{name}",
                part=part,
                function=function,
                title=item.function.__doc__ or name.replace("_", " "),
                rule=self.course.cite(rule),
                max_score=value,
            )
            is_lendable = function in getattr(item.module, "BUILDING_BLOCKS", [function])
            scheme = topics.Scheme.of(function, item.module)
            self.checks[item.nodeid] = SuiteCheck(blank, is_lendable, [], scheme)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Iterator[None]:
        self._running = self.checks[item.nodeid]
        yield
        assert self._running.scored_cases, "This check asserts nothing about the student's code."

    def pytest_collectreport(self, report: pytest.CollectReport | pytest.TestReport) -> None:
        if not report.passed:
            self.faults.append(f"{report.nodeid}: {report.longreprtext[-1500:]}")

    pytest_runtest_logreport = pytest_collectreport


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

    @pytest.fixture
    def draw(self, request: pytest.FixtureRequest) -> Draw:
        return Draw(self._recording.inputs, request.node.name)


def _module_fixture(name: str) -> Callable[..., Module]:
    @pytest.fixture(name=name)
    def module(self: object, recording: Recording) -> Module:
        return Module(recording, name)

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
    assignment = recording.course.assignment
    files = [str(assignment.suite_of(module)) for module in modules or assignment.modules]
    options += tuple(f"--{name}={assignment.folders.suites}" for name in ("rootdir", "confcutdir"))
    isolated = {"PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    with mock.patch.dict(os.environ, isolated), _own_imports(assignment.folders.suites):
        plugins = [recording, Fixtures(recording)]
        status = pytest.main([*_PYTEST_OPTIONS, *options, *files], plugins=plugins)
    if status == pytest.ExitCode.INTERRUPTED and not recording.faults:
        raise KeyboardInterrupt
    if status != pytest.ExitCode.OK or recording.faults:
        raise SetupError("The hidden suites are broken. " + "\n".join(recording.faults[:3]))
    return list(recording.checks.values())


@contextlib.contextmanager
def _own_imports(folder: Path) -> Iterator[None]:
    """pytest would take another assignment's `test_NAME` for this one's, if it stayed imported."""
    before = set(sys.modules)
    try:
        yield
    finally:
        for name in [*(path.stem for path in folder.glob("test_*.py")), "conftest"]:
            if name not in before:
                sys.modules.pop(name, None)
