import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.classroom.grades import weights
from autograder.judge.grading import ungraded
from autograder.results import Hold
from tests.support.bundled import COURSE
from tests.support.courses import course
from tests.support.graded_class import GradedClass, graded, student


def weighted(result, chosen):
    return weights.weighted(result, chosen.assignment)


def result_with(failed=(), chosen=COURSE):
    """Every point, but none for the functions or parts in `failed`."""
    result = ungraded(chosen, "student01", "graded", "")
    for check in result.checks:
        lost = {check.function, check.part} & set(failed)
        check.score, check.outcome = (0, "failed") if lost else (check.max_score, "passed")
    result.score = sum(check.score for check in result.checks)
    return result


def maximum(result, name):
    return round(sum(c.max_score for c in result.checks if name in (c.part, c.function)), 2)


def test_with_no_choices_a_result_is_the_same(tmp_path):
    assert weighted(result_with(["recall"]), course(tmp_path)) == result_with(["recall"])


def test_omitted_and_given_work_neither_earns_nor_costs(tmp_path):
    chosen = course(tmp_path, '[assignment]\nomit = ["confidence"]\ngiven = ["preprocess"]')
    result = weighted(result_with(["confidence", "recall"]), chosen)
    assert (result.score, result.max_score) == (83, 85)
    assert maximum(result, "preprocess") == maximum(result, "confidence") == 0


def test_a_functions_points_come_out_of_its_parts(tmp_path):
    chosen = course(tmp_path, "[points]\nmetrics = 30\nrecall = 4\nwritten = 20")
    result = weighted(result_with(["recall"]), chosen)
    assert [maximum(result, name) for name in ("metrics", "recall", "precision")] == [30, 4, 4]
    assert [check.max_score for check in result.by_part()["written"]] == [6.67, 3.33, 6.67, 3.33]
    assert (result.score, result.max_score) == (125, 129)


def test_a_withheld_grade_stays_withheld(tmp_path):
    result = weighted(
        ungraded(COURSE, "a", "grader_error", ""), course(tmp_path, "[points]\nknn = 9")
    )
    assert (result.score, result.max_score) == (None, 90)


def test_what_is_worth_nothing_holds_no_grade(tmp_path):
    result = result_with()
    result.checks[-1].outcome = "needs_marking"
    result.holds = [Hold(cause="c", message="m", parts=(part,)) for part in ("written", "knn")]
    shown = weighted(result, course(tmp_path, "[points]\nwritten = 0"))
    assert shown.holds == result.holds[1:]
    assert "needs_marking" not in {check.outcome for check in shown.checks}


@pytest.mark.parametrize("choice", ['omit = ["confidence"]', 'given = ["knn"]'])
def test_less_work_needs_no_regrade_but_more_does(tmp_path, choice):
    less = f"[assignment]\n{choice}"
    for number, (before, after, is_final) in enumerate([("", less, True), (less, "", False)]):
        (folder := tmp_path / str(number)).mkdir()
        room = GradedClass(folder, [(student(1), graded())], before)
        room.write("course.toml", f'seed = "s"\n{after}')
        room.run("questions")
        assert bool(room.grades("final")["student01"]) == is_final


@settings(max_examples=20)
@given(st.dictionaries(st.sampled_from(["knn", "tfidf", "written", "f1"]), st.integers(0, 5000)))
def test_any_points_are_met_exactly_and_weighting_twice_changes_nothing(tmp_path_factory, cents):
    lines = "".join(f"{name} = {value / 100}\n" for name, value in cents.items())
    chosen = course(tmp_path_factory.mktemp("course"), f"[points]\n{lines}")
    result = weighted(result_with(), chosen)
    assert {name: round(100 * maximum(result, name)) for name in cents} == cents
    assert result.score == result.max_score
    assert weighted(result, chosen) == result


@pytest.mark.slow
def test_weighting_imports_no_heavy_library():
    code = "import sys, autograder.classroom.grades.weights; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "pytest", "jinja2"} & set(loaded)


def test_a_question_is_never_shown_with_its_unweighted_points(tmp_path):
    room = GradedClass(
        tmp_path, [(student(1), graded(answer="Because."))], "[points]\nwritten = 18"
    )
    room.run("marks", room.type_marks({"student01": {"mark": "5"}}))
    for text in (room.feedback("student01"), (room.out / "marking.csv").read_text("utf-8")):
        assert "Which of k = 1" in text and "(2 points)" not in text
