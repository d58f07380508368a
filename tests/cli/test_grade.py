"""Real submissions through `autograder grade`, with every format read back independently."""

import json
import subprocess
import sys

import pytest

from autograder import paths
from autograder.cli import main
from tests.support import readers
from tests.support.bundled import FOLDERS
from tests.support.submissions_for_ci import (
    ENDLESS_LOOP,
    RAISES_COMMANDS,
    RECALL_IS_PRECISION,
    reference_with,
)

pytestmark = pytest.mark.slow


class Run:
    def __init__(self, out, status, output):
        self.status, self.log, self.errors = status, output.out, output.err
        self.result = json.loads((out / "result.json").read_text())
        self.page = readers.read_html((out / "feedback.html").read_text())
        self.junit = readers.read_junit((out / "junit.xml").read_text())
        self.markdown = readers.read_markdown((out / "report.md").read_text())
        self.gradescope = readers.read_gradescope((out / "gradescope.json").read_text())
        self.annotations = readers.read_commands(output.out + output.err)
        assert (out / "summary.md").read_text() == (out / "report.md").read_text()

    def assert_formats_agree(self):
        score, checks = self.result["score"], self.result["checks"]
        assert score == sum(check["score"] for check in checks) == self.gradescope["score"]
        assert score == sum(test.get("score", 0) for test in self.gradescope["tests"])
        for text in (self.log, self.page.h1.text, self.markdown.h2.text):
            assert f"{score:g} / 100" in text
        assert self.annotations[0][1]["title"].endswith(f"{score:g} / 100")
        assert {name: case.type for name, case in self.junit.items() if case is not None} == {
            check["id"]: check["outcome"] for check in checks if check["outcome"] != "passed"
        }

    @property
    def losing_functions(self):
        checks = self.result["checks"]
        return {c["function"] for c in checks if c["outcome"] not in ("passed", "needs_marking")}


@pytest.fixture
def grade(tmp_path, course_file, capsys, monkeypatch):
    out = tmp_path / "out"
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(out / "summary.md"))

    def run(submission, *options, data=paths.PRACTICE_CORPUS, course=course_file):
        arguments = ["grade", submission, "--data", data, "--course", course, "--out", out]
        arguments += ["--junit", out / "junit.xml", "--markdown", out / "report.md", "--github"]
        arguments += ["--gradescope", out / "gradescope.json", *options]
        return Run(out, main(list(map(str, arguments))), capsys.readouterr())

    return run


def test_the_reference(grade, tmp_path):
    run = grade(reference_with(tmp_path / "reference"), "--fail-under", "94")
    run.assert_formats_agree()
    assert (run.status, run.result["score"], run.result["student"]) == (0, 94, "reference")
    assert [name for name, _, _ in run.annotations] == ["notice"]
    accuracy = run.gradescope["leaderboard"][0]["value"]
    assert accuracy == pytest.approx(run.result["final_accuracy"], abs=1e-4)


@pytest.mark.full
def test_a_partly_right_submission_with_hostile_text(grade, tmp_path):
    folder = reference_with(tmp_path / "repo" / "hw1", RECALL_IS_PRECISION, RAISES_COMMANDS)
    run = grade(folder.parent, "--fail-under", "94", "--student", "student02")
    run.assert_formats_agree()
    assert (run.status, run.result["student"]) == (3, "student02")
    assert {"recall", "majority_baseline"} <= run.losing_functions
    assert "\x1b" not in run.log + run.errors
    assert not run.page.img and not run.markdown.img
    assert all("title" in properties for _, properties, _ in run.annotations)
    (place,) = (p for _, p, _ in run.annotations if p["title"].startswith("majority_baseline"))
    lines = (folder.parent / place["file"]).read_text().splitlines()
    assert "raise RuntimeError" in lines[int(place["line"]) - 1]


@pytest.mark.full
def test_an_endless_loop(grade, tmp_path, course_file):
    course = tmp_path / "quick.toml"
    course.write_text(course_file.read_text() + "[limits]\ncall_seconds = 1\n")
    run = grade(reference_with(tmp_path / "student03", ENDLESS_LOOP), course=course)
    run.assert_formats_agree()
    assert (run.status, run.losing_functions) == (0, {"macro_f1"})
    assert "timeout" in {case.type for case in run.junit.values() if case is not None}
    for text in (run.log, run.page.text, run.markdown.text):
        assert "out of time" in text


@pytest.mark.parametrize("missing", ["data", "course", "submission"])
def test_a_fault_of_the_set_up_is_reported_as_that(grade, tmp_path, missing):
    given = {"submission": FOLDERS.reference, missing: tmp_path / "nowhere"}
    run = grade(given.pop("submission"), "--fail-under", "50", "--student", "a", **given)
    assert (run.status, run.result["status"], run.result["score"]) == (1, "grader_error", None)
    assert "nowhere" in run.errors and "nowhere" in run.result["problem"]
    ((level, _, annotation),) = run.annotations
    (case,) = run.junit.values()
    assert (level, case.type) == ("error", "grader_error")
    shown = (run.page.text, run.markdown.text, run.gradescope["output"], case.text, annotation)
    assert all("The grader failed" in text and "nowhere" not in text for text in shown)


def test_an_unreadable_upload_is_no_fault_and_no_zero(grade, tmp_path):
    (tmp_path / "student04.zip").write_bytes(b"PK\x03\x04 cut short")
    run = grade(tmp_path / "student04.zip")
    assert (run.status, run.result["status"], run.result["score"]) == (0, "needs_attention", None)
    assert run.result["student"] == "student04"
    assert run.result["problem"] in run.page.text


def test_a_threshold_that_nothing_could_miss_is_refused():
    with pytest.raises(SystemExit, match="2"):
        main(["grade", ".", "--data", ".", "--out", ".", "--fail-under", "nan"])


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "autograder", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "autograder.cli.options" in imported
    assert not imported & {"numpy", "pandas", "scipy", "nltk", "pydantic", "jinja2", "pytest"}
