from itertools import islice

import pytest
from tinylex import *


def test_blank():
    assert list(scan(" \t ")) == []


@pytest.mark.parametrize(
    ("source", "kind"),
    [("42", Kind.NUMBER), ("_x1", Kind.NAME), ("<=", Kind.OP)],
    ids=["number", "name", "operator"],
)
def test_single_token(source, kind):
    [token] = scan(source)
    assert token.kind is kind
    assert token.text == source


def test_positions():
    assert list(scan("n =  10")) == [
        Token(Kind.NAME, "n", 0),
        Token(Kind.OP, "=", 2),
        Token(kind=Kind.NUMBER, text="10", pos=5),
    ]


def test_longest_match():
    assert [t.text for t in scan("a==(b+1)")] == ["a", "==", "(", "b", "+", "1", ")"]


def test_tokens_are_immutable():
    token = next(scan("x"))
    assert isinstance(token, Token)
    with pytest.raises(AttributeError):
        token.text = "y"


def test_error_position():
    with pytest.raises(LexError, match=r"unexpected '\$'") as info:
        list(scan("1 + $"))
    assert info.value.pos == 4


def test_scanner_is_lazy():
    stream = scan("ok ?")
    assert next(stream).kind.name == "NAME"
    with pytest.raises(LexError):
        next(stream)


def test_fresh_names_skip_taken():
    assert list(islice(fresh_names({"t0", "t2"}), 3)) == ["t1", "t3", "t4"]


def test_fresh_names_keep_coming():
    assert next(islice(fresh_names(set()), 500, None)) == "t500"
