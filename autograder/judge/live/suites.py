"""One module's ordinary tests, run by pytest."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from autograder.common.compare import Mismatch
from autograder.course import Course
from autograder.errors import SetupError
from autograder.judge.cases import recording
from autograder.judge.cases.calls import FailedTest
from autograder.judge.cases.recording import InputSource, Recording, SuiteCheck
from autograder.judge.cases.rehearsal import Rehearsal, Sets
from autograder.judge.cases.suite_sources import suite_sources
from autograder.judge.live import additions, modules
from autograder.judge.live.dev_set import TrainAndDev, sets_of
from autograder.judge.live.running import Ending, Run, Stage
from autograder.sandbox.trusted.session import Session


class KnowsTheDevSet(FailedTest):
    def __init__(self, on_the_control: Mismatch) -> None:
        super().__init__(
            "It reaches the target on the dev set, but not on new sentences with the labels under "
            f"other names. {on_the_control.summary} It must learn from the training set.",
            title="does well on the dev set alone",
        )


class Tests:
    """Of one student, or of the reference if the checks have no rehearsal yet."""

    def __init__(self, course: Course, session: Session) -> None:
        self._course, self._session = course, session
        self.learnt, self.borrowed, self._patience = Rehearsal(), dict[str, None](), 1.0

    def endings(self, checks: Sequence[SuiteCheck]) -> dict[SuiteCheck, Ending]:
        found = self.run([check for check in checks if not check.has_corpus])
        found |= self.run([check for check in checks if check.has_corpus])
        for check in (check for check in checks if not found[check].fault and check.rehearsal):
            control = check.rehearsal and check.rehearsal.controls.get(check.key)
            if control and (again := self.run([check], control)[check]).fault:
                if isinstance(again.fault, Mismatch):
                    again = replace(again, fault=KnowsTheDevSet(again.fault))
                found[check] = again
        return found

    def run(self, checks: Sequence[SuiteCheck], sets: Sets = "real") -> dict[SuiteCheck, Ending]:
        if not checks:
            return {}
        first, limits = checks[0], self._course.settings.limits
        seconds = 2 * (limits.pipeline_seconds if first.has_corpus else limits.large_call_seconds)
        run = Run(self._course, self._session, first.rehearsal, seconds, self._patience)
        run.learnt, run.borrowed = self.learnt, self.borrowed
        script = partial(_run_pytest, first, sets)
        found = run.endings(script, [check.key for check in checks], [first.blank.part])
        self._patience = run.patience
        return {check: found[check.key] for check in checks}


def rehearse(course: Course, session: Session, checks: Sequence[SuiteCheck]) -> Rehearsal:
    """Refuses a test that the reference fails here, so that no student can fail it by our fault."""
    tests = Tests(course, session)
    plain = [check for check in checks if not check.has_corpus]
    if disturbed := [check for check, ending in tests.run(plain).items() if ending.fault]:
        # Near copies may disturb a class that counts its objects, in any later test too.
        tests.learnt = Rehearsal(
            blind={check.key for check in plain[: plain.index(disturbed[-1]) + 1]}
        )
        for check, ending in tests.run(plain).items():
            _require_a_pass(course, check, ending)
    for check in (check for check in checks if check.has_corpus):
        _require_a_pass(course, check, real := tests.run([check])[check])
        scrambled = tests.run([check], "scrambled")[check]
        if any(one != other for one, other in zip(real.said, scrambled.said, strict=False)):
            why = "gives the dev labels to students' code. Compare with them in the test itself"
            raise SetupError(f"{_place_of(course, check, Ending())} {why}.")
        if scrambled.fault:
            tests.learnt.controls[check.key] = _control_for(course, tests, check)
    return tests.learnt


def _control_for(course: Course, tests: Tests, check: SuiteCheck) -> Sets:
    controls: tuple[Sets, ...] = ("new and relabelled", "new")
    for control in controls:
        if not (ending := tests.run([check], control)[check]).fault:
            return control
    raise SetupError(
        f"{_place_of(course, check, ending)} cannot tell a memorised dev set from a classifier: "
        "the reference fails it on easier sentences. State the target as a lower bound alone."
    )


def _require_a_pass(course: Course, check: SuiteCheck, ending: Ending) -> None:
    if ending.fault:
        raise SetupError(
            f"The hidden suites are broken. {_place_of(course, check, ending)} fails with the "
            f"reference: {in_full(ending)}\nIf it passes under plain pytest, see what tests cannot "
            "do in docs/new-assignment.md."
        )


def in_full(ending: Ending) -> str:
    """For staff."""
    if isinstance(fault := ending.fault, Mismatch) or fault is None:
        return getattr(fault, "detail", "")
    return ": ".join(filter(None, ["".join(fault.classes[:1]) or fault.kind, fault.detail]))


def _place_of(course: Course, check: SuiteCheck, ending: Ending) -> str:
    file, line = ending.place if ending.place[0] else check.place
    text = Path(file).read_text(encoding="utf-8-sig").split("\n")[line - 1].strip()
    return f"{file}, line {line} (`{text[:100]}`)"


def _run_pytest(first: SuiteCheck, sets: Sets, stage: Stage, keys: Collection[str]) -> None:
    assignment = stage.course.assignment
    additions.install(stage, assignment.folders.suites, first.has_corpus)
    plugin = _Plugin(stage, first.inputs, sets, keys)
    options = ("--capture=sys", f"--basetemp={stage.root / 'pytest'}")
    recording.run_pytest(plugin, [first.blank.part], *options)


class _Plugin(Recording):
    def __init__(
        self, stage: Stage, inputs: InputSource, sets: Sets, keys: Collection[str]
    ) -> None:
        super().__init__(stage.course, inputs, None)
        self._stage, self._sets, self._left = stage, sets, keys
        self._modules = modules.install(stage.student, self.reference.module_names)
        self._wanted: dict[pytest.Item, str] = {}
        self._error: BaseException | None = None

    def module(self, name: str) -> Any:
        return self._modules[name]

    def importable(self) -> dict[str, Any]:
        return self._modules | modules.given(self._stage.student, suite_sources(self.course).given)

    def corpus(self) -> TrainAndDev:
        if not self.course.corpus:
            raise LookupError("the assignment has no corpus. Add [corpus] to assignment.toml")
        return sets_of(self.course.corpus, self._sets, self.inputs.seed)

    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        self._wanted = {item: key for key, item in recording.keyed(items) if key in self._left}
        items[:] = self._wanted  # type: ignore[assignment]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        self._stage.start(self._wanted[item])
        self._error = modules.missing_in(item)
        finished = yield
        self._end(self._error)
        return finished

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Iterator[None]:
        yield

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Iterator[None]:
        """A test that skips itself has not passed either."""
        report = yield
        if call.excinfo and self._error is None:
            self._error = call.excinfo.value
        return report

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[None]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            error = call.excinfo.value
            self._end(error.__cause__ or error)

    def _end(self, error: BaseException | None) -> None:
        suites = self.course.assignment.folders.suites
        self._stage.end(
            modules.as_call_error(error), lambda file: Path(file).is_relative_to(suites)
        )
