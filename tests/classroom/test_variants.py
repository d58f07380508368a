"""Staff see when the case that a student worked is not their own."""

from autograder.results import Variant
from tests.support.graded_class import FIRST, GradedClass, graded, student

TABLE = [["Neighbour", "Label"], ["<b>dull</b> and long", "0"]]


def worked(typed_id, is_that_ids=True, name="dev row 7"):
    variant = Variant(name=name, typed_id=typed_id, is_that_ids=is_that_ids, table=TABLE)
    return graded(answer="It shares a word.", variants={FIRST: variant})


def asked(room, number):
    standing = room.open().state().standing(f"student{number:02}")
    return [question.evidence for question in standing.questions if question.kind == "variant"]


def test_another_students_case_is_a_question_and_a_mistyped_id_is_not(tmp_path):
    results = [worked("STUDENT01"), worked("student01"), worked("studnet03"), worked("104", False)]
    room = GradedClass(tmp_path, [(student(n), r) for n, r in enumerate(results, 1)])
    assert [asked(room, n) for n in (1, 2, 3, 4)] == [
        [],
        [("dev row 7", "with another student's id, student01")],
        [],
        [("dev row 7", "which is not that of the id 104")],
    ]
    notes = [room.sheet_row(f"student0{n}")["note"] for n in (1, 2, 3)]
    assert "dull</b> and long | 0" in notes[0] and "own case" not in notes[0]
    assert "not the student's own case" in notes[1] and "does not know the id" in notes[2]
    assert set(room.grades("score").values()) == {"94"}
    room.run("accept", "variant", "student02")
    assert asked(room, 2) == []


def test_a_copy_is_seen_where_the_class_knows_nobodys_id(tmp_path):
    results = [worked("n123@example.org"), worked("N123"), worked("n456")]
    room = GradedClass(tmp_path, [(student(n), r) for n, r in enumerate(results, 1)])
    [notice] = (n for n in room.open().view().notices if n.kind == "same id")
    assert notice.people == ["student01", "student02"]
    room.run("roster", room.write("r.csv", "Name,ID,Email\nstudent01,101,n123@example.org\n"))
    [notice] = (n for n in room.open().view().notices if n.kind == "same id")
    assert notice.people == ["student02"]


def test_a_group_has_the_case_of_any_member(tmp_path):
    pair = [student(n, "gradescope", group="g") for n in (1, 2)]
    room = GradedClass(tmp_path, [(member, worked("101")) for member in pair])
    assert asked(room, 1) == asked(room, 2) == []
    assert not [n for n in room.open().view().notices if n.kind == "same id"]


def test_the_same_words_about_another_case_come_back_for_marking(tmp_path):
    room = GradedClass(tmp_path, [(student(1), worked("101"))])
    room.type_marks({"student01": {"mark": "2"}})
    room.run("marks")
    assert room.grades("final") == {"student01": "96"}
    room.regrade([(student(1), worked("student01", name="dev row 8"))])
    assert room.grades("final") == {"student01": ""}
