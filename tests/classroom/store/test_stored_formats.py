"""What an earlier release stored must still open, whole. Never regenerate tests/stored/."""

import json
from pathlib import Path

import pytest

from autograder.classroom.store.decisions import Decisions
from autograder.classroom.store.records import ClassRecord
from autograder.classroom.store.result_store import Key
from autograder.course import load_course
from autograder.results import Result

STORED = Path(__file__).parents[2] / "stored" / "format-1"


def holds(opened, stored):
    """Later releases may add fields, but lose none."""
    if isinstance(stored, dict):
        return all(key in opened and holds(opened[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(opened) == len(stored) and all(map(holds, opened, stored))
    return opened == stored


@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("result.json", Result.load),
        ("key.json", lambda path: Key.model_validate_json(path.read_bytes())),
        ("class.json", lambda path: ClassRecord.load(path.parent)),
        ("decisions.json", lambda path: Decisions.load(path.parent)),
    ],
)
def test_a_stored_file_opens_whole(name, load):
    opened = load(STORED / name).model_dump(mode="json")
    assert holds(opened, json.loads((STORED / name).read_bytes()))


def test_a_stored_course_file_opens_whole():
    settings = load_course(STORED / "course.toml").settings
    assert (settings.seed, settings.limits.memory_mb) == ("a stored seed", 900)
    assert (settings.late.percent_per_day, settings.gradescope.feedback) == (10, "after_due_date")
