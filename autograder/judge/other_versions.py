"""Work that loses points may be right for another Python or other libraries. Trying it tells.

One whole grading counts, never the best check of each: the work must be right in one environment.
"""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from autograder.common import versions
from autograder.course import Course
from autograder.errors import SetupError
from autograder.judge.sandboxes import Sandboxes, Server
from autograder.judge.versions import environments
from autograder.judge.versions.environments import Environment, Offer
from autograder.results import UNTRIED_VERSIONS, Check, Hold, Result
from autograder.sandbox.trusted.session import Session
from autograder.submission import Submission


class Retry(NamedTuple):
    """Some failed cases. `passes` tells whether any of them passes in a session with `files`."""

    server: Server
    files: Mapping[str, bytes]
    passes: Callable[[Session], bool]


@dataclass
class Grading:
    """One grading of some `parts` in one environment. None stands for the grader's own."""

    result: Result
    environment: Environment | None
    parts: Collection[str]
    retries: list[Retry] = field(default_factory=list)

    @property
    def losses(self) -> list[Check]:
        """Those that running the code elsewhere could change."""
        checks = (c for c in self.result.checks if self.result.kind_of(c.part) != "written")
        return [
            check for check in checks if check.part in self.parts and check.score < check.max_score
        ]


class OtherVersions:
    """The environments that a course allows besides the grader's own, and their servers."""

    def __init__(
        self,
        course: Course,
        own: Sandboxes,
        new_sandboxes: Callable[[Environment], Sandboxes],
        save_memory: bool,
    ) -> None:
        self.offers = environments.offered(course)
        self._own, self._new_sandboxes, self._save_memory = own, new_sandboxes, save_memory
        self._protections: list[str] = []
        self._provided: dict[str, Environment | SetupError] = {}
        self._sandboxes: dict[Path, Sandboxes] = {}

    def best(
        self,
        first: Grading,
        submission: Submission,
        grade_in: Callable[[Environment], Grading],
        deadline: float | None,
    ) -> Grading:
        """`first` is the grading in the grader's own environment, which wins a draw."""
        best, gradings, untried = first, [first], {}
        for offer in self.offers_for(submission):
            if not best.retries:
                break
            try:
                _require_time(deadline)
                environment = self._provide(offer)
                if any(self._passes(retry, environment, deadline) for retry in best.retries):
                    gradings.append(grade_in(environment))
                    best = max(gradings, key=lambda grading: grading.result.score or 0)
                if best.retries:
                    _require_time(deadline)  # Or what failed there may only have been cut short.
            except SetupError as error:
                untried[offer.name] = str(error)
        if best.retries and untried:
            _hold_as_untried(best, untried)
        _hold_if_mixed(best, gradings)
        return best

    def offers_for(self, submission: Submission) -> list[Offer]:
        """Those that lean the way of the student's record, likeliest first. With no record, all.

        So a record can save time, but can earn nothing that work without one would not.
        """
        claimed = versions.read(submission.files).versions
        if not claimed:
            return self.offers
        agreement = {offer.name: _agreement(offer.versions, claimed) for offer in self.offers}
        leaning = [offer for offer in self.offers if agreement[offer.name]]
        return sorted(leaning, key=lambda offer: -agreement[offer.name])

    def sandboxes_of(self, environment: Environment | None) -> Sandboxes:
        """Another environment is used only with every protection that the grader's own has."""
        if environment and environment.python not in self._sandboxes:
            self._protections = self._protections or self._own.protections()
            self._sandboxes[environment.python] = self._new_sandboxes(environment)
        wanted = self._sandboxes[environment.python] if environment else self._own
        for sandboxes in (self._own, *self._sandboxes.values()):
            if self._save_memory and sandboxes is not wanted:
                sandboxes.close()
        if environment and (missing := set(self._protections) - set(wanted.protections())):
            raise SetupError(
                f"The environment {environment.name} lacks these protections: "
                f"{', '.join(sorted(missing))}. Build it in a folder that anyone can read: "
                f"set {environments.FOLDER_VARIABLE}, or give `environment add` a --folder."
            )
        return wanted

    def close(self) -> None:
        for sandboxes in self._sandboxes.values():
            sandboxes.close()

    def _provide(self, offer: Offer) -> Environment:
        """A failure is remembered, so that a class waits for it only once."""
        if offer.name not in self._provided:
            try:
                self.sandboxes_of(environment := offer.provide())
                self._provided[offer.name] = environment
            except SetupError as error:
                self._provided[offer.name] = error
        if isinstance(provided := self._provided[offer.name], SetupError):
            raise SetupError(str(provided))
        return provided

    def _passes(self, retry: Retry, environment: Environment, deadline: float | None) -> bool:
        sandboxes = self.sandboxes_of(environment)
        with sandboxes.session(retry.server, retry.files, deadline) as session:
            passes = retry.passes(session)
        if self._save_memory:
            sandboxes.close("notebook")
        return passes


def _agreement(offered: versions.Versions, claimed: versions.Versions) -> int:
    """In how many versions it differs from the grader's own in the same direction as the claim."""
    own, count = versions.installed(), 0
    for name in claimed.keys() & own.keys() & offered.keys():
        ours, theirs, other = (versions.series(v[name]) for v in (own, claimed, offered))
        count += (theirs < ours and other < ours) or (theirs > ours and other > ours)
    return count


def _require_time(deadline: float | None) -> None:
    if deadline is not None and time.monotonic() > deadline:
        raise SetupError("Grading reached its time limit first.")


def _hold_as_untried(grading: Grading, causes: Mapping[str, str]) -> None:
    message = (
        "It lost points with the grader's Python and libraries, and could not be tried with "
        "every other version that you may have used."
    )
    result = grading.result
    result.holds.append(Hold(cause=UNTRIED_VERSIONS, message=message, parts=_parts(grading.losses)))
    result.staff_notes += [f"Not tried in {name}. {cause}" for name, cause in causes.items()]


def _hold_if_mixed(best: Grading, gradings: Sequence[Grading]) -> None:
    """Work may be right on the student's own mix of versions, which no environment has."""
    passed = {c.id for g in gradings for c in g.result.checks if c.outcome == "passed"}
    if elsewhere := [check for check in best.losses if check.id in passed]:
        names = ", ".join(dict.fromkeys(check.function or check.part for check in elsewhere))
        message = (
            f"{names} passed with other versions of Python or the libraries, but more of the work "
            "passed with these. The grader has no environment that suits all of it."
        )
        best.result.holds.append(Hold(cause="version", message=message, parts=_parts(best.losses)))
        best.result.staff_notes.append(
            "The work needs a mix of versions: see its versions.json. Add that mix with "
            "`autograder environment add`, and grade again. Or use `autograder override`."
        )


def _parts(checks: Sequence[Check]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(check.part for check in checks))
