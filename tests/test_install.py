"""The grader, installed outside the checkout from a wheel and from a git URL."""

import csv
import json
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from autograder import paths
from tests.support.bundled import COURSE
from tests.support.environments import borrowing_venv, run, served_page, tool
from tests.support.submissions_for_ci import reference_with, snooping

pytestmark = pytest.mark.full

PIP_OPTIONS = ("--quiet", "--no-deps", "--no-build-isolation", "--no-index")


class Install:
    def __init__(self, folder, source):
        self.folder = folder
        self.package = borrowing_venv(sys.executable, folder / "venv") / "autograder"
        run(folder / "venv/bin/python", "-m", "pip", "install", *PIP_OPTIONS, source, cwd=folder)
        self.command = folder / "venv/bin/autograder"
        self.corpus = self.package / "bundled/data/practice"

    def autograder(self, *arguments):
        return run(self.command, *arguments, "--data", self.corpus, cwd=self.folder)

    def files(self):
        sources = (p for p in self.package.rglob("*") if p.is_file() and p.suffix != ".pyc")
        return {path.relative_to(self.package): path.read_bytes() for path in sources}

    def snooper(self, folder):
        names = ("bundled/solutions/reference/metrics.py", "sentiment/suites/test_metrics.py")
        secrets = [self.package / name for name in names]
        assert all(path.is_file() for path in secrets)
        return reference_with(folder, snooping(secrets))


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "pip", "wheel", *PIP_OPTIONS, "--wheel-dir", folder, paths.ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def from_wheel(wheel, tmp_path_factory):
    return Install(tmp_path_factory.mktemp("from-wheel"), wheel)


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    """The working tree is committed to a new repository, so that the test sees today's files."""
    folder, git = tmp_path_factory.mktemp("from-git"), tool("git")
    repository = folder / "repository.git"
    run(git, "init", "--quiet", "--bare", repository)
    inside = [git, "--git-dir", repository, "--work-tree", paths.ROOT]
    run(*inside, "add", "--all", cwd=paths.ROOT)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    run(*inside, *author, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=Test")
    return Install(folder, f"git+{repository.as_uri()}")


def test_the_wheel_is_marked_private_and_holds_no_real_corpus(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        metadata = archive.read(next(name for name in names if name.endswith("/METADATA")))
    assert b"Classifier: Private :: Do Not Upload" in metadata
    assert {Path(name).parent.name for name in names if name.endswith(".tsv")} == {"practice"}
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"autograder"}


def test_both_installs_hold_the_same_files(from_wheel, from_git):
    assert from_wheel.files() == from_git.files()


def test_the_wheel_builds_a_release(from_wheel, course_file, tmp_path):
    from_wheel.autograder("release", "--course", course_file, "--out", tmp_path, "--skip-notebook")
    assert list((tmp_path / ".github/workflows").iterdir())


@pytest.mark.parametrize("source", ["from_wheel", "from_git"])
def test_each_grades_a_class_hides_its_solutions_and_serves_the_desk(
    request, source, course_file, tmp_path
):
    install, out = request.getfixturevalue(source), tmp_path / "out"
    install.snooper(tmp_path / "class/student01")
    shutil.copytree(install.package / "bundled/assignment", tmp_path / "class/student02")
    install.autograder(
        "batch", tmp_path / "class", "--course", course_file, "--out", out, "--jobs=1"
    )
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        assert [row["score"] for row in csv.DictReader(file)] == ["94", "0"]
    result = json.loads((out / "students/student01/result.json").read_text())
    assert result["rubric_version"] == COURSE.rubric_version
    assert "Who is at the desk?" in served_page([install.command, "serve", out], install.folder)


def test_the_wheel_works_on_a_new_assignment(from_wheel, tmp_path):
    def autograder(*arguments):
        return run(from_wheel.command, *arguments, "--course", "words/course.toml", cwd=tmp_path)

    run(from_wheel.command, "new", "words", cwd=tmp_path)
    shutil.copytree(tmp_path / "words/reference", tmp_path / "class/student01")
    autograder("verify")
    autograder("release", "--out", "hw")
    autograder("gradescope", "--out", "bundle")
    assert "10 / 10" in autograder("grade", "class/student01", "--out", "one")
    assert "1 graded now" in autograder("batch", "class", "--out", "out")
