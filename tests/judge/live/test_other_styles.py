"""A right solution passes, however much it differs from the reference."""

import pytest

from autograder.authoring.starting import write_assignment
from autograder.course import load_course
from autograder.judge.grading import Judge
from tests.support.own_assignments import failed, graded, own_course

pytestmark = pytest.mark.slow

NODE = """
class Node:
    def __init__(self, value, rest=None): self.value, self.rest = value, rest
def chain(*values): return Node(values[0], chain(*values[1:])) if values else None
"""
REFERENCE = """
from collections import namedtuple
from dataclasses import dataclass
from math import *

@dataclass(order=True)
class Card:
    rank: int
    def __iadd__(self, other): return Card(self.rank + other)
class Bag:
    def __init__(self, items): self.items = items
    def __iter__(self): return iter(self.items)
class Ticket:
    made = 0
    def __init__(self, n): self.n, Ticket.made = n, Ticket.made + 1
    def __eq__(self, other): return self.n == getattr(other, "n", None)
Point = namedtuple("Point", "x")
def cards(n): return [Card(rank) for rank in range(n)]
def points(n): return [Point(x) for x in range(n)]
def squares(n): return [x * x for x in range(n)]
def root(x): return sqrt(x)
def length(node): return 1 + length(node.rest) if node else 0
def drawn(source): return source.integers(10**9)
def older(person): return type(person)(person.age + 1)
def joined(paths): return "".join(open(path).read() for path in paths)
def dispatch(name): return 1
"""
STUDENT = """
import dataclasses, math, pathlib
import numpy as np
from node import Node

class Card:
    def __init__(self, rank): self.rank = rank
    def __eq__(self, other): return isinstance(other, Card) and self.rank == other.rank
    def __lt__(self, other): return self.rank < other.rank
    def __add__(self, other): return Card(self.rank + other)
class Bag:
    def __init__(self, items): self.held = set(items)
    def __contains__(self, item): return item in self.held
class Ticket:
    made = 0
    def __init__(self, n): self.n, Ticket.made = n, Ticket.made + 1
    def __eq__(self, other): return isinstance(other, Ticket) and self.n == other.n
@dataclasses.dataclass
class Spot:
    x: int
def cards(n): return map(Card, range(n))
def points(n): return (Spot(x) for x in range(n))
def squares(n): return (x * x for x in range(n))
def root(x): return math.sqrt(x)
def length(node): return 1 + length(node.rest) if isinstance(node, Node) else 0
def drawn(source): return np.random.default_rng(source).integers(10**9)
def older(person): return dataclasses.replace(person, age=vars(person)["age"] + 1)
def joined(paths): return "".join(pathlib.Path(path).read_text() for path in paths)
def dispatch(name): return True
"""
SUITE = """
from dataclasses import dataclass
import numpy as np
from node import chain
from styles import *

@dataclass
class Person:
    age: int

def test_counted():
    assert Ticket(1) == Ticket(1)
    assert Ticket.made == 2
def test_order(): assert Card(2) > Card(1)
def test_add():
    card = Card(1)
    card += 2
    assert card.rank == 3
def test_bag(): assert 2 in Bag([1, 2]) and 3 not in Bag([1, 2])
def test_cards(): assert list(cards(2)) == [Card(0), Card(1)]
def test_points(): assert [point.x for point in points(2)] == [0, 1]
def test_squares(): assert sum(squares(300_000)) == 8999955000050000
def test_root(): assert callable(root) and root(4) == sqrt(4)
def test_length(): assert length(chain(1, 2, 3)) == 3
def test_drawn():
    source = np.random.default_rng(1)
    assert drawn(source) != drawn(source)
def test_older(): assert older(Person(3)) == Person(4)
def test_joined(tmpdir):
    tmpdir.join("a").write("x")
    assert joined([str(tmpdir / "a"), tmpdir / "a"]) == "xx"
def test_dispatch(): assert dispatch("add") == 1
def test_exists(): assert callable(dispatch)
"""


def test_other_operators_containers_and_imports_lose_nothing(tmp_path):
    files = {"styles.py": REFERENCE, "test_styles.py": SUITE}
    folder = own_course(tmp_path, files).assignment.folder
    (folder / "student/node.py").write_text(NODE)
    description = folder / "assignment.toml"
    description.write_text(description.read_text().replace("= []", '= ["node.py"]'))
    with Judge(load_course(folder / "course.toml")) as judge:
        assert failed(graded(judge, styles=STUDENT)) == set()
        assert failed(graded(judge, styles=STUDENT + "del dispatch")) == {"dispatch", "exists"}


def test_the_naive_bayes_example_needs_nothing_of_the_grader(tmp_path, practice):
    written = write_assignment(tmp_path, ["naive-bayes"], practice.directory)
    assert not [name for name in written if "autograder" in (tmp_path / name).read_text()]
    source = (tmp_path / "reference/bayes.py").read_text()
    course = load_course(tmp_path / "course.toml").with_settings(environments=())
    with Judge(course) as judge:
        assert graded(judge, bayes=source).score == 11
        assert graded(judge, bayes=source.replace("text.lower()", "text")).score == 10
