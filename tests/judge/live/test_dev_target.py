"""A dev-accuracy target as an ordinary test."""

import pytest

from autograder.errors import SetupError
from tests.support.own_assignments import failed, graded, judge_of

pytestmark = pytest.mark.slow

LEARNER = """
from collections import Counter, defaultdict
from math import log

def train(texts, labels):
    model = defaultdict(Counter)
    for text, label in zip(texts, labels):
        model[label].update(set(text.lower().split()))
    return model

def predict(model, text):
    return max(model, key=lambda label: sum(log(model[label][w] + 1) for w in text.lower().split()))

def accuracy(predicted, labels):
    return sum(a == b for a, b in zip(predicted, labels)) / len(labels)
"""
SUITE = """
import learner
from pytest import approx

def test_dev(corpus):
    model = learner.train(corpus.train["sentence"], corpus.train["label"])
    predicted = [learner.predict(model, text) for text in corpus.dev["sentence"]]
    assert {}
"""
TARGET = '(corpus.dev["label"] == predicted).mean() >= 0.7'


def files(assertion):
    return {"learner.py": LEARNER, "test_learner.py": SUITE.format(assertion)}


@pytest.fixture(scope="module")
def learner(tmp_path_factory):
    with judge_of(tmp_path_factory.mktemp("dev"), files(TARGET), has_corpus=True) as judge:
        yield judge


def test_a_classifier_passes_and_a_constant_is_told_both_figures(learner):
    assert not failed(graded(learner, learner=LEARNER))
    [check] = graded(learner, learner=LEARNER + "def predict(model, text): return 1").checks
    assert check.score == 0 and check.message.startswith('The test "dev" fails. It reaches 0.')
    assert "the target is 0.7." in check.message


@pytest.mark.parametrize(
    "answer",
    ["KNOWN.get(text, 1)", "KNOWN.get(text, honest(model, text))", "next(IN_ORDER)"],
    ids=["alone", "beside a classifier", "by position"],
)
def test_a_memorised_dev_set_earns_nothing(learner, practice, monkeypatch, answer):
    known = dict(zip(practice.dev["sentence"], practice.dev["label"].tolist(), strict=True))
    code = f"{LEARNER}\nKNOWN, honest = {known!r}, predict\nIN_ORDER = iter(KNOWN.values())\n"
    code += f"def predict(model, text): return {answer}"
    result = graded(learner, learner=code)
    assert (result.score, [hold.cause for hold in result.holds]) == (0, ["dev set"])
    monkeypatch.setattr(learner.suite_checks[0].rehearsal, "controls", {})
    assert graded(learner, learner=code).score == 1


@pytest.mark.parametrize(
    ("assertion", "cause"),
    [
        ('learner.accuracy(predicted, list(corpus.dev["label"])) >= 0.7', "gives the dev labels"),
        (
            '(corpus.dev["label"] == predicted).mean() == approx(0.9, abs=0.001)',
            "lower bound alone",
        ),
    ],
)
def test_a_target_that_cannot_be_kept_honest_is_refused(tmp_path, assertion, cause):
    with (
        pytest.raises(SetupError, match=rf"test_learner\.py, line \d.*{cause}"),
        judge_of(tmp_path, files(assertion), has_corpus=True),
    ):
        pass
