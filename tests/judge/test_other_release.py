"""A forgotten --course or --data holds the grades of those who had another release."""

import json

import pytest

from autograder.authoring.release.facts import course_facts
from autograder.common import versions
from autograder.course import Course
from autograder.course.choices import apply_choices
from autograder.course.settings import Settings
from autograder.judge.plugins import reference_for
from tests.support.bundled import ASSIGNMENT, COURSE
from tests.support.edits import edited

pytestmark = pytest.mark.slow
WORSE = 'FINAL_SETTINGS = FINAL_SETTINGS | {"k": 1}'


@pytest.fixture
def holds(judge, practice):
    def grade(choices=None, fingerprint=None, **changes):
        settings = Settings(seed=0, data=practice.directory, assignment=choices or {})
        course = Course(settings, apply_choices(ASSIGNMENT, settings))
        facts = json.loads(course_facts(course))
        facts["corpus"]["fingerprint"] = fingerprint or facts["corpus"]["fingerprint"]
        claim = {versions.FILE_NAME: versions.of_this_machine(facts)}
        result = judge.grade(edited(reference_for(COURSE), claim, **changes), "a", explain=False)
        return [(hold.cause, hold.parts) for hold in result.holds]

    return grade


def test_the_same_release_is_not_held(holds):
    assert holds(tuning=WORSE) == []


def test_work_that_was_not_set_holds_its_parts(holds):
    choices = {"omit": ["confidence"], "given": ["preprocess"]}
    assert holds(choices) == [("release", ("vectorization", "confidence"))]


def test_another_corpus_holds_only_lost_accuracy(holds):
    assert holds(fingerprint="another") == []
    assert holds(fingerprint="another", tuning=WORSE) == [("release", ("accuracy",))]
