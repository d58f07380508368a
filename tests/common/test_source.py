import ast

import pytest

from autograder.common.source import CONFLICT, Broken, decode_source, split_statements

BEFORE = '"""A docstring\nthat runs on.\n"""\nimport os\n\n@staticmethod\ndef first():\n    """Doc."""\n\n'
AFTER = '\ndef last(\n    x,\n):\n    """Doc."""\n    return [\n1]\n\nif os:\n    pass\nelse:\n    pass\n'


@pytest.mark.parametrize(
    ("broken", "line"),
    [
        ("def middle()\n    return 1\n", 10),
        ("def middle():\n    return (1\n", 11),
        ("def middle():\n    return 1)\n", 11),
        ('def middle():\n    """Never closed\n    return 1\n', 11),
        ("def middle():\n    x = 1\n      y = 2\n", 12),
        ("def middle():\n\tx = 1\n        y = 2\n", 12),
        ("def middle():\n", 10),
        (" def middle():\n    return 1\n", 10),
        ("@staticmethod\ndef middle():\n    return = 1\n", 12),
        ("class middle:\n    def a(self):\n        print 'x'\n", 12),
    ],
)
def test_a_syntax_error_costs_only_its_definition(broken, line):
    statements = list(split_statements(BEFORE + broken + AFTER))
    faults = [s for s in statements if isinstance(s, Broken) and s.name]
    assert [(fault.name, fault.line) for fault in faults] == [("middle", line)]
    functions = [s for s in statements if isinstance(s, ast.FunctionDef)]
    assert [(f.name, len(f.decorator_list)) for f in functions] == [("first", 1), ("last", 0)]
    assert isinstance(statements[-1], ast.If)


@pytest.mark.parametrize(
    "stray", ["%matplotlib inline", "!pip install nltk", "<<<<<<< HEAD", "  x = 1", ")"]
)
def test_a_stray_line_costs_no_function(stray):
    source = f"import os\n{stray}\ndef kept():\n    return 1\n"
    kinds = [type(statement) for statement in split_statements(source)]
    assert kinds == [ast.Import, Broken, ast.FunctionDef]


def test_code_put_away_in_a_string_stays_there():
    source = '"""\ndef old():\n    pass\ndef older():\n    pass\n"""\ndef broken(:\n    pass\n'
    assert [type(statement) for statement in split_statements(source)] == [ast.Expr, Broken]


def test_each_imported_name_stands_alone():
    statements = split_statements("import a, b\nfrom c import d, e as f")
    assert [ast.unparse(s) for s in statements] == [
        "import a",
        "import b",
        "from c import d",
        "from c import e as f",
    ]


def test_marks_line_ends_and_stray_bytes_do_not_matter():
    assert decode_source(b"\xef\xbb\xbfx = 1\r\n# caf\xe9\r") == "x = 1\n# caf\ufffd\n"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (b"# coding: latin-1\nx = '\xe9'", "x = '\xe9'"),
        (b"# coding: ascii\nx = '\xc3\xa9'", "x = '\xe9'"),
        (b"# coding: nonsense\nx = 1", "x = 1"),
        (b"# coding: hex\nx = 1", "x = 1"),
    ],
)
def test_a_coding_line_counts_when_it_can(content, text):
    assert decode_source(content).split("\n")[1] == text


@pytest.mark.parametrize(
    "middle",
    [
        "def middle(x):\n    y = x\n<<<<<<< HEAD\n    return y\n=======\n    return x\n>>>>>>> b\n",
        "def middle(x):\n<<<<<<< HEAD\n    y = 1\n||||||| base\n=======\n>>>>>>> b\n    return y\n",
        "def middle(x):\n    y = x\n<<<<<<< HEAD\n=======\n\n    # Why.\n    return y\n>>>>>>> b\n",
        "def middle(\n    x,\n<<<<<<< HEAD\n    y,\n=======\n>>>>>>> b\n):\n    return x\n",
        "<<<<<<< HEAD\ndef middle(x):\n=======\ndef middle(y):\n>>>>>>> b\n    return 1\n",
    ],
)
def test_conflict_markers_are_blamed_and_cost_only_their_function(middle):
    source = BEFORE + middle + AFTER
    statements = list(split_statements(source))
    faults = [s for s in statements if isinstance(s, Broken)]
    assert {fault.name for fault in faults} - {None} == {"middle"}
    in_force = [fault for fault in faults if fault.name][-1]
    assert in_force.reason == CONFLICT
    assert source.split("\n")[in_force.line - 1][0] in "<>"
    assert [s.name for s in statements if isinstance(s, ast.FunctionDef)] == ["first", "last"]


def test_conflict_markers_around_whole_functions_cost_none():
    source = "<<<<<<< HEAD\ndef f():\n    return 1\n=======\ndef f():\n    return 2\n>>>>>>> b\n"
    kinds = [type(statement) for statement in split_statements(source)]
    assert kinds == [Broken, ast.FunctionDef, Broken, ast.FunctionDef, Broken]
