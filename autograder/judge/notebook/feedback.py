"""The words for a notebook answer's failure: a module's, with cells in place of files.

A worker's own words are shown only for the notebook's visible examples. Of a hidden case, the
student learns the rule and the kind of failure.
"""

from autograder.common.notebook.code_answers import Program
from autograder.course import Course
from autograder.judge.cases.calls import ChangedArgument
from autograder.judge.feedback.symptoms import symptom_in
from autograder.judge.modules.call_errors import exception_name, explain_error, is_unwritten
from autograder.judge.modules.failures import Failure
from autograder.judge.modules.slips import describe
from autograder.results import Feedback, Outcome
from autograder.sandbox.protocol.messages import CallError

GENERAL_RULE = "N0"
_OWN_ARGUMENTS = (
    "The grader runs your function alone, with no corpus. Check the spelling, and that it uses "
    "its arguments, not a variable left by another cell."
)
_MOST_ITEMS = 10_000


def on_visible(course: Course, failure: Failure, program: Program) -> Feedback:
    answer, (step,) = failure.observation, failure.case.steps
    words = Feedback(rule=_rule(course, failure))
    describe(course, words, failure, {}, _MOST_ITEMS)
    if isinstance(answer, CallError):
        if syntax_error := _syntax_error(step.name, answer, program):
            return Feedback(outcome="error", message=syntax_error)
        words.outcome, words.message = _explained(course, answer, program, trusted=True)
        words.traceback = _traceback(answer, program, step.owner)
    if words.outcome == "not_attempted":
        return Feedback(outcome=words.outcome, message=words.message)
    words.message = f"{step.name} fails on this call. {words.message}"
    if "NameError" in getattr(answer, "classes", ()):
        words.rule, words.hint = course.master.cite(GENERAL_RULE), _OWN_ARGUMENTS
    elif symptom := symptom_in({failure.case: answer}):
        words.hint = symptom.hint
    if words.example:  # The notebook has made its imports.
        words.example.call = words.example.call.partition(f"import {step.name}\n")[2]
    return words


def on_hidden(course: Course, failure: Failure, program: Program) -> Feedback:
    if isinstance(failure.fault, CallError):
        outcome, ending = _explained(course, failure.fault, program, trusted=False)
    else:
        outcome, ending = failure.fault.outcome, failure.fault.summary
    function = failure.case.steps[0].name
    message = f"{function} passes the notebook's examples, but not on other inputs. {ending}"
    return Feedback(outcome=outcome, message=message, rule=_rule(course, failure))


def _syntax_error(function: str, error: CallError, program: Program) -> str | None:
    """Only if the worker's Python could not parse the definition either."""
    is_unparsed = error.kind == "missing" or "SyntaxError" in error.classes
    return program.definition.syntax_error(function) if is_unparsed else None


def _explained(
    course: Course, error: CallError, program: Program, trusted: bool
) -> tuple[Outcome, str]:
    if is_unwritten(error, {}) and "NotImplementedError" not in program.source:
        return "error", "A library raised NotImplementedError."
    return explain_error(course, error, {}, trusted)


def _rule(course: Course, failure: Failure) -> str | None:
    is_general = isinstance(failure.fault, ChangedArgument)
    return course.master.cite(GENERAL_RULE if is_general else failure.case.rule)


def _traceback(error: CallError, program: Program, module: str) -> str | None:
    lines = []
    for frame in dict.fromkeys(error.frames):
        if frame.file != module:
            lines.append(f"{frame.file}, line {frame.line}, in {frame.function}")
        elif found := program.locate(frame.line):
            lines.append(f"{found[0]}, in {frame.function}\n    {found[1][:200]}")
    if error.kind == "raised":
        lines.append(f"{exception_name(error, trusted=True)}: {error.detail}")
    return "\n".join(lines) or None
