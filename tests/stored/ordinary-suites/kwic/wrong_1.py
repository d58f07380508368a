"""Corpus methods, week 5: keyword in context."""

from collections import namedtuple
from pathlib import Path

Hit = namedtuple("Hit", "line left word right")


def read_lines(path):
    return Path(path).read_text(encoding="utf-8").splitlines()


def concordance(path, keyword, width=2):
    """Caseless matches, lines numbered from 1. Use read_lines to get the text."""
    hits = []
    for number, line in enumerate(read_lines(path), start=1):
        words = line.split()
        for i, word in enumerate(words):
            if word.casefold() == keyword.casefold():
                left = " ".join(words[i - width : i])
                hits.append(Hit(number, left, word, " ".join(words[i + 1 : i + 1 + width])))
    return hits


def save(hits, path):
    """Write one tab-separated row per hit and return the number of rows."""
    with open(path, "w", encoding="utf-8") as f:
        for hit in hits:
            f.write("\t".join(map(str, hit)) + "\n")
    return len(hits)
