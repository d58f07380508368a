"""Filling in the handout and the notebook, which are Jinja templates."""

import re
from functools import cached_property
from typing import Any

import jinja2

from autograder.authoring.release.sections import Sections
from autograder.authoring.release.workload import Workload
from autograder.classroom.grades.weights import weighted_checks
from autograder.common import versions
from autograder.course import Course
from autograder.course.description import part_of
from autograder.course.notebook import course_notebook
from autograder.course.rubric import rules_in
from autograder.course.settings import Late, Settings
from autograder.course.stubs import course_stub
from autograder.course.tasks import all_tasks, full_name, short_name
from autograder.errors import SetupError
from autograder.judge import plugins
from autograder.judge.grading import blank_checks
from autograder.results import Check
from autograder.rounding import Points, total
from autograder.text import listed, points

_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_FIGURE = re.compile(r"\b\d+ points?\b")
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class Wording:
    """What the texts of one release may say. `stated` keeps each points figure that they gave."""

    def __init__(self, course: Course) -> None:
        self.course, self.settings, self.assignment = course, course.settings, course.assignment
        self.corpus = course.corpus
        self.checks = weighted_checks(blank_checks(course), self.assignment)
        self.stated: dict[str, Points] = {}
        self._tasks = [*dict.fromkeys([*all_tasks(self.assignment), *self.assignment.questions])]

    @cached_property
    def facts(self) -> dict[str, Any]:
        return plugins.facts(self.course)

    @cached_property
    def workload(self) -> Workload:
        return Workload.of(self.assignment, self.checks)

    def points(self, name: str = "") -> Points:
        """Of a part or a task, or else of the whole assignment."""
        name = name and self._named(name)
        return self.stated.setdefault(name, maximum_of(name, self.checks))

    def worth(self, *names: str) -> str:
        value = total(map(self.points, names or [""]))
        return f"{points(value)} point{'' if value == 1 else 's'}"

    def fill(self, template: str, where: str) -> str:
        if figure := _FIGURE.search(_TAG.sub("...", template)):
            raise SetupError(
                f"{where} says {figure[0]!r}, which a course file could make untrue. "
                'Write {{ worth("NAME") }} for a part or function, or {{ worth() }} for the total.'
            )
        try:
            text = self._jinja.from_string(template).render()
        except (jinja2.TemplateError, ValueError) as error:
            raise SetupError(f"Fix the template in {where}: {error}") from error
        return re.sub(r"\n{3,}", "\n\n", text).strip()

    def value_of(self, expression: str) -> Any:
        return self._jinja.compile_expression(expression, undefined_to_none=False)()

    @cached_property
    def _jinja(self) -> jinja2.Environment:
        assignment, settings = self.assignment, self.settings
        cells = course_notebook(assignment)["cells"] if assignment.notebook else []
        jinja = jinja2.Environment(
            undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        jinja.filters |= {"literally": _literally, "counted": _counted, "listed": listed}
        jinja.globals |= {
            "title": assignment.title,
            "course_details": _course_details(settings),
            "workload": settings.assignment.workload or self.workload.for_students(),
            "assignment": assignment,
            "corpus": self.corpus,
            "facts": self.facts,
            "limits": settings.limits,
            "gradescope": settings.gradescope,
            "reveal": settings.assignment.reveal,
            "versions": versions.in_words(versions.installed()),
            "has": lambda *names: any(assignment.has(self._named(n)) for n in names),
            "counts": lambda *names: any(assignment.counts(self._named(n)) for n in names),
            "modules_to_do": list(filter(assignment.counts, assignment.modules)),
            "left_out": lambda part: self._tasks_of(part, lambda task: not assignment.counts(task)),
            "to_do": lambda part: self._tasks_of(part, assignment.counts),
            "given": lambda part: self._tasks_of(part, assignment.given.__contains__),
            "points": lambda *names: points(total(map(self.points, names))),
            "worth": self.worth,
            "total": points(self.points()),
            "rules_of": self._rules_of,
            "has_quiz": assignment.has_quiz,
            "shown": {cell["id"] for cell in cells}.__contains__,
            "sections": Sections(assignment, cells),
        }
        return jinja

    def _named(self, name: str) -> str:
        return full_name(name, self.assignment, self._tasks)

    def _rules_of(self, module: str) -> str:
        rules = rules_in(course_stub(self.assignment, f"{module}.py"))
        return "\n".join(f"- **{number}** {words}" for number, words in rules.items())

    def _tasks_of(self, part: str, is_wanted: Any) -> list[str]:
        return [short_name(t) for t in self._tasks if part_of(t) == part and is_wanted(t)]


def maximum_of(name: str, checks: list[Check]) -> Points:
    return total(c.max_score for c in checks if name in ("", c.part, c.task))


def _counted(things: list[Any], noun: str) -> str:
    count = len(things)
    return f"{_NUMBERS[count] if count < len(_NUMBERS) else count} {noun}{'s' * (count != 1)}"


def _literally(text: object) -> str:
    """Text from a corpus, which Markdown must not act on."""
    return re.sub(r"([!-+/:-@\[-`{-~])", r"\\\1", str(text))


def _course_details(settings: Settings) -> str:
    chosen, late = settings.assignment, settings.late
    paragraphs = [chosen.course and f"**{chosen.course}**", _late_policy(late) if late else ""]
    return "\n\n".join(filter(None, [*paragraphs, chosen.policy]))


def _late_policy(late: Late) -> str:
    due = late.deadline.astimezone(late.time_zone)
    text = f"**Due {due:%A} {due.day} {due:%B %Y at %H:%M}** (time zone {late.time_zone})."
    if late.percent_per_day and late.max_percent:
        limit = f", up to {late.max_percent:g}%" if late.max_percent < 100 else ""
        text += f" Late work loses {late.percent_per_day:g}% of the maximum"
        text += f" for each day or part of a day{limit}."
        if late.grace_minutes:
            text += f" Work handed in within {late.grace_minutes:g} minutes is not late."
    return text
