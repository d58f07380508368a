"""A batch's bookkeeping. The warm judge grades one part in this process, which is quick."""

import csv
import shlex
import shutil
import stat

import pytest
from filelock import FileLock

from autograder import paths, read_result
from autograder.classroom.applying import Named
from autograder.classroom.batch import grading, receiving
from autograder.classroom.batch.jobs import Fault
from autograder.classroom.room import Classroom
from autograder.cli import main
from autograder.course import Course
from autograder.errors import SetupError
from tests.support.bundled import COURSE_TEXT, SEED
from tests.support.uploads import OTHER_KNN, STUBS, WORK, under, write_folder, write_zip

pytestmark = pytest.mark.slow

BOTH = ["student01", "student02"]


class Batched:
    def __init__(self, folder):
        self.download = write_folder(
            folder / "class", under("student01/", WORK) | under("student02/", STUBS)
        )
        self.out, self.course = folder / "my out", folder / "course.toml"
        self.course.write_text(COURSE_TEXT)
        self.parts = ["metrics"]
        self.failing = set()

    def grade(self, *later):
        room = Classroom(self.out, Named(self.course, paths.PRACTICE_CORPUS), may_be_new=True)
        room.receive([self.download, *later])
        summary = room.grade()
        room.export()
        self.moves = room.moves_since_opened()
        return summary

    def result(self, student):
        return read_result(self.out / "students" / student / "result.json")

    def source(self, student, name):
        return (self.out / "sources" / student / name).read_bytes()

    def rows(self):
        with (self.out / "grades.csv").open(encoding="utf-8-sig") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def settle(self, *arguments):
        return main(["settle", str(self.out), *map(str, arguments)])


@pytest.fixture
def room(tmp_path, monkeypatch, judge):
    room = Batched(tmp_path)

    def grade_here(tasks, open_judge, jobs):
        for task in tasks:
            if task.student in room.failing:
                yield task, Fault("It died.")
            else:
                options = {"parts": room.parts, "explain": False}
                yield task, judge.grade(task.submission, task.student, **options)

    monkeypatch.setattr(grading, "grade_all", grade_here)
    return room


def test_out_is_private_and_holds_results_and_sources(room):
    assert room.grade().graded == BOTH
    assert stat.S_IMODE(room.out.stat().st_mode) == 0o700
    assert room.result("student01").score > room.result("student02").score == 0
    assert {name: room.source("student01", name) for name in WORK} == WORK
    assert list(room.rows()) == BOTH
    kept = b"".join(path.read_bytes() for path in room.out.rglob("*") if path.is_file())
    assert SEED.encode() not in kept


def test_a_rerun_grades_only_what_is_new_or_changed(room):
    room.grade()
    assert (room.grade().graded, room.grade().unchanged) == ([], BOTH)
    write_folder(room.download, under("student03/", STUBS) | {"student02/knn.py": OTHER_KNN})
    summary = room.grade()
    assert summary.graded == ["student02", "student03"]


@pytest.mark.parametrize("write", [write_folder, write_zip])
def test_an_unchanged_upload_is_not_read_but_an_edit_of_the_same_size_is_seen(
    room, monkeypatch, tmp_path, write
):
    room.download = write(tmp_path / "first", {"student01/knn.py": b"x = 1"})
    room.grade()
    room.download = write(tmp_path / "again", {"student01/knn.py": b"x = 1"})
    assert room.grade().unchanged == ["student01"]
    with monkeypatch.context() as patch:
        patch.setattr(grading, "read", None)
        patch.setattr(receiving, "stored", None)
        assert room.grade().unchanged == ["student01"]
    write(tmp_path / "again", {"student01/knn.py": b"x = 2"})
    assert room.grade().graded == ["student01"]


@pytest.mark.parametrize(
    "text", [COURSE_TEXT.replace("-of-", "-for-"), COURSE_TEXT + "limits.call_seconds = 9"]
)
def test_another_seed_or_limit_regrades_everyone(room, text):
    room.grade()
    room.course.write_text(text)
    summary = room.grade()
    assert (summary.graded, room.moves) == (BOTH, [])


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
    assert (summary.graded, summary.faults) == (["student01"], {})
    assert room.result("student01").score > before
    room.parts = ["metrics"]
    monkeypatch.setattr(Course, "rubric_version", property(lambda _: "newer"))
    room.grade()
    [move] = room.moves
    assert (move.student, move.after, move.causes[0]) == ("student01", before, "a change of rubric")
    assert move.causes[1].startswith("confidence.")


def test_a_full_disk_keeps_what_was_finished(room, monkeypatch):
    keep, usage = grading.keep_result, shutil.disk_usage

    def keep_until_full(kept, database, result):
        if result.student == "student02":
            monkeypatch.setattr(shutil, "disk_usage", lambda path: usage(path)._replace(free=0))
        keep(kept, database, result)

    monkeypatch.setattr(grading, "keep_result", keep_until_full)
    with pytest.raises(SetupError, match="is full"):
        room.grade()
    monkeypatch.setattr(grading, "keep_result", keep)
    monkeypatch.setattr(shutil, "disk_usage", usage)
    assert room.grade().graded == ["student02"]


def test_a_bug_in_reading_one_upload_stops_no_other(room, monkeypatch):
    read = grading.read

    def faulty(course, database, layers):
        return read(course, database, layers) if layers[0][0].student.id == "student02" else 1 / 0

    monkeypatch.setattr(grading, "read", faulty)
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


def test_a_student_who_left_the_download_stays_in_the_class(room):
    room.grade()
    shutil.rmtree(room.download / "student02")
    assert room.grade().unchanged == list(room.rows()) == BOTH


def test_an_ambiguous_upload_is_settled_by_the_command_in_its_question(room, capsys):
    write_folder(room.download, {"student01/knn (2).py": OTHER_KNN})
    room.grade()
    result = room.result("student01")
    assert (result.status, result.score) == ("needs_attention", None)
    assert room.rows()["student01"]["score"] == ""
    candidates = (room.out / "students" / "student01" / "candidates").iterdir()
    assert {path.read_bytes() for path in candidates} == {WORK["knn.py"], OTHER_KNN}

    capsys.readouterr()
    main(["questions", str(room.out)])
    line = next(line for line in capsys.readouterr().out.splitlines() if "Grade knn (2).py" in line)
    assert main(shlex.split(line.partition(": autograder ")[2].removesuffix("--regrade"))) == 0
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
    assert "is called 'nobody'" in capsys.readouterr().err
    assert room.settle("student03", "--replace-with", mailed) == 0
    shutil.rmtree(mailed)
    assert room.grade().graded == ["student03"]
    assert room.result("student03").score == room.result("student01").score
    assert room.grade().graded == []

    (room.download / "student03.zip").unlink()
    write_folder(room.download / "student03", STUBS)
    room.grade()
    main(["questions", str(room.out)])
    assert "Which upload is the newest?" in capsys.readouterr().out
