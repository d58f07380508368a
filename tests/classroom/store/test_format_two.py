"""A whole class of format 2 opens as it was left, and keeps every decision through a regrade."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

from autograder import open_class, paths
from autograder.classroom.batch import grading_pass
from autograder.classroom.canvas.changes import page_key
from autograder.classroom.exports import page_of
from tests.support.batched_class import BatchedClass

STORED = Path(__file__).parents[2] / "stored" / "format-2" / "class.tar.xz"
FINALS = ["106.5", "100", "85.5", "104", "", "104", "", "85"]


@pytest.fixture
def room(tmp_path, monkeypatch):
    real_grading = grading_pass.grade_all
    room = BatchedClass(tmp_path / "term", monkeypatch)
    monkeypatch.setattr(grading_pass, "grade_all", real_grading)
    with tarfile.open(STORED) as archive:
        archive.extractall(room.folder, filter="data")
    shutil.copytree(paths.PRACTICE_CORPUS, room.folder / "data")
    return room


def finals(room):
    return list(room.grades("final").values())


def test_its_history_reads_the_same_and_reading_changes_no_file(room):
    before = room.files()
    history = room.run("history").replace(str(room.out), "out")
    assert history == (room.folder / "history.txt").read_text()
    assert room.run("history", "--totals") == (room.folder / "totals.txt").read_text()
    assert room.files() == before


def test_it_exports_the_same_grades_and_marks(room):
    before = {name: room.rows(name) for name in ("grades.csv", "marking.csv")}
    (room.out / "grades.csv").unlink()
    (room.out / "marking.csv").unlink()
    assert "->" not in room.run("handback")
    assert {name: room.rows(name) for name in before} == before
    assert finals(room) == FINALS


def test_canvas_would_get_no_page_twice(room):
    on_canvas = json.loads((room.folder / "canvas.json").read_bytes())["submissions"]
    pushed = [standing for standing in open_class(room.out) if standing.final is not None]
    assert len(pushed) == 6
    for standing in pushed:
        comments = on_canvas[standing.student.platform_id]["comments"]
        assert f"(Page {page_key(page_of(standing))}.)" in comments[-1]["text"]


def test_it_keeps_its_attempts_and_undoes_a_decision(room):
    assert list((room.out / "attempts" / "student04_104").iterdir())
    assert "student01_101: 106.5 -> " in room.run("history", "--undo", 5)


def test_a_regrade_keeps_every_decision_and_the_old_numpy_earns_its_points(room, other_pythons):
    shown = room.batch()
    assert "8 graded now" in shown and "changed after" not in shown
    assert finals(room) == [*FINALS[:2], "103.5", *FINALS[3:]]
