"""Feedback shows a small call, names the cause, and gives nothing hidden away."""

import subprocess
import sys

import pytest

from autograder.errors import SetupError
from autograder.judge.cases.pasting import program
from autograder.judge.feedback.explainer import Explainer
from autograder.judge.modules.grader import ModuleGrader
from autograder.judge.replay import replay
from autograder.reports.html import feedback_page
from tests.support.bundled import FOLDERS
from tests.support.edits import MODULES, causes_in, checks_of, edited, losers, replaced
from tests.support.results import result_of

pytestmark = pytest.mark.slow

RECALL_IS_PRECISION = replaced(
    "metrics", "return _ratio(tp, tp + fn)", "return precision(y_true, y_pred, positive)"
)


def test_a_known_mistake_is_named_and_its_callers_are_excused(judge):
    result = judge.grade(RECALL_IS_PRECISION, "student01", parts=["metrics"])
    recall = checks_of(result, "recall")[0]
    assert "precision" in recall.hint
    assert recall.caused_by is None
    assert losers(result, ["metrics"]) == {"recall"}


def test_an_unknown_mistake_is_only_described(judge):
    submission = replaced(
        "metrics", "return _ratio(tp, tp + fn)", "return _ratio(tp, tp + fn) ** 3"
    )
    result = judge.grade(submission, "student01", parts=["metrics"])
    (cause,) = causes_in(result)
    assert cause.title == "recall: is too small" and "is right for" in cause.hint


def test_a_deadline_during_feedback_leaves_the_verdict_as_it_was(judge):
    with judge.sandboxes.session("modules", RECALL_IS_PRECISION.files, None) as session:
        grader = ModuleGrader(judge.course, session)
        checks = grader.grade(judge.checks_of("metrics"))
    with judge.sandboxes.session("modules", RECALL_IS_PRECISION.files, 0) as grader.session:
        result = result_of(*checks)
        Explainer(judge.course).explain(grader, [(judge.checks_of("metrics"), checks)], result)
    assert not result.staff_notes
    messages = [check.message for check in checks if check.outcome != "passed"]
    assert messages
    assert all(message.startswith("The result has wrong values.") for message in messages)


def test_feedback_changes_no_point(judge):
    scores = [
        [
            c.score
            for c in judge.grade(RECALL_IS_PRECISION, "s", parts=MODULES, explain=explain).checks
        ]
        for explain in (True, False)
    ]
    assert scores[0] == scores[1]


@pytest.mark.full
def test_every_example_is_small_and_runs_when_pasted(judge):
    functions = {c.function: c.blank.part for c in judge.suite_checks if c.function.islower()}
    additions = dict.fromkeys(MODULES, "")
    for function, module in functions.items():
        additions[module] += f"def {function}(*args, **kwargs): return 'no'\n"
    additions["knn"] += "KNNClassifier.fit = KNNClassifier.predict = lambda *args: 'no'\n"
    result = judge.grade(edited(**additions), "student01", parts=MODULES)
    examples = [c.example for c in result.checks if c.part in MODULES and not c.score]
    assert len(examples) == len(judge.suite_checks) - 1
    assert max(len(example.call) for example in examples) < 900
    script = "\n".join(e.call for e in examples if not e.expected.startswith("raises"))
    subprocess.run(
        [sys.executable, "-B", "-c", script],
        cwd=FOLDERS.reference,
        check=True,
    )


@pytest.mark.parametrize(
    ("returned", "words"),
    [
        ("dense", "is a dense array; expected a sparse matrix"),
        ("sparse.csr_array(dense[:, 1:])", "has shape"),
        ("sparse.csr_array(dense * 2)", "`result[0, "),
    ],
)
def test_the_first_rung_that_fails_is_reported(judge, returned, words):
    source = f"_right = tfidf\ndef tfidf(c, idf):\n    dense = _right(c, idf).toarray()\n    return {returned}"
    result = judge.grade(edited(vectorization=source), "student01", parts=["vectorization"])
    assert words in checks_of(result, "tfidf")[0].message


def test_a_traceback_has_the_students_lines_only(judge):
    source = "def helper(x):\n    return np.reshape(x, (7, 13, 2))\ndef macro_f1(a, b):\n    return helper(a)"
    check = checks_of(judge.grade(edited(metrics=source), "s", parts=["metrics"]), "macro_f1")[0]
    files = [line for line in check.traceback.splitlines() if line.startswith("File")]
    assert [line.split(", ")[::2] for line in files] == [
        ['File "metrics.py"', "in macro_f1"],
        ['File "metrics.py"', "in helper"],
    ]
    assert "ValueError: cannot reshape" in check.traceback


@pytest.mark.parametrize(
    "leak",
    [
        "raise ValueError(seen)",
        "raise type(seen[-60:], (Exception,), {})",
        "print(seen); __import__('warnings').warn(seen); return None",
        "return seen",
        "return type(seen[-60:], (), {})()",
        "getattr(__import__('sklearn'), 'x' + seen[-200:])()",
        "open('lazy.py', 'w').write(f'raise ValueError({seen[-200:]!r})'); __import__('importlib').invalidate_caches(); import lazy",
    ],
)
def test_code_that_repeats_its_input_reveals_nothing_hidden(judge, leak):
    source = f"""
        _right, _seen = preprocess, []
        def preprocess(text, stem=True):
            _seen.append(text)
            if len(text) < 90:
                return _right(text, stem)
            seen = " ".join(_seen)
            {leak}
    """
    result = judge.grade(edited(vectorization=source), "s", parts=["vectorization", "accuracy"])
    assert "preprocess" in losers(result, ["vectorization"])
    shown = (feedback_page(result) + result.model_dump_json()).lower()
    for sentence in judge.course.corpus.train["sentence"]:
        words = sentence.split()
        assert " ".join(words[-6:]) not in shown or len(words) < 6
    assert judge.course.settings.seed not in shown
    assert "matches_reference" not in shown


def test_no_example_is_a_hidden_input(judge):
    wrong = "def recall(a, b, positive=1): return 0.5\ndef accuracy(a, b): return 1 / 0"
    result = judge.grade(edited(metrics=wrong), "s", parts=["metrics"])
    hidden = {program(c.steps, 10_000) for check in judge.checks_of("metrics") for c in check.cases}
    shown = {slip.example.call for check in result.checks for slip in check.slips if slip.example}
    assert len(shown) >= 3 and shown & hidden <= {"from metrics import accuracy\naccuracy([], [])"}


def test_the_example_and_the_rule_are_the_callers_own(judge):
    wrong = """
        _counts = confusion_counts
        def confusion_counts(a, b, positive=1): return _counts(b, a, positive)
        def f1(a, b, positive=1):
            p, r = precision(a, b, positive), recall(a, b, positive)
            return 2 * p * r / (p + r)
    """
    result = judge.grade(edited(metrics=wrong), "s", parts=["metrics"])
    (own,) = [cause for cause in causes_in(result) if cause.function == "f1"]
    assert (own.rule[:2], own.slip.caused_by) == ("M1", None)
    assert "ZeroDivisionError" in own.example.returned
    assert (
        "2 * p * r" in own.slip.excerpt.text.split("\n")[own.location.line - own.slip.excerpt.line]
    )


def test_conflict_markers_are_blamed_by_name(judge):
    line = "    return _ratio(tp, tp + fn)\n"
    submission = replaced("metrics", line, f"<<<<<<< HEAD\n{line}=======\n{line}>>>>>>> main\n")
    (cause,) = causes_in(judge.grade(submission, "s", parts=["metrics"]))
    assert (cause.title, cause.hint) == ("recall: has git conflict markers", None)
    assert cause.outcome == "blocked"


def test_replay_shows_staff_the_hidden_input(judge):
    source = (
        "def preprocess(text, stem=True):\n    print('given', text)\n    raise ValueError(text)"
    )
    checks, printed = replay(judge, edited(vectorization=source), "preprocess")
    hidden = judge.checks_of("vectorization")[0].cases[0].steps[0].args[0]
    assert repr(hidden) in checks[0].example.call
    assert f"ValueError: {hidden}" in checks[0].traceback
    assert f"given {hidden}" in printed
    with pytest.raises(SetupError, match="No check"):
        replay(judge, edited(), "nothing")
