"""Given code: what the notebook's test cells use to check your answers. Do not edit it."""

import contextlib
import copy
import io
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from autograder.common.compare import difference


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """What Jupyter shows: the message, and the line of the test cell."""
        line = traceback.extract_tb(self.__traceback__)[-2].line
        return [f"Not passed: {self}", f"The check: {line}"]


def expect(function: Callable[..., Any], *arguments: Any, gives: Any, rule: str = "") -> None:
    """Raise CheckFailed unless `function(*arguments)` returns what `gives` holds."""
    name, given = getattr(function, "__name__", "your function"), copy.deepcopy(arguments)
    try:
        # nbgrader fails a test cell that writes to stderr, and a warning is not a mistake.
        with contextlib.redirect_stderr(io.StringIO()) as warnings:
            returned = function(*given)
    except NotImplementedError:
        raise CheckFailed(f"{name} is not written yet.") from None
    print(warnings.getvalue(), end="")
    if problem := difference(returned, gives):
        raise CheckFailed(f"{name} is wrong. {problem} {rule and f'See rule {rule}.'}".strip())
    if not all(map(is_unchanged, given, arguments)):
        raise CheckFailed(f"{name} changed its argument. See rule N0.")


def is_unchanged(after: Any, before: Any) -> bool:
    if sparse.issparse(before):
        same_form = (after.shape, after.dtype) == (before.shape, before.dtype)
        return same_form and (after != before).nnz == 0
    if isinstance(before, pd.Series | pd.DataFrame):
        return before.equals(after)
    if isinstance(before, np.ndarray):
        return np.array_equal(after, before)
    return after == before
