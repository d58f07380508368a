"""What the self-check shares with the grader goes to students whole, and nothing else of ours."""

import subprocess
import sys

import pytest

from autograder import paths
from autograder.course.layout import with_common_code
from autograder.errors import SetupError
from tests.support.bundled import FOLDERS, student_files
from tests.support.student import write_files


@pytest.mark.parametrize(
    "line",
    [
        b"from autograder.sentiment.suites.test_knn import f",
        b"    from autograder.sentiment.suites import (\n    draw,\n)",
        b"from autograder import paths",
        b"import autograder.common.compare",
    ],
)
def test_a_given_file_may_import_only_what_is_common(line):
    with pytest.raises(SetupError, match=r"given\.py"):
        with_common_code({"given.py": line})
    allowed = with_common_code({"given.py": b"from autograder.common import compare as c"})
    assert allowed["given.py"] == b"from course_grader import compare as c"


def test_files_that_import_nothing_of_ours_stay_as_they_are():
    files = {"test_words.py": b"import words\n", "README.md": b"from autograder.x import y"}
    assert with_common_code(files) == files


def test_a_release_has_the_common_package_byte_for_byte():
    common, files = paths.PACKAGE / "common", student_files()
    for path in common.rglob("*.py"):
        assert files[f"course_grader/{path.relative_to(common)}"] == path.read_bytes()
    secret = FOLDERS.model_dump(exclude={"student"}).values()
    assert not [p for p in paths.PACKAGE.rglob("common") if any(map(p.is_relative_to, secret))]


@pytest.mark.slow
def test_all_of_it_imports_with_only_the_students_libraries(tmp_path):
    files = {name: code for name, code in student_files().items() if "course_grader/" in name}
    modules = [name.removesuffix(".py").replace("/", ".") for name in files]
    absent = ["autograder", "pydantic", "msgpack", "psutil", "yaml", "filelock", "platformdirs"]
    script = f"import sys; sys.modules.update(dict.fromkeys({absent})); import {', '.join(modules)}"
    write_files(tmp_path, files)
    run = subprocess.run(
        [sys.executable, "-E", "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert len(modules) > 20 and "course_grader.sentiment.hyperparameters" in modules
    assert run.returncode == 0, run.stderr
