"""An automatic result in the course's points, cut down so that a whole class fits in memory."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import NamedTuple
from urllib.parse import quote

from autograder.classroom.grades.answers import Written, answer_key
from autograder.classroom.grades.findings import findings_in
from autograder.classroom.grades.weights import weighted
from autograder.classroom.store.facts import Grading
from autograder.classroom.store.values import Scope
from autograder.course.description import Scheme
from autograder.results import Outcome, Result


class Scored(NamedTuple):
    """One check's points. `own_max_score` is the rubric's, before any weights."""

    id: str
    part: str
    function: str | None
    title: str
    score: float
    max_score: float
    own_max_score: float
    outcome: Outcome


class KnockOn(NamedTuple):
    """Points that a check lost through other functions."""

    check: str
    culprits: list[str]
    points: float


# Most students score the same on most checks, and then share one record.
_scored = cache(Scored)


class Earned:
    """`load` reads the whole result again, and `read` some files, for the few that a page shows."""

    def __init__(
        self,
        load: Callable[[], Result],
        read: Callable[[Mapping[str, str]], dict[str, bytes]],
        scheme: Scheme,
        grading: Grading | None,
    ) -> None:
        self.load, self._read, self.scheme = load, read, scheme
        self._pictures = pictures = grading.pictures if grading else {}
        self._illustrated = grading.illustrated if grading else {}
        automatic = load()
        result = weighted(automatic, scheme)
        own = {check.id: check.max_score for check in (*result.checks, *automatic.checks)}
        self.checks = [
            _scored(c.id, c.part, c.function, c.title, c.score, c.max_score, own[c.id], c.outcome)
            for c in result.checks
        ]
        left_out = (check for check in automatic.checks if check.id not in self.by_id)
        self.omitted = {name for c in left_out for name in (c.id, c.function, c.part)}
        self.score, self.max_score, self.status = result.score, result.max_score, result.status
        self.own_max_score, self.submission_hash = automatic.max_score, automatic.submission_hash
        self.holds, self.problem = result.holds, result.problem or ""
        losses = (
            (c.id, slip) for c in result.checks if c.score < c.max_score for slip in c.losses()
        )
        self.knock_ons = [KnockOn(name, s.culprits, s.points) for name, s in losses if s.culprits]
        self.findings = findings_in(result) if self.checks and self.score is not None else None
        self.variants = {q: v for q, v in automatic.variants.items() if q in self.by_id}
        self.written = {}
        for check in self.checks if result.score is not None else ():
            if result.kind_of(check.part) == "written":
                text = automatic.written_answers.get(check.id, "")
                variant = self.variants.get(check.id)
                key = answer_key(
                    f"{text} {variant.name}" if variant else text, pictures.get(check.id, {})
                )
                self.written[check.id] = Written(text, key, check.max_score, check.own_max_score)
        self._under: dict[tuple[Scope, str], list[Scored]] = {}

    @cached_property
    def by_id(self) -> dict[str, Scored]:
        return {check.id: check for check in self.checks}

    def under(self, scope: Scope, name: str) -> list[Scored]:
        """The checks that an override of this check, function or part covers."""
        if (scope, name) not in self._under:
            field = "id" if scope == "check" else scope
            self._under[scope, name] = [c for c in self.checks if getattr(c, field) == name]
        return self._under[scope, name]

    def in_full(self) -> Result:
        return weighted(self.load(), self.scheme)

    def shown(self, question: str) -> tuple[str, dict[str, str]]:
        """An answer's Markdown, and a data address for each picture that it names."""
        own = self._pictures.get(question)
        pictures = {
            f"attachment:{quote(name)}": f"data:{_type_of(name)};base64,{b64encode(file).decode()}"
            for name, file in (self._read(own) if own else {}).items()
        }
        return self._illustrated.get(question, self.written[question].text), pictures


def _type_of(picture: str) -> str:
    return f"image/{picture.rpartition('.')[2].lower().replace('jpg', 'jpeg')}"
