import pytest

from autograder.submission import Submission
from tests.support.bundled import ASSIGNMENT
from tests.support.edits import REFERENCE, checks_of, edited, losers


def test_the_notebooks_server_starts_only_for_a_notebook(judge, monkeypatch):
    started = []
    warm_up = judge.sandboxes.warm_up
    monkeypatch.setattr(
        judge.sandboxes, "warm_up", lambda *kinds: started.extend(kinds) or warm_up(*kinds)
    )
    files = {n: text for n, text in REFERENCE.files.items() if n != ASSIGNMENT.notebook}
    judge.grade(Submission(files), "student", parts=["metrics", "notebook", "written"])
    judge.grade(REFERENCE, "student", parts=["metrics"])
    assert "notebook" not in started
    judge.grade(REFERENCE, "student", parts=["notebook"])
    assert "notebook" in started


@pytest.mark.slow
def test_conflict_markers_cost_at_most_their_function_and_are_blamed(judge):
    source = "def majority_baseline(a, b):\n    c = 1\n<<<<<<< HEAD\n    return a\n=======\n    return b\n>>>>>>> main\n"
    result = judge.grade(edited(metrics=source), "student", parts=["metrics"])
    assert losers(result, ["metrics"]) == {"majority_baseline"}
    check = checks_of(result, "majority_baseline")[0]
    assert "conflict markers" in " ".join([check.message, check.hint or "", *result.notes])
    assert "return" not in (check.hint or "")
