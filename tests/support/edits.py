"""Submissions that differ from the reference by a few lines."""

import textwrap

from autograder.reports.causes import causes
from autograder.submission import Submission
from tests.support.bundled import ASSIGNMENT, FOLDERS

REFERENCE = Submission.from_course_folder(FOLDERS.reference)
MODULES = ASSIGNMENT.modules


def edited(base=REFERENCE, files=None, **additions):
    """`base` with source added to the end of each named module, and with other `files`."""
    changed = {
        f"{module}.py": base.files[f"{module}.py"] + b"\n" + textwrap.dedent(source).encode()
        for module, source in additions.items()
    }
    others = {name: textwrap.dedent(text).encode() for name, text in (files or {}).items()}
    return Submission({**base.files, **changed, **others})


def replaced(module, old, new, base=REFERENCE):
    source = base.files[f"{module}.py"].decode()
    assert old in source
    return Submission({**base.files, f"{module}.py": source.replace(old, new, 1).encode()})


def checks_of(result, function):
    return [check for check in result.checks if check.function == function]


def losers(result, parts):
    """The functions that lost points in these parts."""
    assert result.status == "graded", result.problem
    return {c.function for c in result.checks if c.part in parts and c.score < c.max_score}


def causes_in(result, **options):
    """Without those of the parts that the test left out."""
    return [c for c in causes(result, **options) if c.slip.message != "This check was not run."]
