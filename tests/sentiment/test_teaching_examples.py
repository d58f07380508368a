from dataclasses import replace

from autograder.judge.cases.reference import reference_of
from autograder.sentiment.accuracy.teaching_examples import debugging_example, teaching_examples
from tests.support.bundled import COURSE, on


def test_the_example_is_a_dev_sentence_that_binary_counts_help(practice):
    example = teaching_examples(COURSE)["debugging"]
    assert [example["sentence"], example["label"]] in practice.dev.to_numpy().tolist()
    preprocess = reference_of(COURSE).module("vectorization").preprocess
    assert preprocess(example["sentence"]).count(example["token"]) == example["times"] > 1
    assert example["right_after"] > example["right_before"]


def test_the_telling_words_lean_to_both_classes(practice):
    *telling, commonest = teaching_examples(COURSE)["telling_words"]
    words = practice.train["sentence"].str.split()
    shares = [practice.train["label"][[w in ws for ws in words]].mean() for w in telling]
    assert sorted(round(share) for share in shares) == [0, 0, 1, 1]
    assert commonest in ("the", "a", "and")


def test_a_corpus_with_no_repeated_word_still_has_an_example(practice):
    dev = practice.dev.assign(sentence=["unheard", "a delight"] * 75)
    example = debugging_example(
        reference_of(COURSE), replace(practice, dev=dev), dev.to_numpy().tolist()
    )
    assert (example["word"], example["times"]) == ("delight", 1)


def test_sst2_has_the_lectures_example(sst2):
    example = teaching_examples(on(sst2))["debugging"]
    figures = [example[key] for key in ("word", "times", "right_before", "right_after")]
    assert figures == ["was", 2, 3, 5]
