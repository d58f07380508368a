"""Right work in the idiom of another version keeps its points, with nothing set up by staff."""

import sys

import pytest

from autograder.judge.grading import Judge
from autograder.judge.plugins import reference_for
from autograder.judge.replay import replay
from autograder.judge.versions.recipes import PYTHONS
from autograder.submission import Submission
from tests.support.attempts import native_read, succeeds
from tests.support.bundled import COURSE
from tests.support.courses import course
from tests.support.edits import edited, losers
from tests.support.idioms import BATCHED, IDIOMS, IN1D, OLD_PANDAS_CONFIDENCE, claiming

pytestmark = pytest.mark.usefixtures("other_pythons")
on_3_11 = pytest.mark.skipif(sys.version_info >= (3, 12), reason="names the grader's own versions")


@pytest.fixture(scope="module")
def judge():
    with Judge(COURSE.with_settings(environments=tuple(PYTHONS))) as warm:
        yield warm


@pytest.fixture
def whole_gradings(judge, monkeypatch):
    """The environment of each, by name."""
    names, grade = [], judge._grade_once

    def counting(request, environment):
        names.append(environment.name if environment else "own")
        return grade(request, environment)

    monkeypatch.setattr(judge, "_grade_once", counting)
    return names


def graded(judge, submission, *parts):
    result = judge.grade(submission, "student", parts=parts, explain=False)
    assert result.status == "graded", result.staff_notes
    return result


def tuned(submission):
    """With the settings that earn the accuracy points on this corpus."""
    return Submission({**submission.files, "tuning.py": reference_for(COURSE).files["tuning.py"]})


@pytest.mark.parametrize("idiom", IDIOMS)
def test_right_work_gets_full_points(judge, idiom):
    result = judge.grade(tuned(IDIOMS[idiom][0]), "student")
    assert (result.score, result.holds, result.staff_notes) == (94, [], [])
    assert result.protections == judge.protections


@on_3_11
@pytest.mark.parametrize(
    ("submission", "environment"),
    [
        (BATCHED, "newest"),
        (claiming(BATCHED, python="3.12.3", numpy="2.0.2", pandas="2.2.2"), "colab"),
        (claiming(IDIOMS["Python 3.13: math.fma"][0], python="3.13.1"), "newest"),
        (claiming(OLD_PANDAS_CONFIDENCE, pandas="2.2.3"), "oldest"),
    ],
)
def test_the_result_names_the_environment_that_counted(judge, submission, environment):
    result = judge.grade(tuned(submission), "student")
    assert (result.score, result.holds) == (94, [])
    assert result.environment.startswith(f"{environment}: Python")


@pytest.mark.parametrize(
    "source",
    [
        "def recall(a, b): return np.inld(a, b)",
        "def recall(a, b): return np.float_(0)",  # Gone before the oldest allowed NumPy.
        'def recall(a, b): return f"{", ".join(a)}" +',
        "from itertools import batched\ndef recall(a, b): return misspelt",
        "def recall(a, b): raise AttributeError(\"module 'numpy' has no attribute 'in1d'\")",
        "def unused(a): return t'{a}'\ndef recall(a, b): return 0.5",
        "recall = precision",
    ],
)
def test_wrong_work_is_graded_once_and_is_final(judge, whole_gradings, source):
    result = graded(judge, edited(metrics=source), "metrics")
    assert "recall" in losers(result, ["metrics"]) and not result.holds
    assert whole_gradings == ["own"]


@on_3_11
def test_a_slip_beside_another_versions_idiom_costs_only_itself(judge):
    """`f1` calls the broken `recall`, so it passes elsewhere only with the same function lent."""
    source = """
        def recall(y_true, y_pred, positive=1): return -1
        def f1(y_true, y_pred, positive=1):
            p, r = precision(y_true, y_pred, positive), recall(y_true, y_pred, positive)
            return 2 * p * r / (p + r) if np.in1d(1, 1) and p + r else 0.0
    """
    result = graded(judge, edited(metrics=source), "metrics")
    assert (losers(result, ["metrics"]), result.holds) == ({"recall"}, [])


@on_3_11
def test_checks_from_two_environments_are_never_added_up(judge):
    source = """
        _recall, _baseline = recall, majority_baseline
        def recall(*args, **more): return _recall(*args, **more) if np.in1d(1, 1) else 0
        def majority_baseline(*args): return frozendict(a=_baseline(*args))["a"]
    """
    result = graded(judge, edited(metrics=source), "metrics")
    assert losers(result, ["metrics"]) & {"recall", "majority_baseline"}
    assert [hold.cause for hold in result.holds] == ["version"]


@on_3_11
def test_an_idiom_that_only_a_plugin_meets_keeps_its_points(tmp_path):
    contest = course(tmp_path, "[points]\nchallenge = 2").with_settings(environments=("newest",))
    right = reference_for(contest)
    settings = edited(
        right,
        tuning="FINAL_SETTINGS, kept = None, FINAL_SETTINGS\ndel FINAL_SETTINGS\nFINAL_SETTINGS = dict(frozendict(kept))",
    )
    features = edited(
        right,
        challenge="_features = features\ndef features(text): return frozendict(a=_features(text))['a']",
    )
    with Judge(contest) as judge:
        for work in (settings, features):
            result = judge.grade(work, "student", explain=False)
            assert not losers(result, ["accuracy", "challenge"])
            assert result.environment.startswith("newest")


@on_3_11
def test_a_replay_runs_where_the_work_counted(judge):
    checks, _ = replay(judge, IN1D, "majority_vote")
    assert {check.outcome for check in checks} == {"passed"}


@pytest.mark.parametrize("needs", ["np.in1d", "frozendict"])
def test_another_environment_is_as_confined(judge, tmp_path, needs):
    secret = tmp_path / "result.json"
    secret.touch()
    assert succeeds(judge, f"{needs}; {native_read('metrics.py')}")
    assert not succeeds(judge, f"{needs}; {native_read(secret)}")
    assert not succeeds(judge, f"{needs}; import sklearn.metrics as m; m.f1_score([1], [1])")


@on_3_11
def test_an_environment_with_fewer_protections_is_not_used(monkeypatch):
    with Judge(COURSE.with_settings(environments=("oldest",)), save_memory=True) as judge:
        monkeypatch.setattr(judge.sandboxes, "protections", lambda: [*judge.protections, "another"])
        result = graded(judge, IN1D, "knn")
    assert losers(result, ["knn"]) and [hold.cause for hold in result.holds] == ["environment"]
    assert "lacks these protections: another" in result.staff_notes[-1]
