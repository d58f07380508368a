"""A module's small cases go together, and each call still has its own limit and blame."""

from autograder.sandbox.trusted.session import Session
from tests.support.edits import REFERENCE, checks_of, edited, losers

SLOW = """
    import time
    _baseline = majority_baseline
    def majority_baseline(y_train, y_true):
        end = time.process_time() + 0.1
        while time.process_time() < end:
            pass
        return _baseline(y_train, y_true)
"""


def graded(judge, submission):
    return judge.grade(submission, "student01", parts=["metrics"], explain=False)


def test_right_work_needs_no_single_call(judge, monkeypatch):
    monkeypatch.delattr(Session, "call")
    assert not losers(graded(judge, REFERENCE), ["metrics"])


def test_calls_that_are_too_slow_together_each_have_their_own_time(judge):
    assert not losers(graded(judge, edited(metrics=SLOW)), ["metrics"])


def test_a_call_that_ends_the_worker_costs_only_its_own_function(judge):
    result = graded(judge, edited(metrics="def macro_f1(*labels): __import__('os')._exit(1)"))
    assert losers(result, ["metrics"]) == {"macro_f1"}
    assert "ended the whole program" in checks_of(result, "macro_f1")[0].message
