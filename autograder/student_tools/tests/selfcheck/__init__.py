"""Runs your code as the grader will, for the tests beside it. You need not read or change it."""

from pathlib import Path
from typing import NoReturn

import pytest

from autograder.common.uploads.layout import read_facts

FOLDER = Path(__file__).resolve().parents[2]
FACTS = read_facts(FOLDER)
LAYOUT, LIMITS = FACTS["layout"], FACTS["limits"]

checks = pytest.mark.checks


class NotStartedError(Exception):
    """There is nothing to test yet."""


def fail(message: str) -> NoReturn:
    pytest.fail(message, pytrace=False)
