import pytest

from tests.support.bundled import solved_files, student_files
from tests.support.self_checks import self_checker


@pytest.fixture(scope="session")
def unsolved(practice, settings):
    return student_files()


@pytest.fixture(scope="session")
def solved(unsolved, practice):
    return unsolved | solved_files()


@pytest.fixture(scope="session")
def self_check():
    with self_checker() as check:
        yield check
