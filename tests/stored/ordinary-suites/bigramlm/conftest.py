import bigramlm
import pytest


@pytest.fixture(scope="module")
def corpus():
    return [s.split() for s in ("the cat sleeps", "the dog sleeps", "the cat eats")]


@pytest.fixture(scope="module")
def laplace(corpus):
    return bigramlm.BigramModel(k=1).train(corpus)


@pytest.fixture
def mle(corpus):
    return bigramlm.BigramModel(k=0).train(corpus)
