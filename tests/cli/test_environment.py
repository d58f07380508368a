import sys
from pathlib import Path

import pytest

from autograder.cli import main
from autograder.judge import adding_environments
from autograder.judge.versions import building, environments
from tests.support.bundled import COURSE
from tests.support.other_pythons import python_of


@pytest.fixture
def run(course_file, capsys, tmp_path):
    def command(action, *arguments):
        common = ["--course", course_file, "--folder", tmp_path] if action == "add" else []
        status = main(["environment", action, *map(str, [*arguments, *common])])
        return status, "".join(capsys.readouterr())

    yield command
    environments.save([])


def test_an_environment_is_tried_listed_and_removed(run, other_pythons):
    before, python = environments.fingerprint(COURSE), python_of("oldest")
    status, said = run("add", "old", "--existing", python)
    assert status == 0 and "Added old: Python 3.11, NumPy 2.0" in said
    assert "old: Python 3.11" in run("list")[1]
    assert environments.fingerprint(COURSE) != before
    assert "already added" in run("add", "old", "--existing", python)[1]
    assert run("remove", "old")[0] == 0
    assert python.exists() and environments.fingerprint(COURSE) == before


def test_an_environment_in_which_the_reference_fails_leaves_nothing(run, tmp_path, monkeypatch):
    def build(folder, version, requirements, say):
        assert (version, "numpy==2.0.*" in requirements) == ("3.11", True)
        folder.mkdir()
        return Path(sys.executable)

    def refuse(*_):
        raise adding_environments.SetupError("The reference fails")

    monkeypatch.setattr(building, "build", build)
    monkeypatch.setattr(adding_environments, "_try_the_reference", refuse)
    assert run("add", "oldest")[0] == 1
    assert not environments.added() and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["add", "mine"], "Say what mine holds"),
        (["add", "mine", "--python", "3.9"], "from 3.11 on"),
        (["add", "mine", "--with", "numpy", "--existing", "python"], "Leave out --with"),
        (["add", "mine", "--existing", "/nowhere/python"], "/nowhere/python"),
        (["add", "taken", "--python", "3.13"], "is in the way"),
        (["remove", "mine"], "No environment is named mine"),
    ],
)
def test_a_slip_is_explained_and_changes_nothing(run, tmp_path, arguments, words):
    (tmp_path / "taken").mkdir()
    status, said = run(*arguments)
    assert status == 1 and words in said
    assert not environments.added() and (tmp_path / "taken").exists()
