"""Which course a command takes, where its corpus lies, and what its rubric rests on."""

import shutil

import pytest

from autograder import paths
from autograder.course import load_course
from autograder.course.rubric import rubric_files
from autograder.course.settings import default_course_file
from autograder.errors import SetupError
from tests.support.batched_class import BatchedClass, work
from tests.support.bundled import ASSIGNMENT

WITH_DATA = 'data = "texts"\n'


def test_the_course_file_here_is_the_default_unless_a_student_sent_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own = default_course_file()
    (tmp_path / "course.toml").write_text('seed = "here"')
    assert load_course().settings.seed == "here"
    assert default_course_file(unless_inside=tmp_path / "upload") == tmp_path / "course.toml"
    assert default_course_file(unless_inside=tmp_path) == own != tmp_path / "course.toml"


def test_data_is_relative_to_the_course_file_and_the_flag_wins(tmp_path):
    (tmp_path / "course.toml").write_text(f'seed = "here"\n{WITH_DATA}')
    course = load_course(tmp_path / "course.toml")
    with pytest.raises(SetupError, match=r"no corpus folder or table at .*texts"):
        assert course.corpus
    assert course.with_data(paths.PRACTICE_CORPUS).corpus.is_practice
    shutil.copytree(paths.PRACTICE_CORPUS, tmp_path / "texts")
    assert course.corpus.directory == tmp_path / "texts"


def test_a_term_needs_no_flags_and_follows_an_edit_of_data(tmp_path, monkeypatch, practice):
    room = BatchedClass(tmp_path / "term", monkeypatch, WITH_DATA)
    shutil.copytree(paths.PRACTICE_CORPUS, room.folder / "texts")
    room.upload("download/ann", work())
    monkeypatch.chdir(room.folder)
    assert "1 graded now" in room.batch("download")

    monkeypatch.chdir(tmp_path)
    (tmp_path / "course.toml").write_text('seed = "of another class"')
    assert "0 graded now" in room.batch()
    practice.train.to_csv(room.folder / "mine.csv", index=False)
    room.set_course('data = "mine.csv"\n')
    assert "1 graded now" in room.batch()
    assert set(room.seeds) == {"the seed of this class"}


def test_the_rubric_rests_on_the_grading_code_and_on_nothing_that_only_shows_it():
    folders = {path.relative_to(paths.ROOT).parts[:2] for path in rubric_files(ASSIGNMENT)}
    assert {("autograder", name) for name in ("common", "course", "judge", "sandbox")} <= folders
    assert not {name for pair in folders for name in pair} & {"demo", "reports", "desk", "cli"}
