"""A few examples. The hidden tests try every rule in README.md."""

from math import log

import pytest
from bayes import NaiveBayes, log_likelihoods, log_priors, tokenize


def test_tokenize():
    assert list(tokenize("A fine day")) == ["a", "fine", "day"]


def test_log_priors():
    assert dict(log_priors([0, 1, 1])) == pytest.approx({0: log(1 / 3), 1: log(2 / 3)})


def test_log_likelihoods():
    result = log_likelihoods({"fun": 2}, {"fun", "dull"}, 1.0)
    assert dict(result) == pytest.approx({"fun": log(3 / 4), "dull": log(1 / 4)})


def test_predict():
    model = NaiveBayes().fit(["fun film", "dull film"], [1, 0])
    assert list(model.predict(["so dull", "such fun"])) == [0, 1]
