import bigramlm
import pytest


def test_padding():
    assert list(bigramlm.bigrams(["hi"])) == [(bigramlm.BOS, "hi"), ("hi", bigramlm.EOS)]


def test_counts(laplace):
    assert laplace.counts["the", "cat"] == 2
    assert laplace.counts["<s>", "the"] == 3


def test_vocabulary_has_end_but_not_start(laplace):
    assert laplace.vocab == {"the", "cat", "dog", "sleeps", "eats", "</s>"}


@pytest.mark.parametrize(
    "word,given,p", [("cat", "the", 3 / 9), ("the", "dog", 1 / 7), ("cat", "unseen", 1 / 6)]
)
def test_smoothed(laplace, word, given, p):
    assert laplace.prob(word, given=given) == pytest.approx(p)


def test_distribution_sums_to_one(laplace):
    assert sum(laplace.prob(w, "cat") for w in laplace.vocab) == pytest.approx(1.0)


def test_perplexity(mle):
    assert mle.perplexity(["the", "cat", "eats"]) == pytest.approx(1.316, abs=1e-3)


def test_training_accumulates(mle):
    assert mle.train([["the", "dog"]]) is mle
    assert mle.prob("dog", "the") == pytest.approx(0.5)


def test_negative_k():
    with pytest.raises(ValueError, match="non-negative"):
        bigramlm.BigramModel(k=-0.5)
