from fractions import Fraction
from itertools import chain, pairwise
from math import prod

BOS = "<s>"
EOS = "</s>"


def bigrams(tokens):
    yield from pairwise(chain([BOS], tokens, [EOS]))


class BigramModel:
    def __init__(self, k=1):
        if k < 0:
            raise ValueError("smoothing has to be non-negative")
        self._extra = Fraction(k)
        self._after = {}

    def train(self, sentences):
        for a, b in chain.from_iterable(map(bigrams, sentences)):
            self._after.setdefault(a, []).append(b)
        return self

    @property
    def counts(self):
        return {(a, b): bs.count(b) for a, bs in self._after.items() for b in bs}

    @property
    def vocab(self):
        return frozenset().union(*self._after.values())

    def prob(self, word, given):
        seen = self._after.get(given, [])
        return (seen.count(word) + self._extra) / (len(seen) + self._extra * len(self.vocab))

    def perplexity(self, sentence):
        return prod(self.prob(b, a) for a, b in bigrams(sentence)) ** (-1 / (len(sentence) + 1))
