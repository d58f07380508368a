import csv
import os
import shutil
import subprocess
import sys
import sysconfig
from datetime import datetime, timedelta

import pytest
from nbgrader.api import Gradebook

from autograder.authoring.bundles.nbgrader_course import CONFIG
from autograder.platforms.downloads import open_download
from autograder.results import Hold
from tests.support.bundled import HANDED_IN
from tests.support.graded_class import LATE, QUESTIONS, GradedClass, faulted, graded, student

pytestmark = pytest.mark.full

NAMES = ("sentiment", "sentiment")
ANSWER = (QUESTIONS[0].cell_id, *NAMES, "101")


@pytest.fixture(scope="module")
def empty_gradebook(tmp_path_factory):
    path = tmp_path_factory.mktemp("course") / "gradebook.db"
    with pytest.MonkeyPatch.context() as patch:
        # nbgrader runs `alembic` to create a gradebook.
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        book = Gradebook(f"sqlite:///{path}")
    with book:
        book.add_assignment("sentiment")
        book.add_notebook(*NAMES)
        for name, most in (("task_knn", 40), ("task_metrics", 54)):
            book.add_task_cell(name, *NAMES, max_score=most, cell_type="markdown")
        for question in QUESTIONS:
            name = question.cell_id
            book.add_grade_cell(name, *NAMES, max_score=question.points, cell_type="markdown")
            book.add_solution_cell(name, *NAMES)
    return path


@pytest.fixture
def book(tmp_path, empty_gradebook):
    with Gradebook(f"sqlite:///{shutil.copy(empty_gradebook, tmp_path)}") as book:
        yield book


@pytest.fixture
def room(tmp_path, book):
    late = student(1, "nbgrader", submitted_at=datetime(2026, 3, 8, 9))
    results = [(late, graded(answer="a")), (student(2, "nbgrader"), faulted())]
    room = GradedClass(tmp_path, results, LATE)
    assert "the grader failed: 1" in room.run("gradebook", "--nbgrader", tmp_path)
    return room


def mark_in_formgrader(book, score):
    book.find_grade(*ANSWER).manual_score = score
    book.find_comment(*ANSWER).manual_comment = "Well put."
    book.db.commit()


def test_scores_go_out_and_formgraders_marks_come_back(room, book):
    assert book.find_submission("sentiment", "102").needs_manual_grade
    mark_in_formgrader(book, 1.5)
    room.run("marks", "--nbgrader", room.folder)
    submission = book.find_submission("sentiment", "101")
    assert submission.score - submission.late_submission_penalty == 85.5
    assert room.grades("final")["student01"] == "85.5"
    assert "Well put." in room.feedback("student01")


def test_reading_old_marks_again_does_not_mark_a_changed_answer(room, book):
    mark_in_formgrader(book, 2)
    room.run("marks", "--nbgrader", room.folder)
    room.regrade([(student(1, "nbgrader"), graded(answer="b"))])
    assert "changed after marking (1)" in room.run("marks", "--nbgrader", room.folder)


def test_an_override_that_went_out_does_not_come_back_as_a_mark(room):
    room.run("override", "student01", "--part", "written", "--points", 3, "--reason", "Oral")
    room.run("gradebook", "--nbgrader", room.folder)
    assert "new or changed: 0" in room.run("marks", "--nbgrader", room.folder)


def test_a_mark_out_of_range_is_refused(room, book):
    mark_in_formgrader(book, 20)
    assert "not from 0 to 2" in room.refused("marks", "--nbgrader", room.folder)


def rewritten(room, book):
    """nbgrader's total for the late student, after another export."""
    book.db.commit()
    room.shown = room.run("gradebook", "--nbgrader", room.folder)
    book.db.expire_all()
    submission = book.find_submission("sentiment", "101")
    return submission.score - submission.late_submission_penalty


def test_extra_credit_given_in_nbgrader_is_kept(room, book):
    book.find_grade("task_knn", *NAMES, "101").extra_credit = 3
    assert rewritten(room, book) == 87
    room.run("override", "student01", "--total", "--points", 50, "--reason", "Oral")
    assert rewritten(room, book) == 50
    room.run("override", "student01", "--total", "--remove")
    assert rewritten(room, book) == 87


def test_nbgraders_own_late_penalty_is_kept_and_not_added_to(room, book):
    book.find_submission_notebook(*NAMES, "101").late_submission_penalty = 4
    assert rewritten(room, book) == rewritten(room, book) == 90
    assert "own late penalty of 4 was kept" in room.shown


def test_our_own_penalty_goes_when_its_cause_does(room, book):
    room.write("course.toml", 'seed = "s"')
    assert rewritten(room, book) == 94


def test_an_extension_granted_in_nbgrader_counts(room, book):
    book.find_submission("sentiment", "101").extension = timedelta(days=2)
    rewritten(room, book)
    assert "the extension in nbgrader has changed" in room.shown
    (room.folder / "submitted/101/sentiment").mkdir(parents=True)
    room.write("submitted/101/sentiment/timestamp.txt", "2026-03-08 09:00:00.000000 EDT")
    with open_download(room.folder / "submitted", room.out, HANDED_IN) as download:
        again = download.uploads[0].student.model_copy(update={"id": "student01"})
    room.regrade([(again, graded())])
    assert rewritten(room, book) == 94


@pytest.mark.parametrize("has_our_config", [True, False])
def test_nbgraders_export_leaves_what_is_not_final_empty(room, book, has_our_config):
    held = graded(holds=[Hold(cause="version", message="It needs another Python.")])
    on_time = student(3, "nbgrader", submitted_at=datetime(2026, 3, 1))
    room.regrade([(on_time, graded()), (student(4, "nbgrader"), held)])
    if has_our_config:
        (room.folder / "source/sentiment").mkdir(parents=True)
        room.write(
            "source/sentiment/a.ipynb",
            '{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}',
        )
        shutil.copy(CONFIG, room.folder)
    rewritten(room, book)
    subprocess.run([sys.executable, "-m", "nbgrader", "export"], cwd=room.folder, check=True)
    with (room.folder / "grades.csv").open() as file:
        scores = [row["score"] for row in csv.DictReader(file)]
    assert scores == (["", "", "94.0", ""] if has_our_config else ["84.0", "0.0", "94.0", "0.0"])
    assert ("Do not run `nbgrader export`" in room.shown) != has_our_config
