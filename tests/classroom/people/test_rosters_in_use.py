"""What a roster says of times and groups is not lost, or applied by surprise."""

from tests.support.graded_class import LATE, GradedClass, graded, student

WORKSHEET = (
    "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (submission)\n"
    'Participant 101,Ann Lee,ann@example.org,,100,"Monday, 9 March 2026, 10:00 AM"\n'
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (34)\n    Points Possible,,,,,100\n"
    '"Lee, Ann",101,a,a,1,\n"Ray, Bob",102,b,b,1,\n'
)


def test_a_list_without_times_does_not_lift_a_late_penalty(tmp_path):
    room = GradedClass(tmp_path, [(student(1, "moodle", name="Ann Lee"), graded())], LATE)
    assert "94 -> 74" in room.run("roster", room.write("worksheet.csv", WORKSHEET))
    plain = room.write("plain.csv", "Name,Email,HW 1\nAnn Lee,ann@example.org,\n")
    room.run("gradebook", plain, "--column", "HW 1", "--out-of", 100)
    assert [row["HW 1"] for row in room.rows("upload.csv")] == ["74"]
    assert "Students on the roster: 1." in room.run("roster", plain)
    assert room.grades("final") == {"student01": "74"}


def test_an_override_for_one_member_is_refused_since_it_would_reach_the_group(tmp_path):
    room = GradedClass(tmp_path, [(student(1, name="teamone"), graded())])
    groups = room.write("groups.csv", "ID,Group\n101,Team One\n102,Team One\n")
    room.run("roster", room.write("export.csv", CANVAS), "--groups", groups)
    change = ("--total", "--points", 0, "--reason", "No work")
    assert "Lee, Ann" in room.refused("override", "Bob Ray", *change)
    assert "94 -> 0" in room.run("override", "student01", *change)
