"""The GitHub workflows: linted, and their shell steps run here."""

import csv
import json
import os
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from autograder import paths
from autograder.course import load_course
from tests.support.environments import run, tool
from tests.support.readers import read_commands, read_markdown
from tests.support.submissions_for_ci import RAISES_COMMANDS, reference_with, snooping

pytestmark = pytest.mark.slow

GITHUB = paths.ROOT / ".github"
JOBS = yaml.safe_load((GITHUB / "workflows/grade.yml").read_text())["jobs"]
INSTALL = yaml.safe_load((GITHUB / "actions/install-grader/action.yml").read_text())["runs"]


def run_step(job, name, folder, status=0, **variables):
    (script,) = (step["run"] for step in job["steps"] if step.get("name") == name)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    files = {"GITHUB_OUTPUT": "output", "GITHUB_STEP_SUMMARY": "summary.md"}
    environment = os.environ | {"PATH": path} | files | variables
    bash = ["bash", "-e", "-o", "pipefail", "-c", f"exec 2>&1\n{script}"]
    return run(*bash, status=status, cwd=folder, env=environment)


@pytest.fixture
def workspace(tmp_path):
    shutil.copytree(GITHUB / "scripts", tmp_path / ".github/scripts")
    return tmp_path


def plan(workspace, repositories, status=0):
    log = run_step(JOBS["plan"], "List the students", workspace, status, REPOSITORIES=repositories)
    return log if status else (workspace / "output").read_text().removeprefix("students=")


def test_actionlint_accepts_every_workflow():
    workflows = [*GITHUB.glob("workflows/*"), *paths.STUDENT_TOOLS.glob(".github/workflows/*")]
    assert len(workflows) >= 3
    assert run(tool("actionlint"), "-shellcheck", tool("shellcheck"), *workflows) == ""


def test_no_token_or_credential_is_left_where_student_code_runs():
    assert [name for name, job in JOBS.items() if "_TOKEN" in json.dumps(job)] == ["fetch"]
    assert "autograder" not in json.dumps(JOBS["fetch"])
    for step in (step for job in JOBS.values() for step in job["steps"]):
        assert "${{" not in step.get("run", "")
        if step.get("uses", "").startswith("actions/checkout"):
            assert step["with"]["persist-credentials"] is False


def test_repositories_are_read_as_people_list_them(workspace):
    typed = "\ufeffcs/hw-a, cs/hw-a;\r\n\r\nb = https://github.com/b/hw.git\tcs/hw.c@v1/x\n"
    assert json.loads(plan(workspace, typed)) == [
        {"id": "hw-a", "repository": "cs/hw-a", "ref": ""},
        {"id": "b", "repository": "b/hw", "ref": ""},
        {"id": "hw.c", "repository": "cs/hw.c", "ref": "v1/x"},
    ]


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("", "List 1 to 256"),
        (" ".join(f"cs/hw{n}" for n in range(257)), "not 257"),
        ("a/hw b/HW", "Two repositories"),
        ("..=cs/hw", "Cannot read"),
        ("cs/$(id)", "Cannot read"),
    ],
    ids=["none", "too many", "twins", "escaping id", "shell"],
)
def test_a_bad_list_is_refused(workspace, typed, complaint):
    assert complaint in plan(workspace, typed, status=1)


def test_the_course_file_joins_the_secret_seed_to_the_committed_settings(workspace):
    tool("jq")
    assert "COURSE_SEED" in run_step(INSTALL, "Write the course file", workspace, 1, SEED="")
    (workspace / ".github/course.toml").write_bytes(b"\xef\xbb\xbf[limits]\r\nmemory_mb = 900")
    run_step(INSTALL, "Write the course file", workspace, SEED='a"b\\$c')
    settings = load_course(workspace / "course.toml").settings
    assert (settings.seed, settings.limits.memory_mb) == ('a"b\\$c', 900)


@pytest.mark.full
def test_from_a_repository_to_the_gradebook(workspace, settings):
    tool("jq")
    students = plan(workspace, "student01=cs/hw-1 student02=cs/never-fetched")
    reference_with(workspace / "submission", RAISES_COMMANDS, snooping([workspace / "course.toml"]))
    run_step(JOBS["fetch"], "Pack the files", workspace)
    shutil.rmtree(workspace / "submission")

    run_step(INSTALL, "Write the course file", workspace, SEED=settings.seed)
    variables = {"STUDENT": "student01", "CORPUS": str(paths.PRACTICE_CORPUS)}
    log = run_step(JOBS["grade"], "Grade", workspace, **variables)
    assert [(name, p.get("file")) for name, p, _ in read_commands(log)] == [
        ("notice", None),
        ("error", "metrics.py"),
    ]
    assert settings.seed not in log

    run_step(JOBS["gradebook"], "Merge the results", workspace, 1, STUDENTS=students)
    score = json.loads((workspace / "results/student01/result.json").read_text())["score"]
    with (workspace / "gradebook/grades.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["student"], row["status"], row["score"]) for row in csv.DictReader(file)]
    assert rows == [("student01", "graded", f"{score:g}"), ("student02", "grader_error", "")]
    summary = read_markdown((workspace / "summary.md").read_text())
    assert "student02: Grade withheld" in summary.select("pre")[-1].text
