"""A whole class of the first release opens, regrades and exports with the same totals."""

import base64
import json
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

from autograder import paths
from autograder.classroom.batch import grading
from autograder.classroom.store.values import digest
from tests.support.batched_class import BatchedClass
from tests.support.uploads import png

STORED = Path(__file__).parents[2] / "stored" / "format-1" / "class.tar.xz"
DATA = ["--data", paths.PRACTICE_CORPUS]


@pytest.fixture
def room(tmp_path, monkeypatch):
    room = BatchedClass(tmp_path / "term", monkeypatch)
    with tarfile.open(STORED) as archive:
        archive.extractall(room.folder, filter="data")
    room.totals, room.upload_before = room.grades("final"), (room.out / "upload.csv").read_bytes()
    return room


def export(room):
    (room.folder / "gradebook.csv").touch()  # As if just downloaded. An old one is cut down.
    room.run("gradebook", room.folder / "gradebook.csv", "--column", "Nearest neighbours")
    return (room.out / "upload.csv").read_bytes()


def test_it_is_converted_once_after_a_backup(room):
    before = {p.relative_to(room.out).as_posix(): content for p, content in room.files().items()}
    shown = room.run("history")
    for words in ("-> use ", "replace with", "roster match", "Oral exam", "Give an example."):
        assert words in shown
    with zipfile.ZipFile(room.out / "before-format-3.zip") as backup:
        assert {name: backup.read(name) for name in backup.namelist()} == before
    converted = room.files()
    assert room.run("history") in shown and room.files() == converted
    assert not list(room.out.glob("*.json"))


def test_it_exports_the_same_and_keeps_its_unread_marks(room):
    sheet = (room.out / "marking.csv").read_bytes()
    assert export(room) == room.upload_before
    assert (room.grades("final"), room.open().past_moves()) == (room.totals, [])
    assert (room.out / "marking.csv").read_bytes() == sheet
    assert "student005_1005: 93 -> 97 (written answers +4; now final)" in room.run("marks")


def test_what_the_old_release_assumed_is_a_decision_that_can_be_undone(room):
    lines = [line for line in room.run("history").splitlines() if "(upgrade)" in line]
    [number] = [line.split()[0] for line in lines if "counted such work as on time" in line]
    assert "guest: 96 -> 96 (not final" in room.run("history", "--undo", number)


def test_a_mark_stays_with_an_answer_whose_picture_was_in_its_text(room):
    text = f"![](data:image/png;base64,{base64.b64encode(png(4)).decode()})"
    paths = ["sources/guest/sentiment.ipynb", "students/guest/result.json", "decisions.json"]
    notebook, result, decided = (json.loads((room.out / path).read_bytes()) for path in paths)
    question, marks = next(iter(decided["marks"]["guest"].items()))
    next(c for c in notebook["cells"] if question.endswith(f".{c['id']}"))["source"] = text
    result["written_answers"][question], marks[digest(text)] = text, marks.popitem()[1]
    for path, value in zip(paths, (notebook, result, decided), strict=True):
        (room.out / path).write_text(json.dumps(value))
    room.run("history")
    assert room.grades("final") == room.totals
    answer = room.open().state().standing("guest").answers[question]
    assert answer.text.startswith("![](attachment:picture-")


def test_the_first_change_to_it_is_reported(room):
    room.run("history")
    room.write("extensions.csv", "student,submitted\nstudent007_1007,2026-03-08 10:00\n")
    assert "student007_1007: 76 -> 86 (late penalty 20 -> 10)" in room.run("handback")


@pytest.mark.full
def test_it_regrades_to_the_same_totals_and_so_does_its_backup(room, judge, monkeypatch):
    results = {}

    def grade_once(tasks, open_judge, jobs):
        for task in tasks:
            if task.submission.hash not in results:
                results[task.submission.hash] = judge.grade(
                    task.submission, task.student, explain=False
                )
            yield task, results[task.submission.hash]

    monkeypatch.setattr(grading, "grade_all", grade_once)
    shown = room.batch("submissions.zip", "emailed", options=DATA)
    assert "7 graded now" in shown and "Totals that moved" not in shown
    assert "changed after" not in shown
    assert (room.grades("final"), export(room)) == (room.totals, room.upload_before)
    backup = (room.out / "class.db").read_bytes()
    shutil.rmtree(room.out)
    room.out.mkdir()
    (room.out / "class.db").write_bytes(backup)
    assert "0 graded now" in room.batch()
    assert (room.grades("final"), export(room)) == (room.totals, room.upload_before)
