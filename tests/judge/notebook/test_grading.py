import json
import textwrap

import pytest

from autograder.judge.notebook.answers import NotebookGrader
from autograder.judge.notebook.expectations import check_of
from tests.support.bundled import ASSIGNMENT, COURSE
from tests.support.notebooks import FUNCTIONS, OTHER_STYLE, REFERENCE, SLIPS, Notebook, changed

pytestmark = pytest.mark.slow

FIRST = "add_word_counts"
RIGHT = REFERENCE[FIRST]
WRONG = changed(FIRST, "len(text.split())", "len(text)")
NEEDS_HELPER = changed(FIRST, "len(text.split())", "helper(text)")
HELPER = "def helper(text):\n    return len(text.split())"


def lost(result):
    return {c.function: c for c in result.checks if c.part == "notebook" and c.score < c.max_score}


def cases_of(exercise, seed):
    return check_of(COURSE, exercise, seed, "answer").cases


def with_first_line(line):
    return Notebook.solved(add_word_counts=changed(FIRST, "    return", f"    {line}\n    return"))


def test_the_parts_carry_nine_and_six_points():
    points = {"notebook": 0, "written": 0}
    for check in COURSE.master.blank_checks():
        points[check.part] += check.max_score
    assert points == {"notebook": 9, "written": 6}


def test_every_case_cites_a_stated_rule_and_every_rule_has_visible_and_hidden_cases():
    cases = [case for exercise in COURSE.master.exercises for case in cases_of(exercise, 1)]
    stated = COURSE.master.rules.keys() - {"N0"}
    assert {case.rule for case in cases if case.is_shown} == stated
    assert {case.rule for case in cases if not case.is_shown} == stated


def test_hidden_inputs_follow_the_seed():
    for exercise in COURSE.master.exercises:
        one, other = (repr(cases_of(exercise, seed)) for seed in (1, 2))
        assert one != other


def test_the_master_earns_every_automatic_point(grade):
    result = grade(ASSIGNMENT.master_notebook.read_bytes())
    assert [check.id for check in result.checks] == [
        check.id for check in COURSE.master.blank_checks()
    ]
    assert [check.outcome for check in result.checks] == ["passed"] * 7 + ["needs_marking"] * 4
    assert sum(check.score for check in result.checks) == 9
    assert result.notes == []


def test_the_released_notebook_earns_nothing(grade):
    result = grade(Notebook())
    assert {(check.outcome, check.score) for check in result.checks} == {("not_attempted", 0)}
    assert result.written_answers == {}


@pytest.mark.parametrize("seed", range(3))
def test_another_style_earns_every_point_and_its_warning_is_a_note(grade, seed):
    result = grade(Notebook.solved(**OTHER_STYLE), seed=seed)
    assert lost(result) == {}
    [note] = result.notes
    assert "an old habit" in note


@pytest.mark.parametrize(("function", "old", "new", "rule"), SLIPS)
def test_a_slip_costs_its_function_and_names_its_rule(grade, function, old, new, rule):
    notebook = Notebook()
    notebook[function]["source"] = changed(function, old, new)
    check = lost(grade(notebook, explain=False))[function]
    assert f"{rule}: {COURSE.master.rules[rule]}" in [slip.rule for slip in check.slips]


REARRANGED = {
    "no metadata": lambda: Notebook.solved().without_metadata(),
    "upside down": lambda: Notebook.solved(add_word_counts=NEEDS_HELPER).add(HELPER).reversed(),
    "imports deleted": lambda: Notebook.solved().remove("imports"),
    "tests deleted": lambda: Notebook.solved().remove(*(f"test_{f}" for f in FUNCTIONS)),
    "test made markdown": lambda: Notebook.solved().retype(f"test_{FIRST}", "markdown"),
    "answer made markdown": lambda: Notebook.solved().retype(FIRST, "markdown"),
    "answer made raw": lambda: Notebook.solved().retype(FIRST, "raw").without_metadata(),
    "answer in a fence": lambda: (
        Notebook.solved().remove(FIRST).add(f"It's:\n```python\n{RIGHT}\n```", kind="markdown")
    ),
    "a draft in markdown": lambda: Notebook.solved().add(WRONG, after=FIRST, kind="markdown"),
    "retyped at the end": lambda: Notebook.solved(add_word_counts=WRONG).add(RIGHT),
    "an experiment at the end": lambda: Notebook.solved().add(WRONG),
    "an old copy below": lambda: Notebook.solved().copy(FIRST, WRONG),
    "a stub copied below": lambda: Notebook.solved().add(Notebook()[FIRST]["source"], after=FIRST),
    "helper in a given cell": lambda: Notebook.solved(
        add_word_counts=NEEDS_HELPER, read=f"{REFERENCE['read']}\n{HELPER}"
    ),
    "helper's name used again": lambda: Notebook.solved(
        add_word_counts=f"{HELPER}\n{NEEDS_HELPER}"
    ).add("helper = 3"),
    "helper built in steps": lambda: Notebook.solved(add_word_counts=NEEDS_HELPER).add(
        "does = []\nfor f in [str.split, len]: does.append(f)\n"
        "helper = lambda text: does[1](does[0](text))",
        after="imports",
    ),
    "decorated below its import": lambda: Notebook.solved(
        add_word_counts=f"@cache\n{HELPER}\n{NEEDS_HELPER}"
    ).add("from functools import cache"),
    "indented": lambda: (
        Notebook.solved()
        .remove(FIRST)
        .add("pass")
        .add("%%capture\n" + "".join(f"  {line}\n" for line in RIGHT.splitlines()))
    ),
    "magics": lambda: Notebook.solved(
        add_word_counts=f"%matplotlib inline\npip list\nfiles = !ls\nlen?\n{RIGHT}\n%timeit f()"
    ),
    "magic inside the function": lambda: with_first_line(
        "%time size = len(frame)\n    !echo {size}"
    ),
    "under a main guard": lambda: Notebook.solved(
        add_word_counts=f"if __name__ == '__main__':\n{textwrap.indent(RIGHT, ' ')}"
    ),
    "a shell cell": lambda: Notebook.solved().add(f"%%writefile old.py\n{WRONG}", after=FIRST),
    "stray lines": lambda: Notebook.solved(
        add_word_counts=f"{RIGHT}\ninput()\nexit()\nwhile True: pass"
    ),
    "a broken line in the cell": lambda: Notebook.solved(
        add_word_counts=f"print 'a'\n{RIGHT}\nx = (1,"
    ),
    "windows line ends": lambda: Notebook.solved(add_word_counts=RIGHT.replace("\n", "\r\n")),
    "byte-order mark": lambda: b"\xef\xbb\xbf" + bytes(Notebook.solved()),
}


@pytest.mark.parametrize("way", REARRANGED)
def test_rearranging_costs_nothing(grade, way):
    assert lost(grade(REARRANGED[way]())) == {}


@pytest.mark.parametrize("line", ["from mine import helper", "%run mine.py"])
def test_a_helper_may_come_from_a_file(grade, line):
    notebook = Notebook.solved(add_word_counts=f"{line}\n{NEEDS_HELPER}")
    assert lost(grade(notebook, files={"mine.py": HELPER.encode()})) == {}


def test_a_copied_test_counts_once_and_is_named(grade):
    result = grade(Notebook.solved().copy(f"test_{FIRST}"))
    assert sum(check.score for check in result.checks) == 9
    assert result.notes == [f"The notebook has 2 copies of the cell test_{FIRST}. It counts once."]


def test_a_needed_line_that_fails_is_skipped_with_a_note(grade):
    source = f"{HELPER}\nhelper = input('which?')\n{NEEDS_HELPER}"
    result = grade(Notebook.solved(add_word_counts=source))
    assert lost(result) == {}
    [note] = result.notes
    assert "cell 8, line 3" in note
    assert "input()" in note


@pytest.mark.full
@pytest.mark.parametrize(
    ("line", "outcome", "words"),
    [
        ("while True: pass", "timeout", "ran out of time"),
        ("import time; time.sleep(60)", "timeout", "waited"),
        ("list(iter(lambda: bytearray(10**7), None))", "out_of_memory", "memory"),
        ("import os; os._exit(0)", "error", "ended the whole program"),
        ("raise SystemExit", "error", "exit()"),
        ("if frame = 1: pass", "error", "syntax error in cell 8, line 4"),
        ("frame = dev", "error", "NameError"),
        ("return", "failed", "The result is None"),
        ("return type('Any', (), {'__eq__': lambda *_: True})()", "failed", "type Any"),
        (f"return open({str(ASSIGNMENT.master_notebook)!r}).read()", "error", "It raised"),
    ],
)
def test_an_accident_costs_only_its_function(grade, line, outcome, words):
    [check] = lost(grade(with_first_line(line), seconds=1)).values()
    assert (check.function, check.outcome) == (FIRST, outcome)
    assert words in check.message


def test_a_failed_example_can_be_pasted(grade):
    example = lost(grade(Notebook.solved(add_word_counts=WRONG)))[FIRST].example
    names = {}
    exec(f"import pandas as pd\n{WRONG}", names)
    got = eval(example.call.removeprefix("import pandas as pd\n"), names)
    assert got.equals(eval(example.returned, names))
    assert not got.equals(eval(example.expected, names))


def test_a_traceback_shows_the_students_own_line(grade):
    check = lost(grade(with_first_line("frame['text']")))[FIRST]
    assert check.traceback == f"cell 8, line 4, in {FIRST}\n    frame['text']\nKeyError: 'text'"


def test_saved_outputs_and_edited_tests_count_for_nothing(grade):
    notebook = Notebook()
    for function in FUNCTIONS:
        output = {"output_type": "execute_result", "data": {"text/plain": "2"}, "metadata": {}}
        notebook[f"test_{function}"].update(source="2", outputs=[output])
        notebook[f"test_{function}"]["metadata"]["nbgrader"]["points"] = 50
    assert sum(check.score for check in grade(notebook).checks) == 0


def test_memorised_examples_earn_nothing(grade):
    source = changed(FIRST, "len(text.split())", "{'g': 2, 'd': 1, 's': 4}.get(text[:1], 0)")
    check = lost(grade(Notebook.solved(add_word_counts=source)))[FIRST]
    assert check.score == 0


def test_staff_can_see_a_failed_hidden_case(grade):
    notebook = Notebook.solved(add_word_counts=changed(FIRST, "text.split()", "set(text.split())"))
    assert "'year': [" in lost(grade(notebook, reveal=True))[FIRST].example.call


@pytest.mark.parametrize(
    "leak",
    [
        "raise ValueError(secret)",
        "raise type(secret, (Exception,), {})",
        "return secret",
        "return type(secret, (), {})()",
        "return pd.DataFrame({secret: [1]})",
        "import sys; print(secret); print(secret, file=sys.stderr); return",
        "import builtins; builtins.kept = secret; return",
        "exec(compile('1 / 0', secret, 'exec'))",
    ],
)
def test_nothing_made_from_a_hidden_input_is_shown(grade, leak):
    line = f"secret = 'LEAK' * (len(frame) > 5)\n    if secret: {leak}"
    notebook = with_first_line(line)
    notebook["best_settings"]["source"] = "def best_settings(trials): raise ValueError(kept)"
    result = grade(notebook)
    assert lost(result).keys() == {FIRST, "best_settings"}
    assert "LEAK" not in repr(result)


def test_a_missing_notebook_blocks_its_checks(settings):
    (result := NotebookGrader(COURSE, {})).grade(None)
    assert {check.outcome for check in result.checks} == {"blocked"}


def cells(*sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": s} for s in sources]}).encode()


UNREADABLE = {
    "not valid JSON": lambda: b"{no",
    "codec can't decode": lambda: b'{"cells": "\xff"}',
    "no cells": lambda: b"[1]",
    "nested too deeply": lambda: b"[" * 100_000,
    "too many values": lambda: b"[" + b"[]," * 3_000_000,
    "larger than": lambda: b" " * (64 * 2**20 + 1),
    "more than 2,000 cells": lambda: cells(*[""] * 2001),
    "10,000 lines": lambda: cells("a\n" * 10_001),
    "300,000 characters": lambda: cells("a;" * 150_001),
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_notebook_fails_with_the_cause(grade, cause):
    result = grade(UNREADABLE[cause]())
    assert len(result.checks) == len(COURSE.master.blank_checks())
    assert all(check.outcome == "error" and cause in check.message for check in result.checks)


ODD_CODE = {
    "brackets": "(" * 5000,
    "a long sum": "a" + "+a" * 50_000,
    "negations": "-" * 50_000 + "1",
    "attributes": "a" + ".b" * 50_000,
    "a null": "x = '\0'",
    "half a surrogate": "x = '\ud800'",
    "many errors": "a b\n" * 3000,
    "spaces": " " * 100_000 + "%",
}


@pytest.mark.parametrize("kind", ODD_CODE)
def test_code_that_python_cannot_take_costs_nothing_else(grade, kind):
    assert lost(grade(Notebook.solved().add(ODD_CODE[kind]))) == {}


def test_cells_of_the_wrong_shape_are_passed_over(grade):
    notebook = Notebook.solved()
    notebook.cells += [None, 3, {"source": [1, {}], "metadata": {"nbgrader": []}, "id": {}}]
    assert lost(grade(notebook)) == {}
