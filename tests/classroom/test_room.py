"""The door that the desk and the commands share."""

import subprocess
import sys
from datetime import datetime

import pytest

from autograder.errors import SetupError, Stale
from autograder.results import Sealed
from tests.support.graded_class import FIRST, LATE, GradedClass, graded, student

ONE, TWO = "student01", "student02"


@pytest.fixture
def room(tmp_path):
    late = student(2, submitted_at=datetime(2026, 3, 9, 12))
    room = GradedClass(
        tmp_path, [(student(1), graded(answer="a")), (late, graded(answer="b"))], LATE
    )
    room.desk = room.open("Ana")
    return room


def mark(room, who, answer=None, **options):
    answer = answer or room.desk.state().standing(who).answers[FIRST]
    return room.desk.mark(who, FIRST, answer=answer.key, seen=answer.version, **options)


def item(room, text, points):
    return room.desk.set_item(FIRST, text, points).decisions[0].row.subject


def test_changing_an_item_changes_everyone_who_has_it_and_nobody_else(room):
    example, vague = item(room, "Gives an example", 1), item(room, "Vague", -0.5)
    mark(room, ONE, items=[example], comment="Nice.")
    mark(room, TWO, score=2, items=[vague])
    [move] = room.desk.set_item(FIRST, "A good example", 1.5, example).moves
    assert (move.student, move.before, move.after) == (ONE, 95, 95.5)
    [marking] = [c.marking for c in room.desk.state().standing(ONE).result.checks if c.marking]
    assert (marking.answer, marking.items, marking.comment) == (
        "a",
        [("A good example", 1.5)],
        "Nice.",
    )
    assert list(room.desk.state().standing(TWO).steps.items()) == [
        ("Automatic checks", 94),
        ("Written answers", 1.5),
        ("Late penalty", -20),
    ]
    room.desk.remove_item(example)
    assert room.desk.state().standing(ONE).final is None


def test_a_sheet_from_before_an_item_changed_does_not_change_it_back(room):
    example = item(room, "Gives an example", 1)
    mark(room, ONE, items=[example])
    room.desk.export()
    old = room.type_marks({TWO: {"mark": "1"}}, room.folder / "old.csv")
    room.desk.set_item(FIRST, "Gives an example", 2, example)
    room.run("marks", old)
    assert room.grades("final") == {ONE: "96", TWO: "75"}


def test_items_that_only_take_points_off_need_a_mark_to_start_from(room):
    with pytest.raises(SetupError, match="start from"):
        mark(room, ONE, items=[item(room, "Vague", -0.5)])


def test_a_stale_page_overwrites_neither_a_newer_mark_nor_a_newer_answer(room):
    first, second = (room.desk.state().standing(who).answers[FIRST] for who in (ONE, TWO))
    mark(room, ONE, score=2)
    room.regrade([(student(2), graded(answer="changed"))])
    mark(room, ONE, first, score=0)
    with pytest.raises(Stale, match="has changed"):
        mark(room, TWO, second, score=0)
    totals = [(standing.score, standing.final) for standing in room.desk.state().standings]
    assert totals[0] == (96, None) and totals[1][1] is None


def test_history_has_who_when_and_the_value_before_and_any_decision_can_be_undone(room):
    mark(room, ONE, score=2)
    room.desk.extend(TWO, days=1)
    room.run("override", ONE, "--part", "knn", "--points", 30, "--reason", "Copied", "--by", "Bo")
    mark(room, ONE, score=1)
    shown = room.run("history", ONE)
    assert f"Ana  {ONE}  mark for {FIRST}: 2 / 2 -> 1 / 2" in shown
    assert f"{datetime.now():%Y-}" in shown and "Bo" in shown and TWO not in shown
    assert "Undo that one first" in room.refused("history", "--undo", 1)
    assert f"{TWO}: 84 -> 74 (late penalty 10 -> 20)" in room.run("history", "--undo", 2)
    assert "undone already" in room.refused("history", "--undo", 2)
    assert "is about student01" in room.refused("history", TWO, "--undo", 3)
    for number in (4, 3, 1):
        room.run("history", "--undo", number)
    assert room.grades("score") == {ONE: "94", TWO: "74"}
    assert len(room.desk.history()) == 8


@pytest.mark.slow
def test_processes_that_decide_at_once_and_are_then_killed_lose_nothing(room):
    code = (
        "import os, sys, pathlib; from autograder.classroom.room import Classroom\n"
        "room = Classroom(pathlib.Path(sys.argv[1]))\n"
        "for n in range(10):\n"
        f"    room.add_credit('{ONE}', 1, f'{{sys.argv[2]}} {{n}}')\n"
        "os.kill(os.getpid(), 9)"
    )
    markers = [subprocess.Popen([sys.executable, "-c", code, room.out, who]) for who in "ABC"]
    assert [marker.wait(300) for marker in markers] == [-9] * 3
    assert [move.after for _, move in room.desk.past_moves(ONE)] == list(range(95, 125))


def test_sealed_figures_reach_staff_at_once_and_the_student_after_their_deadline(room):
    sealed = Sealed(measures={"Test accuracy": 0.8125}, remarks=["On the test set: 81%."])
    room.regrade([(student(1), graded(sealed=sealed))])
    room.run("override", ONE, "--extend", "2099-01-01")
    assert "0.8125" in (room.out / "class.html").read_text(encoding="utf-8")
    assert not any(b"81%" in path.read_bytes() for path in (room.out / "students" / ONE).iterdir())
    room.run("override", ONE, "--extend", "--remove")
    assert "On the test set: 81%." in room.feedback(ONE)
