"""The one view of a class, for the commands, the class page and the desk."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from autograder.classroom.grades.findings import Findings, SharedCause
from autograder.classroom.grades.questions import OpenQuestion
from autograder.classroom.grades.state import ClassState
from autograder.classroom.grades.totals import Standing
from autograder.classroom.grades.variants import doubt_on, is_own_id
from autograder.classroom.store.values import EVERYONE
from autograder.classroom.wording import QUESTIONS, command_for, evidence_of, label_of, some_of
from autograder.text import clip

MAX_DETAIL_CHARACTERS = 4000
# What is worth a look, and holds up no grade: a title, and what to do.
NOTICES = {
    "warning": ("A warning from the download", "Look before you return the grade."),
    "changed": ("An answer changed after marking", "It comes back with the earlier mark."),
    "same id": ("The same id was typed for a case", "One may be a copy. Read both answers."),
    "joined": ("Put together from several uploads", "Each file is from the latest that has it."),
    "extension": ("An extension for nobody who submitted", "Check the spelling."),
    "missing": ("On the roster, with no submission", "Their grades are left as they are."),
    "zero": ("No automatic points", "Was the right work handed in?"),
    "blocked": ("A whole part could not be checked", "A file may be missing."),
    "limit": ("Out of time or memory", "It cost only the functions named."),
    "group": ("Perhaps a group's work", "A roster with a Group column can give its members."),
    "name": ("Matched to the roster by name alone", "Check that these are right."),
}


@dataclass
class Case:
    """Those who have the same trouble. An answer to the `question` is about `student`."""

    detail: str
    question: OpenQuestion | None = None
    student: str = EVERYONE
    people: list[str] = field(default_factory=list)

    def commands(self, out: str) -> list[tuple[str, str]]:
        """Each answer's label, and the command that gives it."""
        if (question := self.question) is None:
            return []
        return [
            (label_of(question, reply), command_for(question, reply, out, self.student))
            for reply in question.replies
        ]


@dataclass
class Concern:
    """One kind of open question, or of notice."""

    kind: str
    title: str
    advice: str
    cases: list[Case]

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(who for case in self.cases for who in case.people))


class ClassView:
    def __init__(self, state: ClassState) -> None:
        self.state, self.standings = state, {s.student.id: s for s in state.standings}

    @property
    def final_count(self) -> int:
        return sum(not standing.questions for standing in self.standings.values())

    @property
    def max_score(self) -> float:
        return max((standing.max_score for standing in self.standings.values()), default=0)

    @property
    def scores(self) -> list[float]:
        return [s.score for s in self.standings.values() if s.score is not None]

    @cached_property
    def answers_to_mark(self) -> int:
        questions = (q for standing in self.standings.values() for q in standing.questions)
        return sum(len(question.evidence) for question in questions if question.kind == "marks")

    @cached_property
    def questions(self) -> list[Concern]:
        """Every open question but the marks. One that students share is there once."""
        return concerns_of(list(self.standings.values()))

    @cached_property
    def notices(self) -> list[Concern]:
        cases: dict[str, dict[str, Case]] = defaultdict(dict)
        for kind, who, detail in self._notices():
            cases[kind].setdefault(detail, Case(detail)).people.append(who)
        return [Concern(k, *NOTICES[k], list(cases[k].values())) for k in NOTICES if k in cases]

    @cached_property
    def causes(self) -> list[SharedCause]:
        """The commonest first."""
        shared: dict[str, SharedCause] = {}
        for student, found in self.findings.items():
            for own in found.causes:
                if own.key not in shared:
                    shared[own.key] = SharedCause(own.key, own.title, own.hint, own.was_run, 0)
                shared[own.key].students.append(student)
                shared[own.key].points += own.points
        return sorted(shared.values(), key=lambda cause: (-len(cause.students), -cause.points))

    @cached_property
    def functions(self) -> dict[str, dict[str, Counter[str]]]:
        """By part and function, how many `passed`, `failed` or left it `untried`."""
        tallies: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        for found in self.findings.values():
            for (part, name), outcome in found.functions.items():
                tallies[part][name][outcome] += 1
        return tallies

    @cached_property
    def identical(self) -> list[list[str]]:
        """Notebooks are left out, since running one changes it. So is a group's one submission."""
        modules = self.state.policy.assignment.modules
        same: dict[object, dict[str, str]] = defaultdict(dict)
        for name, standing in self.standings.items():
            work = standing.work
            if work.grading and any(c.score for c in work.earned.checks if c.part in modules):
                code = sorted(pair for pair in work.grading.files.items() if pair[0][-3:] == ".py")
                same[tuple(code) or work.id].setdefault(standing.student.group or name, name)
        return [list(group.values()) for group in same.values() if len(group) > 1]

    @cached_property
    def findings(self) -> dict[str, Findings]:
        """Of those who have automatic points."""
        found = ((name, s.work.earned.findings) for name, s in self.standings.items())
        return {name: findings for name, findings in found if findings}

    def _notices(self) -> Iterator[tuple[str, str, str]]:
        matching = self.state.matching
        for name, standing in self.standings.items():
            work = standing.work
            yield from (("warning", name, warning) for warning in standing.student.warnings)
            if changed := [q for q in standing.unmarked if standing.answers[q].changed]:
                yield "changed", name, ", ".join(changed)
            for question, variant in work.earned.variants.items():
                if others := self.state.sharing_an_id(name, question):
                    yield "same id", name, f"{variant.typed_id}, as {some_of(others)} did."
            if work.grading and work.grading.submission and len(work.grading.layers) > 1:
                time = work.timing and work.timing.submitted
                yield "joined", name, f"The time that counts: {time:%Y-%m-%d %H:%M}" if time else ""
            if name in self.findings and not standing.total_is_overridden:
                yield from ((kind, name, detail) for kind, detail in self.findings[name].oddities)
        yield from (("name", who, f"Taken for {matching.people[who]}") for who in matching.by_name)
        yield from (("group", who, "") for who in matching.possible_groups)
        yield from (("missing", str(person), "") for person in matching.without_submission)
        if not any(concern.kind == "extension" for concern in self.questions):
            yield from (("extension", name, "") for name in self.state.extensions.unknown_students)


def concerns_of(standings: list[Standing], shared: bool = True) -> list[Concern]:
    """Unless they are `shared`, the answers are about each student alone."""
    cases: dict[str, dict[object, Case]] = defaultdict(dict)
    for standing in standings:
        for question in (q for q in standing.questions if q.kind != "marks"):
            is_everyones = question.is_shared and (shared or question.kind == "misfit")
            student = EVERYONE if is_everyones else standing.student.id
            if (student, question) not in cases[question.kind]:
                detail = clip(evidence_of(question), MAX_DETAIL_CHARACTERS)
                cases[question.kind][student, question] = Case(detail, question, student)
            cases[question.kind][student, question].people.append(standing.student.id)
    return [
        Concern(kind, asked.title, asked.advice, list(cases[kind].values()))
        for kind, asked in QUESTIONS.items()
        if kind in cases
    ]


def remark_on_variant(state: ClassState, student: str, question: str) -> str:
    """For its marker, who may be marking blind: why the variant may not be the student's own."""
    work = state.work_of(student)
    if not (variant := work.earned.variants.get(question)):
        return ""
    if doubt_on(work, state.directory, variant):
        return "This is not the student's own case. The class's open questions say why."
    if state.sharing_an_id(student, question):
        return "Another student typed the same id, so one of the two may be a copy."
    if not is_own_id(work, state.directory, variant.typed_id):
        return "The class does not know the id that was typed, so this may not be their own case."
    return ""
