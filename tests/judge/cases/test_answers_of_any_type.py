"""An answer of an unusual type is compared, or its check is refused. It never passes unseen."""

import pytest

import autograder
from autograder.cli import main
from tests.support.bundled import COURSE_TEXT

SUITE = """
from autograder import points

@points(1, "answer", rule="W1")
def test_answer(words):
    assert words.answer({argument}).matches_reference()
"""
COMPARED = {
    "tuple keys": ("{('a', 'b'): 1}", "{('a', 'b'): 2}"),
    "set of tuples": ("{(1, 2)}", "{(2, 1)}"),
    "huge integer": ("10**400", "10**400 + 1"),
    "date keys": ("{date(2020, 1, 1): 1}", "{date(2020, 1, 2): 1}"),
    "tuple columns": (
        "pd.DataFrame({(1, 1): [1], (1, 2): [2]})",
        "pd.DataFrame({(1, 1): [0], (1, 2): [2]})",
    ),
    "an iterator": ("iter([1, 2])", "iter([1, 3])"),
    "a fraction": ("Fraction(10**20, 10**20 + 1)", "Fraction(1)"),
    "infinity": ("float('inf')", "0.0"),
    "infinity in an array": ("np.array([1, np.inf])", "np.array([1, 2.0])"),
    "a float, against a huge integer": ("[0.5, np.array([0.5])]", "[0.5, [10**400]]"),
}
IMPORTS = "from datetime import date\nfrom fractions import Fraction\nimport numpy as np\nimport pandas as pd\n"


def assignment(folder, reference, suite):
    assert main(["new", str(folder)]) == 0
    (folder / "mistakes/words.py").unlink()
    (folder / "reference/words.py").write_text(IMPORTS + reference)
    (folder / "suites/test_words.py").write_text(suite)
    (folder / "course.toml").write_text(COURSE_TEXT + '[assignment]\nfolder = "."')
    return folder / "course.toml"


def functions(side):
    return "".join(f"def f{n}(): return {pair[side]}\n" for n, pair in enumerate(COMPARED.values()))


@pytest.mark.slow
@pytest.mark.parametrize(("side", "outcome"), [(0, "passed"), (1, "failed")])
def test_these_are_compared(tmp_path, side, outcome):
    suite = "from autograder import points\n" + "".join(
        f"@points(1, 'f{n}', rule='W1')\ndef test_{n}(words): assert words.f{n}().matches_reference()\n"
        for n in range(len(COMPARED))
    )
    course = assignment(tmp_path / "hw", functions(0), suite)
    (tmp_path / "words.py").write_text(IMPORTS + functions(side))
    result = autograder.grade(tmp_path / "words.py", course=course)
    outcomes = dict(zip(COMPARED, (check.outcome for check in result.checks), strict=True))
    assert outcomes == dict.fromkeys(COMPARED, outcome)
    assert not result.staff_notes


@pytest.mark.full
@pytest.mark.parametrize(
    ("answer", "argument", "named"),
    [
        ("object()", "1", "object"),
        ("[1, {'a': iter([len])}]", "1", "builtin_function_or_method"),
        ("pd.Series([1j, None], dtype=object)", "1", "complex"),
        ("{frozenset([1]): 1}", "1", "dict with unusual keys"),
        ("2**20_000", "1", "int"),
    ],
)
def test_the_rest_is_refused_when_the_suite_is_read(tmp_path, answer, argument, named):
    reference = f"def answer(x): return {answer}\n"
    course = assignment(tmp_path / "hw", reference, SUITE.format(argument=argument))
    with pytest.raises(autograder.SetupError, match=f"cannot compare or send: {named}"):
        autograder.grade(tmp_path / "hw/reference", course=course)
