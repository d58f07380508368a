import pytest

from autograder import paths
from autograder.judge.notebook.answers import NotebookGrader
from autograder.sandbox.trusted.host import Policy, Sandbox
from autograder.sandbox.trusted.session import Session
from tests.support.bundled import ASSIGNMENT, COURSE


@pytest.fixture(scope="module")
def grade():
    preload = ("autograder.sentiment.warm_scikit_learn",)
    sandbox = Sandbox(Policy(preload, private=[paths.SOLUTIONS], memory_mb=256))

    def run(notebook, seed=None, seconds=3, files=None, reveal=False):
        course = COURSE if seed is None else COURSE.with_settings(seed=seed)
        grader = NotebookGrader(course, {ASSIGNMENT.notebook: bytes(notebook), **(files or {})})
        grader.grade(
            lambda files: Session(sandbox, files, seconds=seconds, idle_seconds=seconds), reveal
        )
        return grader

    yield run
    sandbox.close()
