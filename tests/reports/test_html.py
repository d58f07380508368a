import pytest
from playwright.sync_api import sync_playwright

from autograder.reports.html import feedback_page
from autograder.results import Marking
from tests.support.environments import tool
from tests.support.readers import read_html
from tests.support.results import HOSTILE, check, hostile, partly_right, result_of

pytestmark = pytest.mark.slow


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


def test_functions_that_were_not_run_for_one_reason_share_a_card():
    checks = [check(name, "blocked", message="There is no metrics.py.") for name in ("a", "b")]
    (card,) = read_html(feedback_page(result_of(*checks, check("c")))).select("article")
    assert card.h3.text.split() == ["a,", "b:", "could", "not", "be", "checked", "\N{MINUS SIGN}4"]
    assert card.text.count("There is no metrics.py.") == 1


def test_backticks_mark_code_and_nothing_else():
    wrong = check("f1", "failed", message="`<b>` is <i>", rule="M7: `f1` is a mean.")
    page = read_html(feedback_page(result_of(wrong)))
    assert [code.text for code in page.select("code")] == ["<b>", "f1"]
    assert "<b> is <i>" in page.text and "Rule M7: f1 is a mean." in page.text


def test_a_markers_comment_shows_even_on_full_marks():
    marked = check("why", part="written", function=None, message="Well argued.")
    page = read_html(feedback_page(result_of(marked), ["Two days late: 10% off."]))
    assert "Well argued." in page.select_one("details[open]").text
    assert "Two days late: 10% off." in page.header.text


def test_a_marked_answer_shows_its_question_its_items_and_one_comment():
    marking = Marking(
        question="Why?", answer="<unk> **is** so.", items=[("No example", -0.5)], comment="Fair."
    )
    fields = {"part": "written", "function": None, "message": "Comment from staff: Fair."}
    text = read_html(
        feedback_page(result_of(check("why", "failed", marking=marking, **fields)))
    ).text
    assert all(words in text for words in ("Why?", "<unk> is so.", "No example -0.5"))
    assert text.count("Comment from staff: Fair.") == 1


def test_hostile_text_neither_runs_nor_widens_a_phone(tmp_path):
    file = tmp_path / "feedback.html"
    file.write_text(feedback_page(hostile(HOSTILE + "W" * 500)), encoding="utf-8")
    events = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=tool("chromium"))
        page = browser.new_page(viewport={"width": 320, "height": 640})
        page.on("request", lambda request: events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.goto(file.as_uri())
        assert "<script>alert(1)</script>" in page.inner_text("article")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert events == [file.as_uri()]
