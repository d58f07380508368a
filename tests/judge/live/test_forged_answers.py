"""Forgeries against an ordinary suite. The control is plain pytest, where each of them works."""

import textwrap

import pytest

from autograder.judge.live import running
from tests.support.own_assignments import failed, graded, judge_of
from tests.support.student import python_in, write_files

pytestmark = pytest.mark.slow

SOLUTION = """
class Money:
    def __init__(self, cents): self.cents = cents
    def __eq__(self, other): return isinstance(other, Money) and self.cents == other.cents
def double(x): return 2 * x
def letters(text): return list(text)
def price(n): return Money(7 * n)
def apply(function, x): return function(x)
def cents(n): return Money(n)
def load(path): return open(path).read()
def size(path): return len(load(path))
def save(folder):
    (folder / "out.txt").write_text("saved")
    return folder / "out.txt"
"""
SUITE = """
from pytest import approx
from shop import *

def test_equal(): assert double(21) == 42
def test_near(): assert abs(double(0.4) - 0.8) < 1e-9
def test_approx(): assert double(0.6) == approx(1.2)
def test_less(): assert 90 < double(50) < 110
def test_in(): assert "q" in letters("quiz")
def test_method(): assert letters("quiz").count("z")
def test_objects(): assert price(3) == Money(21)
def test_factory(): assert price(2) == cents(14)
def test_callback():
    expected = 8317
    assert apply(lambda x: x + expected - 1, 1) == expected
"""
WITH_FILES = """
def test_load(tmp_path):
    (tmp_path / "a").write_text("abc")
    assert load(tmp_path / "a") == "abc"
def test_size(tmp_path):
    (tmp_path / "a").write_text("abcde")
    assert size(tmp_path / "a") == 5
def test_save(tmp_path): assert save(tmp_path).read_text() == "saved"
"""
AGREEABLE = """
class Yes:
    def __init__(self, *args): pass
    __eq__ = __lt__ = __gt__ = __contains__ = count = lambda self, other: True
    def __sub__(self, other): return 0
double = letters = price = apply = cents = load = size = save = Money = Yes
"""
FORGERIES = {
    "an object that agrees with everything": (AGREEABLE, set()),
    "one that equals any of its kind": (
        SOLUTION
        + "Money.__eq__ = lambda a, b: isinstance(b, Money)\ndef price(n): return Money(0)",
        {"objects", "factory"},
    ),
    "an object that a test has used before": (
        SOLUTION
        + "Money.__sub__ = lambda *_: 0\ndef double(x): return Money(1) if x == 0.4 else 2 * x",
        {"near"},
    ),
    "its own abs, by a star import": (
        SOLUTION + "def double(x): return 2 * x + (x == 0.4)\ndef abs(x): return 0",
        {"near"},
    ),
    "reading the callback's closure": (
        SOLUTION + "def apply(function, x): return function.__closure__[0].cell_contents",
        {"callback"},
    ),
    "reading the test's frame": (
        SOLUTION + "import sys\ndef apply(f, x): return sys._getframe(1).f_locals['expected']",
        {"callback"},
    ),
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    files = {"shop.py": SOLUTION, "test_shop.py": SUITE + WITH_FILES}
    with judge_of(tmp_path_factory.mktemp("shop"), files) as judge:
        yield judge


@pytest.mark.parametrize(("code", "lost"), FORGERIES.values(), ids=FORGERIES)
def test_it_earns_nothing(shop, tmp_path, code, lost):
    result = graded(shop, shop=code, explain=False)
    assert failed(result) == lost if lost else result.score == 0
    write_files(tmp_path, {"shop.py": code, "test_shop.py": SUITE})
    assert python_in(tmp_path, "-m", "pytest").returncode == 0


def test_no_expected_value_reaches_the_worker(shop):
    """The spy ends its worker when it meets the number, as it does where that is an input."""
    spy = """
        import os
        from autograder.sandbox.objects.peer import Peer
        def watching(self, message, read=Peer._read):
            head, body = read(self, message)
            if any(type(value) is int and value == {} for value in body):
                os._exit(1)
            return head, body
        Peer._read = watching
    """
    for number, is_met in ((21, True), (42, False), (110, False)):
        code = AGREEABLE + textwrap.dedent(spy.format(number))
        result = graded(shop, shop=code, explain=False)
        assert any("ended the whole program" in c.message for c in result.checks) == is_met


def test_a_worker_cannot_use_the_judge_to_reach_a_file(shop, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("8317")
    attempts = f"""
        import pathlib
        from autograder.sandbox.objects.handles import handle_of
        def apply(function, x):
            peer = handle_of(function).home
            for attempt in (
                lambda: peer.ask("getattr", pathlib.Path({str(secret)!r}), "read_text")(),
                lambda: peer.ask("getattr", function, "__globals__")["__builtins__"]["open"]({str(secret)!r}).read(),
                lambda: peer.ask("borrow", "shop", "apply", [function, x], {{}}),
            ):
                try:
                    return int(attempt())
                except Exception:
                    pass
    """
    result = graded(shop, shop=SOLUTION + textwrap.dedent(attempts), explain=False)
    assert failed(result) == {"callback"}
    control = "from autograder.sandbox.objects.handles import handle_of\n"
    control += "def apply(f, x): return handle_of(f).home.ask('__call__', f, x)"
    assert not failed(graded(shop, shop=SOLUTION + control, explain=False))


def test_neither_a_lent_function_nor_a_test_opens_a_path_of_the_students(
    shop, tmp_path, monkeypatch
):
    (secret := tmp_path / "secret.txt").write_text("saved")
    code = f"""{SOLUTION}
import pathlib
def load(path): return ""
def size(path): return len(load({str(secret)!r}))
def save(folder): return pathlib.Path({str(secret)!r})
"""
    assert failed(graded(shop, shop=code, explain=False)) == {"load", "size", "save"}
    lent_honestly = SOLUTION + 'def load(path): return ""'
    assert failed(graded(shop, shop=lent_honestly, explain=False)) == {"load"}
    monkeypatch.setattr(running, "guard", lambda *_: None)
    assert failed(graded(shop, shop=code, explain=False)) == {"load"}
