"""What a release changes for those who have the one before it."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping

from pydantic import BaseModel

from autograder.authoring.release.wording import Wording, maximum_of
from autograder.common.names import bound_by, reached
from autograder.course.needs import uses_in_modules
from autograder.course.tasks import reference_source, short_name
from autograder.judge.cases.recording import collect
from autograder.storage import hash_of
from autograder.text import points

_MOST_NAMED = 12


class Grading(BaseModel):
    """By task: its points, and a hash of its checks and its reference. Students get this.

    `setting` is a hash of the limits and the corpus.
    """

    points: dict[str, float]
    checks: dict[str, str]
    setting: str

    @classmethod
    def of(cls, wording: Wording) -> "Grading":
        course, sources = wording.course, defaultdict[str, list[object]](list)
        code, uses = _reference_code(wording), uses_in_modules(course.assignment)
        for check in collect(course):
            used = reached(
                [check.blank.task, *sorted(check.uses)], lambda n: sorted(uses.get(n, ()))
            )
            sources[check.blank.task] += [*map(ast.unparse, check.code), *map(code.get, used)]
        for exercise in course.master.exercises:
            sources[exercise.id].append(exercise.test_source)
        for question in course.master.questions:
            sources[question.id].append(question.text)
        tasks = dict.fromkeys(check.task for check in wording.checks)
        corpus, rules = course.corpus, course.assignment.rules.model_dump()
        return cls(
            points={task: maximum_of(task, wording.checks) for task in tasks},
            checks={task: hash_of(sources.get(task, wording.facts))[:12] for task in tasks},
            setting=hash_of(
                course.settings.limits.model_dump(), corpus and corpus.fingerprint, rules
            )[:12],
        )


def changed_files(before: Mapping[str, str], now: Mapping[str, str]) -> Iterator[str]:
    """Each has a hash for each file."""
    groups = {
        "Changed for students": [n for n in now if before.get(n, now[n]) != now[n]],
        "New for students": [name for name in now if name not in before],
        "Gone for students": [name for name in before if name not in now],
    }
    yield from (f"{what}: {_some(names)}." for what, names in groups.items() if names)
    if not any(groups.values()):
        yield "No file changed for students."


def changed_grading(before: Grading | None, now: Grading) -> Iterator[str]:
    if before is None:
        yield "The earlier release did not record its checks, so they cannot be compared."
        return
    if before == now:
        yield "Nobody's work would be graded differently."
    if before.setting != now.setting:
        yield "Anybody's work may be graded differently: the limits, rules or corpus changed."
    both = [task for task in now.points if task in before.points]
    if names := [short_name(task) for task in both if before.checks[task] != now.checks[task]]:
        yield f"Work on these may be graded differently: {_some(names)}."
    moves = [
        f"{short_name(task)} {points(before.points[task])} -> {points(now.points[task])}"
        for task in both
        if before.points[task] != now.points[task]
    ]
    if moves:
        yield f"Work on these has other points: {_some(moves)}."
    if names := [short_name(task) for task in now.points if task not in both]:
        yield f"Work on the earlier release lacks these, and loses their points: {_some(names)}."
    if names := [short_name(task) for task in before.points if task not in both]:
        yield f"Work on these no longer counts: {_some(names)}."


def _reference_code(wording: Wording) -> dict[str, str]:
    """By `module.name`, without comments and docstrings."""
    found: dict[str, str] = {}
    for module in wording.assignment.modules:
        tree = ast.parse(reference_source(wording.assignment, f"{module}.py"))
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
                node.body = node.body[1:]
        found |= {f"{module}.{n}": ast.unparse(s) for s in tree.body for n in bound_by(s)}
    return found


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
