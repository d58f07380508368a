"""Multinomial Naive Bayes for sentiment. The rules are in README.md."""

import math
from collections import Counter
from collections.abc import Mapping


def tokenize(text: str) -> list[str]:
    """Return the words of the text, in lower case and in order (B1)."""
    ### BEGIN SOLUTION
    return text.lower().split()
    ### END SOLUTION


def log_priors(labels: list[int]) -> dict[int, float]:
    """Return the log of each label's share of the list (B2)."""
    ### BEGIN SOLUTION
    return {label: math.log(n / len(labels)) for label, n in Counter(labels).items()}
    ### END SOLUTION


def log_likelihoods(
    counts: Mapping[str, int], vocabulary: set[str], alpha: float
) -> dict[str, float]:
    """Return the smoothed log P(word | class) of each word in the vocabulary (B3)."""
    ### BEGIN SOLUTION
    total = sum(counts.values()) + alpha * len(vocabulary)
    return {word: math.log((counts.get(word, 0) + alpha) / total) for word in vocabulary}
    ### END SOLUTION


class NaiveBayes:
    """A classifier that treats a text as a bag of words."""

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def fit(self, texts: list[str], labels: list[int]) -> "NaiveBayes":
        """Learn from these texts alone, and return self (B4)."""
        ### BEGIN SOLUTION
        self.priors = log_priors(labels)
        counts = {label: Counter() for label in self.priors}
        for text, label in zip(texts, labels, strict=True):
            counts[label].update(tokenize(text))
        self.vocabulary = set().union(*counts.values())
        self.likelihoods = {
            label: log_likelihoods(counts[label], self.vocabulary, self.alpha) for label in counts
        }
        return self
        ### END SOLUTION

    def scores(self, text: str) -> dict[int, float]:
        """Return each label's log score for the text (B5)."""
        ### BEGIN SOLUTION
        words = [word for word in tokenize(text) if word in self.vocabulary]
        return {
            label: prior + sum(self.likelihoods[label][word] for word in words)
            for label, prior in self.priors.items()
        }
        ### END SOLUTION

    def predict(self, texts: list[str]) -> list[int]:
        """Return the best label for each text (B6)."""
        ### BEGIN SOLUTION
        return [max(sorted(scores), key=scores.get) for scores in map(self.scores, texts)]
        ### END SOLUTION
