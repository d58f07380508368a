import ast
import io
import re
import tarfile
import zipfile

import nbformat

from autograder.platforms.downloads import open_download
from tests.support.bundled import HANDED_IN
from tests.support.fake_canvas.course import Course
from tests.support.graded_class import GradedClass, graded, student
from tests.support.uploads import write_zip


def in_tar(content):
    return tarfile.open(fileobj=io.BytesIO(content)).extractfile("feedback.html").read().decode()


def in_script(content):
    assert ast.parse(content).body == []
    return content.decode()


def in_notebook(content):
    nbformat.validate(notebook := nbformat.reads(content.decode(), 4))
    return notebook.cells[0].source


OPENERS = {
    "hw.ZIP": lambda content: zipfile.ZipFile(io.BytesIO(content)).read("feedback.html").decode(),
    "hw.tar.gz": in_tar,
    "hw.tar": in_tar,
    "knn.py": in_script,
    "sentiment.ipynb": in_notebook,
    "report.html": bytes.decode,
    "knn.py.txt": bytes.decode,
}


def returned(room):
    room.shown = room.run("handback")
    with zipfile.ZipFile(room.out / "canvas-reupload.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def class_from(course, folder, more=None):
    with open_download(
        write_zip(folder / "all", course.download() | (more or {})), folder, HANDED_IN
    ) as found:
        students = [upload.student for upload in found.uploads]
    return GradedClass(folder, [(who, graded(knn=int(who.platform_id) - 100)) for who in students])


def test_whatever_they_sent_their_own_feedback_comes_back_and_opens(tmp_path):
    course = Course()
    users = {name: course.enrol() for name in OPENERS}
    for name, user in users.items():
        course.submit(user, {"notes.pdf": b"", name: b""})
    assert course.reupload(returned(class_from(course, tmp_path))) == []
    for name, user in users.items():
        ((file,),) = (comment.files for comment in course.comments(user))
        assert file.name == name
        assert f"{user - 46} / 100" in re.sub("<[^>]*>", "", OPENERS[name](file.content))


def test_a_group_with_a_number_in_its_name_gets_its_page(tmp_path):
    course = Course(students=3)
    course.add_group("team_2026", [101, 102])
    assert course.reupload(returned(class_from(course, tmp_path))) == []
    assert [len(course.comments(user)) for user in (101, 102, 103)] == [1, 1, 1]


def test_those_who_cannot_be_answered_are_named(tmp_path):
    course = Course(students=1)
    course.submit(course.enrol(), {"hw.rar": b""})
    room = class_from(course, tmp_path, {"student03_103_text.html": b""})
    assert list(returned(room)) == ["student_101_5002_feedback.zip"]
    assert "kind of file that they sent (1): student02_102" in room.shown
    assert "answers only files (1): student03_103" in room.shown


def test_an_anonymous_student_keeps_that_name(tmp_path):
    who = student(1, name="anon", platform_id="aB3x9", attachments={"7": "hw.zip"})
    assert list(returned(GradedClass(tmp_path, [(who, graded())]))) == ["anon_aB3x9_7_feedback.zip"]
