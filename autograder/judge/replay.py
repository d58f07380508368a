"""For staff: checks of one submission, run again with nothing held back."""

from collections.abc import Mapping
from contextlib import closing

from autograder.errors import SetupError
from autograder.judge.grading import Judge, blank_checks
from autograder.judge.modules.grader import ModuleGrader
from autograder.judge.modules.slips import describe
from autograder.judge.notebook.answers import NotebookGrader
from autograder.judge.plugins import plugins_of
from autograder.results import Check
from autograder.sandbox.trusted.connection import Usage
from autograder.sandbox.trusted.session import Session
from autograder.submission import Submission

_MOST_ITEMS = 100_000


def replay(judge: Judge, submission: Submission, name: str) -> tuple[list[Check], str]:
    """The checks with this id or function, hidden inputs and all, and what the code printed."""
    course, files = judge.course, judge.files_for_workers(submission)
    known = blank_checks(course, judge.suite_checks)
    wanted = {check.id: check.part for check in known if name in (check.id, check.function)}
    if not wanted:
        raise SetupError(f"No check or function is named {name}. result.json lists them.")
    part, usage = next(iter(wanted.values())), Usage()
    is_notebook = course.assignment.kind_of(part) in ("notebook", "written")
    sandboxes = judge.sandboxes_that_count(submission)

    def new_session(files: Mapping[str, bytes]) -> Session:
        session = sandboxes.session("notebook" if is_notebook else "modules", files, None)
        session.usage = usage
        return session

    if is_notebook:
        (notebook := NotebookGrader(course, files, judge.notebook_rehearsal)).grade(
            new_session, reveal=True
        )
        checks = notebook.checks
    else:
        with new_session(files) as session, closing(ModuleGrader(course, session)) as grader:
            checks = _replay_modules(judge, grader, part)
    printed = (usage.printed + usage.warned).decode(errors="replace")
    return [check for check in checks if check.id in wanted], printed


def _replay_modules(judge: Judge, grader: ModuleGrader, part: str) -> list[Check]:
    files, usage = grader.session.files, grader.session.usage
    # Earlier modules run too, because their failures decide what is lent.
    for module in judge.course.assignment.modules:
        checks = grader.grade(own) if (own := judge.checks_of(module)) else []
        if module == part:
            for check, result in zip(judge.checks_of(module), checks, strict=True):
                if (failure := grader.failures.get(check)) and (failure.case.steps or check.key):
                    describe(judge.course, result, failure, files, _MOST_ITEMS)
            return checks
        usage.printed = usage.warned = b""
    return plugins_of(judge.course)[part].replay(grader)
