"""Hints for failures that match no known mistake, but that all have one trait.

Each says only what was seen, so it holds whatever the code looks like.
"""

import contextlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from autograder.judge.cases.calls import Case, ChangedArgument, Observation
from autograder.judge.cases.topics import Symptom
from autograder.judge.feedback import likeness
from autograder.sandbox.protocol.messages import CallError

# Every case that was tried, with None where the answer was right.
Answers = Mapping[Case, Observation | None]

# Before a kind of argument is blamed, this share of the calls that have one must fail.
_LEAST_SHARE = 0.8
_LEAST_FAILURES = 3


def symptom_in(wrong: Answers, own: Sequence[Symptom] = ()) -> Symptom | None:
    """`own` are the assignment's symptoms, which know more and so come first."""
    return of_answers(wrong, own) or of_arguments(wrong) or of_form(wrong, own)


def of_answers(wrong: Answers, own: Sequence[Symptom] = ()) -> Symptom | None:
    failures = {case: answer for case, answer in wrong.items() if answer is not None}
    telling = [symptom for symptom in own if not symptom.is_vague]
    return _common(failures, [*telling, *_OF_ANSWERS]) or likeness.relation_in(failures)


def of_arguments(wrong: Answers) -> Symptom | None:
    shares = {symptom: _share_failing(test, wrong) for test, symptom in _OF_ARGUMENTS.items()}
    blamed = [s for s, share in shares.items() if share == max(_LEAST_SHARE, *shares.values())]
    return blamed[0] if len(blamed) == 1 else None


def of_form(wrong: Answers, own: Sequence[Symptom] = ()) -> Symptom | None:
    """The vaguest: what kind of error, or what kind of difference."""
    return _common({case: answer for case, answer in wrong.items() if answer}, [*_OF_FORM, *own])


def _common(failures: Mapping[Case, Observation], symptoms: Iterable[Symptom]) -> Symptom | None:
    for symptom in symptoms if failures else ():
        # An answer may be any plain data, and one that a test cannot handle does not show it.
        with contextlib.suppress(Exception), np.errstate(all="ignore"):
            if symptom.shows and all(map(symptom.shows, failures, failures.values())):
                return symptom
    return None


def _share_failing(test: Callable[[Any], bool], wrong: Answers) -> float:
    """Of the calls with such an argument. 0 unless there are others, and all of those pass."""
    failed: dict[bool, list[bool]] = {True: [], False: []}
    for case, answer in wrong.items():
        if answer is not None or not case.raises:
            failed[any(map(test, case.arguments))].append(answer is not None)
    is_sole_cause = failed[False] and not any(failed[False])
    return fmean(failed[True]) if is_sole_cause and sum(failed[True]) >= _LEAST_FAILURES else 0


def _raises(*names: str, saying: str = "") -> Callable[[Case, Any], bool]:
    def shows(case: Case, answer: Observation) -> bool:
        is_named = isinstance(answer, CallError) and not {*names}.isdisjoint(answer.classes)
        return is_named and saying in getattr(answer, "detail", "")

    return shows


def _differs_in(aspect: str) -> Callable[[Case, Any], bool]:
    return lambda case, answer: getattr(case.fault_in(answer), "aspect", None) == aspect


def _is_undefined(case: Case, answer: Observation) -> bool:
    if isinstance(answer, CallError):
        return "ZeroDivisionError" in answer.classes
    return not case.raises and not np.isfinite(likeness.numbers_in(answer.value)).all()


_OF_ANSWERS = (
    Symptom(
        "changes_an_argument",
        ChangedArgument.HINT,
        lambda case, answer: isinstance(case.fault_in(answer), ChangedArgument),
    ),
    Symptom(
        "returns_none",
        "You return None. Every path through the function needs a `return`, and printing a value "
        "does not return it.",
        lambda _, answer: answer.value is None,
    ),
    Symptom(
        "is_undefined",
        "You get NaN, infinity or a ZeroDivisionError. Look for a division by zero, or for a root "
        "or a logarithm of a number that can fall to zero or just below.",
        _is_undefined,
    ),
    Symptom(
        "uses_an_unknown_name",
        "You use a name that has no value at that point. Check its spelling and its import, and "
        "that every path sets it. A name from a notebook or a skipped line does not exist here.",
        _raises("NameError"),
    ),
    Symptom(
        "imports_what_is_missing",
        "The grader does not have what you import. Use the libraries that the handout allows, and "
        "hand in any helper file of your own.",
        _raises("ImportError"),
        hides_error=True,
    ),
    Symptom(
        "never_stops_calling",
        "The function calls itself without end, directly or through another one.",
        _raises("RecursionError"),
    ),
    Symptom(
        "tests_a_whole_array",
        "You use a whole array or Series as one condition, in `if`, `and`, `or` or `not`. It has "
        "one truth value for each element, so say which you mean, or work element by element.",
        _raises("ValueError", saying="truth value"),
    ),
)

_OF_FORM = (
    Symptom(
        "does_not_refuse",
        "Some invalid arguments do not raise the exception that the rule names.",
        lambda case, _: case.raises,
    ),
    Symptom(
        "mixes_shapes",
        "Two arrays that you combine have shapes that do not fit. Print the `.shape` of each on "
        "that line. To scale or compare rows, a vector must first become a column.",
        lambda case, answer: any(
            _raises("ValueError", saying=word)(case, answer) for word in ("shape", "dimension")
        ),
    ),
    Symptom(
        "expects_another_type",
        "A value on that line is not of the type that the line expects. Print the `type()` of "
        "each, and compare the arguments with the docstring's.",
        _raises("AttributeError", "TypeError"),
    ),
    Symptom(
        "looks_up_what_is_absent",
        "That line asks for a key or a position that does not exist. Run the example, and print "
        "what you look up and what you look it up in.",
        _raises("KeyError", "IndexError"),
    ),
    Symptom(
        "has_another_type",
        "Your result is not of the type that the rule asks for. Fix that first: its values were "
        "not compared.",
        _differs_in("type"),
    ),
    Symptom(
        "has_other_keys",
        "Your result does not have the keys that the rule asks for. Compare them in the example.",
        _differs_in("keys"),
    ),
    Symptom(
        "has_another_shape",
        "Your result does not have the size or the columns that the rule asks for. Work out from "
        "the example what is missing, or too much.",
        _differs_in("shape"),
    ),
)

_OF_ARGUMENTS: dict[Callable[[Any], bool], Symptom] = {
    lambda argument: isinstance(argument, np.ndarray | pd.Series): Symptom(
        "fails_on_arrays", "It goes wrong when it is given an array or a Series, and not otherwise."
    ),
    lambda argument: isinstance(argument, pd.Series): Symptom(
        "fails_on_series",
        "It goes wrong when it is given a pandas Series. Its index can be anything, and pandas "
        "looks values up by index, not by position.",
    ),
    lambda argument: isinstance(argument, list): Symptom(
        "fails_on_lists", "It goes wrong when it is given a plain list, and not otherwise."
    ),
    lambda argument: sparse.issparse(argument) and argument.dtype.kind == "i": Symptom(
        "fails_on_integers",
        "It goes wrong when a matrix holds integers, and is right for floats. Check which of your "
        "steps keep that dtype, and so cannot hold a fraction.",
    ),
}
