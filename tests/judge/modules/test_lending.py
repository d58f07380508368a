"""A caller is judged with a correct callee, and lending gives nothing to work that is not done."""

import numpy as np
import psutil
import pytest

from autograder.judge.cases.reference import reference_of
from autograder.judge.modules import reference_process
from autograder.judge.modules.lending import Lender
from autograder.judge.modules.reference_process import ReferenceProcess
from autograder.sandbox.protocol import wire
from tests.support.bundled import COURSE
from tests.support.edits import MODULES, checks_of, edited, losers

STUB = "def {}(*args, **kwargs): raise NotImplementedError\n".format
SWAPPED = "def {}(a, b, positive=1): return {}(b, a, positive)\n".format


def lost(judge, submission, parts=("metrics",)):
    return losers(judge.grade(submission, "student01", parts=parts, explain=False), parts)


def encoded(*arguments):
    return wire.encode([arguments, {}])


def test_a_mistake_is_paid_for_once_in_its_module_and_in_later_ones(judge):
    source = "def majority_vote(labels): return labels[:, 0]"
    result = judge.grade(edited(knn=source), "student01", parts=MODULES)
    assert losers(result, MODULES) == {"majority_vote"}
    assert "a correct majority_vote" in result.notes[0]


def test_a_broken_function_is_lent_for_the_largest_cases_too(judge):
    through_tfidf = """
        import vectorization as v
        def _unit_rows(rows): return v.tfidf(rows, np.ones(rows.shape[1]))
    """
    submission = edited(vectorization="def tfidf(counts, idf): return counts", knn=through_tfidf)
    assert lost(judge, submission, ["vectorization", "knn"]) == {"tfidf"}


def test_a_caller_of_an_unwritten_function_earns_its_own_points(judge):
    assert lost(judge, edited(metrics=STUB("recall"))) == {"recall"}


def test_a_caller_that_makes_up_for_its_callee_keeps_its_points(judge):
    as_dict = """
        _counts = confusion_counts
        def confusion_counts(a, b, positive=1): return dict(zip("abcd", _counts(a, b, positive)))
        def _share(counts, other): return _ratio(counts["a"], counts["a"] + counts[other])
        def precision(a, b, positive=1): return _share(confusion_counts(a, b, positive), "b")
        def recall(a, b, positive=1): return _share(confusion_counts(a, b, positive), "c")
    """
    assert lost(judge, edited(metrics=as_dict)) == {"confusion_counts"}


@pytest.mark.parametrize("precision", [STUB("precision"), SWAPPED("precision", "recall")])
def test_a_function_cannot_hand_its_own_job_to_a_lent_one(judge, precision):
    submission = edited(metrics=precision + SWAPPED("recall", "precision"))
    result = judge.grade(submission, "student01", parts=["metrics"], explain=False)
    assert {c.score for name in ("precision", "recall") for c in checks_of(result, name)} == {0}


def test_but_it_may_build_on_one_that_is_nearly_right(judge):
    no_guard = """
def precision(a, b, positive=1):
    tp, fp, _, _ = confusion_counts(a, b, positive)
    return tp / (tp + fp)
"""
    assert lost(judge, edited(metrics=no_guard + SWAPPED("recall", "precision"))) == {"precision"}


def test_nothing_is_lent_upwards(judge):
    circular = edited(
        knn="def majority_vote(labels):\n    import confidence\n    c = np.unique(labels)\n"
        "    return c[np.argmax(confidence.vote_shares(labels, c), axis=1)]",
        confidence=STUB("vote_shares"),
    )
    assert lost(judge, circular, ["knn", "confidence"]) == {"majority_vote", "vote_shares"}


def test_lists_are_taken_for_arrays(judge):
    lend = Lender(reference_of(COURSE), judge.checks_of("knn"), ReferenceProcess()).lent["knn"]
    assert lend["majority_vote"](encoded([["b", "a", "b"]])).tolist() == ["b"]


@pytest.mark.parametrize(
    ("function", "modest", "greedy"),
    [(lambda n: sum(range(n)), 10**3, 10**9), (lambda n: np.zeros(n).size, 10**3, 2 * 10**8)],
    ids=["time", "memory"],
)
def test_lent_code_has_limits_and_leaves_no_process(monkeypatch, function, modest, greedy):
    monkeypatch.setattr(reference_process, "SECONDS_PER_CALL", 0.2)
    before, process = psutil.Process().children(), ReferenceProcess()
    with pytest.raises(ValueError, match="too large"):
        process.call(function, encoded(greedy))
    assert process.call(function, encoded(modest)) == function(modest)
    del process
    assert psutil.Process().children() == before
