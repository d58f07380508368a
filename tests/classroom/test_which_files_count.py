"""A download that is old, or that lacks an earlier attempt, gives no final total by itself."""

import io
import os
import zipfile

import pytest

from autograder import open_class
from tests.support.batched_class import BatchedClass, metrics, work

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
