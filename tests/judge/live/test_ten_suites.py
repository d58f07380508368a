"""Ten model-written suites, whose author knew nothing of the grader, beside plain pytest."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from autograder.reports.causes import causes
from tests.support.own_assignments import graded, judge_of
from tests.support.student import python_in

pytestmark = pytest.mark.slow

SUITES = Path(__file__).parents[2] / "stored" / "ordinary-suites"
NAMES = sorted(folder.name for folder in SUITES.iterdir())
FILES = {
    path.name: path.read_bytes()
    for path in SUITES.glob("*/*.py")
    if not path.name.startswith(("right", "wrong"))
}


@pytest.fixture(scope="module")
def ten(tmp_path_factory):
    with judge_of(tmp_path_factory.mktemp("ten"), FILES) as judge:
        yield judge


def under_plain_pytest(folder, solution):
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
    for name in NAMES:
        shutil.copy(SUITES / name / solution, folder / f"{name}.py")
    python_in(folder, "-m", "pytest", "--junitxml=report.xml")
    verdicts = {name: {} for name in NAMES}
    for case in ElementTree.parse(folder / "report.xml").iter("testcase"):
        own = verdicts[case.get("classname").split(".")[0].removeprefix("test_")]
        own[case.get("name")] = own.get(case.get("name"), True) and case.find("failure") is None
    return {name: list(own.values()) for name, own in verdicts.items()}


@pytest.mark.parametrize(
    "solution",
    ["right.py", *(pytest.param(f"wrong_{n}.py", marks=pytest.mark.full) for n in (1, 2))],
)
def test_each_verdict_is_plain_pytests(ten, tmp_path, solution):
    result = graded(ten, **{name: (SUITES / name / solution).read_text() for name in NAMES})
    ours = {part: [c.score == 1 for c in own] for part, own in result.by_part().items()}
    assert ours == under_plain_pytest(tmp_path, solution)
    assert all(all(own) == (solution == "right.py") for own in ours.values())
    for cause in causes(result):
        assert cause.slip.message
