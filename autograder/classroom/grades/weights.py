"""The one place where a course's `[points]`, `omit` and `given` reach a result."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from autograder.course.description import Scheme
from autograder.course.master import QUIZ_QUESTION
from autograder.results import Check, Result
from autograder.rounding import Points, rounded, total


def weighted(result: Result, assignment: Scheme) -> Result:
    """In this course's points, less what is omitted or given. It shares what is unchanged."""
    checks = weighted_checks(result.checks, assignment)
    idle = {c.part for c in result.checks} - {c.part for c in checks if c.max_score}
    holds = [hold for hold in result.holds if not hold.parts or set(hold.parts) - idle]
    copy = result.model_copy(update={"checks": checks, "holds": holds})
    copy.title, copy.parts = assignment.title, assignment.labels
    copy.written_answers = {
        q: text for q, text in copy.written_answers.items() if assignment.has(q)
    }
    if checks != result.checks:
        copy.max_score = total(check.max_score for check in checks)
        copy.score = None if result.score is None else total(check.score for check in checks)
    return copy


def weighted_checks(checks: Sequence[Check], assignment: Scheme) -> list[Check]:
    kept = [check for check in checks if assignment.counts(check.task)]
    if assignment.has_quiz and all(check.id != QUIZ_QUESTION.id for check in kept):
        waiting = {"outcome": "needs_marking", "message": "Staff will mark your quiz."}
        kept.append(QUIZ_QUESTION.blank_check().model_copy(update=waiting))
    parts: dict[str, dict[str, list[Check]]] = defaultdict(lambda: defaultdict(list))
    for check in kept if assignment.points else ():
        parts[check.part][check.task].append(check)
    maxima: dict[str, Points] = {}
    for part, tasks in parts.items():
        for task, points in _points_of_tasks(part, tasks, assignment.points).items():
            shares = _shared_out(points, [check.max_score for check in tasks[task]])
            maxima |= {check.id: share for check, share in zip(tasks[task], shares, strict=True)}
    return [_scaled(c, maxima[c.id]) if c.id in maxima else c for c in kept]


def _points_of_tasks(
    part: str, tasks: Mapping[str, list[Check]], points: Mapping[str, float]
) -> dict[str, float]:
    """Of those that the course reweights. A part's points go first to its tasks that have some."""
    fixed = {task: points[task] for task in tasks if task in points}
    others = [task for task in tasks if task not in fixed]
    if part not in points or not others:
        return fixed
    sizes = [sum(check.max_score for check in tasks[task]) for task in others]
    shares = _shared_out(max(0, points[part] - sum(fixed.values())), sizes)
    return fixed | dict(zip(others, shares, strict=True))


def _shared_out(points: float, sizes: Sequence[float]) -> list[Points]:
    """In proportion, as hundredths that add up exactly."""
    sizes = sizes if sum(sizes) else [1] * len(sizes)
    edges = [rounded(points * size / sum(sizes)) for size in accumulate(sizes, initial=0)]
    return [rounded(end - start) for start, end in pairwise(edges)]


def _scaled(check: Check, maximum: Points) -> Check:
    share = check.score / check.max_score if check.max_score else check.outcome == "passed"
    update: dict[str, object] = {"max_score": maximum, "score": rounded(share * maximum)}
    if check.outcome == "needs_marking" and not maximum:
        update |= {"outcome": "passed", "message": "This answer has no points, and is not marked."}
    return check.model_copy(update=update)
