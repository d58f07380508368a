import json

import pytest

from autograder.course.settings import Gradescope
from autograder.reports import gradescope
from tests.support.readers import read_gradescope
from tests.support.results import partly_right, withheld


def report_of(result, finished=True, **options):
    return read_gradescope(gradescope.render(result, Gradescope(**options), finished=finished))


def seen_at_once(report):
    return json.dumps(
        [report["output"], [t for t in report["tests"] if t["visibility"] == "visible"]]
    )


@pytest.mark.parametrize("feedback", ["visible", "after_due_date"])
def test_the_tests_add_up_to_the_total(feedback):
    report = report_of(partly_right(notes=["A note."]), feedback=feedback)
    assert report["score"] == sum(test.get("score", 0) for test in report["tests"]) == 2
    assert sum(test.get("max_score", 0) for test in report["tests"]) == 12


def test_feedback_can_wait_while_scores_show():
    report = report_of(partly_right(notes=["A note."]), feedback="after_due_date")
    assert "Score: 2 / 12" in seen_at_once(report)
    assert "precision" not in seen_at_once(report) and "A note." not in seen_at_once(report)
    later = [test for test in report["tests"] if test["visibility"] == "after_due_date"]
    assert "Your answers match precision." in json.dumps(later)


def test_feedback_never_shows_before_the_scores():
    report = report_of(partly_right(), scores="after_published", feedback="visible")
    assert {test["visibility"] for test in report["tests"]} == {"after_published"}
    assert "2 / 12" not in seen_at_once(report)


def test_a_withheld_grade_is_always_visible_and_called_a_placeholder():
    report = report_of(withheld(), scores="hidden")
    assert report["visibility"] == "visible"
    assert "That is not your grade." in report["output"]
    assert report["extra_data"]["status"] == "grader_error"


def test_the_leaderboard_gets_the_dev_accuracy_unless_switched_off():
    result = partly_right(final_accuracy=0.785550)
    assert report_of(result)["leaderboard"] == [
        {"name": "Dev accuracy", "value": pytest.approx(0.7855, abs=1e-4)}
    ]
    assert "leaderboard" not in report_of(result, leaderboard=False)
    assert "leaderboard" not in report_of(partly_right())


def test_an_unfinished_report_says_so():
    assert "stopped before it finished" in report_of(partly_right(), finished=False)["output"]
    assert "stopped" not in report_of(partly_right())["output"]
