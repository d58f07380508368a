"""An accident costs only what it broke, and is named."""

import os
import signal
import threading
import time

import psutil
import pytest

from autograder.authoring.proof.sample_solutions import stubs
from autograder.course.settings import Limits
from autograder.judge.grading import Judge
from autograder.judge.plugins import reference_for
from autograder.submission import Submission
from tests.support.bundled import ASSIGNMENT, COURSE
from tests.support.edits import MODULES, REFERENCE, checks_of, edited, losers, replaced

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def judge(practice, settings):
    limits = Limits(call_seconds=1, idle_seconds=0.6, memory_mb=200)
    with Judge(COURSE.with_settings(limits=limits)) as impatient:
        yield impatient


def grade_metrics(judge, submission):
    return judge.grade(submission, "student01", parts=["metrics"])


def test_the_reference_earns_every_automatic_point(judge):
    result = judge.grade(reference_for(judge.course), "student01")
    assert (result.score, result.points_awaiting_marks, result.max_score) == (94, 6, 100)
    assert result.notes == result.staff_notes == []
    assert result.student_cpu_seconds > 0


def test_stubs_earn_nothing_on_the_same_checks(judge):
    result = judge.grade(stubs(ASSIGNMENT), "student01")
    assert result.score == 0
    assert {c.outcome for c in result.checks if c.part in MODULES} == {"not_attempted"}
    ids = [check.id for check in result.checks]
    assert ids == [check.id for check in judge.grade(Submission({}), "student02").checks]
    assert len(set(ids)) == len(ids)


def test_a_missing_file_costs_its_own_module(judge):
    files = {name: text for name, text in REFERENCE.files.items() if name != "knn.py"}
    result = judge.grade(Submission(files), "student01", parts=MODULES)
    lost = [c for c in result.checks if c.part in MODULES and not c.score]
    assert {(c.part, c.outcome, c.message) for c in lost} == {
        ("knn", "blocked", "knn.py is missing from your submission.")
    }


@pytest.mark.full
@pytest.mark.parametrize(
    ("body", "outcome", "words"),
    [
        ("while True: pass", "timeout", "endless loop"),
        ("sum(range(10**11))", "timeout", "endless loop"),
        ("import time; time.sleep(60)", "timeout", "slept"),
        ("for _ in range(99): sum(range(10**6)); time.sleep(0.15)", "timeout", "slept"),
        ("from scipy import sparse; 1 - sparse.csr_array([[1]])", "error", "NotImplementedError"),
        ("import threading; threading.Event().wait(60)", "timeout", "waited"),
        ("list(b'x' * 10**6 + bytes([n % 9]) for n in range(2000))", "out_of_memory", "memory"),
        ("np.ones((30000, 10000))", "out_of_memory", "dense"),
        ("import ctypes; ctypes.string_at(0)", "error", "Segmentation fault"),
        ("import os; os._exit(0)", "error", "exit status 0"),
        ("import sys; sys.exit()", "error", "exit()"),
        ("input('k? ')", "error", "input()"),
        ("return macro_f1(a, b)", "error", "RecursionError"),
        ("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
        ("return 1 / 0", "error", "ZeroDivisionError at metrics.py"),
        ("for _ in range(10**4): print('x' * 10**5)", "error", "printed far too much"),
        ("[open(f'{n}', 'w').close() for n in range(9000)]; time.sleep(1)", "error", "disk"),
        ("import sys; sys.stdout.close()", "failed", "None"),
    ],
)
def test_an_accident_costs_its_function(judge, body, outcome, words):
    result = grade_metrics(judge, edited(metrics=f"import time\ndef macro_f1(a, b):\n    {body}"))
    assert losers(result, ["metrics"]) == {"macro_f1"}
    first = checks_of(result, "macro_f1")[0]
    assert first.outcome == outcome
    assert words in first.message


@pytest.mark.full
def test_an_endless_loop_is_located_and_spares_later_modules(judge):
    submission = replaced("knn", "    labels = np.unique(", "    while True: pass\n    np.unique(")
    result = judge.grade(submission, "student01", parts=[*MODULES, "accuracy"])
    assert losers(result, MODULES) == {"majority_vote"}
    assert "while True: pass" in checks_of(result, "majority_vote")[0].traceback
    waiting = [c for c in result.checks if c.part == "accuracy"]
    assert {c.outcome for c in waiting} == {"timeout"} and waiting[0].caused_by == "majority_vote"
    assert "while True" in checks_of(result, "majority_vote")[0].slips[0].excerpt.text


def test_a_syntax_error_costs_its_function_and_names_the_line(judge):
    submission = replaced("metrics", "sum(scores), len(scores))", "sum(scores), len(scores)")
    lines = submission.files["metrics.py"].decode().splitlines()
    line = next(n for n, text in enumerate(lines, 1) if "sum(scores)" in text)
    result = grade_metrics(judge, submission)
    assert losers(result, ["metrics"]) == {"macro_f1"}
    assert f"syntax error at metrics.py, line {line}" in checks_of(result, "macro_f1")[0].message


@pytest.mark.parametrize(
    "line",
    [
        "name = input('Your name? ')",
        "import sys; sys.exit(1)",
        "import os; os._exit(1)",
        "data = open('data/train.tsv').read()",
        "while True: pass",
        "import time; time.sleep(60)",
        "import seaborn_that_is_not_installed",
        "%matplotlib inline",
        "assert accuracy([1], [1]) == 0",
    ],
)
def test_a_stray_top_level_line_is_skipped_with_a_note(judge, line):
    result = grade_metrics(judge, replaced("metrics", "def precision(", f"{line}\ndef precision("))
    assert losers(result, ["metrics"]) == set()
    assert [note for note in result.notes if "skipped" in note and line in note]


@pytest.mark.parametrize(
    ("top", "inside"),
    [
        ("sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')", "print('é')"),
        ("sys.stdout = io.TextIOWrapper(sys.stdout.detach())", "print('é', flush=True)"),
        ("from multiprocessing.pool import ThreadPool", "ThreadPool(2).map(abs, [1])"),
        ("from multiprocessing import Pool", "with Pool(8) as pool: pool.map(abs, [1])"),
        ("from concurrent.futures import ProcessPoolExecutor as P", "list(P().map(abs, [1]))"),
        ("import scipy.stats", "scipy.stats.mode([1])"),
    ],
)
def test_common_habits_cost_nothing(judge, top, inside):
    source = f"import io, sys\n{top}\n_right = accuracy\ndef accuracy(a, b):\n    {inside}\n    return _right(a, b)"
    assert losers(grade_metrics(judge, edited(metrics=source)), ["metrics"]) == set()


def test_a_skipped_comparison_with_scikit_learn_costs_nothing(judge):
    source = (
        "def compare():\n    import sklearn.metrics as m\n    m.pairwise_distances(1)\ncompare()"
    )
    submission = edited(reference_for(judge.course), knn=source)
    assert judge.grade(submission, "student01", parts=["knn", "accuracy"]).score == 19 + 15


def test_one_modules_side_effects_cost_no_other_and_hide_no_note(judge):
    submission = edited(vectorization="np.union1d = None", confidence="input()")
    result = judge.grade(submission, "student01", parts=MODULES)
    assert losers(result, MODULES) == set()
    assert [note.split(",")[0] for note in result.notes] == ["confidence.py"]


def test_prints_and_warnings_cost_nothing(judge):
    noisy = "    print('tp?'); __import__('warnings').warn('careful')\n    tp, fp, _, _ ="
    result = grade_metrics(judge, replaced("metrics", "    tp, fp, _, _ =", noisy))
    assert losers(result, ["metrics"]) == set()
    assert result.notes == ["Your code printed warnings. They cost nothing."]


def test_a_changed_argument_is_charged_to_the_function_that_changed_it(judge):
    source = """
        _right = macro_f1
        def macro_f1(y_true, y_pred):
            value = _right(y_true, y_pred)
            if isinstance(y_true, list):
                y_true.reverse()
            return value
    """
    result = grade_metrics(judge, edited(metrics=source))
    assert losers(result, ["metrics"]) == {"macro_f1"}
    first = checks_of(result, "macro_f1")[0]
    assert "changed argument 1" in first.message
    assert first.rule.startswith("G4")


def test_a_deadline_keeps_the_points_earned_so_far(judge):
    submission = edited(knn="import time\ndef pairwise_distances(*a, **k): sum(range(10**11))")
    deadline = time.monotonic() + 3600
    progress = []
    full = judge.grade(
        submission, "s", parts=["vectorization"], deadline=deadline, on_progress=progress.append
    )
    assert [partial.score for partial in progress] == [full.score] == [16]
    late = judge.grade(submission, "s", parts=["vectorization"], deadline=time.monotonic())
    assert (late.status, late.checks[0].outcome) == ("graded", "timeout")


@pytest.mark.parametrize("victim", ["worker", "server"])
def test_a_process_killed_from_outside_withholds_the_grade(judge, victim):
    server = psutil.Process(judge.sandboxes.ready("modules").process_id)

    def kill():
        for _ in range(3000):
            for worker in server.children():
                if os.path.exists(f"/proc/{worker.pid}/cwd/started"):  # noqa: PTH110
                    (worker if victim == "worker" else server).send_signal(signal.SIGKILL)
                    return
            time.sleep(0.005)

    killer = threading.Thread(target=kill)
    killer.start()
    source = "def macro_f1(a, b):\n    open('started', 'w').close()\n    while True: pass"
    result = grade_metrics(judge, edited(metrics=source))
    killer.join()
    assert (result.status, result.score) == ("grader_error", None)
    assert grade_metrics(judge, REFERENCE).score == 15
