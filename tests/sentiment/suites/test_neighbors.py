import numpy as np
import pytest

from autograder.common.compare import Mismatch
from autograder.sentiment.suites.neighbors import _votes_by


def test_a_tied_label_is_accepted_even_if_longer_than_the_references():
    compare = _votes_by(np.array([[0.5, 0.5, 0.9]]), ["bad", "positive", "odd"], k=1)
    expected = np.array(["bad"])
    for valid in ("bad", "positive"):
        compare([valid], expected)
    for invalid in ("pos", "odd"):
        with pytest.raises(Mismatch):
            compare([invalid], expected)
