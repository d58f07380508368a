"""The whole proof of the rubric, in which every sample solution gets its recorded points."""

import json

import pytest

from autograder import paths
from autograder.authoring.proof.claims import render
from autograder.authoring.proof.trials import TrialRunner, lost
from autograder.authoring.proof.verify import verify
from autograder.course import load_course

pytestmark = pytest.mark.full

TESTS = paths.ROOT / "tests"


def points_of(checks):
    return {
        "earned": round(sum(check.score for check in checks), 6),
        "lost": {check.id: round(check.max_score - check.score, 6) for check in lost(checks)},
    }


@pytest.mark.parametrize("corpus", ["practice", "sst2"])
def test_every_sample_has_its_recorded_points(corpus, request, monkeypatch):
    course = load_course(TESTS / "course.toml").with_data(request.getfixturevalue(corpus).directory)
    graded, run = {}, TrialRunner.run

    def keeping(runner, trials):
        graded.update(run(runner, trials))
        return graded

    monkeypatch.setattr(TrialRunner, "run", keeping)
    proof = verify(TrialRunner(course, jobs=2))
    assert proof.is_proven, render(proof)
    recorded = json.loads((TESTS / "stored" / "sample-points" / f"{corpus}.json").read_bytes())
    assert {name: points_of(checks) for name, checks in graded.items()} == recorded
