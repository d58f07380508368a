"""Handing out an instructor's own assignment, or an edited copy of ours."""

import pytest

from autograder import open_class
from autograder.authoring.release.build import build_release
from autograder.authoring.release.leaks import find_leaks
from autograder.authoring.release.student_files import unsolved_release
from autograder.authoring.release.wording import Wording
from autograder.authoring.starting import write_assignment
from autograder.cli import main
from autograder.course import load_course
from autograder.course.stubs import course_stub
from autograder.course.tasks import SOLUTION, functions_to_write, reference_source
from autograder.errors import SetupError
from autograder.judge import plugins
from autograder.judge.grading import Judge
from autograder.submission import Submission
from tests.support.bundled import ASSIGNMENT, COURSE
from tests.support.courses import course
from tests.support.edits import REFERENCE
from tests.support.own_assignments import own_course
from tests.support.student import python_in, statuses, write_files

pytestmark = pytest.mark.slow

SOLUTION_FILE = "def double(x):\n    return 2 * x\n\ndef half(x):\n    return x / 2\n"
STUB = 'def double(x):\n    """\n    >>> double(2)\n    4\n    """\n    raise NotImplementedError\n\ndef half(x):\n    raise NotImplementedError\n'
SUITE = "from sums import *\ndef test_double(): assert double(3) == 6\ndef test_half(): assert half(3) == 1.5\n"


def release(folder):
    with Judge(load_course(folder / "hw/course.toml")) as judge:
        return build_release(folder / "out", judge).remarks


@pytest.mark.full
def test_a_solution_with_no_markers_is_released_once_it_has_a_stub(tmp_path):
    unmarked = own_course(tmp_path, {"sums.py": SOLUTION_FILE, "test_sums.py": SUITE})
    with pytest.raises(SetupError, match="hand out these whole: double, half"):
        unsolved_release(Wording(unmarked))
    (tmp_path / "hw/student/sums.py").write_text(
        STUB.partition("def half")[0] + "half = lambda x: x / 2"
    )
    with pytest.raises(SetupError, match=r"stubs earn points:\s+sums\.half"):
        release(tmp_path)
    (tmp_path / "hw/student/sums.py").write_text(STUB)
    assert release(tmp_path) == []
    assert (tmp_path / "out/.github/workflows/tests.yml").exists()

    (tmp_path / "hw/suites/test_sums.py").write_text(SUITE.replace("3) == 6", "4) == 8"))
    assert release(tmp_path) == [
        "No file changed for students.",
        "Work on these may be graded differently: double.",
    ]

    (tmp_path / "out/sums.py").write_text(STUB.replace("raise NotImplementedError", "return x", 1))
    shown = python_in(tmp_path / "out", "submit.py").stdout
    assert statuses(shown) == {"double": "failing", "half": "not started"}
    assert "Zipped: sums.py" in shown


@pytest.mark.full
def test_a_copy_of_ours_has_the_same_checks_and_follows_an_edit(tmp_path, judge):
    write_assignment(tmp_path, ["sentiment"], COURSE.settings.data)
    suite, handout = tmp_path / "suites/test_metrics.py", tmp_path / "student/README.md"
    suite.write_text(
        suite.read_text() + "\ndef test_more(metrics):\n    assert metrics.f1([1], [1])\n"
    )
    handout.write_text(handout.read_text() + "\nBring a pencil.\n")
    mine = load_course(tmp_path / "course.toml").with_settings(environments=())
    assert "autograder.sentiment.suites" not in suite.read_text()
    assert b"Bring a pencil." in unsolved_release(Wording(mine))["README.md"]
    with Judge(mine) as other:
        ids = [check.blank.id for check in other.suite_checks]
        assert other.grade(REFERENCE, "student01", parts=["metrics"]).score == 16
    assert set(ids) - {check.blank.id for check in judge.suite_checks} == {"metrics.more"}


def test_our_own_suites_are_all_worked_out_ahead(judge):
    assert not [check.blank.id for check in judge.suite_checks if check.key]


@pytest.mark.parametrize("module", ["knn", "metrics"])
def test_no_given_function_brings_a_helper_of_another_and_each_is_right(tmp_path, judge, module):
    source = reference_source(ASSIGNMENT, f"{module}.py")
    names = [f"{module}.{name}" for name in functions_to_write(source)]
    helpers = [block["code"] for block in SOLUTION.finditer(source) if not block["indent"]]
    assert "def _" in helpers[-1]
    for given in (*([name] for name in names), names):
        assignment = course(tmp_path, f"[assignment]\n{given = }").assignment
        stub = course_stub(assignment, f"{module}.py")
        assert "def _" not in stub.replace("def __", "")
    work = Submission({**REFERENCE.files, f"{module}.py": stub.encode()})
    checks = judge.grade(work, "given", parts=[module]).by_part()[module]
    assert {check.outcome for check in checks} == {"passed"}


def test_a_helper_that_an_unwritten_function_shares_is_not_released(tmp_path):
    block = "{0}### BEGIN SOLUTION\n{0}{1}\n{0}### END SOLUTION\n"
    source = block.format("", "def _twice(x): return 2 * x")
    source += "".join(f"def {f}(x):\n" + block.format("    ", "return _twice(x)") for f in "ab")
    own_course(tmp_path, {"m.py": source, "test_m.py": "import m"})
    path = tmp_path / "hw/course.toml"
    path.write_text(path.read_text() + 'given = ["a"]\n')
    assert "holds _twice, which is part of b" in find_leaks(load_course(path), {}, solved=False)[0]


def test_the_challenges_script_holds_none_of_the_best_settings(tmp_path):
    script = plugins.handed_out(course(tmp_path, '[assignment]\ninclude = ["challenge"]'))
    assert (
        "'binary': False, 'tfidf': True, 'min_df': 1, 'metric': 'cosine', 'k': 5"
        in script["try_challenge.py"]
    )


@pytest.mark.full
def test_a_release_names_whose_totals_would_move_and_moves_none(tmp_path, capsys):
    own_course(tmp_path, {"sums.py": SOLUTION_FILE, "test_sums.py": SUITE})
    lucky = SOLUTION_FILE.replace("2 * x", "x + 3")
    work = {"class/ann/sums.py": SOLUTION_FILE, "class/bob/sums.py": lucky}
    write_files(tmp_path, work | {"hw/student/sums.py": STUB})
    course, out = f"--course={tmp_path}/hw/course.toml", f"{tmp_path}/graded"
    assert main(["batch", f"{tmp_path}/class", course, "--out", out, "--jobs=1"]) == 0
    (tmp_path / "hw/suites/test_sums.py").write_text(SUITE.replace("3) == 6", "4) == 8"))
    assert main(["release", course, f"--out={tmp_path}/out", "--class", out]) == 0
    assert "would move: 1.\n  bob: 2 -> 1 (" in capsys.readouterr().out
    assert [standing.score for standing in open_class(out)] == [2, 2]
