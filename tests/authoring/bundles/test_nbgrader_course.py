"""Real nbgrader, on the course that `autograder nbgrader` writes."""

import json
import shutil
import subprocess
import sys

import pytest
from nbgrader.api import Gradebook

from autograder.cli import main
from autograder.errors import SetupError
from autograder.platforms.nbgrader.gradebook import (
    FinalScore,
    FormgraderMark,
    read_marks,
    write_scores,
)
from autograder.submission import Submission
from tests.support.bundled import ASSIGNMENT, COURSE
from tests.support.notebooks import FUNCTIONS, OTHER_STYLE, REFERENCE, SLIPS, Notebook, changed

BUNDLED = ASSIGNMENT
pytestmark = pytest.mark.full
OWN_MODULE = b"import time\ndef build_vocabulary(*_): time.sleep(600)\npreprocess = lambda *_: []\n"


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments, "--log-level=ERROR"]
    done = subprocess.run(command, cwd=course, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def right_in_another_style():
    """With an import added to a given cell, a copied answer and a deleted test."""
    styles = OTHER_STYLE | {"read": REFERENCE["read"] + "\nimport re"}
    styles["add_word_counts"] = styles["add_word_counts"].replace("import re, ", "import ")
    return (
        Notebook.solved(**styles, delight="It occurs twice.")
        .copy("best_settings")
        .remove("test_accuracy_curve")
    )


def partly_wrong():
    """The reference, with two slips that the examples show and two that only hidden tests do."""
    slips = [SLIPS[n] for n in (4, 5, 19, 31)]
    return Notebook.solved(**{name: changed(name, old, new) for name, old, new, _ in slips})


NOTEBOOKS = {
    "right": right_in_another_style,
    "wrong": partly_wrong,
    "untouched": Notebook,
}


def files_of(student):
    return {BUNDLED.notebook: bytes(NOTEBOOKS[student]()), "vectorization.py": OWN_MODULE}


@pytest.fixture(scope="module")
def autograded(tmp_path_factory, course_file):
    course = tmp_path_factory.mktemp("a course") / "nlp"
    options = ["--data", str(BUNDLED.corpus.practice), "--course", str(course_file)]
    assert main(["nbgrader", *options, "--out", str(course)]) == 0
    nbgrader(course, "generate_assignment", "sentiment")
    for student in NOTEBOOKS:
        folder = course / "submitted" / student / "sentiment"
        folder.mkdir(parents=True)
        for name, content in files_of(student).items():
            (folder / name).write_bytes(content)
    nbgrader(course, "autograde", "sentiment")
    return course


@pytest.fixture
def course(autograded, tmp_path):
    """A gradebook of the test's own."""
    shutil.copy(autograded / "gradebook.db", tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def result(judge):
    files = {**Submission.from_course_folder(BUNDLED.folders.reference).files}
    files[BUNDLED.notebook] = files_of("right")[BUNDLED.notebook]
    return judge.grade(Submission(files), "right", parts=["metrics", "notebook", "written"])


def gradebook(course):
    return Gradebook(f"sqlite:///{course / 'gradebook.db'}")


def mark(course, score, comment=None):
    with gradebook(course) as book:
        book.find_grade("delight", "sentiment", "sentiment", "right").manual_score = score
        book.find_comment("delight", "sentiment", "sentiment", "right").manual_comment = comment
        book.db.commit()


def standing(course, student="right"):
    with gradebook(course) as book:
        found = book.find_submission("sentiment", student)
        return found.score - found.late_submission_penalty, found.needs_manual_grade


@pytest.mark.parametrize(("student", "total"), [("right", 9), ("wrong", 4), ("untouched", 0)])
def test_nbgrader_passes_the_same_notebook_functions(autograded, judge, student, total):
    result = judge.grade(Submission(files_of(student)), student, parts=["notebook"])
    # nbgrader gives a test cell all its points or none.
    ours = {c.function: c.score * (c.outcome == "passed") for c in result.by_part()["notebook"]}
    with gradebook(autograded) as book:
        grades = book.find_submission_notebook("sentiment", "sentiment", student).grades
        theirs = {grade.name: grade.auto_score for grade in grades}
    assert ours == {function: theirs[f"test_{function}"] for function in FUNCTIONS}
    assert sum(ours.values()) == total


def test_its_release_is_our_notebook_and_stubs_with_task_cells(autograded):
    release = autograded / "release" / "sentiment"
    cells = json.loads((release / BUNDLED.notebook).read_bytes())["cells"]
    ours = json.loads((BUNDLED.folders.student / BUNDLED.notebook).read_bytes())["cells"]
    assert [cell for cell in cells if not cell["id"].startswith("task_")] == ours
    for name in BUNDLED.modules:
        assert (release / f"{name}.py").read_text() == (
            BUNDLED.folders.student / f"{name}.py"
        ).read_text()
    with gradebook(autograded) as book:
        assert book.find_assignment("sentiment").max_score == 100


def test_the_students_modules_are_not_replaced(autograded):
    assert (autograded / "autograded/right/sentiment/vectorization.py").read_bytes() == OWN_MODULE


def test_its_feedback_hides_the_hidden_tests(autograded):
    nbgrader(autograded, "generate_feedback", "sentiment", "--student", "wrong")
    graded = (autograded / "autograded/wrong/sentiment/sentiment.ipynb").read_text()
    page = (autograded / "feedback/wrong/sentiment/sentiment.html").read_text()
    assert "lexicon" in graded
    assert "sklearn_predict" in page
    assert not [mark for mark in ("COURSE_SEED", "lexicon", "Marking guide") if mark in page]


def test_a_folder_in_use_is_left_alone(autograded, course_file, capsys):
    options = ["--data", str(BUNDLED.corpus.practice), "--course", str(course_file)]
    assert main(["nbgrader", *options, "--out", str(autograded)]) == 1
    assert "left alone" in capsys.readouterr().err


def test_the_gradebook_totals_the_whole_grade_and_shows_what_is_pending(course, result):
    assert result.score > 9
    assert write_scores(COURSE, course, [FinalScore(result, late_penalty=2)]) == []
    assert standing(course) == (result.score - 2, True)


def test_a_total_that_staff_set_is_the_total_until_it_is_withdrawn(course, result):
    write_scores(COURSE, course, [FinalScore(result, total=3.5)])
    assert standing(course)[0] == 3.5
    write_scores(COURSE, course, [FinalScore(result)])
    assert standing(course) == (result.score, True)


def test_a_student_whom_nbgrader_never_saw_is_added(course, result):
    write_scores(COURSE, course, [FinalScore(result.model_copy(update={"student": "student01"}))])
    assert standing(course, "student01") == (result.score, True)


def test_a_withheld_grade_writes_nothing(course, result):
    write_scores(COURSE, course, [FinalScore(result.model_copy(update={"score": None}))])
    assert standing(course) == (9, True)


def test_a_formgrader_mark_is_read_and_never_lost(course, result):
    mark(course, 1.5, "Name the dev accuracy.")
    [warning] = write_scores(COURSE, course, [FinalScore(result)])
    assert "was kept" in warning
    assert standing(course) == (result.score + 1.5, False)
    assert read_marks(COURSE, course) == [
        FormgraderMark("right", "written.delight", 1.5, "Name the dev accuracy.", out_of=2)
    ]


def test_a_mark_that_replaces_another_is_named(course, result):
    mark(course, 1)
    marked = result.model_copy(deep=True)
    [check] = (check for check in marked.checks if check.id == "written.delight")
    check.score, check.outcome = 2, "passed"
    assert write_scores(COURSE, course, [FinalScore(marked)]) == [
        "right: delight is now 2; nbgrader had 1."
    ]
    assert standing(course) == (result.score + 2, False)


def test_results_of_another_rubric_are_refused(course, result):
    other = result.model_copy(deep=True)
    other.checks[0].max_score += 1
    with pytest.raises(SetupError, match="task_vectorization"):
        write_scores(COURSE, course, [FinalScore(other)])


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "There is no"), (b"", "generate_assignment"), (b"x" * 200, "Cannot use")],
)
def test_an_unusable_gradebook_is_explained(tmp_path, content, words):
    if content is not None:
        (tmp_path / "gradebook.db").write_bytes(content)
    with pytest.raises(SetupError, match=words):
        read_marks(COURSE, tmp_path)
