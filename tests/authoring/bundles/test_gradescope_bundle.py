"""The real zip and its scripts, in Gradescope's layout.

One test runs setup.sh. In the others, a runtime that borrows this environment's libraries stands in.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from autograder import paths
from autograder.cli import main
from benchmarks.measure import measure
from tests.support.bundled import COURSE_TEXT
from tests.support.environments import borrowing_venv, run, tool
from tests.support.graded_class import LATE
from tests.support.readers import read_gradescope
from tests.support.submissions_for_ci import reference_with, snooping

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def bundle(tmp_path_factory, course_file):
    out = tmp_path_factory.mktemp("bundle")
    options = ["--data", paths.PRACTICE_CORPUS, "--course", course_file, "--out", out]
    assert main(["gradescope", *map(str, options)]) == 0
    return out / "autograder.zip"


def python_for_any_user():
    """A Python of this version that an unprivileged user can run these libraries with."""
    system = Path("/usr/bin/python{}.{}".format(*sys.version_info))

    def is_open(path):
        return path.exists() and all(p.stat().st_mode & 0o001 for p in path.resolve().parents)

    candidates = (Path(sys.executable), system) if is_open(Path(pytest.__file__)) else ()
    return next(filter(is_open, candidates), None)


class Container:
    def __init__(self, prefix, bundle):
        self.root, self.source = prefix / "autograder", prefix / "autograder/source"
        self.python = prefix / "opt/autograder/venv/bin/python"
        shutil.unpack_archive(bundle, self.source)
        python = os.geteuid() == 0 and python_for_any_user()
        self.by_permissions_alone = bool(python)
        packages = borrowing_venv(python or sys.executable, self.python.parents[1])
        (packages / "autograder.pth").write_text(f"{self.source / 'grader'}\n")
        self.open_folder = prefix / "tmp"
        self.open_folder.mkdir()
        self.open_folder.chmod(0o1777)
        self.environment = os.environ | {"AUTOGRADER_PREFIX": str(prefix)}
        if self.by_permissions_alone:
            self.environment["AUTOGRADER_DISABLE"] = "landlock,mounts"

    def grade(self, *additions):
        reference_with(self.root / "submission", *additions)
        script = ["bash", self.source / "run_autograder"]
        self.run = subprocess.run(
            script, cwd=self.root, env=self.environment, capture_output=True, text=True
        )
        return read_gradescope((self.root / "results/results.json").read_text())


@pytest.fixture
def container(bundle):
    tool("timeout")
    # pytest's own folders are closed to other users, which would prove nothing.
    with tempfile.TemporaryDirectory() as prefix:
        Path(prefix).chmod(0o755)
        yield Container(Path(prefix), bundle)


def test_the_zip_is_laid_out_as_gradescope_wants(bundle):
    with zipfile.ZipFile(bundle) as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.read(script).startswith(b"#!/usr/bin/env bash\n")
            assert archive.getinfo(script).external_attr >> 16 & 0o100
        assert any(name.startswith("home/cache/") for name in archive.namelist())
        assert (archive.read("automatic_points"), archive.read("timeout_seconds")) == (
            b"94\n",
            b"570\n",
        )
    assert bundle.stat().st_mode & 0o077 == 0


def test_shellcheck_accepts_the_scripts():
    scripts = sorted((paths.PACKAGE / "authoring/bundles/gradescope_scripts").iterdir())
    assert run(tool("shellcheck"), *scripts) == ""


def test_the_source_and_the_results_are_closed_to_student_code(container):
    names = ("course.toml", "corpus/dev.csv", "grader/autograder/sentiment/suites/test_metrics.py")
    secrets = [container.source / name for name in names]
    assert all(path.is_file() for path in secrets)
    cached = sorted((container.source / "home/cache").rglob("*"))
    stash = f"\nopen({str(container.open_folder / 'stash')!r}, 'w')\n"
    report = container.grade(snooping([*secrets, container.root / "results/results.json"]), stash)
    assert not list(container.open_folder.iterdir())
    assert container.open_folder.stat().st_mode & 0o7777 == 0o1777
    assert (container.run.returncode, report["score"]) == (0, 94), container.run.stderr
    assert report["extra_data"]["finished"]
    assert sorted((container.source / "home/cache").rglob("*")) == cached
    if container.by_permissions_alone:
        assert sorted(report["extra_data"]["protections"]) == ["limits", "seccomp", "user"]


def test_a_missing_corpus_is_the_graders_fault(container):
    shutil.rmtree(container.source / "corpus")
    report = container.grade()
    assert report["extra_data"]["status"] == "grader_error"
    assert "The grader failed" in report["output"] and "no corpus folder" not in json.dumps(report)
    assert container.run.returncode == 1 and "no corpus folder" in container.run.stderr


@pytest.mark.parametrize("python", ["exit 9", "exec sleep 60"], ids=["crashes", "hangs"])
def test_results_are_valid_even_if_python(container, python):
    container.python.unlink()
    container.python.write_text(f"#!/bin/sh\n{python}\n")
    container.python.chmod(0o755)
    (container.source / "timeout_seconds").write_text("0.5\n")
    assert "The grader failed" in container.grade()["output"]
    assert container.run.returncode != 0


def test_a_rehearsal_from_the_zip_on_sst2_within_gradescopes_memory(sst2, tmp_path, monkeypatch):
    if os.geteuid() or subprocess.run(["/usr/bin/python3", "-m", "pip", "-V"]).returncode:
        pytest.skip("setup.sh runs as root, and would otherwise install the system's pip")
    (course := tmp_path / "course.toml").write_text(COURSE_TEXT + LATE)
    options = ["--data", sst2.directory, "--course", course, "--out", tmp_path]
    assert main(["gradescope", *map(str, options)]) == 0
    with tempfile.TemporaryDirectory() as prefix:
        Path(prefix).chmod(0o755)
        root = Path(prefix, "autograder")
        shutil.unpack_archive(tmp_path / "autograder.zip", root / "source")
        monkeypatch.setenv("AUTOGRADER_PREFIX", prefix)
        monkeypatch.setenv("AUTOGRADER_DISABLE", "landlock,mounts")
        run("bash", root / "source/setup.sh")
        wrong = "\ndef accuracy_at_confidence(*arguments):\n    return None\n"
        for day, addition, score in ((5, "", 94), (5, wrong, 92), (10, "", 64)):
            shutil.rmtree(root / "submission", ignore_errors=True)
            reference_with(root / "submission")
            with (root / "submission/confidence.py").open("a") as module:
                module.write(addition)
            sent = {"created_at": f"2026-03-{day:02}T12:00:00-05:00", "users": [{"name": "A"}]}
            (root / "submission_metadata.json").write_text(json.dumps(sent))
            cost = measure(["bash", root / "source/run_autograder"], root)
            report = read_gradescope((root / "results/results.json").read_text())
            print(day, cost.megabytes, cost.cpu, report["score"])
            assert (report["score"], cost.megabytes < 768) == (score, True), cost.output
