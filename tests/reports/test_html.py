from autograder.reports.html import feedback_page
from tests.support.readers import read_html
from tests.support.results import check, partly_right, result_of


def test_what_two_checks_share_is_said_once():
    text = read_html(feedback_page(partly_right())).text
    assert "recall is right" in text and "string labels" in text
    assert text.count("Your answers match precision.") == 1
    assert text.count("recall([1, 1, 0], [1, 0, 0])") == 1


def test_an_example_can_be_pasted_whole():
    example = read_html(feedback_page(partly_right())).pre.text
    assert eval(example, {"recall": lambda *vectors: vectors}) == ([1, 1, 0], [1, 0, 0])


def test_failures_come_before_passes():
    metrics = read_html(feedback_page(partly_right())).select_one("#metrics")
    assert [name.text for name in metrics.select(".code")] == ["recall", "f1", "accuracy"]


def test_a_markers_comment_shows_even_on_full_marks():
    marked = check("why", part="written", function=None, message="Well argued.")
    page = read_html(feedback_page(result_of(marked), ["Two days late: 10% off."]))
    assert "Well argued." in page.select_one("details[open]").text
    assert "Two days late: 10% off." in page.header.text
