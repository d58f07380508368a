"""For staff: checks of one submission, run again with nothing held back."""

from autograder.errors import SetupError
from autograder.judge import accuracy, notebook, plugin
from autograder.judge.accidents import traceback
from autograder.judge.examiner import Examiner
from autograder.judge.grading import Judge
from autograder.judge.submission import Submission
from autograder.judge.tutor import describe
from autograder.results import Check

_MOST_ITEMS = 100_000


def replay(judge: Judge, submission: Submission, name: str) -> tuple[list[Check], str]:
    """The checks with this id or function, hidden inputs and all, and what the code printed."""
    known = (
        [c.blank for c in judge.suite_checks] + accuracy.blank_checks() + notebook.blank_checks()
    )
    wanted = {check.id: check.part for check in known if name in (check.id, check.function)}
    if not wanted:
        raise SetupError(f"No check or function is named {name}. result.json lists them.")
    part = next(iter(wanted.values()))
    is_notebook = part in ("notebook", "written")
    kind = "notebook" if is_notebook else "modules"
    with judge.sandboxes.session(kind, submission.files, None) as session:  # type: ignore[arg-type]
        if is_notebook:
            checks = notebook.grade_notebook(
                submission, session, judge.settings, reveal=True
            ).checks
        else:
            checks = _replay_modules(judge, Examiner(session, judge.settings.limits), part)
    printed = (session.ledger.printed + session.ledger.warned).decode(errors="replace")
    return [check for check in checks if check.id in wanted], printed


def _replay_modules(judge: Judge, examiner: Examiner, part: str) -> list[Check]:
    files, ledger = examiner.session.files, examiner.session.ledger
    # Earlier modules run too, because their failures decide what is lent.
    for module in plugin.MODULES:
        checks = examiner.examine(judge.checks_of(module))
        if module == part:
            for check, result in zip(judge.checks_of(module), checks, strict=True):
                if (failure := examiner.failures.get(check)) and failure.case.steps:
                    describe(result, failure, files, _MOST_ITEMS)
            return checks
        ledger.printed = ledger.warned = b""
    grade = judge.accuracy_judge.grade(examiner)
    for result in grade.checks:
        if result.id in grade.accidents:
            result.traceback = traceback(grade.accidents[result.id], files, trusted=True)
    return grade.checks
