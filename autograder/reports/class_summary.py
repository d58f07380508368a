"""The plain records from which the class page is made."""

import shlex
from collections import defaultdict
from dataclasses import dataclass, field

from autograder.results import Outcome
from autograder.rounding import Points
from autograder.text import clip, one_line

NAMES_IN_BRIEF = 8


@dataclass(frozen=True)
class StudentRow:
    """`parts` gives each part's score and maximum. `measures` are ranked, highest first."""

    id: str
    name: str
    score: Points | None
    held_because: str | None
    parts: dict[str, tuple[Points, Points]]
    baseline_accuracy: float | None
    final_accuracy: float | None
    notes: list[str]
    measures: dict[str, float] = field(default_factory=dict)


@dataclass
class Concern:
    """People with one kind of trouble, by its detail. Those with no submission are plain text."""

    title: str
    advice: str
    urgent: bool
    cases: dict[str, list[StudentRow | str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, who: StudentRow | str, detail: str = "") -> None:
        self.cases[detail].append(who)

    @property
    def names(self) -> list[str]:
        everyone = (who for people in self.cases.values() for who in people)
        return list(dict.fromkeys(who if isinstance(who, str) else who.id for who in everyone))


@dataclass
class FunctionTally:
    passed: int = 0
    failed: int = 0
    untried: int = 0

    def count(self, outcome: Outcome) -> None:
        if outcome == "passed":
            self.passed += 1
        elif outcome in ("not_attempted", "blocked"):
            self.untried += 1
        else:
            self.failed += 1

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.untried


@dataclass
class CauseTally:
    """One cause of lost points. `points` are those that it cost the whole class."""

    function: str
    hint: str
    students: list[StudentRow] = field(default_factory=list)
    title: str = ""
    points: float = 0


@dataclass(frozen=True)
class Regrade:
    """A score that a regrade changed. `checks` has each check's id, old points and new points."""

    student: StudentRow
    before: Points
    after: Points
    causes: list[str]
    checks: list[tuple[str, Points | None, Points | None]]


@dataclass
class ClassSummary:
    """`functions` is keyed by part and then by function."""

    out: str
    corpus: str = ""
    practice_corpus: bool = False
    max_score: Points = 0
    unmarked_answers: int = 0
    has_unread_marks: bool = False
    students: list[StudentRow] = field(default_factory=list)
    concerns: list[Concern] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    functions: dict[str, dict[str, FunctionTally]] = field(default_factory=dict)
    mistakes: dict[object, CauseTally] = field(default_factory=dict)
    identical: list[list[StudentRow]] = field(default_factory=list)
    moves: list[Regrade] = field(default_factory=list)
    title: str = ""
    marked_parts: tuple[str, ...] = ()

    @property
    def final_count(self) -> int:
        return sum(not student.held_because for student in self.students)

    @property
    def next_step(self) -> tuple[str, str]:
        """What to do, and the command for it."""
        out = shlex.quote(self.out)
        if self.has_unread_marks:
            todo = "marking.csv has been edited, so it was left as it is. Read it in:"
            return todo, f"autograder marks {out}"
        if self.unmarked_answers:
            todo = (
                f"Written answers to mark: {self.unmarked_answers}. Use marking.csv, or the desk:"
            )
        elif self.final_count < len(self.students):
            todo = "Some grades wait for your decision. Open the desk:"
        else:
            todo = "Nothing is left to mark. Make both uploads, and again after any change:"
            return todo, f"autograder gradebook {out} EXPORT.csv && autograder handback {out}"
        return todo, f"autograder serve {out}"

    def in_brief(self) -> list[str]:
        """Lines for the terminal."""
        lines = [f"Students with a final total: {self.final_count} of {len(self.students)}."]
        for concern in self.concerns:
            names = [clip(one_line(name), 60) for name in concern.names]
            shown = ", ".join(names[:NAMES_IN_BRIEF]) + ", ..." * (len(names) > NAMES_IN_BRIEF)
            lines.append(f"{concern.title} ({len(names)}): {shown}")
        if self.identical:
            lines.append(f"Sets of identical submissions: {len(self.identical)}.")
        return [*lines, *map(one_line, self.notices), " ".join(self.next_step)]
