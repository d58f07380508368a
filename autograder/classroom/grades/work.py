"""One student's work as the class knows it, and what has not been shown about it.

Overrides and acceptances play no part here, so a change for everyone need not work it out again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.classroom.grades.answers import Answer
from autograder.classroom.grades.earned import Earned
from autograder.classroom.grades.lateness import Timing
from autograder.classroom.grades.questions import ACCEPT, OpenQuestion, Reply
from autograder.classroom.people.matching import Matching
from autograder.classroom.store.facts import GRADED_WITH, Attempt, Grading, Key, Policy
from autograder.course.terms import are_alike
from autograder.platforms.people import Person
from autograder.platforms.records import Student
from autograder.results import UNTRIED_VERSIONS, Hold
from autograder.storage import hash_of

GRADE = Reply("grade")
_SHOW_ONE_ATTEMPT = ("blackboard", "brightspace", "canvas", "gradescope")


class Usual(NamedTuple):
    """The platform of most of the class, and the files to hand in, if most hand them in."""

    platform: str
    files: frozenset[str]


@dataclass
class Work:
    """`attempts` are oldest first. `grading` is the latest if none `is_current` for them.

    `remarks` were sealed until the deadline.
    """

    student: Student
    name: str
    earned: Earned
    attempts: Sequence[Attempt] = ()
    grading: Grading | None = None
    is_current: bool = True
    members: Sequence[Person] = ()
    team: Sequence[str] = ()
    answers: dict[str, Answer] = field(default_factory=dict)
    timing: Timing | None = None
    remarks: Sequence[str] = ()
    questions: list[OpenQuestion] = field(default_factory=list)

    @property
    def id(self) -> str:
        """What a decision about this work records."""
        return self.grading.work if self.grading else ""

    @property
    def numbered_attempts(self) -> list[Attempt]:
        """In the order in which the class got them, which no decision changes."""
        return sorted(self.attempts, key=lambda attempt: (attempt.arrival, attempt.received))

    def is_named(self, name: str | None) -> bool:
        return name is not None and name in (self.id, self.earned.submission_hash)


def on_the_files(work: Work, rivals: Sequence[Attempt]) -> Iterator[OpenQuestion]:
    """Which files count must be clear."""
    if rivals:
        sources = tuple(attempt.source for attempt in rivals)
        is_shared = all(a.origin != "staff" for a in rivals) and len(set(sources)) == len(sources)
        replies = [Reply("input", source) for source in sources] if is_shared else []
        replies = replies or [_choice_of(work, attempt) for attempt in rivals]
        yield OpenQuestion("order", tuple(replies), sources, hash_of(sources)[:8], is_shared)
    if work.is_current and work.grading and work.earned.status == "needs_attention":
        replies = [Reply("use", path) for path in work.grading.candidates]
        replies += [_choice_of(work, attempt) for attempt in work.attempts[-4:-1]]
        replies += [Reply("replace"), Reply("total")]
        yield OpenQuestion("upload", tuple(replies), (work.earned.problem,))


def on_the_missing_files(
    work: Work, usual: Usual, handed_in: Sequence[str]
) -> Iterator[OpenQuestion]:
    """A student who sends one fixed file means it to join those of their earlier attempt."""
    platform = work.student.platform
    came_alone = platform == "folder" and usual.platform != "folder"
    if work.is_current and work.grading and (came_alone or platform in _SHOW_ONE_ATTEMPT):
        names = sorted(work.grading.files.keys() & handed_in)
        is_seen = any(attempt.origin == "staff" for attempt in work.attempts) or work.earned.holds
        if names and 2 * len(names) < len(usual.files) and not is_seen:
            yield OpenQuestion("partial", (Reply("replace"), ACCEPT), tuple(names))


def _choice_of(work: Work, attempt: Attempt) -> Reply:
    return Reply("attempt", str(work.numbered_attempts.index(attempt) + 1))


def on_the_grading(work: Work, policy: Policy) -> Iterator[OpenQuestion]:
    """It must have been made from those very files, under the course as it is now."""
    if not (work.grading and work.is_current):
        yield OpenQuestion("waiting", (GRADE,), is_shared=True)
    elif work.earned.status == "grader_error":
        yield OpenQuestion("fault", (GRADE, Reply("total")), (work.earned.problem,))
    elif changes := changes_since(work.grading.key, policy):
        about = hash_of(changes, policy.key.model_dump())[:8]
        words = tuple(GRADED_WITH.get(name, name) for name in changes)
        # Points for work that was never looked at cannot stand.
        replies = (GRADE,) if set(changes) - set(GRADED_WITH) else (GRADE, ACCEPT)
        yield OpenQuestion("outdated", replies, words, about, is_shared=True)


def changes_since(key: Key, policy: Policy) -> list[str]:
    """Names in GRADED_WITH, and the tasks that the course has come to set."""
    now = policy.key
    if key == now:
        return []
    new_tasks = [*(name for name in now.tasks if name not in key.tasks), *key.given]
    return [*key.changes_to(now), *filter(policy.assignment.counts, new_tasks)]


def on_the_release(work: Work, applied: Sequence[Policy]) -> Iterator[OpenQuestion]:
    """The work must carry no sign of another course."""
    terms = next((attempt.terms for attempt in reversed(work.attempts) if attempt.terms), None)
    if terms and not any(are_alike(terms, policy.terms) for policy in applied):
        yield OpenQuestion("release", (ACCEPT,), about=terms, is_shared=True)


def on_the_person(student: str, matching: Matching) -> Iterator[OpenQuestion]:
    """It must belong to one person or group on the roster, who has no other."""
    if student in matching.unmatched:
        replies = (Reply("match"), Reply("roster"), Reply("match", "none"))
        yield OpenQuestion("unmatched", replies, (matching.unmatched[student],))
    if others := matching.rivals.get(student):
        yield OpenQuestion("rival", (Reply("match"), Reply("match", "none")), tuple(others))


def on_the_time(timing: Timing | None, unknown_names: Sequence[str]) -> Iterator[OpenQuestion]:
    """Where lateness costs points, the time and the student's own deadline must be known."""
    if timing is None:
        return
    if timing.untimed:
        yield OpenQuestion("untimed", (ACCEPT, Reply("roster"), Reply("time")), is_shared=True)
    if timing.doubt:
        yield OpenQuestion("time", (Reply("time"), Reply("extend"), ACCEPT), (timing.doubt,))
    if timing.may_be_extended:
        yield OpenQuestion("deadline", (Reply("extend"), ACCEPT), is_shared=True)
    for name in unknown_names if timing.lateness and timing.lateness.percent else ():
        yield OpenQuestion("extension", (Reply("extend"), ACCEPT), (name,), name, is_shared=True)


def on_a_hold(hold: Hold) -> OpenQuestion:
    if hold.cause == UNTRIED_VERSIONS:
        return OpenQuestion("environment", (GRADE, ACCEPT), is_shared=True)
    if hold.cause == "release":
        return OpenQuestion("release", (ACCEPT,), (hold.message,), hold.cause, is_shared=True)
    return OpenQuestion("hold", (ACCEPT, Reply("replace")), (hold.message,), hold.cause)
