"""A result as Gradescope's results.json: one test for each function."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, get_args

from autograder.course.settings import Gradescope, Visibility
from autograder.reports import outline
from autograder.reports.causes import Cause, causes
from autograder.reports.terminal import losses_text
from autograder.results import Result
from autograder.text import one_line, printable

PLACEHOLDER_NOTICE = "Gradescope needs a number, so it shows 0 for now. That is not your grade."
UNFINISHED_NOTICE = (
    "Grading was stopped before it finished, so only the points earned until then are counted. "
    "Tell the course staff."
)


def render(
    result: Result,
    options: Gradescope,
    *,
    finished: bool = True,
    explanations: Sequence[str] = (),
    leaderboard: Mapping[str, float] | None = None,
) -> str:
    """An unfinished report is written along the way, and stands only if the grader is killed.

    `explanations` say why the score is not the sum of the tests. Without a `leaderboard`, the
    result's own figures are ranked.
    """
    if result.score is None:
        body = _withheld(result)
    else:
        body = _graded(result, options, finished, explanations)
        figures = result.leaderboard if leaderboard is None else leaderboard
        if options.leaderboard and figures:
            body["leaderboard"] = [{"name": n, "value": round(v, 4)} for n, v in figures.items()]
    extra_data = {
        "format": 1,
        "status": result.status,
        "finished": finished,
        "held": result.score is None or bool(result.holds),
        "rubric_version": result.rubric_version,
        "corpus_fingerprint": result.corpus_fingerprint,
        "protections": result.protections,
    }
    # Gradescope's default for `output` renders HTML.
    as_text = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    report = body | as_text | {"stdout_visibility": "hidden", "extra_data": extra_data}
    return json.dumps(report, indent=1) + "\n"


def _withheld(result: Result) -> dict[str, Any]:
    """Always visible: a student whose upload was not graded must learn of it in time."""
    output = printable("\n".join([*outline.notices(result), PLACEHOLDER_NOTICE]))
    test = {"name": outline.headline(result), "status": "failed", "output": output}
    return {"score": 0, "output": output, "visibility": "visible", "tests": [test]}


def _graded(
    result: Result, options: Gradescope, finished: bool, explanations: Sequence[str]
) -> dict[str, Any]:
    feedback = max(options.scores, options.feedback, key=get_args(Visibility).index)
    tests, found = [], causes(result, free=True)
    for part_number, part in enumerate(outline.parts_of(result), 1):
        for number, function in enumerate(part.functions, 1):
            label = {
                "name": one_line(f"{part.name}: {function.name}"),
                "number": f"{part_number}.{number}",
            }
            tests += _tests(function, found, label, options.scores, feedback)
    # Gradescope hides its own total while any test is hidden, so it is also said here.
    lines = [outline.headline(result) if options.scores == "visible" else "Your work was received."]
    lines += [] if finished else [UNFINISHED_NOTICE]
    lines += explanations if options.scores == "visible" else []
    lines += outline.notices(result)
    if result.notes:
        notes = printable("\n".join(result.notes))
        tests.insert(0, {"name": "Notes", "number": "0", "output": notes, "visibility": feedback})
    if explanations:
        test = {"name": "Changes to your score", "output": printable("\n".join(explanations))}
        tests.insert(0, test | {"number": "0", "visibility": options.scores})
    if result.holds:
        test = {"name": "Not final", "output": printable("\n".join(outline.hold_reasons(result)))}
        tests.insert(0, test | {"number": "0", "status": "failed", "visibility": "visible"})
    return {"score": result.score, "output": printable("\n".join(lines)), "tests": tests}


def _tests(
    function: outline.Group,
    found: Sequence[Cause],
    label: dict[str, str],
    scores: Visibility,
    feedback: Visibility,
) -> list[dict[str, Any]]:
    test: dict[str, Any] = label | {"visibility": scores}
    test |= {"score": function.score, "max_score": function.max_score}
    if function.outcome == "needs_marking":
        return [test | {"status": "passed", "output": "Answered. Staff will mark it."}]
    if not function.missed:
        return [test | {"status": "passed"}]
    test["status"] = "failed"
    if feedback == scores:
        return [test | {"output": losses_text(function, found)}]
    later = {"name": f"{label['name']} (feedback)", "status": "failed", "visibility": feedback}
    return [
        test | {"output": function.verdict},
        label | later | {"output": losses_text(function, found)},
    ]
