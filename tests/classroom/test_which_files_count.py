"""A download that is old, or that lacks an earlier attempt, gives no final total by itself."""

import csv
import io
import os
import zipfile
from datetime import UTC, datetime

import pytest

from autograder import open_class
from tests.support.batched_class import BatchedClass, metrics, work
from tests.support.graded_class import LATE

WHOLE = {"knn.py": work(40), "metrics.py": metrics(54), "tuning.py": "X = 1\n"}


@pytest.fixture
def room(tmp_path, monkeypatch):
    return BatchedClass(tmp_path / "term", monkeypatch)


def finals(room):
    return [standing.final for standing in open_class(room.out)]


def moodle_download(room, name, day, files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for file, text in files.items():
            path = f"Ann Lee_101_assignsubmission_file/{file}"
            archive.writestr(zipfile.ZipInfo(path, (2026, 3, day, 12, 0, 0)), text)
    room.put("", {name: content.getvalue()})
    room.first_batch(name)


@pytest.mark.parametrize("old", [WHOLE | {"knn.py": work(10)}, {"knn.py": work(10)}])
def test_an_old_download_with_no_times_is_not_newer_for_being_added_later(room, old):
    moodle_download(room, "friday.zip", 6, WHOLE)
    moodle_download(room, "monday.zip", 2, old)
    assert finals(room) == [None]
    room.run("settle", "--newest", room.folder / "friday.zip", "--regrade")
    assert finals(room) == [94]


def test_a_newer_download_with_no_times_is_no_question(room):
    moodle_download(room, "monday.zip", 2, WHOLE | {"knn.py": work(10)})
    moodle_download(room, "friday.zip", 6, WHOLE)
    assert finals(room) == [94]


def test_yesterdays_folder_in_the_place_of_todays_is_a_question(room):
    room.upload("plain/ann", work(40))
    room.first_batch("plain")
    room.upload("plain/ann", work(10))
    file = room.folder / "plain/ann/knn.py"
    os.utime(file, (0, file.stat().st_mtime - 86_400))
    room.first_batch("plain")
    assert finals(room) == [None]


@pytest.fixture
def resubmitted(room):
    for who in ("bob_102_600", "cat_103_700"):
        room.put("last", {f"{who}{n}_{name}": WHOLE[name] for n, name in enumerate(WHOLE)})
    room.put("last", {"ann_101_9000_metrics.py": metrics(54)})
    room.first_batch("last")
    assert finals(room) == [None, 94, 94]
    return room


def test_a_lone_file_waits_for_the_earlier_download(resubmitted):
    assert "The class has only metrics.py" in resubmitted.run("questions")
    first = WHOLE | {"metrics.py": metrics(20)}
    resubmitted.put(
        "first", {f"ann_101_500{n}_{name}": first[name] for n, name in enumerate(first)}
    )
    resubmitted.first_batch("first")
    assert finals(resubmitted) == [94, 94, 94]


def test_staff_can_say_that_a_lone_file_is_all_there_is(resubmitted):
    resubmitted.run("accept", "partial", "ann_101")
    assert finals(resubmitted) == [54, 94, 94]


def email(room, day, points):
    room.put("emailed/ann", {"metrics.py": metrics(points)})
    written = datetime(2026, 3, day, tzinfo=UTC).timestamp()
    os.utime(room.folder / "emailed/ann/metrics.py", (written, written))
    room.first_batch("emailed")


@pytest.mark.parametrize(("day", "final"), [(1, None), (6, 90)])
def test_an_emailed_file_from_before_the_attempt_is_a_question(room, day, final):
    room.put_attempt("first", "ann", 5, WHOLE)
    room.first_batch("first")
    email(room, day, 50)
    assert finals(room) == [final]


@pytest.mark.parametrize(("day", "final"), [(4, None), (7, 60)])
def test_an_attempt_from_before_an_emailed_file_does_not_replace_it_unasked(room, day, final):
    room.put_attempt("first", "ann", 3, WHOLE | {"metrics.py": metrics(10)})
    room.first_batch("first")
    email(room, 6, 54)
    room.put_attempt("second", "ann", day, WHOLE | {"metrics.py": metrics(20)})
    room.first_batch("second")
    assert finals(room) == [final]


def test_an_old_zip_that_was_saved_again_is_dated_by_what_it_holds(room):
    for place, day, points in (("new", 6, 40), ("old", 2, 10)):
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            archive.writestr(zipfile.ZipInfo("knn.py", (2026, 3, day, 12, 0, 0)), work(points))
        room.put(place, {"ann.zip": content.getvalue()})
        room.first_batch(place)
    assert finals(room) == [None]


def test_yesterdays_worksheet_takes_no_late_penalty_away(room):
    room.set_course(LATE)
    for name, day, points in (("monday", 2, 10), ("late", 9, 40)):
        moodle_download(room, f"{name}.zip", day, {"knn.py": work(points)})
        sheet = "Identifier,Full name,Last modified (submission),Grade\n"
        sheet += f'Participant 101,Ann Lee,"{day} March 2026, 12:00 PM",\n'
        room.run("roster", room.write(f"{name}.csv", sheet))
    assert finals(room) == [74]
    room.run("roster", room.folder / "monday.csv")
    assert finals(room) == [74]


def test_a_time_in_the_extensions_file_does_not_pass_to_newer_work(room):
    times = room.write("times.csv", "student,submitted\nann_101,2026-03-08 10:00\n")
    room.set_course(f'{LATE}\nextensions = "times.csv"\n')
    room.put("first", {"ann_LATE_101_5001_knn.py": work(10)})
    room.first_batch("first")
    assert finals(room) == [54]
    room.put("second", {"ann_LATE_101_5002_knn.py": work(40)})
    room.first_batch("second")
    times.write_text(times.read_text() + "\n")
    assert finals(room) == [None]
    times.write_text("student,submitted\nann_101,2026-03-09 10:00\n")
    assert finals(room) == [74]


def test_finishing_reads_the_marks_that_were_typed_into_the_sheet(room):
    room.upload("plain/ann", work(40, "Because."))
    room.first_batch("plain")
    sheet = room.out / "marking.csv"
    rows = [row | {"mark": "1"} for row in room.rows("marking.csv")]
    with sheet.open("w", newline="") as file:
        (writer := csv.DictWriter(file, rows[0])).writeheader()
        writer.writerows(rows)
    room.run("finish", room.write("export.csv", "ID,HW\nann,\n"), "--column=HW", "--out-of=100")
    assert [float(row["HW"]) for row in room.rows("upload.csv")] == [95]
