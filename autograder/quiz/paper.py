"""A quiz as the class stores it, and as pages to print."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel

Kind = Literal["without", "variable", "count", "branch", "expression", "result"]
FEWEST_QUESTIONS = 3


class Asked(BaseModel, frozen=True):
    """`calls` are Python. With several, they are the choices A, B and C."""

    kind: Kind
    calls: tuple[str, ...]
    question: str
    answer: str


class Section(BaseModel):
    """Some of the student's code, which is all that runs, and the questions on it."""

    file: str
    lines: list[str]
    questions: list[Asked]


class Quiz(BaseModel):
    """`work` names the files that it was made from."""

    work: str = ""
    sections: list[Section] = []

    @property
    def size(self) -> int:
        return sum(len(section.questions) for section in self.sections)


class Sheet(NamedTuple):
    student: str
    name: str
    quiz: Quiz


def quiz_page(title: str, sheets: Sequence[Sheet], *, with_answers: bool) -> str:
    """Each student starts a new printed page."""
    from autograder.reports.html import templates  # Jinja is slow to load.

    page = templates.get_template("quiz.html")
    return page.render(title=title, sheets=sheets, with_answers=with_answers)
