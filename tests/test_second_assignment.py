"""The engine on assignments that it does not know: the starter, and one with a sixth module."""

import csv
import json
import re
import shutil
import sys
import zipfile

import pytest

import autograder
from autograder import paths
from autograder.cli import main
from autograder.course import description, load_course
from autograder.judge.grading import Judge
from autograder.judge.plugins import reference_for
from autograder.reports.html import feedback_page
from autograder.submission import Submission
from tests.support.bundled import ASSIGNMENT
from tests.support.edits import edited
from tests.support.environments import run
from tests.support.results import result_of

TIES_IGNORED = "\ndef commonest(counts):\n    return max(counts, key=counts.get)\n"


def command(*arguments):
    return main(list(map(str, arguments)))


@pytest.fixture
def starter(tmp_path):
    assert command("new", tmp_path / "hw") == 0
    course = tmp_path / "hw/course.toml"
    course.write_text("environments = []\n" + course.read_text())
    return tmp_path / "hw"


def hand_in(starter, folder, addition=""):
    folder.mkdir(parents=True)
    (folder / "words.py").write_text((starter / "reference/words.py").read_text() + addition)
    return folder


def test_each_new_assignment_has_its_own_seed_and_replaces_nothing(starter, tmp_path, capsys):
    command("new", tmp_path / "other")
    seeds = {load_course(f / "course.toml").settings.seed for f in (starter, tmp_path / "other")}
    assert len(seeds) == 2
    (starter / "reference/words.py").write_text("mine")
    assert command("new", starter) == 1
    assert "not empty" in capsys.readouterr().err
    assert (starter / "reference/words.py").read_text() == "mine"


@pytest.mark.full
def test_the_starter_is_released_and_its_class_graded(starter, tmp_path):
    course, release, out = ["--course", starter / "course.toml"], tmp_path / "rel", tmp_path / "out"
    assert command("release", *course, "--out", release) == 0
    assert "NotImplementedError" in (release / "words.py").read_text()
    assert "2 not started" in run(sys.executable, "-m", "pytest", cwd=release, status=1)
    hand_in(starter, tmp_path / "class/right")
    hand_in(starter, tmp_path / "class/ties", TIES_IGNORED)
    shutil.copy(tmp_path / "rel.zip", tmp_path / "class/untouched.zip")
    assert command("batch", tmp_path / "class", *course, "--out", out, "--jobs", 1) == 0
    assert (
        command("override", out, "ties", "--function=commonest", "--points=4.5", "--reason=x") == 0
    )
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        assert [(row["words"], row["final"]) for row in csv.DictReader(file)] == [
            ("10", "10"),
            ("9.5", "9.5"),
            ("0", "0"),
        ]
    assert [standing.final for standing in autograder.open_class(out)] == [10, 9.5, 0]
    assert autograder.read_result(out / "students/ties/result.json").score == 9


@pytest.mark.full
def test_the_api_grades_a_submission_with_fractions_and_a_hint(starter, tmp_path):
    upload = hand_in(starter, tmp_path / "student01", TIES_IGNORED)
    result = autograder.grade(upload, course=starter / "course.toml")
    assert (result.student, result.score, result.max_score) == ("student01", 9, 10)
    [lost] = (check for check in result.checks if check.outcome != "passed")
    assert lost.mistake == "commonest__takes_the_first_of_a_tie"


@pytest.mark.full
def test_the_starter_has_a_gradescope_zip_and_report(starter, tmp_path):
    course = ["--course", starter / "course.toml"]
    assert command("gradescope", *course, "--out", tmp_path / "bundle.zip") == 0
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        assert any(name.endswith("suites/test_words.py") for name in bundle.namelist())
    upload, report = hand_in(starter, tmp_path / "student01"), tmp_path / "results.json"
    assert command("grade", upload, *course, "--out", tmp_path / "out", "--gradescope", report) == 0
    assert json.loads(report.read_text())["score"] == 10


def test_a_corpus_is_asked_for_only_where_there_is_one(starter, course_file, tmp_path, capsys):
    assert command("release", "--course", course_file, "--out", tmp_path / "a") == 1
    assert "--data" in capsys.readouterr().err
    with pytest.raises(autograder.SetupError, match="has no corpus"):
        autograder.grade(tmp_path, paths.DATA / "practice", starter / "course.toml")


@pytest.mark.full
def test_a_sixth_module_needs_its_reference_its_suite_and_one_line(practice, tmp_path):
    bundled, folder = ASSIGNMENT, tmp_path / "six"
    for name in ("student", "reference", "suites"):
        shutil.copytree(getattr(bundled.folders, name), folder / name)
    text = (bundled.folder / description.FILE_NAME).read_text()
    text = re.sub(r"(?m)^(student|reference) = .*", r'\1 = "\1"', text)
    (folder / description.FILE_NAME).write_text(text)
    (folder / "course.toml").write_text(
        'seed = "six modules"\nenvironments = []\n[assignment]\nfolder = "."\n'
    )
    before = load_course(folder / "course.toml").rubric_version

    (folder / "reference/sixth.py").write_text("def double(x):\n    return 2 * x\n")
    (folder / "suites/test_sixth.py").write_text(
        "from autograder import points\n"
        '@points(2.5, "double", rule="G3")\n'
        "def test_double(sixth):\n    assert sixth.double(2) == 4\n"
    )
    with pytest.raises(autograder.SetupError, match=r"sixth .* would never be graded"):
        load_course(folder / "course.toml")
    line = '    { name = "sixth", kind = "module" },\n'
    (folder / description.FILE_NAME).write_text(text.replace("parts = [\n", "parts = [\n" + line))
    with Judge(load_course(folder / "course.toml").with_data(practice.directory)) as judge:
        right = reference_for(judge.course)
        wrong = Submission({**right.files, "sixth.py": b"def double(x):\n    return x\n"})
        results = [judge.grade(work, "student01", parts=["sixth"]) for work in (right, wrong)]
    assert [(result.score, result.max_score) for result in results] == [(2.5, 102.5), (0, 102.5)]
    assert results[0].rubric_version != before


@pytest.mark.full
def test_two_assignments_are_graded_in_one_process_in_turns(starter, judge):
    words = load_course(starter / "course.toml")
    ties = Submission(
        {"words.py": (starter / "reference/words.py").read_bytes() + TIES_IGNORED.encode()}
    )
    recall = edited(metrics="recall = precision")
    with Judge(words) as other:
        for _ in range(2):
            theirs, ours = other.grade(ties, "a"), judge.grade(recall, "b", parts=["metrics"])
            assert (theirs.score, theirs.max_score, ours.score, ours.max_score) == (
                9,
                10,
                13.75,
                100,
            )
            assert "Counting words" in feedback_page(theirs) and "Rule W4" in feedback_page(theirs)
            assert ASSIGNMENT.title in feedback_page(ours) and "Rule M" in feedback_page(ours)


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("course.toml", "titel = 'Words'", "titel"),
        ("suites/test_words.py", "def test_(:", "The hidden suites are broken"),
        ("assignment.toml", "[rulez]", "rulez"),
    ],
)
def test_a_fault_in_the_assignment_withholds_the_grade_in_place_of_an_earlier_one(
    starter, tmp_path, file, text, cause
):
    out = tmp_path / "out"
    result_of().save(out / "result.json")
    (out / "feedback.html").write_text("10 / 10")
    (starter / file).write_text((starter / file).read_text() + text)
    upload = hand_in(starter, tmp_path / "student01")
    assert command("grade", upload, "--course", starter / "course.toml", "--out", out) == 1
    result = autograder.read_result(out / "result.json")
    assert (result.status, result.score, result.checks) == ("grader_error", None, [])
    assert cause in result.problem
    assert "Grade withheld" in (out / "feedback.html").read_text()
