"""An environment of staff's own. It counts only once the reference has passed in it, confined."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.common import versions
from autograder.course import Course
from autograder.errors import SetupError
from autograder.judge.grading import Judge
from autograder.judge.plugins import reference_for
from autograder.judge.versions import building, environments
from autograder.judge.versions.environments import Environment
from autograder.judge.versions.recipes import PYTHONS, recipe_for


def add(
    course: Course,
    name: str,
    *,
    python: str | None = None,
    requirements: Sequence[str] = (),
    existing: Path | None = None,
    parent: Path | None = None,
    allow_unconfined: bool = False,
) -> Environment:
    """`python` is a version. With an `existing` interpreter, nothing is built."""
    _check(name, python, requirements, existing)
    if existing:
        found = building.versions_in(existing.absolute())
        environment = Environment(name=name, python=existing.absolute(), versions=found)
    else:
        folder = (parent or environments.home()).resolve() / name
        if folder.exists():
            raise SetupError(
                f"{folder} is in the way. Delete it, or choose another name or --folder."
            )
        # Our own pins for Colab would clash with newer ones that staff give.
        usual = recipe_for("" if requirements and name == "colab" else name, course.assignment)
        recipe = replace(
            usual,
            name=name,
            python=python or PYTHONS.get(name, usual.python),
            requirements=(*usual.requirements, *requirements),
        )
        environment = environments.build(recipe, folder)
    try:
        _try_the_reference(course, environment, allow_unconfined)
    except BaseException:
        if environment.folder:
            shutil.rmtree(environment.folder, ignore_errors=True)
        raise
    environments.save([*environments.added(), environment])
    return environment


def _check(
    name: str, python: str | None, requirements: Sequence[str], existing: Path | None
) -> None:
    if any(environment.name == name for environment in environments.added()):
        raise SetupError(
            f"{name} is already added. To build it again, first run "
            f"`autograder environment remove {name}`."
        )
    if existing and requirements:
        raise SetupError("Nothing is installed in an --existing Python. Leave out --with.")
    if name not in PYTHONS and not (python or requirements or existing):
        raise SetupError(
            f"Say what {name} holds, such as --python 3.13 or --with 'numpy==2.1.*'. "
            "Only `oldest`, `newest` and `colab` need no more."
        )
    if python and versions.series(python) < versions.series(PYTHONS["oldest"]):
        raise SetupError(f"--python takes a version, from {PYTHONS['oldest']} on, such as 3.13.")


def _try_the_reference(course: Course, environment: Environment, allow_unconfined: bool) -> None:
    if described := course.assignment.corpus:
        course = course.with_data(described.practice)
        if not course.settings.data:
            return  # No check can be drawn. Its protections are still compared before each use.
    with Judge(course, allow_unconfined) as judge:
        result = judge.grade_in(environment, reference_for(course))
    for check in result.checks:
        # A part for extra credit may be out of the reference's reach, so only errors count there.
        is_out_of_reach = check.outcome == "failed" and result.kind_of(check.part) == "plugin"
        if check.outcome not in ("passed", "needs_marking") and not is_out_of_reach:
            raise SetupError(
                f"The reference fails with {versions.in_words(environment.versions)}, so the "
                f"environment was not added. {check.id}: {check.message}"
            )
