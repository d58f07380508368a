"""The pytest plugin that reports progress by function."""

import json
import os
import re
import textwrap
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from selfcheck import FACTS, LAYOUT, NotStartedError, loader, memory

DONE, FAILING, NOT_STARTED = "done", "failing", "not started"
REPEATED = "failed the same way"


@dataclass
class Tally:
    """The tests of one function that have run."""

    part: str
    outcomes: Counter[str] = field(default_factory=Counter)
    first_failure: str = ""
    remark: str = ""

    @property
    def status(self) -> str:
        if set(self.outcomes) == {"passed"}:
            return DONE
        return NOT_STARTED if set(self.outcomes) == {NOT_STARTED} else FAILING

    @property
    def detail(self) -> str:
        if self.status == FAILING and not self.remark:
            unwritten = "; a part is not started" if self.outcomes[NOT_STARTED] else ""
            return f"{self.outcomes['passed']} of {self.outcomes.total()} tests pass{unwritten}"
        return self.remark


class Progress:
    def __init__(self) -> None:
        self.tallies: dict[str, Tally] = {}
        self._messages: set[str] = set()

    def unfinished(self, *functions: str) -> list[str]:
        """Those of the functions that were tested in this run, and are not done."""
        tested = (name for name in functions if name in self.tallies)
        return [name for name in tested if self.tallies[name].status != DONE]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        """Drop the tests of whatever your course leaves out, or hands out already written.

        `-k` with the whole name of a function or a part means that one, not all that hold the word.
        """
        not_set = {*FACTS["omitted"], *FACTS["given"]}
        items[:] = [item for item in items if not not_set & _part_and_task(item)]
        word = config.option.keyword.strip().removesuffix(".py").lower()
        for name_of in (_function, _heading):
            if named := [item for item in items if name_of(item).lower() == word != ""]:
                items[:], config.option.keyword = named, ""
                return

    @pytest.hookimpl(trylast=True)
    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if marker := item.get_closest_marker("checks"):
            item.extra_keyword_matches.add(marker.args[0])  # So that `pytest -k f1` works.

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        marker = item.get_closest_marker("checks")
        if marker is None or call.when != "call" or report.skipped:
            return report
        function, rule = marker.args
        tally = self.tallies.setdefault(function, Tally(_heading(item)))
        tally.remark = dict(item.user_properties).get("remark", tally.remark)
        # An untouched function still counts as a failure, so that the exit status is honest.
        report.progress = report.outcome
        if call.excinfo and call.excinfo.errisinstance(NotStartedError):
            report.progress = report.longrepr = NOT_STARTED
            tally.remark = str(call.excinfo.value)
        elif report.failed:
            message = report.longreprtext
            if message in self._messages:
                report.progress = REPEATED
            self._messages.add(message)
            report.longrepr = f"{message}\n\n{_quoted(rule)}".rstrip()
            tally.first_failure = tally.first_failure or report.longrepr
        tally.outcomes[report.progress] += 1
        return report

    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        category = getattr(report, "progress", None)
        letter = {NOT_STARTED: "-", REPEATED: "F"}.get(category)
        return (category, letter, category.upper()) if letter else None

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self.tallies:
            return
        terminalreporter.section("progress")
        previous = None
        for function, tally in self.tallies.items():
            part = tally.part if tally.part != previous else ""
            line = f"{part:<15}{function:<28}{tally.status:<13}{tally.detail}".rstrip()
            terminalreporter.line(line, green=tally.status == DONE, red=tally.status == FAILING)
            previous = tally.part
        loader.notes += memory.warnings()
        if loader.packed().copies:
            loader.notes.append(loader.packed().about_copies(LAYOUT.notebook))
        for note in loader.notes:
            terminalreporter.line(f"Note: {note}", yellow=True)
        if advice := self._where_to_start():
            terminalreporter.line(f"\n{advice}")
        terminalreporter.line(f"\n{self._totals()}", bold=True)
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with Path(summary).open("a", encoding="utf-8", errors="replace") as file:
                file.write(self._markdown())
        if report := os.environ.get("SELF_CHECK_REPORT"):
            found = {n: {"status": t.status, "detail": t.detail} for n, t in self.tallies.items()}
            Path(report).write_text(json.dumps(found), encoding="utf-8")

    def _where_to_start(self) -> str:
        failing = [name for name, tally in self.tallies.items() if tally.status == FAILING]
        if len(failing) < 2:
            return ""
        return f"Fix {failing[0]} first: later functions may fail only because they call it."

    def _totals(self) -> str:
        counts = Counter(tally.status for tally in self.tallies.values())
        totals = ", ".join(f"{counts[status]} {status}" for status in (DONE, FAILING, NOT_STARTED))
        return f"Progress: {totals}."

    def _markdown(self) -> str:
        rows = "".join(
            f"| {tally.part} | `{function}` | {tally.status} | {tally.detail} |\n"
            for function, tally in self.tallies.items()
        )
        sections = [
            f"## {self._totals()}",
            f"| Part | Exercise | Status | Detail |\n|---|---|---|---|\n{rows}",
        ]
        if advice := self._where_to_start():
            sections.append(advice)
        details = {f"`{name}`": tally.first_failure for name, tally in self.tallies.items()}
        details["Notes"] = "\n".join(loader.notes)
        for title, text in details.items():
            if text:
                # Nothing can end an indented block early, so what your code wrote stays text.
                sections += [f"### {title}", textwrap.indent(text[:4000], "    ")]
        return "\n\n".join(sections) + "\n"


def _function(item: pytest.Item) -> str:
    marker = item.get_closest_marker("checks")
    return marker.args[0] if marker else ""


def _heading(item: pytest.Item) -> str:
    if item.path.stem == "test_the_examples":
        return item.callspec.params["task"].partition(".")[0]
    marker = item.get_closest_marker("checks")
    if marker and marker.kwargs.get("task") in FACTS["functions"]:
        return marker.kwargs["task"].partition(".")[0]
    return re.sub(r"^test_(\d_|the_)?", "", item.path.stem)


def _part_and_task(item: pytest.Item) -> set[str]:
    if not (marker := item.get_closest_marker("checks")):
        return set()
    task = marker.kwargs.get("task", f"{_heading(item)}.{marker.args[0]}")
    return {task, task.partition(".")[0]}


def _quoted(rule: str | None) -> str:
    words = FACTS["rules"].get(rule)
    return textwrap.fill(f"Rule {rule}: {words}", 88) if words else ""
