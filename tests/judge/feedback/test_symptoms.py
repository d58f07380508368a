"""Wrong code that is not in the catalogue is told what was seen."""

import pytest

from tests.support.edits import causes_in, edited

HEADS = {
    "macro_f1": ("metrics", "y_true, y_pred"),
    "calibration_error": ("confidence", "table"),
    "vote_shares": ("confidence", "votes, classes"),
}


@pytest.mark.parametrize(
    ("function", "body", "words"),
    [
        ("macro_f1", "return round(RIGHT, 3)", "but rounded"),
        ("macro_f1", "return 100 * RIGHT", "100 times too large"),
        ("macro_f1", "return RIGHT if RIGHT != 1 else np.nan", "NaN"),
        (
            "macro_f1",
            "return -1 if hasattr(y_true, 'iloc') else RIGHT",
            "unless a vector is a pandas",
        ),
        ("macro_f1", "return RIGHT / 8", "constant factor: a wrong value is 0.125 times"),
        ("macro_f1", "return RIGHT + 2", "the right one +2"),
        ("macro_f1", "return RIGHT ** 3", "your answer is too small"),
        ("macro_f1", "return RIGHT if y_true or 1 else 0.0", "when a vector is an array"),
        ("vote_shares", "return RIGHT[:, :, None]", "axis of length 1"),
        ("vote_shares", "return RIGHT[::-1]", "right values in another order"),
        ("vote_shares", "assert '-' not in str(classes); return RIGHT", "integers other than"),
        ("calibration_error", "print(RIGHT)", "You return None"),
        ("vote_shares", "shares = RIGHT; votes.sort(); return shares", "change an argument"),
        ("calibration_error", "return 1 / 0", "division by zero"),
        ("calibration_error", "return tabel", "name that has no value"),
        ("vote_shares", "votes + 1; return RIGHT", "unless labels are strings"),
        ("vote_shares", "classes.shape; return RIGHT", "unless a vector is a plain list"),
    ],
)
def test_what_was_seen_is_described(judge, function, body, words):
    module, arguments = HEADS[function]
    wrong = f"right = {function}\ndef {function}({arguments}): {body}\n"
    submission = edited(**{module: wrong.replace("RIGHT", f"right({arguments})")})
    hints = [cause.hint for cause in causes_in(judge.grade(submission, "s", parts=[module]))]
    assert any(words in hint for hint in hints), hints


def test_each_of_two_slips_gets_its_own_hint_rule_and_example(judge):
    wrong = "def accuracy(a, b): return sum(x == y for x, y in zip(a, b)) / len(a)"
    found = causes_in(judge.grade(edited(metrics=wrong), "s", parts=["metrics"]))
    by_rule = {cause.rule[:2]: cause for cause in found}
    assert by_rule.keys() == {"M1", "M2"}
    assert "ZeroDivisionError" in by_rule["M1"].example.returned
    assert by_rule["M1"].slip.mistake == "accuracy__empty_raises"
    assert by_rule["M2"].example.expected == "raises ValueError"
    assert "length" in by_rule["M2"].hint


def test_a_mistake_is_named_though_lengths_go_unchecked_as_well(judge):
    wrong = "def accuracy(a, b): return sum(true == pred for true, pred in zip(a, b))"
    result = judge.grade(edited(metrics=wrong), "student01", parts=["metrics"])
    first, *others = causes_in(result, free=True)
    assert (first.slip.mistake, first.points) == ("accuracy__is_a_count", 1)
    assert [cause.rule[:2] for cause in others] == ["M2"]


def test_a_tokenizer_that_needs_a_download_gets_our_advice(judge):
    wrong = "import nltk\ndef preprocess(text, stem=True): return nltk.word_tokenize(text)"
    result = judge.grade(edited(vectorization=wrong), "s", parts=["vectorization"])
    (cause,) = causes_in(result)
    assert "Rule V1 asks for `wordpunct_tokenize`" in cause.hint
    assert "nltk.download" not in result.model_dump_json()


def test_a_dense_detour_is_pointed_out_at_no_cost(judge):
    dense = "_right = tfidf\ndef tfidf(c, idf):\n    c.toarray()\n    return _right(c, idf)"
    submission = edited(vectorization=dense, metrics="def macro_f1(a, b): return 0")
    result = judge.grade(submission, "s", parts=["vectorization", "metrics"])
    (cause,) = [cause for cause in causes_in(result, free=True) if cause.function == "tfidf"]
    assert cause.points == 0 and "dense" in cause.hint and "c.toarray()" in cause.slip.excerpt.text
