"""The notebook as it was last saved: each function's examples, and which questions are answered."""

import pytest
from selfcheck import FACTS, LAYOUT, NotStartedError, checks
from selfcheck.notebook import is_answered, run_examples, run_test_cell

FUNCTIONS = [pytest.param(name, marks=checks(name, None)) for name in LAYOUT.outline.tests]
CELLS = [pytest.param(name, marks=checks(name, None)) for name in LAYOUT.outline.test_cells]
QUESTIONS = [
    pytest.param(name, marks=checks(heading.lower(), None, task=f"written.{name}"))
    for name, heading in FACTS["questions"].items()
]

if FUNCTIONS:

    @pytest.mark.parametrize("name", FUNCTIONS)
    def test_function_passes_its_test_cell(name):
        run_examples(name)


if CELLS:

    @pytest.mark.parametrize("name", CELLS)
    def test_visible_part_of_a_test_cell(name):
        run_test_cell(name)


if QUESTIONS:

    @pytest.mark.parametrize("name", QUESTIONS)
    def test_question_is_answered(name, request):
        if not is_answered(name):
            raise NotStartedError
        request.node.user_properties.append(("remark", "answered; staff will mark it"))
