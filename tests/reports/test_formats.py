"""What every format owes its reader, then what is particular to each."""

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from junitparser import Error, Failure, Skipped

from autograder.course.settings import Gradescope
from autograder.reports import github, gradescope, html, junit, markdown, terminal
from autograder.results import Hold, Location
from tests.support import readers
from tests.support.results import HOSTILE, check, hostile, partly_right, result_of, withheld

FORMATS = {
    "terminal": terminal.render,
    "html": html.feedback_page,
    "markdown": markdown.render,
    "junit": junit.render,
    "github": lambda result: "\n".join(github.annotations(result, {})),
    "gradescope": lambda result: gradescope.render(result, Gradescope()),
}
every_format = pytest.mark.parametrize("render", FORMATS.values(), ids=FORMATS)


@every_format
def test_a_hold_and_the_environment_are_told(render):
    held = partly_right(holds=[Hold(cause="version", message="Needs 3.13.")], environment="Py 3.11")
    assert all(words in render(held) for words in ("not final", "Needs 3.13.", "with Py 3.11"))
    assert "not final" not in render(partly_right())


@every_format
def test_the_practice_corpus_is_named_only_when_used(render):
    assert "practice corpus" in render(partly_right(practice_corpus=True))
    assert "practice corpus" in render(withheld(practice_corpus=True))
    assert "practice corpus" not in render(partly_right())


@every_format
def test_a_fault_is_withheld_and_its_details_are_left_to_staff(render):
    text = render(withheld())
    assert "Grade withheld" in text and "The grader failed" in text
    assert "0 / 2" not in text and "/staff/only" not in text


@every_format
def test_a_student_learns_what_is_wrong_with_an_upload(render):
    assert "Two files could be knn.py" in render(
        withheld("needs_attention", "Two files could be knn.py")
    )


@every_format
def test_hints_are_shown_and_staff_notes_are_not(render):
    text = render(partly_right(staff_notes=["STAFF ONLY"]))
    assert "Your answers match precision." in text
    assert "STAFF ONLY" not in text


@every_format
def test_a_flood_of_text_stays_under_a_mebibyte(render):
    flood = "\U0001f600" * 20_000
    checks = [check(f"f{n}", "error", message=flood, traceback=flood) for n in range(10)]
    assert len(render(result_of(*checks)).encode()) < 2**20


def assert_stays_text(result):
    texts = {name: render(result) for name, render in FORMATS.items()}
    for text in texts.values():
        assert not set(text.encode().decode()) & set("\x00\x07\x1b\x9b\r\u202e")
    assert readers.read_commands(texts["terminal"] + "\n" + texts["markdown"]) == []
    assert len(readers.read_commands(texts["github"])) == (1 if result.score is None else 2)
    assert len(readers.read_junit(texts["junit"])) == 1
    assert readers.read_gradescope(texts["gradescope"])["output_format"] == "text"
    assert not readers.read_html(texts["html"]).select("script, img")
    summary = readers.read_markdown(texts["markdown"])
    assert not summary.select("script, img, a, h1, em, strong, li")
    assert len(summary.select("h2")) == 1


def test_hostile_text_stays_text():
    assert_stays_text(hostile())
    assert_stays_text(withheld("needs_attention", HOSTILE))


@hypothesis_settings(max_examples=40)
@given(st.lists(st.sampled_from([*HOSTILE.split(" "), *"`\n\r:#*<%", "\n::x::"]), min_size=1))
def test_any_mix_of_hostile_pieces_stays_text(pieces):
    assert_stays_text(hostile("".join(pieces)))


def test_the_terminal_gives_the_score_by_part():
    lines = [" ".join(line.split()) for line in terminal.render(partly_right()).splitlines()]
    assert {"metrics 2 / 8", "Score: 2 / 12"} <= set(lines)
    assert "recall: gives a wrong answer (4 points lost)" in lines


def test_junit_tells_failures_from_errors_and_unmarked_answers():
    outcomes = readers.read_junit(junit.render(partly_right()))
    assert outcomes["metrics.accuracy"] is None
    kinds = [type(outcomes[f"metrics.{name}"]) for name in ("recall", "tfidf", "f1", "why")]
    assert kinds == [Failure, Failure, Error, Skipped]
    assert "recall([1, 1, 0], [1, 0, 0])" in outcomes["metrics.recall"].text


def test_markdown_is_cut_between_blocks():
    checks = [check(f"f{n}", "error", message=f"{n}" + "\U0001f600" * 3000) for n in range(200)]
    text = markdown.render(result_of(*checks))
    assert len(text.encode()) < 2**20
    assert readers.read_markdown(text).select("p")[-1].text == "The rest is in feedback.html."


def test_an_annotation_names_the_file_as_it_was_uploaded():
    lines = github.annotations(partly_right(), {"metrics.py": "hw1/Metrics, 100%.py"})
    places = [p for _, p, _ in readers.read_commands("\n".join(lines)) if "file" in p]
    assert [(place["file"], place["line"]) for place in places] == [("hw1/Metrics, 100%.py", "7")]
    assert places[0]["title"].startswith("f1: ")


def test_annotations_keep_to_githubs_limit_with_the_costliest_first():
    where = Location(file="knn.py", line=1)
    checks = [check(f"f{n}", "failed", max_score=n + 1, location=where) for n in range(30)]
    commands = readers.read_commands("\n".join(github.annotations(result_of(*checks), {})))
    assert [name for name, _, _ in commands] == ["notice"] + ["error"] * 10 + ["warning"] * 10
    assert commands[1][1]["title"] == "f29: gives a wrong answer (30 points lost)"
