from functools import cache, partial

import pytest

from autograder import paths
from autograder.course.settings import Limits
from autograder.judge.feedback.explainer import Explainer
from autograder.judge.notebook.answers import NotebookGrader
from autograder.sandbox.trusted.host import Policy, Sandbox
from autograder.sandbox.trusted.origin import Origin
from autograder.sandbox.trusted.session import Session
from tests.support.bundled import ASSIGNMENT, COURSE


@cache
def course_with(seed, seconds):
    limits = Limits(call_seconds=seconds, idle_seconds=seconds)
    return COURSE.with_settings(limits=limits, **({} if seed is None else {"seed": seed}))


@pytest.fixture(scope="module")
def grade():
    preload = ("autograder.sentiment.warm_scikit_learn",)
    origin = Origin.start()
    sandbox = Sandbox(origin, Policy(preload, private=[paths.SOLUTIONS], memory_mb=256))

    def run(notebook, seed=None, seconds=3, files=None, reveal=False, explain=True):
        course = course_with(seed, seconds)
        grader = NotebookGrader(course, {ASSIGNMENT.notebook: bytes(notebook), **(files or {})})
        new_session = partial(Session, sandbox, seconds=seconds, idle_seconds=seconds)
        grader.grade(new_session, Explainer(course) if explain else None, reveal)
        assert not grader.staff_notes
        return grader

    yield run
    sandbox.close()
    origin.close()
