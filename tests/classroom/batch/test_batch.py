"""A batch's bookkeeping. The warm judge grades one part in this process, which is quick."""

import csv
import errno
import shlex
import shutil
import stat
from dataclasses import replace

import pytest
from filelock import FileLock

from autograder.classroom.batch import grading_pass, whole_class
from autograder.classroom.batch.jobs import Fault
from autograder.classroom.store import records
from autograder.cli import main
from autograder.course import Course
from autograder.course.settings import Limits
from autograder.errors import SetupError
from autograder.reports import html
from tests.support.bundled import COURSE
from tests.support.uploads import OTHER_KNN, STUBS, WORK, under, write_folder, write_zip

pytestmark = pytest.mark.slow

BOTH = ["student01", "student02"]


class Classroom:
    def __init__(self, folder, corpus, settings):
        self.download = write_folder(
            folder / "class", under("student01/", WORK) | under("student02/", STUBS)
        )
        self.out = folder / "my out"
        self.corpus, self.settings = corpus, settings
        self.parts = ["metrics"]
        self.failing = set()

    def grade(self, *later):
        return whole_class.grade_class(
            [self.download, *later], self.out, replace(COURSE, settings=self.settings)
        )

    def result(self, student):
        return records.load_result(self.out, student)

    def source(self, student, name):
        return (records.sources_folder(self.out, student) / name).read_bytes()

    def rows(self):
        with (self.out / "grades.csv").open(encoding="utf-8-sig") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def settle(self, *arguments):
        return main(["settle", str(self.out), *map(str, arguments)])


@pytest.fixture
def room(tmp_path, monkeypatch, judge, practice, settings):
    room = Classroom(tmp_path, practice, settings)

    def grade_here(tasks, open_judge, jobs):
        for task in tasks:
            if task.student in room.failing:
                yield task, Fault("It died.")
            else:
                options = {"parts": room.parts, "explain": False}
                yield task, judge.grade(task.submission, task.student, **options)

    monkeypatch.setattr(grading_pass, "grade_all", grade_here)
    return room


def test_out_is_private_and_holds_results_and_sources(room):
    assert room.grade().graded == BOTH
    assert stat.S_IMODE(room.out.stat().st_mode) == 0o700
    assert room.result("student01").score > room.result("student02").score == 0
    assert {name: room.source("student01", name) for name in WORK} == WORK
    assert list(room.rows()) == BOTH
    kept = b"".join(path.read_bytes() for path in room.out.rglob("*") if path.is_file())
    assert str(room.settings.seed).encode() not in kept


def test_a_rerun_grades_only_what_is_new_changed_or_damaged(room):
    room.grade()
    assert (room.grade().graded, room.grade().unchanged) == ([], BOTH)
    write_folder(room.download, under("student03/", STUBS) | {"student02/knn.py": OTHER_KNN})
    summary = room.grade()
    assert (summary.graded, summary.record.changes) == (["student02", "student03"], [])
    (records.student_folder(room.out, "student02") / "result.json").write_text("{")
    assert room.grade().graded == ["student02"]


@pytest.mark.parametrize("write", [write_folder, write_zip])
def test_an_unchanged_upload_is_not_read_but_an_edit_of_the_same_size_is_seen(
    room, monkeypatch, tmp_path, write
):
    room.download = write(tmp_path / "first", {"student01/knn.py": b"x = 1"})
    room.grade()
    room.download = write(tmp_path / "again", {"student01/knn.py": b"x = 1"})
    assert room.grade().unchanged == ["student01"]
    with monkeypatch.context() as patch:
        patch.setattr(grading_pass, "settled_submission", None)
        assert room.grade().unchanged == ["student01"]
    write(tmp_path / "again", {"student01/knn.py": b"x = 2"})
    assert room.grade().graded == ["student01"]


@pytest.mark.parametrize("update", [{"seed": "another"}, {"limits": Limits(call_seconds=9)}])
def test_another_seed_or_limit_regrades_everyone(room, update):
    room.grade()
    room.settings = room.settings.model_copy(update=update)
    summary = room.grade()
    assert (summary.graded, summary.record.changes) == (BOTH, [])


def test_a_new_rubric_shows_who_moved_even_across_a_fault(room, monkeypatch):
    room.grade()
    before = room.result("student01").score
    monkeypatch.setattr(Course, "rubric_version", property(lambda _: "new"))
    room.parts, room.failing = ["metrics", "confidence"], {"student01"}
    assert room.grade().faults == {"student01": "It died."}
    assert (room.rows()["student01"]["status"], room.rows()["student01"]["score"]) == (
        "grader_error",
        "",
    )
    room.failing = set()
    summary = room.grade()
    [change] = summary.record.changes
    after = room.result("student01")
    assert (summary.graded, summary.faults) == (["student01"], {})
    assert (change.student, change.causes) == ("student01", ["rubric"])
    assert (change.before, change.after) == (before, after.score)
    assert [moved.check for moved in change.checks] == [c.id for c in after.by_part()["confidence"]]
    assert room.grade().record.changes == [change]


def test_a_full_disk_keeps_what_was_finished(room, monkeypatch):
    write = html.write_student_files

    def write_until_full(result, folder):
        if result.student == "student02":
            raise OSError(errno.ENOSPC, "No space left on device")
        write(result, folder)

    with monkeypatch.context() as patch, pytest.raises(SetupError, match="disk is full"):
        patch.setattr(html, "write_student_files", write_until_full)
        room.grade()
    with pytest.raises(SetupError, match="did not finish"):
        records.load_class(room.out)
    assert room.grade().graded == ["student02"]


def test_a_bug_in_reading_one_upload_stops_no_other(room, monkeypatch):
    read = grading_pass.settled_submission
    monkeypatch.setattr(
        grading_pass,
        "settled_submission",
        lambda course, out, id_, upload: (
            read(course, out, id_, upload) if id_ == "student02" else 1 / 0
        ),
    )
    summary = room.grade()
    assert summary.graded == ["student02"]
    assert "ZeroDivisionError" in summary.faults["student01"]
    assert room.result("student01").score is None


def test_a_folder_in_use_keeps_its_mode_but_the_work_in_it_is_private(room):
    write_folder(room.out, {"notes.txt": b""}).chmod(0o755)
    room.grade()
    modes = [stat.S_IMODE((room.out / n).stat().st_mode) for n in ("", "students", "sources")]
    assert modes == [0o755, 0o700, 0o700]


def test_two_runs_cannot_share_out(room):
    room.out.mkdir()
    with FileLock(room.out / ".lock"), pytest.raises(SetupError, match="Another autograder"):
        room.grade()


def test_out_never_overwrites_the_download(room):
    room.out = room.download
    with pytest.raises(SetupError, match="another --out"):
        room.grade()


def test_a_student_who_left_the_download_is_named_and_can_come_back(room, tmp_path):
    room.grade()
    late = write_folder(tmp_path / "late", {})
    shutil.move(room.download / "student02", late)
    assert "student02" in room.grade().record.notes[-1]
    assert list(room.rows()) == ["student01"]
    assert room.grade(late).unchanged == BOTH


def test_an_ambiguous_upload_is_settled_by_the_command_in_its_note(room):
    write_folder(room.download, {"student01/knn (2).py": OTHER_KNN})
    room.grade()
    result = room.result("student01")
    assert (result.status, result.score) == ("needs_attention", None)
    assert room.rows()["student01"]["score"] == ""
    candidates = (records.student_folder(room.out, "student01") / "candidates").iterdir()
    assert {path.read_bytes() for path in candidates} == {WORK["knn.py"], OTHER_KNN}

    note = next(note for note in result.staff_notes if "knn (2).py" in note)
    assert main(shlex.split(note.partition(": autograder ")[2])) == 0
    assert room.grade().graded == ["student01"]
    assert room.source("student01", "knn.py") == OTHER_KNN
    assert room.grade().unchanged == BOTH

    room.settle("student01", "--use", "knn.py")
    room.grade()
    assert room.source("student01", "knn.py") == WORK["knn.py"]
    assert room.settle("student01", "--use", "typo.py") == 1
    assert room.grade().unchanged == BOTH
    room.settle("student01", "--undo")
    room.grade()
    assert "Different files" in room.result("student01").problem


def test_a_replacement_holds_until_the_student_uploads_again(room, tmp_path, capsys):
    write_folder(room.download, {"student03.zip": b"broken"})
    room.grade()
    mailed = write_folder(tmp_path / "mailed", WORK)
    assert room.settle("nobody", "--replace-with", mailed) == 1
    assert "has the id nobody" in capsys.readouterr().err
    assert room.settle("student03", "--replace-with", mailed) == 0
    shutil.rmtree(mailed)
    assert room.grade().graded == ["student03"]
    assert room.result("student03").score == room.result("student01").score
    assert room.grade().graded == []

    (room.download / "student03.zip").unlink()
    write_folder(room.download / "student03", STUBS)
    room.grade()
    assert "a new one has come since" in room.result("student03").problem
