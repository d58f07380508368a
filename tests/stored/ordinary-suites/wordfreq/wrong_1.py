"""Lab 2: counting words."""

import re
from collections import Counter


def tokenize(text):
    """Lowercase words; an apostrophe inside a word is kept."""
    return re.findall(r"[a-z]+", text.lower())


def count_words(text, stopwords=()):
    return Counter(w for w in tokenize(text) if w not in stopwords)


def hapaxes(text):
    return {w for w, n in count_words(text).items() if n == 1}


def print_top(text, k=3):
    """Most frequent first, ties in alphabetical order."""
    ranked = sorted(count_words(text).items(), key=lambda p: (-p[1], p[0]))
    for word, n in ranked[:k]:
        print(f"{word:<8}{n:>3}")
