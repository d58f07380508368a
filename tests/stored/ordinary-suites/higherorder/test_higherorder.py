from unittest.mock import Mock

import pytest
from higherorder import compose, memoize, retry


def test_compose_nothing_is_identity():
    thing = object()
    assert compose()(thing) is thing


def test_compose_goes_right_to_left():
    assert compose(str, lambda n: n + 1, abs)(-4) == "5"


def test_memoize_recursion():
    calls = 0

    @memoize
    def fib(n):
        nonlocal calls
        calls += 1
        return n if n < 2 else fib(n - 1) + fib(n - 2)

    assert fib(20) == 6765
    assert calls == 21


def test_memoize_remembers_none():
    seen = []
    note = memoize(lambda x: seen.append(x))
    for x in "abab":
        note(x)
    assert seen == ["a", "b"]


def test_metadata_survives():
    @retry(2)
    @memoize
    def area(r):
        """Area of a disc."""

    assert (area.__name__, area.__doc__) == ("area", "Area of a disc.")


def test_retry_until_success():
    flaky = Mock(side_effect=[OSError, OSError, "done"])
    assert retry(3)(flaky)(1, mode="r") == "done"
    flaky.assert_called_with(1, mode="r")


def test_retry_gives_up():
    broken = Mock(side_effect=TimeoutError("too slow"))
    with pytest.raises(TimeoutError, match="slow"):
        retry(times=4)(broken)()
    assert broken.call_count == 4


def test_other_errors_are_not_retried():
    class Fatal(Exception):
        pass

    attempts = []

    @retry(5, on=KeyError)
    def job():
        attempts.append(1)
        raise Fatal

    pytest.raises(Fatal, job)
    assert len(attempts) == 1
