"""Assignment 3: a bigram language model with add-k smoothing."""

import math
from collections import Counter

BOS, EOS = "<s>", "</s>"


def bigrams(tokens):
    padded = [BOS, *tokens, EOS]
    return list(zip(padded, padded[1:]))


class BigramModel:
    def __init__(self, k=1.0):
        if k < 0:
            raise ValueError(f"k must be non-negative, got {k}")
        self.k = k
        self.counts = Counter()
        self._contexts = Counter()

    def train(self, sentences):
        for sentence in sentences:
            for prev, word in bigrams(sentence):
                self.counts[prev, word] += 1
                self._contexts[prev] += 1
        return self

    @property
    def vocab(self):
        return {word for _, word in self.counts}

    def prob(self, word, given):
        total = self._contexts[given] + self.k * len(self.vocab)
        return (self.counts[given, word] + self.k) / total

    def perplexity(self, sentence):
        logs = [math.log(self.prob(w, p)) for p, w in bigrams(sentence)]
        return math.exp(-sum(logs) / len(logs))
