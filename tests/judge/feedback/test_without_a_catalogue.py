"""Literal calls, no known mistakes, and model-written wrong programs."""

import os
import textwrap
from pathlib import Path

import pytest

from autograder.authoring.proof.trials import TrialRunner
from autograder.authoring.proof.verify import verify
from autograder.judge.cases.pasting import program
from autograder.judge.grading import Judge
from autograder.reports.html import feedback_page
from autograder.submission import Submission
from benchmarks import real_students
from tests.support.busy_author import busy_course, fails_when_pasted
from tests.support.readers import read_html

pytestmark = pytest.mark.slow

REFERENCE = """
def rank(score, scores):
    return sum(other < score for other in scores)

def firsts(items):
    return list(dict.fromkeys(items))

def is_even(number):
    return number % 2 == 0
"""
CALLS = [
    ("rank(50, [10, 20, 35, 80])", 3),
    ("rank(20, [10, 20, 35])", 1),
    ("rank(5, [10, 40])", 0),
    ("rank(90, [-15, 20, 30, 45, 60])", 5),
    ("rank(35, [10, 20, 35])", 2),
    ("rank(45, [1, 2, 3, 4, 70])", 4),
    ("rank(7, [])", 0),
    ("firsts([4, 4, 4, 9, 2, 9])", [4, 9, 2]),
    ("firsts([8, 1, 8, 3, 0])", [8, 1, 3, 0]),
    ("firsts([6, 2, 7])", [6, 2, 7]),
    ("firsts([])", []),
    *((f"is_even({number})", number % 2 == 0) for number in (12, 30, 44, 58, 76, 19, 33)),
]
HEADS = {"rank": "score, scores", "firsts": "items", "is_even": "number"}
G1 = '[rules]\nunchanged_arguments = "G1"\n'
CHANGES = "right = list(dict.fromkeys(items)); items.sort(); return right"


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    with Judge(busy_course(tmp_path_factory.mktemp("busy"), REFERENCE, CALLS)) as judge:
        yield judge


def graded(judge, function, body, head=None):
    source = f"def {function}({head or HEADS[function]}):\n{textwrap.indent(body, '    ')}\n"
    files = {"work.py": (REFERENCE + source).encode()}
    result = judge.grade(Submission(files), "student01")
    assert not result.staff_notes
    check = next(check for check in result.checks if check.function == function)
    assert not check.example or fails_when_pasted(judge, files, check.example)
    return check, result


@pytest.mark.parametrize(
    ("function", "body", "call", "words"),
    [
        (
            "rank",
            "return sum(s <= score for s in scores)",
            "rank(20, [20])",
            "`score` is in `scores`",
        ),
        ("rank", "scores[0]\nreturn sum(s < score for s in scores)", "[])", "`scores` is empty"),
        (
            "rank",
            "for n, s in enumerate(scores):\n    if s >= score: return n",
            "[])",
            "no item of `scores` is as large as `score`",
        ),
        ("rank", "return 1 + sum(s < score for s in scores)", "[])", "the right one +1"),
        ("rank", "return str(sum(s < score for s in scores))", "[])", "not of the type"),
        ("rank", "while True: pass", "[])", "still running"),
        ("firsts", "return sorted(set(items))", "firsts([", "not in ascending order"),
        ("firsts", "return items", "firsts([2, 2, 0])", "has an item more than once"),
        ("firsts", "print(list(dict.fromkeys(items)))", "firsts([])", "You return None"),
        ("is_even", "return number % 2 == 1", "is_even(", "True for False, and False for True"),
        ("is_even", "return True", "is_even(", "one and the same answer"),
    ],
)
def test_a_small_call_fails_and_the_hint_says_what_was_seen(judge, function, body, call, words):
    check, _ = graded(judge, function, body)
    assert call in check.example.call and words in check.hint
    hidden = {program(case.steps) for own in judge.suite_checks for case in own.cases}
    assert check.example.call not in hidden or "[])" in check.example.call


def test_a_derived_input_keeps_what_the_authors_have_in_common(judge):
    """It fails on an unsorted list too, and that would be a smaller example."""
    right = "return sum(s < score for s in scores)"
    check, _ = graded(
        judge, "rank", f"if scores != sorted(set(scores)) or scores[3:]: return -1\n{right}"
    )
    scores = eval(check.example.call.partition("\n")[2].replace("rank", ""))[1]
    assert len(scores) == 4 and scores == sorted(set(scores))


def test_a_call_that_needs_an_earlier_one_shows_both(judge):
    body = "kept += [item for item in dict.fromkeys(items) if item not in kept]\nreturn kept"
    check, _ = graded(judge, "firsts", body, head="items, kept=[]")
    assert check.example.call.count("firsts(") == 2 and "earlier" in check.slips[0].title
    assert check.score == 1


def test_a_fault_on_one_hidden_input_alone_does_not_reveal_it(judge):
    body = "if items == [8, 1, 8, 3, 0]: raise ValueError(items)\nreturn list(dict.fromkeys(items))"
    check, result = graded(judge, "firsts", body)
    check.slips[0].excerpt = None  # The student's own source has the input.
    assert check.example is None and "8, 1, 8" not in result.model_dump_json().replace(
        body.split("\n")[0], ""
    )


def test_the_lines_that_ran_and_the_variables_are_shown_as_text(judge):
    body = "tag = '<b>' * 500\nif score < 0:\n    return 0\ncount = len(scores)\nreturn count + 1"
    check, result = graded(judge, "rank", body)
    excerpt, first = check.slips[0].excerpt, REFERENCE.count("\n") + 2
    assert (excerpt.ran, excerpt.ended) == ([first + n for n in (0, 1, 3, 4)], first + 4)
    assert excerpt.variables["count"] == "0" and len(excerpt.variables["tag"]) <= 200
    page = read_html(feedback_page(result))
    assert (len(page.select(".lines .ran")), len(page.select(".lines .fault"))) == (3, 1)
    assert "count = 0" in page.text and not page.select("pre b")


def test_a_forged_trace_changes_no_point_and_feedback_repeats(judge):
    forge = "import sys; sys.modules['autograder.sandbox.worker.tracing'].Tracer.report = lambda _: {'ran': 'x'}\n"
    wrong = "return sum(s <= score for s in scores)"
    plain, again, forged = (graded(judge, "rank", b)[0] for b in (wrong, wrong, forge + wrong))
    assert plain == again and plain.slips[0].excerpt.ran
    assert (forged.score, forged.example, forged.slips[0].excerpt.ran) == (
        plain.score,
        plain.example,
        [],
    )


@pytest.mark.parametrize(
    ("function", "body", "score"),
    [
        ("rank", "return sum(s <= score for s in scores)", 2),
        ("rank", "return 1 + sum(s < score for s in scores)", 1.5),
        ("rank", "return 0", 0),
        ("firsts", "return items", 0),
        ("firsts", "return []", 0),
        ("is_even", "return True", 0),
        ("is_even", "return number % 2 == 1", 1.5),
    ],
)
def test_one_slip_keeps_credit_and_a_constant_or_an_echo_has_none(judge, function, body, score):
    assert graded(judge, function, body)[0].score == score


def test_a_changed_argument_costs_only_where_a_rule_says_so(judge, tmp_path):
    assert graded(judge, "firsts", CHANGES)[0].score == 3
    with Judge(busy_course(tmp_path, REFERENCE, CALLS, G1)) as strict:
        check, _ = graded(strict, "firsts", CHANGES)
    assert (check.score, check.rule[:2]) == (2.5, "G1")
    assert check.example.call.endswith("\nfirsts(given)\ngiven")
    assert eval(check.example.returned) == sorted(eval(check.example.expected))


@pytest.mark.full
@pytest.mark.parametrize(
    ("rules", "fault"),
    [
        (G1, ""),
        (G1.replace("G1", "G9"), "the handout has no G9"),
        ('[libraries]\nforbidden = { sklearn = "scikit-learn" }\n', "needs the number of its rule"),
    ],
)
def test_verify_fails_on_a_rule_that_is_not_stated(tmp_path, rules, fault):
    proof = verify(TrialRunner(busy_course(tmp_path, REFERENCE, CALLS, rules), jobs=1))
    (found,) = next(claim for claim in proof.claims if "is stated" in claim.text).faults.values()
    assert fault in found and bool(fault) == bool(found)


@pytest.mark.full
@pytest.mark.parametrize("exercise", real_students.REFERENCES)
def test_real_students_calls_fail_when_pasted(exercise):
    folder = Path(os.environ.get("AUTOGRADER_TEST_DATA") or ".").parent / "real-students"
    if not folder.is_dir():
        pytest.skip("The real students' programs are not beside the corpus.")
    counts = real_students.measure(folder, exercise, sample=80)
    assert counts["correct programs that lose points"] == counts["faults of the grader"] == 0
    assert counts["that fails when pasted"] == counts["with a call"]
    assert counts["with a call"] >= 0.95 * counts["failing functions"] > 0


def test_a_caller_does_not_pay_for_the_slip_in_an_earlier_function(judge):
    caller = "def is_even(number):\n    return rank(number % 2, [0]) == 0\n"
    files = {"work.py": (REFERENCE.replace("other < score", "other <= score") + caller).encode()}
    assert [check.score for check in judge.grade(Submission(files), "s").checks] == [2, 3, 3]
