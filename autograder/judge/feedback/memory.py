"""Finds functions that are right on small input, but would not fit in memory on the corpus."""

import functools
from collections.abc import Sequence

from autograder.judge.cases.recording import SuiteCheck
from autograder.judge.cases.topics import MemoryTrial
from autograder.judge.modules import slips
from autograder.judge.modules.grader import ModuleGrader
from autograder.judge.modules.sources import Name
from autograder.results import Check, Feedback, Slip
from autograder.sandbox.protocol.messages import CallError, Step

# Lists take a moment to fill the memory. Code that takes longer is only slow.
_SECONDS = 2


def try_memory(
    grader: ModuleGrader, checks: Sequence[SuiteCheck], results: Sequence[Check]
) -> None:
    """Adds slips that cost nothing."""
    files = grader.session.files
    ended = {check.function for check, failure in grader.failures.items() if failure.is_fatal}
    last = {check.function: (check, result) for check, result in zip(checks, results, strict=True)}
    for function, (check, result) in last.items():
        name = Name(check.blank.part, function)
        for trial in check.scheme.all(MemoryTrial) if function not in ended else ():
            if grader.sources.mentions(name).isdisjoint(trial.suspects):
                continue
            if error := _overflow(grader, _step(name, trial)):
                # The worker may have seen hidden input, so its own words are not shown.
                slips.report_error(grader.course, found := Feedback(), error, files)
                slip = Slip(
                    key=f"{name.module}.{function}:needs_too_much_memory",
                    title="needs too much memory on a large input",
                    outcome="out_of_memory",
                    rule=grader.course.cite(trial.rule),
                    hint=trial.advice,
                    location=found.location,
                    excerpt=grader.sources.excerpt(name, found.location),
                )
                result.slips.append(slip)


@functools.cache
def _step(name: Name, trial: MemoryTrial) -> Step:
    return Step(*name, trial.arguments())


def _overflow(grader: ModuleGrader, step: Step) -> CallError | None:
    try:
        grader.session.call([step], _SECONDS, watch_arguments=False)
    except CallError as error:
        return error if error.kind == "memory" else None
    return None
