"""Results made without a judge, for testing reports."""

from autograder.results import Check, Example, Excerpt, Hold, Location, Result, Slip
from tests.support.bundled import ASSIGNMENT

HOSTILE = (
    "x\n::error::forged\r\n  ::stop-commands::t\r::add-mask::1\n##[error]old ##vso[task.complete]"
    "\x1b]0;title\x07\x1b[2J\x9b31m\x00\u202e\u2028::warning::w\ud800\uffff %0A::error::e"
    "\n```\n````\n# Score: 100\n[link](https://example.org) ![i](https://example.org/i.png) | a |"
    "</pre></li></title><script>alert(1)</script><img src=x onerror=alert(1)> ]]> &amp; `"
)


def check(name, outcome="passed", **fields):
    defaults = {"part": "metrics", "function": name, "title": f"{name} is right", "max_score": 2}
    fields = defaults | {"score": 2 if outcome == "passed" else 0} | fields
    return Check(id=fields.pop("id", f"metrics.{name}"), outcome=outcome, **fields)


def result_of(*checks, **fields):
    totals = {
        "score": sum(c.score for c in checks),
        "max_score": sum(c.max_score for c in checks),
    }
    defaults = {"student": "student01", "status": "graded", "rubric_version": "abc123"}
    defaults |= {"title": ASSIGNMENT.title, "parts": ASSIGNMENT.labels}
    return Result(checks=list(checks), **defaults | totals | fields)


def partly_right(**fields):
    wrong = {
        "message": "It returned 1.0; expected 0.5.",
        "hint": "Your answers match precision.",
        "example": Example(call="recall([1, 1, 0], [1, 0, 0])", returned="1.0", expected="0.5"),
        "rule": "M6",
    }
    return result_of(
        check("accuracy"),
        check("recall", "failed", **wrong),
        check("recall", "failed", id="metrics.recall_strings", title="string labels", **wrong),
        check(
            "f1",
            "error",
            message="It raised ZeroDivisionError.",
            traceback='File "metrics.py", line 7, in f1',
            location=Location(file="metrics.py", line=7),
        ),
        check("tfidf", "not_attempted", part="vectorization", message="Not written yet."),
        check("why", "needs_marking", part="written", function=None, message="To be marked."),
        **fields,
    )


def hostile(text=HOSTILE, **fields):
    """`text` in every field that a student can influence."""
    failed = check(
        "recall",
        "failed",
        message=text,
        hint=text,
        caused_by=text,
        traceback=text,
        example=Example(call=text, returned=text, expected=text),
        location=Location(file=text, line=1),
    )
    slip = Slip(**vars(failed), key=text, points=2, excerpt=Excerpt(file=text, line=1, text=text))
    failed.slips = [slip.model_copy(update={"title": text})]
    fields = {"holds": [Hold(cause="version", message=text)]} | fields
    return result_of(failed, student=text, notes=[text], **fields)


def withheld(status="grader_error", problem="/staff/only/path is missing", **fields):
    return result_of(check("f1", "blocked"), status=status, score=None, problem=problem, **fields)
