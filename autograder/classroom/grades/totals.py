"""The one place where a total is computed: marks, overrides, lateness, then extra credit."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.classroom.grades.answers import Answer, answers_of, item_points, rescaled
from autograder.classroom.grades.lateness import Lateness
from autograder.classroom.store.decisions import Decisions
from autograder.classroom.store.history import Topic
from autograder.classroom.store.values import CHECK_SCOPES, EVERYONE, Override
from autograder.course.master import Question
from autograder.platforms.records import Student
from autograder.results import Check, Hold, Marking, Result
from autograder.rounding import rounded
from autograder.storage import hash_of
from autograder.text import out_of, points


@dataclass
class Standing:
    """`result` is `automatic` as the student gets it back; its score is the points so far.

    `doubts` are staff's to settle, and withhold the final total as unmarked answers do.
    `explanations` are for the student. `steps` add up to the score. `work` has each hash by which
    the graded files are known.
    """

    student: Student
    name: str
    automatic: Result
    result: Result
    late_penalty: float = 0
    total_is_overridden: bool = False
    changed_answers: list[str] = field(default_factory=list)
    outdated_overrides: list[Override] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    explanations: list[str] = field(default_factory=list)
    extra_credit: float = 0
    answers: dict[str, Answer] = field(default_factory=dict)
    steps: list[tuple[str, float]] = field(default_factory=list)
    work: set[str] = field(default_factory=set)

    @property
    def unmarked(self) -> list[Check]:
        return [check for check in self.result.checks if check.outcome == "needs_marking"]

    @property
    def holds(self) -> list[Hold]:
        """Those that staff have not cleared."""
        return self.result.holds

    @property
    def held_because(self) -> str | None:
        """Why there is no final total yet."""
        if self.total_is_overridden:
            return None
        if self.automatic.status == "grader_error":
            return "the grader failed"
        if self.result.score is None:
            return "the upload needs attention"
        if self.holds:
            return "the work is held for staff"
        if self.doubts:
            return "staff have to decide"
        return "marks are pending" if self.unmarked else None

    @property
    def final(self) -> float | None:
        return None if self.held_because else self.result.score

    def is_this_work(self, submission_hash: str | None) -> bool:
        return submission_hash == self.automatic.submission_hash or submission_hash in self.work


def apply_decisions(
    standing: Standing, decisions: Decisions, late: Lateness | None, questions: Sequence[Question]
) -> None:
    own = decisions.overrides.get(standing.student.id, [])
    common = decisions.overrides.get(EVERYONE, [])
    standing.outdated_overrides = [
        o for o in own if o.scope != "extra" and not standing.is_this_work(o.submission_hash)
    ]
    widest = {override.scope: override for override in own}
    if standing.automatic.score is not None:
        _add_up(standing, "Automatic checks")
        _apply_marks(standing, decisions, questions)
        _add_up(standing, "Written answers")
        for scope in CHECK_SCOPES:
            for overrides, at_least in ((own, False), (common, True)):
                for override in (o for o in overrides if o.scope == scope):
                    _override_checks(standing, override, at_least)
        _add_up(standing, "Overrides")
        _lift_holds(standing, decisions)
        cap = next((override for override in common if override.scope == "late"), None)
        _apply_lateness(standing, late, widest.get("late"), cap)
    if total := widest.get("total"):
        _override_total(standing, total)
    if standing.result.score is not None:
        _add_extra_credit(standing, decisions)


def checks_under(override: Override, checks: Sequence[Check]) -> list[Check]:
    if override.scope not in CHECK_SCOPES:
        return []
    attribute = "id" if override.scope == "check" else override.scope
    return [check for check in checks if getattr(check, attribute) == override.name]


def hold_topic(student: str, hold: Hold) -> Topic:
    return Topic("hold", student, hash_of(hold.cause, hold.message)[:12])


def class_hold_topic(cause: str) -> Topic:
    """One answer for every hold with this cause, on later work too."""
    return Topic("hold", EVERYONE, cause)


def _step(standing: Standing, label: str, score: float) -> None:
    change = rounded(score - sum(earlier for _, earlier in standing.steps))
    standing.result.score = rounded(score)
    if change or not standing.steps:
        standing.steps.append((label, change))


def _add_up(standing: Standing, label: str) -> None:
    _step(standing, label, sum(check.score for check in standing.result.checks))


def _apply_marks(standing: Standing, decisions: Decisions, questions: Sequence[Question]) -> None:
    result = standing.result
    standing.answers = answers_of(standing.student.id, standing.automatic, result, decisions)
    prompts = {q.id: q.text for q in questions}
    for check in result.checks:
        if (answer := standing.answers.get(check.id)) is None:
            continue
        if answer.points is not None:
            _set_score(check, answer.points, is_marked=True)
            comment = answer.mark.comment
            check.message = f"Comment from staff: {comment}" if comment else ""
            check.marking = Marking(
                question=prompts.get(check.id, check.title),
                answer=answer.text,
                items=item_points(answer.mark, decisions.items),
                comment=comment,
            )
        elif answer.changed:
            check.outcome = "needs_marking"
            standing.changed_answers.append(check.id)


def _override_checks(standing: Standing, override: Override, at_least: bool) -> None:
    """Points are added to, or taken from, the checks in their order."""
    checks = checks_under(override, standing.result.checks)
    own = checks_under(override, standing.automatic.checks)
    was_out_of = sum(c.max_score for c in own) if override.out_of is None else override.out_of
    if own and not checks:
        return  # The course has since omitted it.
    if not checks or override.points > rounded(was_out_of):
        standing.doubts.append(f"The override of {override.name} no longer fits the rubric.")
        return
    maximum, before = (rounded(sum(getattr(c, n) for c in checks)) for n in ("max_score", "score"))
    wanted = rescaled(override.points, was_out_of, maximum)
    wanted = max(wanted, before) if at_least else wanted
    change = wanted - before
    for check in checks:
        step = max(-check.score, min(change, check.max_score - check.score))
        change -= step
        is_full = rounded(check.score + step) == rounded(check.max_score)
        # A floor leaves an answer to be marked, since the marker may give more.
        stays_open = check.outcome == "needs_marking" and at_least and not is_full
        if stays_open:
            check.score = rounded(check.score + step)
        elif abs(step) > 1e-9 or check.outcome == "needs_marking":
            if check.outcome in ("passed", "needs_marking") or is_full:
                check.message = "Staff set these points."
            _set_score(check, check.score + step)
    if wanted != before:
        name = override.name
        if override.scope == "check":
            name = f'"{checks[0].title}"' if checks[0].title else "one check"
        standing.explanations.append(
            f"Staff set {name} to {out_of(wanted, maximum)} "
            f"(it was {points(before)}): {override.reason}"
        )


def _lift_holds(standing: Standing, decisions: Decisions) -> None:
    """Staff cleared it for this very work or for all, or set every point that it could change."""
    student, checks = standing.student.id, standing.result.checks
    overrides = [o for o in decisions.overrides.get(student, []) if o.scope in CHECK_SCOPES]
    current = (o for o in overrides if standing.is_this_work(o.submission_hash))
    overridden = {check.id for override in current for check in checks_under(override, checks)}

    def is_lifted(hold: Hold) -> bool:
        if class_hold_topic(hold.cause) in decisions.cleared_holds:
            return True
        cleared = decisions.cleared_holds.get(hold_topic(student, hold))
        if cleared and standing.is_this_work(cleared["work"]):
            return True
        held = [check for check in checks if check.part in hold.parts or not hold.parts]
        return any(check.id in overridden for check in held) and all(
            check.id in overridden or check.outcome in ("passed", "needs_marking") or check.marking
            for check in held
        )

    standing.result.holds = [hold for hold in standing.result.holds if not is_lifted(hold)]


def _apply_lateness(
    standing: Standing, late: Lateness | None, override: Override | None, cap: Override | None
) -> None:
    score = standing.result.score or 0
    by_policy = rounded(standing.result.max_score * late.percent / 100) if late else 0
    penalty, cause = by_policy, str(late)
    if not override and cap and cap.points < by_policy:
        override = cap
    if override and override.points != by_policy:
        penalty, cause = override.points, f"set by staff: {override.reason}"
    elif not late:
        return
    standing.late_penalty = rounded(min(penalty, score))
    _step(standing, "Late penalty", score - standing.late_penalty)
    standing.explanations.append(
        f"Late penalty: {points(standing.late_penalty)} off your {points(score)} points, {cause}"
    )


def _override_total(standing: Standing, override: Override) -> None:
    result = standing.result
    was_out_of = standing.automatic.max_score if override.out_of is None else override.out_of
    total = rescaled(override.points, was_out_of, result.max_score)
    if total != result.score or standing.unmarked:
        if standing.steps and standing.steps[-1][0] == "Late penalty":
            standing.steps.pop()
        standing.explanations = [e for e in standing.explanations if not e.startswith("Late pen")]
        standing.explanations.append(f"Staff set the total to {points(total)}: {override.reason}")
        standing.late_penalty = 0
    if result.score is None:
        # Zeros beside a total would say that the work was checked.
        result.checks = []
    for check in standing.unmarked:
        check.outcome, check.message = "blocked", "Covered by the total that staff set."
    _step(standing, "Total set by staff", total)
    result.status, result.holds = "graded", []
    standing.total_is_overridden = True
    standing.doubts.clear()


def _add_extra_credit(standing: Standing, decisions: Decisions) -> None:
    """A total that staff set is the grade itself, so only later credit is added to it."""
    student, numbers = standing.student.id, decisions.made
    since = numbers.get(Topic("override", student, "total "), 0) * standing.total_is_overridden
    for owner in (EVERYONE, student):
        for extra in decisions.overrides.get(owner, []):
            is_later = numbers.get(Topic("override", owner, extra.subject), since) >= since
            if extra.scope == "extra" and extra.points and is_later:
                standing.extra_credit = rounded(standing.extra_credit + extra.points)
                standing.explanations.append(
                    f"Extra credit of {points(extra.points)}: {extra.reason}"
                )
    _step(standing, "Extra credit", (standing.result.score or 0) + standing.extra_credit)


def _set_score(check: Check, score: float, is_marked: bool = False) -> None:
    check.score = rounded(score)
    if check.score == rounded(check.max_score):
        check.outcome = "passed"
    elif is_marked or check.outcome in ("passed", "needs_marking"):
        check.outcome = "failed"
