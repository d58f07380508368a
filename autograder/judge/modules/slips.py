"""The one way from a failure to a slip and its words, for modules and the notebook alike."""

import re
from collections.abc import Mapping

from scipy import sparse

from autograder.common.compare import Mismatch
from autograder.common.shown import TooLong, shown
from autograder.course import Course
from autograder.judge.cases.calls import ChangedArgument, FailedTest
from autograder.judge.cases.pasting import argument_in, program
from autograder.judge.modules.blame import Blame
from autograder.judge.modules.call_errors import exception_name, explain_error, locate, traceback
from autograder.judge.modules.failures import Failure
from autograder.judge.modules.sources import Name
from autograder.results import Check, Example, Feedback, Slip
from autograder.rounding import rounded
from autograder.sandbox.protocol.messages import CallError

_ENDINGS = {
    "not_attempted": "not started",
    "blocked": "could not be checked",
    "timeout": "runs out of time",
    "out_of_memory": "runs out of memory",
}
_WRITE_IT_YOURSELF = (
    "The exercise is to build this from simpler parts. Remove the call of the library, and write "
    "the steps that the function's rules describe."
)


def passed(blank: Check) -> Check:
    return blank.model_copy(update={"outcome": "passed", "score": blank.max_score, "slips": []})


def sum_up(check: Check) -> None:
    """The score that its slips leave, and the words of the one that cost most."""
    if lost := sum(slip.points for slip in check.slips):
        check.score = rounded(max(check.max_score - lost, 0))
        vars(check).update(max(check.slips, key=lambda slip: slip.points).feedback())


def slip_for(blame: Blame, name: Name, words: Feedback) -> Slip:
    """`words` say how its first failure ended."""
    subject, topic = f"{name.module}.{name.name}", blame.topic
    if words.outcome == "not_attempted":
        subject, title = name.module, _ENDINGS[words.outcome]
    elif not isinstance(topic, str):
        subject, title = name.module if topic.is_shared else subject, topic.title
    else:
        title = title_for(topic, blame.failures[0].fault, words.outcome)
    return Slip(key=key_for(subject, title), title=title, **words.feedback())


def key_for(subject: str, title: str) -> str:
    return f"{subject}:{re.sub(r'[^A-Za-z0-9]+', '_', title)}"


def title_for(rule: str, error: Mismatch | CallError, outcome: str) -> str:
    if isinstance(error, FailedTest) and error.title:
        return error.title
    if isinstance(error, Mismatch):
        return _ENDINGS.get(outcome, f"breaks rule {rule}" if rule else "gives a wrong answer")
    if error.kind == "withheld":
        return "uses a library that is not allowed"
    if "SyntaxError" in error.classes:
        return "has git conflict markers" if outcome == "blocked" else "has a syntax error"
    if error.kind == "raised" and outcome == "error":
        return f"raises {exception_name(error, trusted=False)}"
    return _ENDINGS.get(outcome, "gives no result")


def report_error(
    course: Course, result: Feedback, error: CallError, files: Mapping[str, bytes]
) -> None:
    result.outcome, result.message = explain_error(course, error, files)
    if error.kind == "withheld":
        forbidding = course.assignment.rules.forbidden_libraries
        result.rule = course.cite(forbidding) if forbidding else result.rule
        result.hint = _WRITE_IT_YOURSELF if result.outcome == "blocked" else None
    if result.outcome != "not_attempted":
        result.traceback = traceback(error, files, trusted=False)
        result.location = locate(error, files)


def describe(
    course: Course,
    result: Feedback,
    failure: Failure,
    files: Mapping[str, bytes],
    most_items: int = 250,
    changed_to: str = "something else",
) -> None:
    """Show a failure in full, the worker's own words included."""
    case, observation, fault = failure.case, failure.observation, failure.fault
    if isinstance(fault, CallError):
        result.outcome, result.message = explain_error(course, fault, files, trusted=True)
        result.traceback, result.location = traceback(fault, files, True), locate(fault, files)
        raised = f"raised {exception_name(fault, True)}: {fault.detail}".removesuffix(": ")
        returned = raised if fault.kind == "raised" else "no result"
    else:
        result.outcome, result.message = fault.outcome, fault.detail
        result.traceback = result.location = None
        returned = shown(getattr(observation, "value", None), most_items)
    if case.expected is ... or not case.steps:
        return
    expected = f"raises {case.raises}" if case.raises else shown(case.expected, most_items)
    watched = fault.which if isinstance(fault, ChangedArgument) else None
    if watched:
        returned, expected = changed_to, shown(argument_in(case.steps, watched), most_items)
    try:
        call = program(case.steps, most_items, watched)
        if not watched and all(
            map(sparse.issparse, (case.expected, getattr(observation, "value", 0)))
        ):
            call += ".toarray()"  # A sparse matrix prints none of its values.
            returned, expected = (
                text.replace("sparse.csr_", "np.") for text in (returned, expected)
            )
    except TooLong:
        result.message += " It takes a large input to show this."
    else:
        result.example = Example(call=call, returned=returned, expected=expected)
