"""The hidden tests. Each enforces a rule of the handout."""

from math import log

import pytest
from bayes import NaiveBayes, log_likelihoods, log_priors, tokenize

TEXTS = ["Fun fun film", "warm film", "dull slow film"]
LABELS = [1, 1, 0]


def fitted(texts, labels, alpha=1.0):
    """Ignore what fit returns, so that a missing `return self` fails only one test."""
    model = NaiveBayes(alpha)
    model.fit(texts, labels)
    return model


def test_tokenize():
    """B1: words are in lower case, and any white space separates them"""
    assert list(tokenize(" A  GOOD,\tgood\nfilm a ")) == ["a", "good,", "good", "film", "a"]
    assert list(tokenize("")) == []


def test_log_priors():
    """B2: each label gets the natural log of its share"""
    expected = {0: log(1 / 6), 2: log(3 / 6), 7: log(2 / 6)}
    assert dict(log_priors([2, 7, 2, 0, 7, 2])) == pytest.approx(expected)


def test_log_likelihoods():
    """B3: every word of the vocabulary is smoothed, even one with no count"""
    expected = {"a": log(4 / 7), "b": log(2 / 7), "c": log(1 / 7)}
    assert dict(log_likelihoods({"a": 3, "b": 1}, {"a", "b", "c"}, 1.0)) == pytest.approx(expected)


def test_log_likelihoods_alpha():
    """B3: smoothing works for any alpha above 0"""
    expected = {"a": log(3.5 / 5), "b": log(1.5 / 5)}
    assert dict(log_likelihoods({"a": 3, "b": 1}, {"a", "b"}, 0.5)) == pytest.approx(expected)


def test_fit_again():
    """B4: fit returns self, and forgets any earlier fit"""
    model = fitted(TEXTS, LABELS)
    assert model.fit(["fun", "warm"], [0, 1]) is model
    assert dict(model.scores("fun")) == pytest.approx({0: log(1 / 3), 1: log(1 / 6)})


@pytest.mark.parametrize("alpha", [1.0, 0.25])
def test_scores(alpha):
    """B4, B5: a score is the log prior plus a log likelihood for each use of a word"""
    expected = {
        0: log(1 / 3) + 2 * log(alpha / (3 + 5 * alpha)),
        1: log(2 / 3) + 2 * log((2 + alpha) / (5 + 5 * alpha)),
    }
    assert dict(fitted(TEXTS, LABELS, alpha).scores("fun fun")) == pytest.approx(expected)


def test_scores_unknown_words():
    """B5: words outside the vocabulary are skipped"""
    scores = fitted(TEXTS, LABELS).scores("brand new")
    assert dict(scores) == pytest.approx({0: log(1 / 3), 1: log(2 / 3)})


def test_predict():
    """B6: each text gets the label with the highest score, however long it is"""
    model = fitted([*TEXTS, "odd film"], [*LABELS, 2])
    assert list(model.predict(["SLOW DULL", "warm " * 2000, "odd odd"])) == [0, 1, 2]


def test_predict_tie():
    """B6: a tie goes to the smallest label"""
    model = fitted(["up", "down", "flat"], [5, 3, 8])
    assert list(model.predict(["", "up"])) == [3, 5]


def test_dev_accuracy(corpus):
    """B7: dev accuracy is at least 0.78"""
    model = fitted(list(corpus.train["sentence"]), corpus.train["label"].tolist())
    predicted = list(model.predict(list(corpus.dev["sentence"])))
    accuracy = (corpus.dev["label"] == predicted).mean()
    assert accuracy >= 0.78
