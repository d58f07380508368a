"""The notebook as it was last saved: its own test cells, and whether each question is answered."""

import pytest
from selfcheck import NotStartedError, checks, fail
from selfcheck.notebook import NOTEBOOK, cells, run_test_cell

GRADED = {cell.name.removeprefix("test_"): cell for cell in cells() if cell.is_graded}
FUNCTIONS = [name for name, cell in GRADED.items() if cell.is_code]
QUESTIONS = [name for name, cell in GRADED.items() if not cell.is_code]

if GRADED:

    @pytest.mark.parametrize("name", [pytest.param(n, marks=checks(n, None)) for n in FUNCTIONS])
    def test_function_passes_its_test_cell(name):
        run_test_cell(GRADED[name], name)

    @pytest.mark.parametrize(
        "name",
        [pytest.param(n, marks=checks(f"question {i}", None)) for i, n in enumerate(QUESTIONS, 1)],
    )
    def test_question_is_answered(name, request):
        if not GRADED[name].source.replace("YOUR ANSWER HERE", "").strip():
            raise NotStartedError
        request.node.user_properties.append(("remark", "answered; staff will mark it"))

else:

    @checks(NOTEBOOK.name, None)
    def test_the_notebook_can_be_read():
        fail(f"{NOTEBOOK.name} is missing or damaged. Save it from Jupyter, beside README.md.")
