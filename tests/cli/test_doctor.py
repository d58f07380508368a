import pytest

from autograder import paths
from autograder.cli import main
from tests.support.courses import course

pytestmark = pytest.mark.slow


def doctor(capsys, course_file, data):
    status = main(["doctor", "--data", str(data), "--course", str(course_file)])
    report = capsys.readouterr().out
    working = {words[0] for line in report.splitlines() if (words := line.split())[1:2] == ["on"]}
    return status, report, working


def test_it_lists_the_protections_that_grading_uses(capsys, course_file, judge):
    status, report, working = doctor(capsys, course_file, paths.PRACTICE_CORPUS)
    assert (status, working) == (0, set(judge.protections))
    assert "practice corpus" in report


def test_it_names_every_thing_that_is_missing(capsys, course_file, tmp_path, monkeypatch):
    monkeypatch.setenv("AUTOGRADER_DISABLE", "landlock,mounts,seccomp,user")
    status, report, working = doctor(capsys, course_file, tmp_path / "nowhere")
    assert (status, working) == (1, {"limits"})
    assert "`autograder data`" in report and "cannot be confined" in report


def test_an_assignment_with_no_corpus_needs_no_data(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    starter = (paths.PACKAGE / "authoring" / "starter").as_posix()
    course(tmp_path, f'[assignment]\nfolder = "{starter}"\n')
    assert main(["doctor"]) == 0
    report = capsys.readouterr().out
    assert "Counting words" in report and "This assignment needs none" in report
