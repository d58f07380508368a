"""The forgeries again, as an ordinary user and with Landlock switched off."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from autograder import paths
from autograder.errors import SetupError
from autograder.judge.grading import Judge
from tests.support.bundled import ASSIGNMENT, COURSE
from tests.support.edits import REFERENCE

pytestmark = pytest.mark.slow

NOBODY = 65534
PROJECT = Path(__file__).parents[2]
can_mount = os.geteuid() == 0 and subprocess.run(["unshare", "--mount", "true"]).returncode == 0


@pytest.mark.skipif(not can_mount, reason="needs root and mount namespaces")
@pytest.mark.parametrize(
    ("user", "disabled", "expected"),
    [
        pytest.param(NOBODY, "", "landlock seccomp", id="ordinary user"),
        pytest.param(0, "landlock", "mounts user seccomp", id="root without Landlock"),
        pytest.param(0, "landlock,mounts", "user seccomp", id="root with file permissions alone"),
    ],
)
@pytest.mark.full
def test_no_forgery_earns_a_point(tmp_path, user, disabled, expected):
    copy = tmp_path / "project"
    copy.mkdir(mode=0o700)
    for name in ("autograder", "assignment", "solutions", "data/practice", "demo", "tests"):
        shutil.copytree(PROJECT / name, copy / name)
    shutil.copy(PROJECT / "pyproject.toml", copy)
    for file in ASSIGNMENT.corpus.files:
        shutil.copy(file, copy / file.relative_to(PROJECT))
    for path in (copy, *copy.rglob("*")):
        os.chown(path, user, user)
    environment = {"AUTOGRADER_DISABLE": disabled, "EXPECTED_PROTECTIONS": expected}
    tests = ["-m", "pytest", "-q", "--basetemp=temporary", "tests/judge/test_forgeries.py"]
    run = subprocess.run(
        [sys.executable, "tests/support/elsewhere.py", str(user), sys.executable, *tests],
        cwd=copy,
        env=environment | {"PATH": os.environ["PATH"], "HOME": str(copy)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-6000:] + run.stderr[-2000:]


def test_without_confinement_grading_needs_a_flag(monkeypatch, practice, settings):
    monkeypatch.setenv("AUTOGRADER_DISABLE", "landlock,mounts,user")
    with (
        pytest.raises(SetupError, match="--allow-unconfined") as refusal,
        Judge(COURSE),
    ):
        pass
    assert str(paths.SOLUTIONS) in str(refusal.value)
    with Judge(COURSE, allow_unconfined=True) as judge:
        result = judge.grade(REFERENCE, "trusted", parts=["metrics"])
    assert (result.score, result.protections) == (15, ["limits", "seccomp"])
