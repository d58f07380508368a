"""Work that could not be tried everywhere is held, until it is tried or staff answer for all."""

import pytest

from autograder.results import UNTRIED_VERSIONS, Hold
from tests.support import batched_class
from tests.support.batched_class import BatchedClass, work

ACCEPT = ("--everyone", "--clear-hold", "--reason", "Everyone used the lab")


@pytest.fixture
def room(tmp_path, monkeypatch):
    hold = Hold(cause=UNTRIED_VERSIONS, message="It was not tried.", parts=("knn",))
    monkeypatch.setattr(batched_class, "HOLD", hold)
    room = BatchedClass(tmp_path / "term", monkeypatch)
    room.upload("download/ann", work(30, held=True))
    room.upload("download/bob", work(40))
    room.first_batch("download")
    assert room.grades("final") == {"ann": "", "bob": "94"}
    return room


def test_the_next_batch_tries_the_held_work_again(room):
    assert "1 graded now, 1 unchanged" in room.batch()


def test_one_answer_covers_the_class_and_later_work_until_it_is_taken_back(room):
    room.run("override", *ACCEPT)
    room.upload("download/cat", work(20, held=True))
    assert "1 graded now, 2 unchanged" in room.batch()
    assert room.grades("final") == {"ann": "84", "bob": "94", "cat": "74"}
    room.run("history", "--undo", 1)
    assert room.grades("final") == {"ann": "", "bob": "94", "cat": ""}


def test_it_clears_no_other_hold(room, monkeypatch):
    monkeypatch.setattr(batched_class, "HOLD", Hold(cause="notebook", message="It is empty."))
    room.upload("download/cat", work(20, held=True))
    room.run("override", *ACCEPT)
    room.batch()
    assert room.grades("final") == {"ann": "84", "bob": "94", "cat": ""}
