from dataclasses import replace

from autograder.classroom.batch.unchanged_uploads import reader_version, stamp_of
from autograder.common.uploads.file_tree import File, folder_of
from tests.support.bundled import ASSIGNMENT, COURSE
from tests.support.courses import course

FILE = File("knn.py", 1, lambda: b"x", (1,))


def test_the_stamp_changes_with_the_upload_the_settlement_and_the_reader():
    upload = folder_of([FILE])
    stamps = [stamp_of(upload, "", ""), stamp_of(upload, "use", ""), stamp_of(upload, "", "new")]
    stamps.append(stamp_of(folder_of([replace(FILE, revision=(2,))]), "", ""))
    assert stamp_of(upload, "", "") == stamps[0]
    assert len(set(stamps)) == 4


def test_the_readers_version_changes_with_what_students_hand_in(tmp_path):
    more_files = ASSIGNMENT.model_copy(update={"optional_files": ("notes.txt",)})
    others = [
        replace(COURSE, assignment=more_files),
        course(tmp_path, '[assignment]\ngiven = ["tfidf"]'),
    ]
    assert len({reader_version(each) for each in (COURSE, *others)}) == 3
    assert reader_version(course(tmp_path, '[assignment]\ntitle = "Other"')) == reader_version(
        COURSE
    )
