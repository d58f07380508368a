import subprocess
import sys
import zipfile

import pytest
from bs4 import BeautifulSoup

from tests.support.bundled import ASSIGNMENT
from tests.support.graded_class import GradedClass, faulted, graded, student


@pytest.fixture
def room(tmp_path):
    results = [graded(knn=5), graded(answer="a"), faulted(), faulted("needs_attention")]
    return GradedClass(tmp_path, [(student(n), result) for n, result in enumerate(results, 1)])


def test_grades_have_points_so_far_but_no_final_or_zero_that_is_not_earned(room):
    rows = room.rows("grades.csv")
    assert set(ASSIGNMENT.part_names) < set(rows[0])
    assert [[row[key] for key in ("status", "score", "final", "knn")] for row in rows] == [
        ["graded", "59", "59", "5"],
        ["graded", "94", "", "40"],
        ["grader_error", "", "", ""],
        ["needs_attention", "", "", ""],
    ]


def test_a_refresh_with_nothing_new_writes_nothing(room):
    def written():
        files = room.out.rglob("[!.]*.*")
        return {path: path.stat().st_ino for path in files}

    room.type_marks({"student02": {"mark": "1"}})
    room.run("marks")
    before = written()
    room.regrade()
    assert written() == before


def test_the_bundle_holds_only_final_pages_unless_asked(room):
    assert room.run("handback").count("No feedback, because") == 3
    with zipfile.ZipFile(room.out / "feedback.zip") as bundle:
        assert bundle.namelist() == ["student01.html"]
        assert bundle.read("student01.html").decode() == room.feedback("student01")
    room.run("handback", "--include-pending")
    with zipfile.ZipFile(room.out / "feedback.zip") as bundle:
        assert len(bundle.namelist()) == 4


def test_moodles_bundle_is_named_as_its_download_was(tmp_path):
    room = GradedClass(tmp_path, [(student(1, "moodle", name="../Student 01"), graded())])
    room.run("handback")
    with zipfile.ZipFile(room.out / "feedback.zip") as bundle:
        assert bundle.namelist() == [".. Student 01_101_assignsubmission_file_/feedback.html"]


def test_the_same_modules_are_identical_whatever_the_notebook(tmp_path):
    results = [
        (student(n), graded(knn=n), {"knn.py": code, "sentiment.ipynb": f"run {n}"})
        for n, code in enumerate(["copied", "copied", "own"], 1)
    ]
    room = GradedClass(tmp_path, results)
    assert "Sets of identical submissions: 1." in room.regrade()
    page = BeautifulSoup((room.out / "class.html").read_bytes(), "html.parser")
    assert [link.text for link in page.select("#identical a")] == ["student01", "student02"]


def test_a_class_in_which_nobody_was_graded_still_gets_its_page(tmp_path):
    room = GradedClass(tmp_path, [(student(1), faulted())])
    assert "Nobody has a score yet" in (room.out / "class.html").read_text(encoding="utf-8")


def test_handing_back_imports_no_heavy_library():
    code = "import sys, autograder.classroom.room; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "nbgrader", "nbformat", "IPython", "jinja2", "requests"} & set(
        modules
    )
