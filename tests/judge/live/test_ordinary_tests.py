"""What an ordinary test may do, and what a student gets from one."""

import subprocess
import sys

import pytest

from autograder.classroom.grades.weights import weighted
from autograder.errors import SetupError
from autograder.reports.causes import causes
from autograder.reports.html import feedback_page
from tests.support.own_assignments import failed, graded, judge_of, own_course

pytestmark = pytest.mark.slow

SHAPES = """
import random
import warnings
from collections import Counter
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

@dataclass(frozen=True)
class Point:
    x: int
    y: int

class Stack:
    def __init__(self, items=()): self._items = list(items)
    def push(self, item):
        self._items.append(item)
        return self
    def pop(self): return self._items.pop()

def words(text): return text.lower().split()
def count(text): return Counter(words(text))
def commonest(text): return count(text).most_common(1)[0][0]
def mean(numbers):
    if not numbers:
        raise ValueError("no numbers")
    return sum(numbers) / len(numbers)
def pairs(): return {("a", frozenset([1])): {(1, 2)}}
def huge(): return 2**20_000
def third(): return Fraction(1, 3)
def day(): return date(2024, 2, 29)
def mirror(point): return Point(point.y, point.x)
def origin(n): return Point(n, 0)
def evens(most): yield from range(0, most, 2)
def rows(n): return [[0] * n for _ in range(n)]
def large(): return [str(n) * 10 for n in range(100_000)]
def roll(): return random.random()
def old(): warnings.warn("too old", DeprecationWarning)
"""
SUITE = """
import dataclasses
import random
from datetime import date
from fractions import Fraction

import pytest
from shapes import Point, Stack, commonest, count, words

import shapes as s
from autograder import points

def test_commonest(): assert commonest("zebra Yak yak") == "yak"
def test_count(): assert count("apple Apple pear").most_common(1) == [("apple", 2)]
@pytest.mark.parametrize("text, expected", [("The Secret Words here", ["the", "secret", "words", "here"]), ("a b", ["a", "b"])])
def test_words(text, expected): assert words(text) == expected
def test_pairs(): assert s.pairs() == {("a", frozenset([1])): {(1, 2)}}
def test_huge(): assert s.huge() == 2**20_000
def test_third(): assert s.third() == Fraction(1, 3)
def test_day(): assert s.day() == date(2024, 2, 29)
def test_mirror():
    assert s.mirror(Point(1, 2)) == Point(2, 1)
    assert dataclasses.asdict(s.mirror(Point(1, 2))) == {"x": 2, "y": 1}
def test_evens(): assert list(s.evens(5)) == [0, 2, 4]
def test_rows():
    first, second = s.rows(2)
    assert first is not second
def test_large(): assert s.large()[-1] == "99999" * 10
def test_roll():
    random.seed(4)
    first = s.roll()
    random.seed(4)
    assert s.roll() == first
def test_old():
    with pytest.warns(DeprecationWarning, match="too old"):
        s.old()
def test_stack_copies():
    Stack(items := [1]).push(2)
    assert items == [1]
@pytest.mark.skip
def test_skipped(): assert False
@pytest.mark.xfail
def test_known_to_fail(): assert False

@points(2)
def test_mixed(shapes, draw):
    assert shapes.mean([draw.random() for _ in range(5)]).matches_reference()
    assert shapes.mean([0.1, 0.2]) == pytest.approx(0.15)
    assert shapes.mean([]).raises(ValueError)
    with pytest.raises(ValueError, match="no numbers"):
        shapes.mean([])
@points(1, "Stack")
def test_chain(shapes):
    assert shapes.Stack().push(1).push(2).pop() == 2
    assert shapes.Stack().then("push", 3).then("pop") == 3
@points(1, "origin")
def test_stated(shapes):
    assert shapes.origin(3).matches_reference()
"""
# Each fails one test, which would pass if the answer were flattened or merely copied.
WRONG = {
    "pairs": 'def pairs(): return {("a", frozenset([1])): {(2, 1)}}',
    "huge": "def huge(): return 2**20_000 + 1",
    "third": "def third(): return 1 / 3",
    "day": "import datetime\ndef day(): return datetime.datetime(2024, 2, 29)",
    "mirror": "def mirror(point): return point",
    "evens": "def evens(most): yield from range(0, most + 2, 2)",
    "rows": "def rows(n): return [[0] * n] * n",
    "old": "def old(): pass",
    "stack_copies": "def _keep(self, items=None): self._items = items or []\nStack.__init__ = _keep",
    "stated": "def origin(n): return Point(0, n)",
    "mixed": "_mean = mean\ndef mean(numbers): return _mean(numbers) * (1 + (len(numbers) > 2))",
}


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    files = {"shapes.py": SHAPES, "test_shapes.py": SUITE}
    limits = "[limits]\ncall_seconds = 1\nlarge_call_seconds = 4\n[points]\nshapes = 38"
    with judge_of(tmp_path_factory.mktemp("shapes"), files, settings=limits) as judge:
        yield judge


def test_a_test_is_worth_one_point_and_the_course_reweights_the_part(shapes):
    result = graded(shapes, shapes=SHAPES)
    assert (result.score, result.max_score) == (19, 19)
    assert weighted(result, shapes.course.assignment).score == 38


def test_values_of_every_kind_are_compared_as_they_are(shapes):
    assert failed(graded(shapes, shapes="\n".join([SHAPES, *WRONG.values()]))) == set(WRONG)


def test_one_slip_costs_once_and_its_example_fails_when_pasted(shapes, tmp_path):
    wrong = SHAPES + "def words(text): return text.split()"
    result = graded(shapes, shapes=wrong)
    assert failed(result) == {"words[1]"}
    [cause] = causes(result)
    (tmp_path / "shapes.py").write_text(wrong)
    *first, last = cause.example.call.splitlines()
    script = "\n".join([*first, f"print({last})"])
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == cause.example.returned != cause.example.expected
    assert "secret words" not in (feedback_page(result) + result.model_dump_json()).lower()


def test_a_missing_name_costs_only_its_own_tests(shapes):
    result = graded(shapes, shapes=SHAPES + "del commonest")
    assert failed(result) == {"commonest"}
    assert result.checks[0].outcome == "not_attempted"


@pytest.mark.parametrize(
    ("code", "outcome"),
    [
        ("def evens(most):\n    while True: pass\n    yield", "timeout"),
        ("def evens(most): import os; os._exit(3)", "error"),
        ("def evens(most): import unittest; raise unittest.SkipTest", "error"),
        ("def evens(most): raise KeyboardInterrupt", "error"),
    ],
)
def test_an_accident_costs_only_its_test(shapes, code, outcome):
    result = graded(shapes, shapes=SHAPES + code, explain=False)
    assert [(c.id, c.outcome) for c in result.checks if not c.score] == [("shapes.evens", outcome)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("assert 'sorted' not in inspect.getsource(m.f)", "TypeError"),
        ("assert m.f() == 2", "AssertionError"),
        ("type('Mine', (m.C,), {})", "subclass of a class that runs in another process"),
        ("mock.patch('builtins.sorted').start()", "this patches builtins.sorted"),
        ("mock.patch.object(inspect, 'stack').start()", "this patches inspect.stack"),
    ],
)
def test_what_cannot_work_is_refused_with_its_line(tmp_path, line, cause):
    suite = f"import inspect\nfrom unittest import mock\nimport m\ndef test_it():\n    {line}\n"
    files = {"m.py": "def f(): return 1\nclass C: pass", "test_m.py": suite}
    with (
        pytest.raises(SetupError, match=rf"test_m\.py, line 5.*{cause}"),
        judge_of(tmp_path, files),
    ):
        pass


def test_files_are_laid_out_by_what_they_are(tmp_path):
    files = {
        "top.py": "import base\nWORDS = open('words.txt').read()",
        "base.py": "def f(): return 1",
        "top_test.py": "import top\nimport tools",
        "tests_edges.py": "import top",
        "tools.py": "",
        "words.txt": "",
        "expected.txt": "",
    }
    assignment = own_course(tmp_path, files).assignment
    assert (assignment.modules, assignment.given_files) == (("base", "top"), ("words.txt",))
    assert len(assignment.suites_of("top")) == 2
    assert {"tools.py", "expected.txt"} < {p.name for p in assignment.folders.suites.iterdir()}
