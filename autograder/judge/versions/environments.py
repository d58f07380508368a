"""The environments on this machine: those that are built on first need, and those staff added."""

import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import platformdirs
from filelock import FileLock
from pydantic import BaseModel

from autograder import paths
from autograder.common import versions
from autograder.course import Course
from autograder.errors import SetupError
from autograder.judge.versions import building
from autograder.judge.versions.recipes import Recipe, recipe_for
from autograder.storage import hash_of, load_json, save_json

FOLDER_VARIABLE = "AUTOGRADER_ENVIRONMENTS"
# Written last, so that a build which was cut off is made again.
_BUILT = "environment.json"


class Environment(BaseModel, frozen=True):
    """`folder` is set if the grader built the environment, and so may delete it."""

    name: str
    python: Path
    versions: dict[str, str]
    folder: Path | None = None

    @property
    def title(self) -> str:
        return f"{self.name}: {versions.in_words(self.versions)}"

    @property
    def package_folders(self) -> list[Path]:
        return list(self.python.parents[1].glob("lib/python*/site-packages"))

    def provide(self) -> Self:
        """Itself, if it is unchanged: a result must name the versions that it was graded with."""
        if not self.python.exists() or building.versions_in(self.python) != self.versions:
            raise SetupError(
                f"The environment {self.name} was changed or deleted ({self.python}). Run "
                f"`autograder environment remove {self.name}`, and add it again."
            )
        return self


@dataclass(frozen=True)
class Standard:
    """One of the environments that a course allows. It is built when first needed, and kept."""

    recipe: Recipe

    @property
    def name(self) -> str:
        return self.recipe.name

    @property
    def versions(self) -> Mapping[str, str]:
        return self.recipe.versions

    @property
    def folder(self) -> Path:
        return home() / f"{self.name}-{hash_of(self.recipe.python, self.recipe.requirements)[:8]}"

    @property
    def title(self) -> str:
        built = self.built()
        return built.title if built else f"{self.name}: not built yet"

    def built(self) -> Environment | None:
        with suppress(OSError, SetupError):
            return load_json(self.folder / _BUILT, Environment).provide()
        return None

    def provide(self) -> Environment:
        if built := self.built():
            return built
        try:
            _make_home()
            with FileLock(self.folder.with_suffix(".lock")):  # Another job may be building it.
                if not (built := self.built()):
                    shutil.rmtree(self.folder, ignore_errors=True)
                    built = build(self.recipe, self.folder)
                    save_json(self.folder / _BUILT, built)
                return built
        except OSError as error:
            raise SetupError(f"{error}. Set {FOLDER_VARIABLE} to another folder.") from error


Offer = Standard | Environment


class _Added(BaseModel):
    format: Literal[1] = 1
    environments: list[Environment]


def offered(course: Course) -> list[Offer]:
    """One that staff added takes the place of the standard one of its name."""
    recipes = (recipe_for(name, course.assignment) for name in course.settings.environments)
    offers: list[Offer] = [*map(Standard, recipes), *added()]
    return list({offer.name: offer for offer in offers}.values())


def build(recipe: Recipe, folder: Path) -> Environment:
    def say(step: str) -> None:
        print(f"Environment {recipe.name}: {step}", file=sys.stderr, flush=True)

    say("building it, once. This may take a few minutes.")
    try:
        python = building.build(folder, recipe.python, recipe.requirements, say)
        found = building.versions_in(python)
    except BaseException:
        say("it could not be built.")
        shutil.rmtree(folder, ignore_errors=True)
        raise
    say(f"ready, with {versions.in_words(found)}")
    return Environment(name=recipe.name, python=python, versions=found, folder=folder)


def home() -> Path:
    """Not the grader's own folder, which is closed to workers. Nor is root's home open to them."""
    usual = platformdirs.site_data_path if os.geteuid() == 0 else platformdirs.user_data_path
    return Path(os.environ.get(FOLDER_VARIABLE) or usual("autograder-environments")).resolve()


def package_folders() -> list[Path]:
    built = home().glob("*/venv/lib/python*/site-packages")
    return [*built, *(folder for each in added() for folder in each.package_folders)]


def added() -> list[Environment]:
    try:
        return load_json(_list_file(), _Added).environments
    except FileNotFoundError:
        return []


def save(environments: Iterable[Environment]) -> None:
    save_json(_list_file(), _Added(environments=sorted(environments, key=lambda each: each.name)))


def remove(name: str) -> None:
    known = {environment.name: environment for environment in added()}
    folders = [path.parent for path in home().glob(f"*/{_BUILT}")]
    folders = [folder for folder in folders if folder.name.rpartition("-")[0] == name]
    if name not in known and not folders:
        raise SetupError(f"No environment is named {name}. `autograder environment` lists them.")
    if gone := known.pop(name, None):
        save(known.values())
        folders = list(filter(None, [gone.folder]))
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def fingerprint(course: Course) -> str:
    """Changes with the grader's own versions and with what is offered, but not with a build."""
    offers = [(offer.name, dict(offer.versions)) for offer in offered(course)]
    return hash_of(versions.installed(), offers)[:12]


def _make_home() -> None:
    if not home().exists():
        home().mkdir(parents=True, exist_ok=True)
        home().chmod(0o755)


def _list_file() -> Path:
    return paths.home() / "environments.json"
