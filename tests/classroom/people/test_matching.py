import pytest

from autograder.classroom.people.matching import Directory, match_roster
from autograder.classroom.store.facts import Roster
from autograder.errors import SetupError
from autograder.platforms.people import Person
from tests.support.graded_class import GradedClass, graded, student

NAMESAKES = [Person(name="Student, A", platform_id=id_) for id_ in ("101", "102")]


def matched(students, people, layout="plain"):
    return match_roster(students, Roster(layout=layout, people=people), {})


def test_the_platforms_id_tells_namesakes_apart_and_outranks_a_name():
    students = [student(2, name="studenta"), student(3, name="studenta")]
    matching = matched(students, NAMESAKES, "canvas")
    assert matching.people == {"student02": NAMESAKES[1]}
    assert matching.unmatched == {"student03": "not on the roster"}
    assert matching.without_submission == [NAMESAKES[0]]


def test_namesakes_are_never_guessed_between():
    matching = matched([student(9, "folder", name="A Student")], NAMESAKES)
    assert (matching.people, matching.without_submission) == ({}, [])
    assert matching.unmatched["student09"] == "could be Student, A (101) or Student, A (102)"


def test_two_submissions_never_share_one_person():
    twins = [student(n, "folder", name="A Student") for n in (8, 9)]
    assert matched(twins, NAMESAKES[:1]).people == {}


@pytest.mark.parametrize(
    ("fields", "person", "is_match"),
    [
        ({"platform_id": "00123"}, Person(ids=("123",)), True),
        ({"email": "S1@example.org"}, Person(email="s1@example.org"), True),
        ({"name": "E\u0301le\u0300ve Un"}, Person(name="UN, Élève"), True),
        ({"platform": "moodle"}, Person(ids=("101",)), False),
        ({"email": "a@example.org"}, Person(name="student01", email="b@example.org"), False),
    ],
)
def test_what_counts_as_a_match(fields, person, is_match):
    who = student(1, **{"platform": "folder"} | fields)
    assert bool(matched([who], [person]).people) == is_match


def test_a_name_shared_with_somebody_who_did_not_submit_is_not_enough():
    students, roster = [student(1)], Roster(layout="canvas", people=NAMESAKES)
    with pytest.raises(SetupError, match="could be"):
        Directory(students, roster, match_roster(students, roster, {})).find("A Student")


def test_a_roster_lists_both_differences_and_staff_can_settle_them(tmp_path):
    room = GradedClass(tmp_path, [(student(n, "folder"), graded()) for n in (1, 2)])
    roster = room.write("roster.csv", "Name,Student ID\nStudent One,101\nStudent Three,103\n")
    shown = room.run("roster", roster)
    assert "not found on the roster (1): student02" in shown
    assert "with no submission (1): Student Three (103)" in shown
    assert "still unmatched" in room.refused("roster", "--match", "student02", "999")
    room.run("roster", "--match", "student02", "103")
    assert "roster" not in room.regrade().replace(str(room.out), "")
    assert room.grades("name") == {"student01": "Student One", "student02": "Student Three"}
