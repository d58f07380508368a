"""A whole class of the first release opens, regrades and exports with the same totals."""

import json
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from autograder import paths
from autograder.classroom import actions
from autograder.classroom.batch import grading_pass
from tests.support.batched_class import BatchedClass

STORED = Path(__file__).parents[2] / "stored" / "format-1" / "class.tar.xz"
DATA = ["--data", paths.PRACTICE_CORPUS]
# As docs/class.md lists them.
BACKUP = ("class.db", "class.json", "setup.json", "roster.json")


@pytest.fixture
def room(tmp_path, monkeypatch):
    room = BatchedClass(tmp_path / "term", monkeypatch)
    with tarfile.open(STORED) as archive:
        archive.extractall(room.folder, filter="data")
    room.totals, room.upload_before = room.grades("final"), (room.out / "upload.csv").read_bytes()
    return room


def export(room):
    room.run("gradebook", room.folder / "gradebook.csv", "--column", "Nearest neighbours")
    return (room.out / "upload.csv").read_bytes()


def test_reading_it_changes_no_file(room):
    before = room.files()
    shown = room.run("history")
    assert room.files() == before
    for words in ("-> use ", "replace with", "roster match", "Oral exam", "Give an example."):
        assert words in shown


def test_it_exports_the_same_and_keeps_its_old_files_and_unread_marks(room):
    kept = [room.out / "decisions.json", room.out / "marking.csv", *room.out.glob("settled/*")]
    before = [path.read_bytes() for path in kept]
    assert export(room) == room.upload_before
    assert (room.grades("final"), actions.moves(actions.open_class(room.out).ledger())) == (
        room.totals,
        [],
    )
    assert [path.read_bytes() for path in kept] == before
    assert "student005_1005: 93 -> 97 (written answers +4; now final)" in room.run("marks")


def test_the_first_change_to_it_is_reported(room):
    room.write("extensions.csv", "student,submitted\nstudent007_1007,2026-03-08 10:00\n")
    assert "student007_1007: 76 -> 86 (late penalty 20 -> 10)" in room.run("handback")


def test_it_asks_for_what_it_does_not_remember(room):
    before = room.files()
    assert "--data" in room.batch("submissions.zip", "emailed", status=1)
    assert "no record of its inputs" in room.batch(options=DATA, status=1)
    assert "guest, student002_1002." in room.batch("submissions.zip", options=DATA, status=1)
    assert room.files() == before


def test_a_decision_made_with_the_old_release_afterwards_is_taken_in_and_undoes_no_other(room):
    room.run("override", "student006_1006", "--total", "--points", 60, "--reason", "Second exam")
    old = json.loads((room.out / "decisions.json").read_bytes())
    old["overrides"]["student001_1001"] = []
    (room.out / "decisions.json").write_text(json.dumps(old))
    assert "student001_1001: 99 -> 100" in room.run("handback")
    assert room.grades("final")["student006_1006"] == "60"


def test_a_damaged_or_newer_database_is_refused_and_left_alone(room):
    room.run("handback")
    with closing(sqlite3.connect(room.out / "class.db")) as database:
        database.execute("PRAGMA user_version = 3")
    assert "Upgrade autograder" in room.refused("marks")
    (room.out / "class.db").write_bytes(b"not a database" * 100)
    before = room.files()
    assert "restore it from your backup" in room.refused("marks")
    assert room.files() == before


@pytest.mark.slow
def test_it_regrades_to_the_same_totals_and_so_does_its_backup(room, judge, monkeypatch):
    results = {}

    def grade_once(tasks, open_judge, jobs):
        for task in tasks:
            if task.submission.hash not in results:
                results[task.submission.hash] = judge.grade(
                    task.submission, task.student, explain=False
                )
            yield task, results[task.submission.hash]

    monkeypatch.setattr(grading_pass, "grade_all", grade_once)
    shown = room.batch("submissions.zip", "emailed", options=DATA)
    assert "7 graded now" in shown and "Totals that moved" not in shown
    assert "changed after" not in shown
    assert (room.grades("final"), export(room)) == (room.totals, room.upload_before)

    backup = {name: (room.out / name).read_bytes() for name in BACKUP}
    shutil.rmtree(room.out)
    room.out.mkdir()
    for name, content in backup.items():
        (room.out / name).write_bytes(content)
    assert "Totals that moved" not in room.batch()
    assert (room.grades("final"), export(room)) == (room.totals, room.upload_before)


def test_the_manual_names_all_that_the_backup_needs():
    manual = (Path(__file__).parents[3] / "docs" / "class.md").read_text(encoding="utf-8")
    assert [name for name in BACKUP if f"`{name}`" not in manual.partition("## Backup")[2]] == []
