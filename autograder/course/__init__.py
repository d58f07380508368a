"""A course: one assignment, as one course file sets it, with its corpus."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from autograder import paths
from autograder.common.uploads.layout import Layout
from autograder.course.choices import apply_choices
from autograder.course.description import DEFAULT_FOLDER, Assignment, read_description
from autograder.course.layout import layout_of
from autograder.course.master import Master
from autograder.course.rubric import rubric_version, rules_in
from autograder.course.settings import Settings, default_course_file, read_settings
from autograder.course.stubs import course_stub
from autograder.course.tasks import graded_separately, usual_form
from autograder.errors import SetupError
from autograder.seeds import is_placeholder, new_seed

if TYPE_CHECKING:  # It needs pandas, which most commands can do without.
    from autograder.corpus.loading import Corpus


@dataclass(frozen=True, eq=False)
class Course:
    """All that grading depends on, besides the work. What follows from it is worked out once."""

    settings: Settings
    assignment: Assignment

    def with_settings(self, **changes: Any) -> Self:
        """For settings that leave the assignment as it is, such as the limits."""
        return replace(self, settings=self.settings.model_copy(update=changes))

    def with_data(
        self, data: Path | None, text_column: str | None = None, label_column: str | None = None
    ) -> Self:
        """What is given here wins over the course file, whose columns are for its own corpus."""
        own = self.settings
        if data and data.resolve() != own.data:
            return self.with_settings(
                data=data.resolve(), text_column=text_column, label_column=label_column
            )
        if not (text_column or label_column):
            return self
        return self.with_settings(
            text_column=text_column or own.text_column,
            label_column=label_column or own.label_column,
        )

    @cached_property
    def corpus(self) -> "Corpus | None":
        """None if the assignment has none. Raises SetupError if it cannot be read."""
        own, described = self.settings, self.assignment.corpus
        if described is None:
            if own.data:
                raise SetupError(
                    f"{self.assignment.title} has no corpus. Leave out `data` and --data."
                )
            return None
        if own.data is None:
            raise SetupError(
                f'Name the corpus: write data = "data/sst2" at the top of {own.path}, or give '
                "--data. `autograder data` puts one in place."
            )
        from autograder.corpus.loading import load_corpus

        columns = own.text_column, own.label_column
        return load_corpus(own.data, *columns, label_names=described.label_columns)

    @cached_property
    def master(self) -> Master:
        return Master(self.assignment)

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.assignment, self.master.outline)

    @cached_property
    def rules(self) -> dict[str, str]:
        """Those of the students' pages and of the stubs' docstrings, by their numbers."""
        whole = self.assignment.without(())
        texts = [page.read_text(encoding="utf-8") for page in whole.pages]
        texts += [course_stub(whole, f"{module}.py") for module in whole.modules]
        return rules_in("\n\n".join(texts))

    def cite(self, rule: str) -> str:
        if not rule:
            return ""
        if rule not in self.rules:
            if in_the_notebook := self.master.cite(rule):
                return in_the_notebook
            raise SetupError(f"{self.assignment.handout} has no line that starts '- **{rule}**'.")
        return f"{rule}: {self.rules[rule]}"

    @cached_property
    def graded_tasks(self) -> list[str]:
        """The parts, and the notebook's tasks, that the judge looks at."""
        return graded_separately(self.assignment)

    @cached_property
    def usual_tasks(self) -> list[str]:
        """The same, for a course file with no choices."""
        return graded_separately(usual_form(self.assignment))

    @cached_property
    def rubric_version(self) -> str:
        unusual = self.graded_tasks if self.graded_tasks != self.usual_tasks else None
        return rubric_version(self.assignment, self.rules, unusual)


def load_course(path: Path | None = None, *, for_grading: bool = True) -> Course:
    """A class that was graded with a seed that is no secret still opens, unless `for_grading`."""
    settings = read_settings(path or default_course_file())
    if for_grading:
        require_secret_seed(settings)
    described = read_description(settings.assignment.folder or DEFAULT_FOLDER)
    try:
        return Course(settings, apply_choices(described, settings))
    except ValueError as error:
        raise SetupError(f"Fix the course file {settings.path}:\n  {error}") from error


def require_secret_seed(settings: Settings) -> None:
    if is_placeholder(settings.seed):
        raise SetupError(
            f"Fix the course file {settings.path}:\n"
            "  seed: it is empty or a placeholder, so students could work out the hidden inputs.\n"
            f'  Write this line in its place, and keep it secret: seed = "{new_seed()}"\n'
            "  A class that is already graded still opens for marking and export. With the new "
            "seed, `batch` grades it again and keeps all marks and overrides."
        )


def practice_course() -> Course:
    """The bundled assignment with no choices, on the practice corpus. Its seed is no secret."""
    return Course(Settings(seed=0, data=paths.PRACTICE_CORPUS), read_description(DEFAULT_FOLDER))
