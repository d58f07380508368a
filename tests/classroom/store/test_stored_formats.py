"""What an earlier release stored must still open, whole. Never regenerate tests/stored/."""

import json
import shutil
from pathlib import Path

from autograder.classroom.applying import Named
from autograder.classroom.room import Classroom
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


def test_a_stored_result_opens_whole():
    opened = Result.load(STORED / "result.json").model_dump(mode="json")
    assert holds(opened, json.loads((STORED / "result.json").read_bytes()))


def test_a_stored_record_of_a_class_and_its_decisions_open_whole(tmp_path):
    for name in ("class.json", "decisions.json", "course.toml"):
        shutil.copy(STORED / name, tmp_path)
    record, decided = (
        json.loads((STORED / n).read_bytes()) for n in ("class.json", "decisions.json")
    )
    state = Classroom(tmp_path, Named(tmp_path / "course.toml")).state()
    students = [state.students[s["id"]].model_dump(mode="json") for s in record["students"]]
    assert holds(students, record["students"])
    marks = [
        m
        for questions in decided["marks"].values()
        for own in questions.values()
        for m in own.values()
    ]
    overrides = [override for own in decided["overrides"].values() for override in own]
    for override in overrides:
        override["work"] = override.pop("submission_hash")
    values = [decision.row.value for decision in state.records.decisions]
    assert holds(values, [*marks, *overrides, *decided["matches"].values()])


def test_a_stored_course_file_opens_whole():
    settings = load_course(STORED / "course.toml").settings
    assert (settings.seed, settings.limits.memory_mb) == ("a stored seed", 900)
    assert (settings.late.percent_per_day, settings.gradescope.feedback) == (10, "after_due_date")
