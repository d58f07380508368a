"""A rerun with something left out, moved or broken changes no grade."""

import shutil

import pytest

from autograder.classroom.batch import grading
from autograder.errors import SetupError
from tests.support.batched_class import BatchedClass, work
from tests.support.graded_class import LATE

POLICY = LATE + 'extensions = "extensions.csv"\n'
WHY = ("--reason", "Agreed")
GRADES = {"ann": "64", "bob": "92"}


@pytest.fixture
def room(tmp_path, monkeypatch):
    """Ann is three days late. Bob's second try came by email."""
    room = BatchedClass(tmp_path / "term", monkeypatch, POLICY)
    room.write("extensions.csv", "student,submitted\nann,2026-03-10 12:00\n")
    room.upload("download/ann", work(40))
    room.upload("download/bob", work(33))
    room.upload("emailed/bob", work(38))
    room.first_batch("download")
    room.batch("emailed")
    room.run("accept", "untimed", "--everyone")
    assert room.grades("final") == GRADES
    return room


@pytest.mark.parametrize("inputs", [(), ("download",), ("emailed", "download")])
def test_a_class_remembers_its_course_file_corpus_and_inputs(room, inputs):
    before = room.files()
    assert "0 graded now, 2 unchanged" in room.batch(*inputs)
    assert room.files() == before


def test_new_work_is_graded_with_the_classs_own_seed_and_the_move_is_explained(room):
    room.upload("download/ann", work(30))
    assert "ann: 64 -> 54 (other files were graded; automatic checks -10; not final" in room.batch()
    assert set(room.seeds) == {"the seed of this class"}


def test_an_input_is_forgotten_only_when_staff_say_so(room):
    assert "bob: 92 -> 87" in room.batch("download", options=["--only"])
    assert "2 unchanged" in room.batch()


def test_a_fresh_download_of_old_work_does_not_outrank_what_was_emailed(room):
    shutil.copytree(room.folder / "download", room.folder / "fresh")
    assert "2 unchanged" in room.batch("fresh")
    assert room.grades("final") == GRADES
    room.upload("fresh/bob", work(40))
    assert "bob: 92 -> 94" in room.batch()


def test_an_input_that_is_gone_loses_no_work(room):
    (room.folder / "emailed").rename(room.folder / "renamed")
    before = room.files()
    assert "emailed is gone" in room.batch()
    assert room.files() == before
    assert "2 unchanged" in room.batch("renamed")


def test_a_class_that_moved_with_its_files_finds_them(room, tmp_path):
    room.folder = room.folder.rename(tmp_path / "archive")
    room.out = room.folder / "out"
    assert "2 unchanged" in room.batch()
    assert room.grades("final") == GRADES


def test_without_its_course_file_a_class_keeps_its_policy_but_grades_nothing(room):
    moved = room.course.rename(room.folder / "moved.toml")
    assert "which is gone" in room.batch(status=1)
    assert "->" not in room.run("handback")
    assert "2 unchanged" in room.batch(options=["--course", moved])
    assert room.grades("final") == GRADES


def test_an_edit_of_the_course_file_is_reported_by_the_next_command(room):
    room.set_course(POLICY.replace("max_percent = 30", "max_percent = 5"))
    assert "ann: 64 -> 89 (late penalty 30 -> 5)" in room.run("handback")
    assert "->" not in room.run("handback")
    assert "ann: 64 -> 89" in room.run("history", "--totals")


def test_a_broken_extensions_file_stops_a_command_before_it_changes_anything(room):
    room.write("extensions.csv", "student,days\nann,many\n")
    room.upload("download/ann", work(1))
    before = room.files()
    assert "line 2" in room.refused("override", "bob", "--total", "--points", 1, *WHY)
    assert "line 2" in room.batch(status=1)
    assert room.files() == before


def test_a_judge_that_cannot_start_holds_only_the_new_work(room, monkeypatch):
    def refuse(*arguments):
        raise SetupError("no confinement here")

    monkeypatch.setattr(grading, "grade_all", refuse)
    room.upload("more/cem", work())
    assert "no confinement" in room.batch("more", status=1)
    assert "Not graded yet" in room.run("questions")
    assert room.grades("final") == GRADES | {"cem": ""}


def test_another_environment_regrades_held_work(room, monkeypatch):
    room.upload("emailed/bob", work(10, held=True))
    room.batch()
    assert "0 graded now" in room.batch()
    monkeypatch.setattr(grading, "fingerprint", lambda _: "with Python 3.13")
    assert "2 graded now" in room.batch()


def test_staff_decide_and_export_during_a_batch(room):
    def meanwhile():
        room.meanwhile = lambda: None
        room.run("override", "bob", "--extra-credit", "--points", 2, *WHY)
        assert "because it has to be graded (--include-pending adds it) (1): dee" in room.run(
            "handback"
        )
        assert room.open().is_busy()

    room.upload("download/cem", work())
    room.upload("download/dee", work())
    room.meanwhile = meanwhile
    room.batch()
    assert room.grades("final") == {"ann": "64", "bob": "94", "cem": "94", "dee": "94"}
    assert not (room.open().is_busy() or (room.out / "feedback.zip").exists())


def test_earlier_attempts_are_kept_with_their_files(room):
    for knn in (39, 39, 40):
        room.upload("emailed/bob", work(knn))
        room.batch()
    kept = [*sorted(room.out.glob("attempts/bob/*/sources")), room.out / "sources" / "bob"]
    assert [(folder / "knn.py").read_text() for folder in kept] == [
        work(n) for n in (33, 38, 39, 40)
    ]


def test_an_input_that_goes_back_to_earlier_files_is_followed(room):
    for knn, move in ((40, "92 -> 94"), (38, "94 -> 92")):
        room.upload("emailed/bob", work(knn))
        assert f"bob: {move}" in room.batch()
    assert "->" not in room.batch()


def test_a_choice_among_files_does_not_outrank_a_resubmission(room):
    room.upload("emailed/bob", work(35), work(20))
    room.batch()
    assert "bob: none -> 89" in room.run("settle", "bob", "--use", "knn.py", "--regrade")
    room.upload("emailed/bob", work(35), work(40))
    assert "bob: 89 -> none" in room.batch()
    assert "bob: none -> 94" in room.run("settle", "bob", "--use", "knn (2).py", "--regrade")


def test_a_mistyped_choice_is_refused_with_the_candidates(room):
    room.upload("emailed/bob", work(35), work(20))
    room.batch()
    before = room.files()
    shown = room.refused("settle", "bob", "--use", "knn2.py")
    assert "knn2.py is not in this upload" in shown and "knn (2).py" in shown
    assert room.files() == before


def test_merge_keeps_a_result_when_none_arrives(room):
    (room.folder / "ci" / "ann").mkdir(parents=True)
    shutil.copytree(room.out / "students" / "ann", room.folder / "ci" / "bob")
    shown = room.command("merge", room.folder / "ci", "--out", room.out, status=1)
    assert "ann: no usable result arrived, so the earlier one is kept" in shown
    assert room.grades("final") == {"ann": "64", "bob": "94"}


def test_replay_takes_the_seed_and_corpus_of_the_class_that_holds_the_files(room, monkeypatch):
    def judge(course, *arguments, private):
        raise SetupError(
            f"{course.settings.seed} on {course.corpus.name}, hiding {private[0].name}"
        )

    monkeypatch.setattr("autograder.judge.grading.Judge", judge)
    shown = room.command("replay", room.out / "sources" / "ann", "recall", status=1)
    assert "the seed of this class on" in shown and "practice" in shown and "hiding out" in shown


def test_a_resubmission_outranks_what_was_emailed_before_it(room):
    room.upload("download/bob", work(40))
    assert "bob: 92 -> 94" in room.batch("download")
    assert "2 unchanged" in room.batch()
    room.upload("emailed/bob", work(39))
    assert "bob: 94 -> 93" in room.batch()


def test_a_first_upload_outranks_an_earlier_email(room):
    room.upload("emailed/cem", work(10))
    room.batch()
    room.upload("download/cem", work(40))
    assert "cem: 64 -> 94" in room.batch()


def test_a_replacement_does_not_outrank_a_later_unclear_upload(room):
    room.upload("emailed/bob", work(35), work(20))
    room.upload("post/bob", work(30))
    room.batch()
    room.run("settle", "bob", "--replace-with", room.folder / "post/bob", "--regrade")
    assert "2 unchanged" in room.batch() and room.grades("final")["bob"] == "84"
    room.upload("emailed/bob", work(40), work(39))
    assert "bob: 84 -> none" in room.batch()


def test_a_copied_class_does_not_take_the_course_file_of_its_new_neighbours(
    room, tmp_path, monkeypatch
):
    other = BatchedClass(tmp_path / "other", monkeypatch)
    other.set_course("", seed="the seed of another class")
    shutil.copytree(room.out, other.out)
    assert "->" not in other.run("handback")
    room.course.unlink()
    assert "which is gone" in other.batch(status=1)


def test_undoing_a_mistyped_total_brings_later_extra_credit_back(room):
    room.run("override", "bob", "--total", "--points", 90, *WHY)
    room.run("override", "bob", "--extra-credit", "--points", 3, *WHY)
    room.run("override", "bob", "--total", "--points", 9, *WHY)
    assert "bob: 9 -> 93" in room.run("history", "--undo", 4)
    assert "bob: 93 -> 9 " in room.run("history", "--undo", 5)
