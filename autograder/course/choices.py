"""Applying a course file's choices to an assignment. A choice that cannot work is a ValueError."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence

from autograder.course.description import Assignment, part_of
from autograder.course.needs import needs_of_tasks
from autograder.course.settings import Settings
from autograder.course.tasks import (
    SOLUTION,
    all_tasks,
    full_name,
    master_document,
    reference_source,
    short_name,
)
from autograder.rounding import total


def apply_choices(assignment: Assignment, settings: Settings) -> Assignment:
    chosen = settings.assignment
    assignment = assignment.model_copy(update={"title": chosen.title or assignment.title})
    if not any([chosen.omit, chosen.given, chosen.include, settings.points, settings.questions]):
        return assignment

    written = assignment.part_of_kind("written")
    if settings.questions and not written:
        raise ValueError("questions: this assignment has no written part")
    questions = {f"{written}.{name}": text for name, text in settings.questions.items()}
    assignment = assignment.model_copy(update={"questions": questions})
    described = all_tasks(assignment)
    tasks = list(dict.fromkeys([*described, *questions]))

    def named(setting: str, typed: Iterable[str]) -> list[str]:
        try:
            return [full_name(name, assignment, tasks) for name in typed]
        except ValueError as error:
            raise ValueError(f"{setting}: {error}") from None

    omit, given = named("omit", chosen.omit), named("given", chosen.given)
    included = named("include", chosen.include)
    _check_questions(assignment, described, omit)
    if both := [name for name in omit if name in given or name in included]:
        raise ValueError(f"{both[0]} is under omit, and also under given or include. Keep one")
    points = dict(zip(named("points", settings.points), settings.points.values(), strict=True))
    wanted = {*included, *questions, *(name for name, value in points.items() if value)}
    if wanted.intersection(assignment.optional):  # One optional thing may bring another.
        needs = needs_of_tasks(assignment)
        wanted |= {needed for name in wanted - set(questions) for needed in needs.get(name, ())}
    omit += [name for name in assignment.optional if name not in wanted]
    assignment = assignment.without(*_spread(omit, given, tasks))
    _check_given(assignment)
    if chosen.omit:
        _check_needs(assignment, tasks)

    if len(points) < len(settings.points):
        raise ValueError("points: two lines name the same thing. Keep one")
    for task, question in questions.items():
        if (
            question.points is not None
            and points.setdefault(task, question.points) != question.points
        ):
            raise ValueError(f"points: {task} has other points under [questions]. Keep one")
    _check_points(assignment, points, tasks)
    return assignment.model_copy(update={"points": assignment.points | points})


def _spread(
    omit: Collection[str], given: Collection[str], tasks: Sequence[str]
) -> tuple[set[str], set[str]]:
    """Name both a whole part and each of its tasks. A task's own setting beats its part's."""
    omitted = {t for t in tasks if t in omit or (part_of(t) in omit and t not in given)}
    written = {t for t in tasks if t in given or (part_of(t) in given and t not in omit)}
    for part in {*map(part_of, [*tasks, *omit, *given])}:
        own = {task for task in tasks if part_of(task) == part}
        if own <= omitted and (own or part in omit):
            omitted.add(part)
        elif own <= omitted | written and (own or part in given):
            written.add(part)
    return omitted, written


def _check_questions(assignment: Assignment, described: list[str], omit: list[str]) -> None:
    taken = {cell["id"].removesuffix("_prompt") for cell in master_document(assignment)["cells"]}
    taken |= {part.name for part in assignment.described_parts}
    for task, question in assignment.questions.items():
        where = f"questions.{short_name(task)}"
        if task in omit or part_of(task) in omit:
            raise ValueError(
                f"{where}: omit leaves this question out. To keep only your own questions, "
                "omit the others by name"
            )
        if task not in described and short_name(task) in taken:
            raise ValueError(f"{where}: the assignment uses this name. Choose another")
        if task not in described and question.points is None:
            raise ValueError(f"{where}: a new question needs points")


def _check_given(assignment: Assignment) -> None:
    for name in sorted(assignment.given):
        if assignment.kind_of(part_of(name)) not in ("module", "notebook"):
            raise ValueError(f"given: {name} is not a function. Use omit to leave it out")
    for module in {part_of(name) for name in assignment.given} & set(assignment.modules):
        if not SOLUTION.search(reference_source(assignment, f"{module}.py")):
            raise ValueError(
                f"given: {module}.py has no solution markers, so edit its stub instead"
            )
    had_modules = any(part.kind == "module" for part in assignment.described_parts)
    if (had_modules and not assignment.modules) or not any(
        map(assignment.counts, assignment.part_names)
    ):
        raise ValueError("omit and given leave nothing to grade. Keep at least one module")


def _check_needs(assignment: Assignment, tasks: Sequence[str]) -> None:
    lacking = {
        name: missing
        for name, needed in needs_of_tasks(assignment).items()
        if assignment.has(name) and (missing := {n for n in needed if not assignment.has(n)})
    }
    # A part's own needs are those of each of its tasks too.
    lacking = {n: m for n, m in lacking.items() if not any(part_of(t) == n for t in tasks)}
    if not lacking:
        return
    wanted = set().union(*lacking.values())

    def as_typed(names: Iterable[str]) -> list[str]:
        short = [*map(short_name, tasks), *(part.name for part in assignment.described_parts)]
        return sorted(short_name(n) if short.count(short_name(n)) == 1 else n for n in names)

    lines = [f"{name} needs {', '.join(as_typed(missing))}" for name, missing in lacking.items()]
    drop = f"add these to omit: {json.dumps(as_typed(lacking))}"
    if all(assignment.kind_of(part_of(name)) in ("module", "notebook") for name in wanted):
        advice = (
            f"Hand those out already written: given = {json.dumps(as_typed(wanted))}. Or {drop}"
        )
    else:
        advice = f"Keep those, or {drop}"
    waive = "To waive work that students already have, give it 0 under [points] instead"
    raise ValueError(
        "\n    ".join(["omit leaves out what other work needs:", *lines, advice, waive])
    )


def _check_points(assignment: Assignment, points: Mapping[str, float], tasks: list[str]) -> None:
    for name, value in points.items():
        if value and not assignment.counts(name):
            raise ValueError(f"points: {name} is omitted or given, so it can have none")
        own = [task for task in tasks if task != name == part_of(task) and assignment.counts(task)]
        fixed = total(points.get(task, 0) for task in own)
        if own and (fixed > value or (fixed < value and all(task in points for task in own))):
            raise ValueError(f"points: {name} is {value:g}, but its own lines add up to {fixed:g}")
