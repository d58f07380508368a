"""A whole class of format 2 opens as it was left, and keeps every decision through a regrade."""

import json
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest

from autograder import open_class, paths
from autograder.classroom.batch import grading
from autograder.classroom.canvas.changes import grades_sent, page_key
from autograder.classroom.store import database
from tests.support.batched_class import BatchedClass

STORED = Path(__file__).parents[2] / "stored" / "format-2" / "class.tar.xz"
FINALS = ["106.5", "100", "85.5", "104", "", "104", "", "85"]


@pytest.fixture
def room(tmp_path, monkeypatch):
    real_grading = grading.grade_all
    room = BatchedClass(tmp_path / "term", monkeypatch)
    monkeypatch.setattr(grading, "grade_all", real_grading)
    with tarfile.open(STORED) as archive:
        archive.extractall(room.folder, filter="data")
    shutil.copytree(paths.PRACTICE_CORPUS, room.folder / "data")
    return room


def finals(room):
    return list(room.grades("final").values())


def test_every_line_of_its_history_survives(room):
    *old, _ = (room.folder / "history.txt").read_text().splitlines()
    *new, added, _ = room.run("history").splitlines()
    assert new == old and "(upgrade)  everyone  Graded before the course changed" in added
    assert room.run("history", "--totals") == (room.folder / "totals.txt").read_text()


def test_without_its_database_it_is_refused(room):
    (room.out / "class.db").unlink()
    before = room.files()
    assert "class.db is missing" in room.refused("handback") and room.files() == before


def test_a_final_total_that_the_old_release_got_wrong_is_a_question(room):
    """A kind override of a part had capped the later waiver of one of its functions."""
    result = json.loads((path := room.out / "students/student06_106/result.json").read_bytes())
    for check in (c for c in result["checks"] if c["function"] == "parameter_grid"):
        result["score"], check["score"], check["outcome"] = (
            result["score"] - check["score"],
            0,
            "failed",
        )
    path.write_text(json.dumps(result))
    seen = {"submission_hash": result["submission_hash"], "reason": "Nearly", "out_of": 9}
    kind = json.dumps({"scope": "part", "name": "tuning", "points": 8, **seen})
    with closing(sqlite3.connect(room.out / "class.db")) as old, old:
        row = "kind = 'override', subject = 'part tuning', student = 'student06_106', after = ?"
        old.execute(f"UPDATE decisions SET {row} WHERE number = 25", [kind])
        old.execute(
            "UPDATE totals SET value = replace(value, ':104.0', ':103.0') WHERE student = 'student06_106'"
        )
    assert "student06_106. It was 103." in room.run("questions")
    assert finals(room)[5] == ""
    room.run("accept", "moved", "student06_106")
    assert finals(room)[5] == "104"


def test_a_conversion_that_is_killed_leaves_the_old_class(room, monkeypatch):
    before = room.files()
    with monkeypatch.context() as patch:
        patch.setattr(database, "append", Mock(side_effect=KeyboardInterrupt))
        room.run("history", status=130)
    assert before.items() <= room.files().items()
    room.run("history")
    assert finals(room) == FINALS


def test_it_exports_the_same_grades_and_marks(room):
    def rows():
        every = (*room.rows("grades.csv"), *room.rows("marking.csv"))
        return [row for row in every if row["student"] != "(marking guide)"]

    before = rows()
    (room.out / "grades.csv").unlink()
    (room.out / "marking.csv").unlink()
    assert "->" not in room.run("handback")
    assert rows() == before
    assert finals(room) == FINALS


def test_canvas_would_get_no_page_twice(room):
    on_canvas = json.loads((room.folder / "canvas.json").read_bytes())["submissions"]
    pushed = [standing for standing in open_class(room.out) if standing.final is not None]
    assert len(pushed) == 6
    assert grades_sent(room.open().state(), 101) == [100.47]
    for standing in pushed:
        comments = on_canvas[standing.student.platform_id]["comments"]
        as_before = (
            room.open().state().records.value("sent", standing.student.id, page_key(standing))
        )
        assert f"(Page {as_before}.)" in comments[-1]["text"]


def test_it_keeps_its_attempts_and_undoes_a_decision(room):
    kept = room.out / "attempts" / "student04_104" / "0001" / "sources" / "metrics.py"
    before = kept.read_bytes()
    assert "student01_101: 106.5 -> " in room.run("history", "--undo", 5)
    assert kept.read_bytes() == before
    assert "student08_108: 85 -> 85 (not final" in room.run("history", "--undo", 27)


def test_a_regrade_keeps_every_decision_and_the_old_numpy_earns_its_points(room, other_pythons):
    shown = room.batch()
    assert "8 graded now" in shown and "changed after" not in shown
    assert finals(room) == [*FINALS[:2], "103.5", *FINALS[3:]]
