from collections import Counter

import pytest
from wordfreq import count_words, hapaxes, print_top, tokenize

TEXT = "The rain fell, and the river rose, and the rain stopped."


@pytest.mark.parametrize(
    "text, expected",
    [
        ("", []),
        ("Hello, World!", ["hello", "world"]),
        ("don't stop", ["don't", "stop"]),
        ("a 'well-known' fact", ["a", "well", "known", "fact"]),
    ],
)
def test_tokenize(text, expected):
    assert tokenize(text) == expected


def test_counts():
    assert count_words("to be or not to be") == Counter(to=2, be=2) + Counter(["or", "not"])


def test_stopwords_are_left_out():
    counts = count_words(TEXT, stopwords={"the", "and"})
    assert "the" not in counts
    assert counts["rain"] == 2
    assert sum(counts.values()) == 6


def test_hapaxes():
    assert hapaxes(TEXT) == {"fell", "river", "rose", "stopped"}


def test_report(capsys):
    print_top(TEXT)
    assert capsys.readouterr().out == "the       3\nand       2\nrain      2\n"


def test_report_with_few_words(capsys):
    assert print_top("echo echo", k=5) is None
    lines = capsys.readouterr().out.splitlines()
    assert [line.split() for line in lines] == [["echo", "2"]]
