"""Grades the course's own solutions in parallel, through the judge that grades students."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial

from tqdm import tqdm

from autograder.classroom.batch.jobs import Fault, Task, grade_all
from autograder.course import Course
from autograder.errors import SetupError
from autograder.judge.cases import recording
from autograder.judge.grading import Judge
from autograder.results import Check, Result
from autograder.submission import Submission

Graded = Mapping[str, Sequence[Check]]


@dataclass(frozen=True)
class Scope:
    """What to run. `function` leaves out its module's other functions.

    `draw` 0 has the course's own inputs for the modules, and each other number has different ones.
    """

    parts: Collection[str]
    function: str | None = None
    explain: bool = False
    draw: int = 0


@dataclass(frozen=True)
class Trial:
    name: str
    submission: Submission = field(repr=False)
    scope: Scope


@dataclass(frozen=True)
class TrialRunner:
    """`sample` is a number of known mistakes to try, in place of all."""

    course: Course
    jobs: int
    allow_unconfined: bool = False
    sample: int | None = None

    def run(self, trials: Sequence[Trial]) -> dict[str, list[Check]]:
        """The automatic checks that each trial ran, by its name."""
        scopes = {trial.name: trial.scope for trial in trials}
        tasks = (Task(trial.name, trial.submission) for trial in trials)
        checks, written = {}, self.course.assignment.parts_of_kind("written")
        with closing(grade_all(tasks, partial(_open_grader, self, scopes), self.jobs)) as outcomes:
            for task, outcome in tqdm(outcomes, total=len(trials), disable=None, leave=False):
                if isinstance(outcome, Fault) or outcome.status != "graded":
                    cause = outcome.cause if isinstance(outcome, Fault) else outcome.problem
                    raise SetupError(f"The grader failed on {task.student}: {cause}")
                parts = set(scopes[task.student].parts) - set(written)
                checks[task.student] = [check for check in outcome.checks if check.part in parts]
        return checks


def lost(checks: Sequence[Check]) -> list[Check]:
    return [check for check in checks if check.score < check.max_score]


def points_lost(checks: Sequence[Check]) -> float:
    return sum(check.max_score - check.score for check in checks)


class _ScopedGrader:
    def __init__(self, judge: Judge, scopes: Mapping[str, Scope]) -> None:
        self._judge, self._scopes = judge, scopes
        self._draws = {0: judge.suite_checks}

    def grade(self, submission: Submission, student: str) -> Result:
        scope = self._scopes[student]
        checks = self._drawn(scope.draw)
        narrowed = {check.blank.part for check in checks if check.function == scope.function}
        self._judge.suite_checks = [
            c
            for c in checks
            if c.blank.part not in narrowed or c.function == scope.function or c.key
        ]
        return self._judge.grade(submission, student, parts=scope.parts, explain=scope.explain)

    def _drawn(self, draw: int) -> list[recording.SuiteCheck]:
        if draw not in self._draws:
            seed = f"{self._judge.course.settings.seed} draw {draw}"
            self._draws[draw] = self._judge.draw_checks(seed)
        return self._draws[draw]


@contextmanager
def _open_grader(runner: TrialRunner, scopes: Mapping[str, Scope]) -> Iterator[_ScopedGrader]:
    with Judge(runner.course, runner.allow_unconfined, other_versions=False) as judge:
        yield _ScopedGrader(judge, scopes)
