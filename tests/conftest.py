import os
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from autograder import paths
from tests.support.bundled import COURSE, COURSE_TEXT

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")
# Kept between runs. The grader names what is in them by all that it depends on.
BUILD = paths.ROOT / "build"


def pytest_itemcollected(item):
    if {"judge", "browser"} & set(item.fixturenames):
        item.add_marker("slow")
    if {"sst2", "other_pythons", "browser"} & set(item.fixturenames):
        item.add_marker("full")
    if item.get_closest_marker("full"):
        item.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def autograder_home(tmp_path_factory):
    """With a default course file, and nowhere to build an environment unless a test asks."""
    home = tmp_path_factory.mktemp("home")
    (home / "course.toml").write_text(COURSE_TEXT)
    (BUILD / "expected-values").mkdir(parents=True, exist_ok=True)
    (home / "cache").symlink_to(BUILD / "expected-values")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTOGRADER_HOME", str(home))
        patch.setenv("AUTOGRADER_ENVIRONMENTS", str(home / "course.toml" / "not a folder"))
        yield paths.home()


@pytest.fixture
def other_pythons(monkeypatch):
    monkeypatch.setenv("AUTOGRADER_ENVIRONMENTS", str(BUILD / "environments"))


@pytest.fixture(scope="session")
def practice():
    return COURSE.corpus


@pytest.fixture(scope="session")
def sst2():
    from autograder.corpus.loading import load_corpus

    folder = os.environ.get("AUTOGRADER_TEST_DATA")
    if not folder or not (corpus := load_corpus(Path(folder))).is_sst2:
        pytest.skip("needs SST-2: make test-all DATA=DIR")
    return corpus


@pytest.fixture(scope="session")
def course_file(autograder_home):
    path = autograder_home / "test-course.toml"
    path.write_text(COURSE_TEXT)
    return path


@pytest.fixture(scope="session")
def settings():
    return COURSE.settings


@pytest.fixture(scope="session")
def judge(course_file):
    from autograder.judge.grading import Judge

    with Judge(COURSE.with_settings(path=course_file)) as warm:
        yield warm
