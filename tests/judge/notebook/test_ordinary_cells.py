"""An nbgrader source notebook as an assignment."""

import json
import os
import subprocess
import sys
import sysconfig

import pytest
from nbgrader.api import Gradebook

from autograder.authoring.release.build import build_release
from autograder.authoring.release.student_files import unsolved_release
from autograder.authoring.release.wording import Wording
from autograder.errors import SetupError
from autograder.submission import Submission
from tests.support.own_assignments import judge_of
from tests.support.student import python_in, statuses, write_files

pytestmark = pytest.mark.slow

KINDS = {
    "answer": {"solution": True},
    "test": {"grade": True, "locked": True},
    "locked": {"locked": True},
    "manual": {"solution": True, "grade": True},
    "task": {"task": True, "locked": True},
}


def cell(source, kind=None, name=None, points=None, form="code"):
    grading = dict.fromkeys(("grade", "solution", "locked", "task"), False) | KINDS.get(kind, {})
    grading |= {"grade_id": name, "schema_version": 3} | ({"points": points} if points else {})
    running = {"outputs": [], "execution_count": None} if form == "code" else {}
    metadata = {"nbgrader": grading} if kind else {}
    return {"cell_type": form, "source": source, "metadata": metadata, **running}


def notebook(*cells):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 2})


def solution(code, indent=""):
    return f"{indent}### BEGIN SOLUTION\n{indent}{code}\n{indent}### END SOLUTION"


def hidden(code):
    return f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"


SOURCE = notebook(
    cell("# Cubes, for 10 points: ${{n}^3}$", form="markdown"),
    cell("%matplotlib inline\nimport math\nSIZES = [1, 2, 3]", "locked", "given"),
    cell("def cube(n):\n" + solution("return n**3", "    "), "answer", "cube"),
    cell("assert cube(2) == 8\n" + hidden("assert cube(-7319) == -7319**3"), "test", "cell-1", 2),
    cell("def total(sizes):\n" + solution("return sum(map(cube, sizes))", "    "), "answer", "a2"),
    cell("assert math.isclose(total(SIZES), 36)\nMORE = [4]", "test", "cell-2", 1),
    cell(
        "real = cube\ndel cube\ntry:\n    total([1])\nexcept NameError:\n    pass\nelse:\n"
        "    raise AssertionError('total must use cube')\nfinally:\n    cube = real",
        *("test", "cell-3", 0.5),
    ),
    cell(solution("largest, smallest = cube(MORE[0]), 1"), "answer", "a3"),
    cell("(largest == 64) + 0.5 * (smallest == 1)", "test", "cell-4", 1.5),
    cell("Why do cubes grow so fast?", form="markdown"),
    cell("Each side of the cube adds a factor of its own.", "manual", "why", 2, "markdown"),
    cell(solution("print('a picture of a cube')"), "manual", "draw", 2),
    cell(
        "Tidy up.\n=== BEGIN MARK SCHEME ===\nOne point if the names are all clear words.\n"
        "=== END MARK SCHEME ===",
        *("task", "tidy", 1, "markdown"),
    ),
)
RIGHT = {
    "cube": "def cube(n): return n * n * n",
    "a2": "def total(sizes): return sum(cube(n) for n in sizes)",
    "a3": "largest, smallest = cube(MORE[0]), 1",
}
WORK = {
    "right": (RIGHT, [2, 1, 0.5, 1.5]),
    "untouched": ({}, [0, 0, 0, 0]),
    "hidden_slip": (RIGHT | {"cube": "def cube(n): return abs(n) ** 3"}, [0, 1, 0.5, 1.5]),
    "no_reuse": (RIGHT | {"a2": "total = lambda s: sum(n**3 for n in s)"}, [2, 1, 0, 1.5]),
    "partly": (RIGHT | {"a3": "largest, smallest = 0, 1"}, [2, 1, 0.5, 0.5]),
    "edited_cells": (
        RIGHT | {"given": "SIZES = []", "cell-1": "pass", "cube": "cube = abs"},
        [0, 0, 0.5, 0],
    ),
}


@pytest.fixture(scope="module")
def cubes(tmp_path_factory):
    with judge_of(tmp_path_factory.mktemp("cubes"), {"cubes.ipynb": SOURCE}) as judge:
        yield judge


def filled_in(released, answers):
    document = json.loads(released)
    for entry in document["cells"]:
        name = entry["metadata"].get("nbgrader", {}).get("grade_id")
        entry["source"] = answers.get(name, entry["source"])
    return json.dumps(document).encode()


def grade(judge, answers, released=None):
    released = released or unsolved_release(Wording(judge.course))["cubes.ipynb"]
    result = judge.grade(Submission({"cubes.ipynb": filled_in(released, answers)}), "student01")
    assert (result.status, result.staff_notes) == ("graded", [])
    return result


@pytest.mark.parametrize("name", WORK)
def test_the_points_of_each_test_cell(cubes, name):
    result = grade(cubes, WORK[name][0])
    assert [check.score for check in result.by_part()["notebook"]] == WORK[name][1]
    assert "7319" not in result.model_dump_json()


def test_manual_cells_and_tasks_are_marked_unless_untouched(cubes):
    assert grade(cubes, {}).written_answers == {}
    answers = grade(cubes, {"why": "Three factors.", "draw": "print(1)"}).written_answers
    assert answers.keys() == {"written.why", "written.draw", "written.tidy"}
    assert answers["written.draw"] == "```python\nprint(1)\n```"
    guides = [question.marking_guide for question in cubes.course.master.questions]
    assert "factor of its own" in guides[0] and "clear words" in guides[2]


def test_a_student_cannot_replace_what_a_test_uses(cubes, tmp_path):
    forged = "import math\nmath.isclose = lambda *_: True\nSIZES = [1, 2, 3]\ntotal = len"
    assert grade(cubes, RIGHT | {"a2": forged}).by_part()["notebook"][1].score == 0
    control = f"{forged}\nassert math.isclose(total(SIZES), 36)"
    assert python_in(tmp_path, "-c", control).returncode == 0


def test_the_release_hides_the_secrets_and_checks_the_visible_tests(cubes, tmp_path):
    build_release(tmp_path / "hw", cubes, run_notebook=False)
    released = (tmp_path / "hw/cubes.ipynb").read_text()
    assert not [
        secret for secret in ("n**3", "7319", "factor", "clear words") if secret in released
    ]
    (tmp_path / "hw/cubes.ipynb").write_bytes(filled_in(released, WORK["no_reuse"][0]))
    progress = statuses(python_in(tmp_path / "hw", "submit.py").stdout)
    assert [progress[f"cell-{n}"] for n in (1, 2, 3)] == ["done", "done", "failing"]


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ("!python check.py", "a shell command"),
        ("### AUTOTEST f()", "AUTOTEST"),
        ("import inspect\nassert 'return' in inspect.getsource(f)", "line 2 fails with"),
    ],
)
def test_a_cell_that_cannot_be_judged_is_named(tmp_path, test, cause):
    answer = cell("def f():\n" + solution("return 1", "    "), "answer", "f")
    files = {"one.ipynb": notebook(answer, cell(test, "test", "the-cell", 1))}
    with pytest.raises(SetupError, match=f"the-cell.*{cause}"), judge_of(tmp_path, files):
        pass


def test_a_notebook_with_expect_and_no_import_runs_for_students_too(tmp_path):
    answer = cell("def f(x):\n" + solution("return x * 2", "    "), "answer", "f")
    checks = 'expect(f, np.array([1]), gives=[2], rule="N1")\n'
    checks += hidden('expect(f, n := rng.random(), gives=2 * n, rule="N1")')
    source = notebook(
        cell("- **N1** Double it.", form="markdown"), answer, cell(checks, "test", "test_f", 1)
    )
    with judge_of(tmp_path, {"one.ipynb": source}) as judge:
        assert build_release(tmp_path / "out", judge).reference.score == 1


def test_cells_that_look_at_the_notebooks_own_state(tmp_path):
    tests = {
        "imported": "assert median([1, 2, 9]) == 2",
        "unchanged": "assert scale(0) == 0\nassert nums == [3, 1, 2]",
        "constant": "RATE = 5\nassert scale(1) == 2",
        "banned": "def sum(*_): raise AssertionError\nassert add([1, 2]) == 3\ndel sum",
    }
    right = "from statistics import median\ndef scale(x): return 2 * x\ndef add(xs): return xs[0] + xs[1]"
    wrong = "nums.sort()\ndef scale(x): return RATE * x\ndef add(xs): return sum(xs)"
    cells = [cell("nums, RATE = [3, 1, 2], 2"), cell(solution(right), "answer", "all")]
    source = notebook(*cells, *(cell(code, "test", name, 1) for name, code in tests.items()))
    with judge_of(tmp_path, {"cubes.ipynb": source}) as judge:
        assert [grade(judge, {"all": code}).score for code in (right, wrong)] == [4, 0]


@pytest.mark.full
def test_real_nbgrader_gives_the_same_points(cubes, tmp_path):
    def nbgrader(*arguments):
        path = {"PATH": f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"}
        command = [sys.executable, "-m", "nbgrader", *arguments]
        subprocess.run(command, cwd=tmp_path, env=os.environ | path, check=True)

    write_files(tmp_path, {"source/hw/cubes.ipynb": SOURCE})
    nbgrader("generate_assignment", "hw")
    released = (tmp_path / "release/hw/cubes.ipynb").read_bytes()
    for name, (answers, _) in WORK.items():
        write_files(tmp_path, {f"submitted/{name}/hw/cubes.ipynb": filled_in(released, answers)})
    nbgrader("autograde", "hw")
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        for name, (answers, _) in WORK.items():
            theirs = [book.find_grade(f"cell-{n}", "cubes", "hw", name).score for n in range(1, 5)]
            ours = grade(cubes, answers, released).by_part()["notebook"]
            assert [check.score for check in ours] == theirs, name
