import pytest

from autograder.authoring.release.stubs import generated_files
from autograder.course.stubs import course_stub, stub_of, without_markers
from autograder.errors import SetupError
from tests.support.bundled import COURSE, FOLDERS
from tests.support.courses import course

SOURCE = '''"""A module."""

### BEGIN SOLUTION
import secret

### END SOLUTION
import given


def double(x):
    """Twice x."""
    ### BEGIN SOLUTION
    return 2 * x
    ### END SOLUTION


### BEGIN SOLUTION
def _helper(): ...


### END SOLUTION


CHOICE = {
    ### BEGIN SOLUTION
    "k": 1,
    ### END SOLUTION
}
'''


def test_the_committed_stubs_and_notebook_are_fresh():
    stale = [
        name
        for name, text in generated_files(COURSE).items()
        if (FOLDERS.student / name).read_text(encoding="utf-8") != text
    ]
    assert not stale, "run `make stubs`"


def test_each_kind_of_block_is_blanked_in_its_own_way():
    assert stub_of(SOURCE) == (
        '"""A module."""\n\nimport given\n\n\n'
        'def double(x):\n    """Twice x."""\n    raise NotImplementedError\n\n\n'
        "CHOICE = {\n    # To do: fill this in.\n}\n"
    )


def test_the_solved_module_loses_only_its_markers():
    kept = [line for line in SOURCE.splitlines() if line and "SOLUTION" not in line]
    assert [line for line in without_markers(SOURCE).splitlines() if line] == kept


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("    ### END SOLUTION\n", ""),
        ("    ### BEGIN SOLUTION\n", ""),
        ("SOLUTION\n", "SOLUTION \n"),
        ("###", "##"),
        ("SOLUTION", "solution"),
    ],
)
def test_a_mistyped_marker_is_refused(right, wrong):
    with pytest.raises(SetupError, match="BEGIN SOLUTION"):
        stub_of(SOURCE.replace(right, wrong))


def test_a_given_function_is_written_and_calls_the_students_own(tmp_path):
    assignment = course(tmp_path, '[assignment]\ngiven = ["precision"]').assignment
    module = {}
    exec(course_stub(assignment, "metrics.py"), module)
    with pytest.raises(NotImplementedError):
        module["precision"]([1], [1])
    module["confusion_counts"] = lambda *_: (1, 3, 0, 0)
    assert module["precision"]([1], [1]) == 0.25


def test_an_omitted_function_leaves_no_trace(tmp_path):
    text = '[assignment]\nomit = "temporal_split FINAL_SETTINGS accuracy dev_or_test"'
    stub = course_stub(course(tmp_path, text).assignment, "tuning.py")
    assert stub.count("raise NotImplementedError") == 2
    assert not [word for word in ("cutoff", "FINAL", "Your choice", "SOLUTION") if word in stub]
