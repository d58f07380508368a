"""NLTK's stems come from a table in a worker, and nobody can tell."""

import pytest

from autograder.sandbox.protocol.messages import Step

USES = """
import copy
from nltk.stem import PorterStemmer

class Gentle(PorterStemmer):
    def _step1a(self, word):
        return word

def stems(words):
    with_own_pool = PorterStemmer()
    with_own_pool.pool[words[0]] = "mine"
    original = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)
    stemmers = [PorterStemmer(), copy.deepcopy(PorterStemmer()), original, Gentle(), with_own_pool]
    found = [[stemmer.stem(word) for word in words] for stemmer in stemmers]
    found.append([PorterStemmer().stem(word.title(), to_lowercase=False) for word in words])
    real = PorterStemmer._step1a
    PorterStemmer._step1a = Gentle._step1a
    try:
        return [*found, [PorterStemmer().stem(word=word) for word in words], list(map(stemmers[0].stem, words))]
    finally:
        PorterStemmer._step1a = real

def table():
    cells = (cell.cell_contents for cell in PorterStemmer.stem.__closure__)
    return sorted(max((own for own in cells if isinstance(own, dict)), key=len))
"""


@pytest.fixture
def call(judge):
    with judge.sandboxes.session("modules", {}, None) as session:
        session.define("uses", USES)
        yield lambda name, *arguments: session.call([Step("uses", name, arguments)]).value


def test_other_options_subclasses_and_patches_give_what_they_give_without_it(call):
    words = [word for word in ["Unseenings", *call("table")] if word.endswith("s")][:200]
    exec(USES, here := {})
    assert call("stems", words) == here["stems"](words)


def test_it_holds_only_words_of_the_training_text(call, practice):
    train, dev = (" ".join(own["sentence"]).lower() for own in (practice.train, practice.dev))
    table = call("table")
    assert len(table) > 100 and all(word in train for word in table)
    assert any(word not in train for word in dev.split())
