import re

from hypothesis import given
from hypothesis import strategies as st

from autograder.classroom.people.enrolment import enrol
from autograder.common.uploads.file_tree import folder_of
from autograder.platforms.records import Student, Upload

NAMES = st.lists(
    st.text(max_size=4) | st.sampled_from(["a", "A", "a_2", "..", "NUL", "=1", "é" * 200]),
    unique=True,
)


def upload(name, platform="folder", platform_id=None):
    student = Student(id=name, name=name, platform=platform, platform_id=platform_id or name)
    return Upload(student, folder_of([]))


def students(names, known=()):
    return [enrolled.student for enrolled in enrol(map(upload, names), known)]


@given(NAMES)
def test_ids_are_safe_and_unique_in_any_letter_case(names):
    ids = [student.id for student in students(names)]
    assert len({name.casefold() for name in ids}) == len(names)
    for name in ids:
        assert re.fullmatch(r'\w[^/\\:*?"<>|]*(?<![. ])', name) and name.isprintable()
        assert len(name.encode()) < 200 and name.upper() != "NUL"


@given(NAMES, NAMES)
def test_an_id_stays_with_its_student_and_never_passes_to_another(before, after):
    known = students(before)
    owners = {student.id.casefold(): student.name for student in known}
    ids = {student.name: student.id for student in known}
    for student in students(after, known):
        assert owners.get(student.id.casefold(), student.name) == student.name
        assert ids.get(student.name, student.id) == student.id


def test_ordinary_names_are_their_own_ids():
    names = ["O'Student, 02", "student01", "student03@example.edu", "Élève 04", "学生"]
    assert [student.id for student in students(names)] == names


def test_a_student_who_changes_name_keeps_the_id():
    known = [enrolled.student for enrolled in enrol([upload("old_1", "canvas", "1")], [])]
    [renamed] = enrol([upload("new_1", "canvas", "1")], known)
    assert (renamed.student.id, renamed.student.name) == ("old_1", "new_1")


def test_a_folder_named_by_the_id_is_that_students():
    late = upload("student01_101")
    [enrolled] = enrol([late], [upload("student01_101", "canvas", "101").student])
    assert enrolled.folder is late.folder
    assert (enrolled.student.platform, enrolled.student.platform_id) == ("canvas", "101")
