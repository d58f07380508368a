"""Hints for failures that match no known mistake, but that all have one trait.

Each says only what was seen, so it holds whatever the code looks like.
"""

import contextlib
import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from autograder.common.compare import is_same
from autograder.judge.cases import likeness
from autograder.judge.cases.calls import Case, ChangedArgument, Observation
from autograder.judge.cases.topics import Symptom
from autograder.judge.feedback.traits import is_number
from autograder.sandbox.protocol.messages import CallError

_LEAST_CALLS = 6
_WRONG_CALL = re.compile(r"positional argument|keyword argument")
Wrong = Mapping[Case, Observation]


def of_answers(wrong: Wrong, own: Sequence[Symptom] = ()) -> Symptom | None:
    """`own` are the assignment's symptoms, which know more and so come first."""
    found = _common(wrong, [*own, *_OF_ANSWERS]) or likeness.relation_in(wrong)
    return None if found is likeness.OPPOSITE else found


def of_all_answers(tried: Mapping[Case, Observation | None]) -> Symptom | None:
    """What shows only beside the answers that were right, which are None."""
    valued = {case: answer for case, answer in tried.items() if case.has_value}
    values = [
        getattr(answer, "value", ...) if answer else c.expected for c, answer in valued.items()
    ]
    with contextlib.suppress(Exception):
        if len(values) < _LEAST_CALLS or any(value is ... for value in values):
            return None
        if all(is_same(value, values[0]) for value in values):
            hint = "You gave one and the same answer to every call that we tried."
            return Symptom("always_gives_the_same_answer", hint)
        if all(valued.values()) and likeness.relation_in(valued) is likeness.OPPOSITE:  # type: ignore[arg-type]
            return likeness.OPPOSITE
    return None


def of_form(wrong: Wrong) -> Symptom | None:
    """The vaguest: what kind of error, or what kind of difference."""
    return _common(wrong, _OF_FORM)


def _common(failures: Mapping[Case, Observation], symptoms: Iterable[Symptom]) -> Symptom | None:
    for symptom in symptoms if failures else ():
        # An answer may be any plain data, and one that a test cannot handle does not show it.
        with contextlib.suppress(Exception), np.errstate(all="ignore"):
            if symptom.shows and all(symptom.shows(*pair) for pair in failures.items()):
                return symptom
    return None


def _raises(*names: str, saying: str = "") -> Callable[[Case, Any], bool]:
    def shows(case: Case, answer: Observation) -> bool:
        is_named = isinstance(answer, CallError) and not {*names}.isdisjoint(answer.classes)
        return is_named and saying in getattr(answer, "detail", "")

    return shows


def _differs_in(aspect: str) -> Callable[[Case, Any], bool]:
    return lambda case, answer: getattr(case.fault_in(answer), "aspect", None) == aspect


def _items(value: Any) -> Counter[str]:
    return Counter(likeness.items_of(value))


def _by_items(
    test: Callable[[Counter[str], Counter[str]], object],
) -> Callable[[Case, Any], object]:
    return lambda case, answer: test(_items(answer.value), _items(case.expected))


def _by_numbers(test: Callable[[float, float], bool]) -> Callable[[Case, Any], bool]:
    def shows(case: Case, answer: Any) -> bool:
        pair = answer.value, case.expected
        return all(map(is_number, pair)) and test(*pair)

    return shows


def _is_undefined(case: Case, answer: Observation) -> bool:
    if isinstance(answer, CallError):
        return "ZeroDivisionError" in answer.classes
    return case.has_value and not np.isfinite(likeness.numbers_in(answer.value)).all()


_OF_ANSWERS = (
    Symptom(
        "changes_an_argument",
        ChangedArgument.HINT,
        lambda case, answer: isinstance(case.fault_in(answer), ChangedArgument),
    ),
    Symptom(
        "returns_None",
        "You return None. Every path through the function needs a `return`, and printing a value "
        "does not return it.",
        lambda case, answer: answer.value is None and not case.raises,
    ),
    Symptom(
        "returns_its_argument",
        "Wherever you are wrong in this way, you return an argument as it was given.",
        lambda case, answer: any(is_same(answer.value, given) for given in case.arguments),
    ),
    Symptom(
        "gives_no_finite_number",
        "You get NaN, infinity or a ZeroDivisionError. Look for a division by zero, or for a root "
        "or a logarithm of a number that can fall to zero or just below.",
        _is_undefined,
    ),
    Symptom(
        "does_not_end",
        "It was still running after very many steps on this small input. Look at the line where "
        "we stopped it: what should bring the loop to an end, and does that change?",
        lambda _, answer: answer.kind == "timeout",
    ),
    Symptom(
        "reads_a_variable_before_it_is_set",
        "That line reads a variable to which no line has given a value in this call. Look at the "
        "lines that ran before it.",
        _raises("UnboundLocalError"),
    ),
    Symptom(
        "uses_an_unknown_name",
        "You use a name that has no value at that point. Check its spelling and its import. "
        "A name from a notebook or a skipped line does not exist here.",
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
        "A function calls itself without end, directly or through another one.",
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
        "does_not_refuse_an_invalid_input",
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
        "has_other_parameters",
        "A function is called with more, fewer or other arguments than its `def` takes. The "
        "error's message names it.",
        lambda _, answer: "TypeError" in answer.classes and _WRONG_CALL.search(answer.detail),
    ),
    Symptom(
        "raises_an_error_about_types",
        "That line uses a value in a way that its type does not allow. Read the error's message, "
        "and look at each value on that line.",
        _raises("AttributeError", "TypeError"),
    ),
    Symptom(
        "looks_up_what_is_absent",
        "That line asks for a key or a position that does not exist. Compare what you look "
        "up with what you look it up in.",
        _raises("KeyError", "IndexError"),
    ),
    Symptom(
        "has_another_type",
        "Your result is not of the type that the rule asks for. Fix that first: its values were "
        "not compared.",
        _differs_in("type"),
    ),
    *(
        Symptom(
            f"says_{value}_wrongly",
            f"Wherever you are wrong in this way, you return {value}. Check each condition that "
            f"leads to {value}.",
            lambda _, answer, value=value: answer.value is value,  # type: ignore[misc]
        )
        for value in (True, False)
    ),
    Symptom(
        "is_one_too_large",
        "Wherever you are wrong in this way, your answer is 1 too large.",
        _by_numbers(lambda got, expected: got == expected + 1),
    ),
    Symptom(
        "is_one_too_small",
        "Wherever you are wrong in this way, your answer is 1 too small.",
        _by_numbers(lambda got, expected: got == expected - 1),
    ),
    Symptom(
        "is_too_large",
        "Wherever you are wrong in this way, your answer is too large.",
        _by_numbers(operator.gt),
    ),
    Symptom(
        "is_too_small",
        "Wherever you are wrong in this way, your answer is too small.",
        _by_numbers(operator.lt),
    ),
    Symptom(
        "returns_no_items",
        "Wherever you are wrong in this way, your result is empty.",
        _by_items(lambda got, _: not got),
    ),
    Symptom(
        "repeats_items",
        "Your result has all the right items, but some of them too often.",
        _by_items(lambda got, expected: got > expected and got.keys() == expected.keys()),
    ),
    Symptom(
        "has_too_many_items",
        "Your result has all the right items, and also some that do not belong.",
        _by_items(operator.gt),
    ),
    Symptom(
        "lacks_items",
        "Each item of your result belongs there, but some are missing.",
        _by_items(operator.lt),
    ),
    Symptom(
        "has_other_keys",
        "Your result does not have the keys that the rule asks for. Compare them in the example.",
        _differs_in("keys"),
    ),
    Symptom(
        "has_another_shape",
        "Your result does not have the size or the layout that the rule asks for.",
        _differs_in("shape"),
    ),
)
