"""Runs your code as the grader will, for the tests beside it. You need not read or change it."""

import json
from pathlib import Path
from typing import Any, NoReturn

import pytest

FOLDER = Path(__file__).resolve().parents[2]
CORPUS_FACTS = FOLDER / "data" / "corpus.json"

checks = pytest.mark.checks


class NotStartedError(Exception):
    """There is nothing to test yet."""


def corpus_facts() -> dict[str, Any]:
    return json.loads(CORPUS_FACTS.read_text(encoding="utf-8"))


def fail(message: str) -> NoReturn:
    pytest.fail(message, pytrace=False)
