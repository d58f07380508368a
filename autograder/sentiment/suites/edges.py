"""The unusual inputs and near misses that several of the suites meet."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from autograder.common.compare import is_same
from autograder.judge.cases.likeness import is_rounded, numbers_in
from autograder.judge.cases.topics import Edge, NearMiss, Recast, Symptom


def _labels(argument: Any) -> list[Any]:
    is_vector = isinstance(argument, list | np.ndarray | pd.Series)
    return np.asarray(argument, dtype=object).ravel().tolist() if is_vector else []


def _input_type(when: str, advice: str, applies: Any = None) -> Edge:
    return Edge("G2", when, advice, applies, is_shared=True)


STRINGS = _input_type(
    "labels are strings",
    "Treat labels as names to compare and count, not as numbers or positions.",
    lambda argument: any(isinstance(label, str) for label in _labels(argument)),
)
ANY_INTEGERS = _input_type(
    "labels are integers other than 0, 1, 2 and so on",
    "Labels can be any integers, even negative ones, so they cannot serve as positions.",
    lambda argument: any(isinstance(label, int) and label < 0 for label in _labels(argument)),
)
MANY_CLASSES = _input_type(
    "there are labels other than 0 and 1",
    "There can be more than two classes, with any labels.",
    lambda argument: not {0, 1}.issuperset(_labels(argument)),
)
LABELS = (STRINGS, ANY_INTEGERS, MANY_CLASSES)

_LIST = _input_type(
    "a vector is a plain list",
    "The same values are right as arrays. A list does not compare or index element by element.",
)
_ARRAY = _input_type(
    "a vector is an array",
    "The same values are right as lists. On an array, `+`, `==` and `if` mean something else, "
    "and a list's methods are missing.",
)
_SERIES = _input_type(
    "a vector is a pandas Series",
    "A Series can have any index, and pandas looks up and pairs values by index. These vectors "
    "are matched by position.",
)
CONTAINERS = (
    Recast(_SERIES, lambda v: np.array(v.tolist()) if isinstance(v, pd.Series) else v),
    Recast(_SERIES, lambda v: v.tolist() if isinstance(v, pd.Series) else v),
    Recast(_LIST, lambda v: np.array(v) if isinstance(v, list) else v),
    Recast(_ARRAY, lambda v: v.tolist() if isinstance(v, np.ndarray) and v.ndim == 1 else v),
)

INTEGER_MATRIX = Recast(
    Edge(
        "G1",
        "a matrix holds integers",
        "The same values are right as floats. Check which of your steps keep the dtype, and so "
        "cannot hold a fraction.",
        is_shared=True,
    ),
    lambda m: m.astype(float) if sparse.issparse(m) and m.dtype.kind == "i" else m,
)
KEY_ORDER = Recast(
    Edge(
        "V5",
        "the vocabulary's keys are not in the order of their columns",
        "`vocabulary[token]` is the token's column, wherever the token stands in the dict.",
    ),
    lambda v: dict(sorted(v.items(), key=lambda item: item[1])) if isinstance(v, dict) else v,
)
OLD_MATRIX = Symptom(
    "expects_a_csr_matrix",
    "You use something that only the older `csr_matrix` has. You are given a `csr_array`, whose "
    'sums are plain vectors. See "Working with sparse matrices" in the handout.',
    lambda _, answer: re.search(r"has no attribute '(A1?|getrow|getcol|getnnz)'", answer.detail),
)
MATRICES = (INTEGER_MATRIX, OLD_MATRIX)

ROUNDED = NearMiss(
    "G3",
    "rounds its result",
    "Your values are right, but rounded. Round only when you print.",
    lambda got, case: is_rounded(got, case.expected, least_digits=2),
)


def empty_row(rule: str, advice: str) -> Edge:
    def has_one(argument: Any) -> bool:
        return sparse.issparse(argument) and 0 in np.diff(argument.indptr)

    return Edge(rule, "a row is empty", advice, has_one)


def is_tied(labels: Any) -> bool:
    counts = sorted(Counter(_labels(labels)).values())
    return len(counts) > 1 and counts[-1] == counts[-2]


def tie(rule: str, holds: Callable[[Any], object] | None = None) -> Edge:
    advice = "Of the labels that are commonest, take the smallest, wherever it stands."
    return Edge(rule, "labels tie", advice, holds=holds)


def other_storage(rule: str, wanted: str) -> NearMiss:
    """Dense for sparse, or sparse for dense."""

    def fits(got: Any, case: Any) -> bool:
        is_other = sparse.issparse(got) != sparse.issparse(case.expected)
        return is_other and is_same(numbers_in(got), numbers_in(case.expected))

    advice = f"Your values are right, but the result must be {wanted}."
    return NearMiss(rule, f"does not return {wanted}", advice, fits)


def other_axes(rule: str) -> NearMiss:
    def fits(got: Any, case: Any) -> bool:
        return np.ndim(got) == 2 and is_same(np.ravel(got), case.expected) and 1 in np.shape(got)

    advice = "Your values are right, but they must be one plain vector, not a row or a column."
    return NearMiss(rule, "returns a matrix for a vector", advice, fits)


DENSE_WORDS = ("toarray", "todense", "zeros", "empty", "[]*")


def wide() -> sparse.csr_array:
    """A thousand entries, which would take 1.6 GB as a dense array."""
    return sparse.eye_array(1000, 200_000, format="csr")
