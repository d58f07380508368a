"""How much work a course sets. The counts are exact, and the hours are a guess."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from autograder.course.description import QUIZ, Assignment
from autograder.course.stubs import course_stub
from autograder.results import Check
from autograder.text import listed

# The least and the most minutes. Nobody has timed students, so these are only plausible.
_TO_START = (45, 120)
_FOR_A_STUB = (9, 22)
_FOR_A_NOTEBOOK_FUNCTION = (7, 15)
_FOR_AN_ANSWER = (8, 20)


@dataclass(frozen=True)
class Workload:
    stubs: int
    notebook_functions: int
    answers: int

    @classmethod
    def of(cls, assignment: Assignment, checks: Sequence[Check]) -> Self:
        stubs = "".join(course_stub(assignment, f"{name}.py") for name in assignment.modules)
        kinds = [assignment.kind_of(check.part) for check in checks if check.part != QUIZ]
        return cls(
            stubs.count("    raise NotImplementedError\n"),
            kinds.count("notebook"),
            kinds.count("written"),
        )

    @property
    def hours(self) -> str:
        counts = (1, self.stubs, self.notebook_functions, self.answers)
        ranges = (_TO_START, _FOR_A_STUB, _FOR_A_NOTEBOOK_FUNCTION, _FOR_AN_ANSWER)
        least, most = (
            max(1, round(sum(n * minutes for n, minutes in zip(counts, bound, strict=True)) / 60))
            for bound in zip(*ranges, strict=True)
        )
        return f"{least} to {most} hours"

    def for_students(self) -> str:
        return f"As a rough estimate, allow {self.hours}. Start early."

    def for_staff(self, rules: int) -> str:
        counts = {"stub": self.stubs, "notebook check": self.notebook_functions}
        counts |= {"written answer": self.answers, "rule": rules}
        work = listed([f"{n} {noun}{'' if n == 1 else 's'}" for noun, n in counts.items()])
        return (
            f"Students get {work}. "
            f"That may take {self.hours}: an estimate from these counts, never measured."
        )


def count_rules(release: Mapping[str, bytes]) -> int:
    """Those that the handout and the notebook state."""
    texts = (text for name, text in release.items() if name.endswith((".md", ".ipynb")))
    return len(set(re.findall(rb"- \*\*([A-Z]\d+)\*\* ", b"\n".join(texts))))
