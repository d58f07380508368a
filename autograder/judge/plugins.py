"""Parts that an assignment brings its own code for, such as accuracy thresholds.

All that a plugin has to show goes into the result, so reading one loads no plugin.
"""

import functools
import pkgutil
import runpy
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from autograder.course import Course
from autograder.course.settings import Settings
from autograder.results import Check, Result
from autograder.submission import Submission

if TYPE_CHECKING:  # It needs pandas.
    from autograder.judge.modules.grader import ModuleGrader


class Plugin(ABC):
    """One part of one course. Making it must be quick, and must not need the corpus.

    To read a file of an upload, name it in the description's `optional_files`.
    """

    def __init__(self, course: Course) -> None:
        self.course = course

    @property
    def corpus(self) -> Any:
        """A `Corpus`, or None if the assignment has none."""
        return self.course.corpus

    @property
    def settings(self) -> Settings:
        return self.course.settings

    @abstractmethod
    def blank_checks(self) -> list[Check]:
        """The part's checks, with no score."""

    @abstractmethod
    def score(self, grader: "ModuleGrader", result: Result) -> list[Check]:
        """Grade the part, after the modules. Figures and notes go straight into `result`.

        `result.measures` are ranked on leaderboards, highest first, under their keys as titles.
        What a student must not see before the deadline goes into `result.sealed`.
        """

    @abstractmethod
    def replay(self, grader: "ModuleGrader") -> list[Check]:
        """As `score`, for staff: nothing is held back."""

    def adapt_reference(self, reference: Submission) -> Submission:
        """The reference as it must be to earn this part on this corpus."""
        return reference

    def facts(self) -> dict[str, Any]:
        """Figures for the handout and the self-check, as plain JSON values."""
        return {}

    def handed_out(self) -> dict[str, str]:
        """More files for the release, as text by relative path."""
        return {}

    def inputs(self) -> str:
        """What its results depend on besides the rubric, seed, limits and corpus fingerprint."""
        return ""


def plugins_of(course: Course) -> dict[str, Plugin]:
    """Those that the course sets, by part name, in the description's order."""
    return {name: p for name, p in _loaded(course).items() if name in course.assignment.part_names}


def reference_for(course: Course) -> Submission:
    """The solution that earns every automatic point on this corpus."""
    return adapted(course, Submission.from_course_folder(course.assignment.folders.reference))


def adapted(course: Course, solution: Submission) -> Submission:
    for plugin in _loaded(course).values():
        solution = plugin.adapt_reference(solution)
    return solution


def facts(course: Course) -> dict[str, Any]:
    """Those of every plugin, even an omitted one: other parts' text may use them too."""
    return {key: value for p in _loaded(course).values() for key, value in p.facts().items()}


def handed_out(course: Course) -> dict[str, str]:
    return {
        name: text for p in plugins_of(course).values() for name, text in p.handed_out().items()
    }


def inputs(course: Course) -> dict[str, str]:
    """By part name. When one changes, that part must be graded again."""
    return {name: value for name, p in plugins_of(course).items() if (value := p.inputs())}


@functools.lru_cache(maxsize=4)
def _loaded(course: Course) -> dict[str, Plugin]:
    """All but the optional ones that are off."""
    assignment, plugins = course.assignment, {}
    off = set(assignment.optional) & assignment.omitted
    for part in assignment.described_parts:
        if part.plugin and part.name not in off:
            file, _, name = part.plugin.partition(":")
            if file.endswith(".py"):
                plugins[part.name] = runpy.run_path(str(assignment.folder / file))[name](course)
            else:
                plugins[part.name] = pkgutil.resolve_name(part.plugin)(course)
    return plugins
