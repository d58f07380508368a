"""Your own case, as the saved notebook has it."""

import json

import pytest
from selfcheck import FOLDER, NotStartedError, checks, fail
from selfcheck.loader import notes
from selfcheck.notebook import saved_cells

from autograder.sentiment.common import case_answers

STEPS = [
    pytest.param(name, marks=checks(name, None, task=f"case.{name}"))
    for name in ("neighbors", "words", "forecast", "label", "dev_accuracy")
]


@pytest.mark.parametrize("step", STEPS)
def test_a_fact_of_your_case(step):
    key = json.loads((FOLDER / case_answers.KEY_FILE).read_bytes())
    answers = case_answers.read_answers(c.source for c in saved_cells() if c.kind == "code")
    if (remark := case_answers.remark_on(answers, key)) and remark not in notes:
        notes.append(remark)
    verdict = case_answers.verdicts(answers, key)[step]
    if not verdict.is_started:
        raise NotStartedError
    if verdict.share < 1:
        fail(verdict.message)
