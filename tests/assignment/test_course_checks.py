"""What the notebook's test cells say about a wrong answer."""

import runpy

import pandas as pd
import pytest

from autograder import paths

difference = runpy.run_path(str(paths.STUDENT_TOOLS / "course_checks.py"))["difference"]


@pytest.mark.parametrize(("rows", "said"), [(4, "4 rows"), (1, "1 row")])
def test_a_frame_of_the_wrong_length_is_described_in_rows(rows, said):
    frame = pd.DataFrame({"sentence": list("abcd")})
    assert difference(frame.head(rows), frame.head(2)) == f"The result has {said}; expected 2."
