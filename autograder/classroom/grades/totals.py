"""The one place where a total is computed: marks, overrides, lateness, then extra credit.

A student has 13 of 15 for `metrics`, and staff raise that to 14. This took nothing away, so it is
a floor: when `recall` is later waived for everyone, the student has 15. Had staff set 10, it would
stay 10, and new work would raise the question of whether it still should.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from autograder.classroom.grades.answers import Answer, in_words, item_points, rescaled
from autograder.classroom.grades.earned import Scored
from autograder.classroom.grades.questions import ACCEPT, Kind, OpenQuestion, Reply
from autograder.classroom.grades.work import Work, on_a_hold
from autograder.classroom.store.database import Topic
from autograder.classroom.store.records import Records
from autograder.classroom.store.values import CHECK_SCOPES, EVERYONE, Override, answer_topic
from autograder.results import Hold, Marking, Outcome, Result
from autograder.rounding import rounded
from autograder.storage import hash_of
from autograder.text import out_of, points

AUTOMATIC, WRITTEN, OVERRIDES = "Automatic checks", "Written answers", "Overrides"
LATE, TOTAL, EXTRA = "Late penalty", "Total set by staff", "Extra credit"
_ON_THE_TIME: frozenset[Kind] = frozenset({"untimed", "time", "deadline", "extension"})
# A total that staff set on this work leaves only these open.
_BESIDE_THE_POINTS: frozenset[Kind] = frozenset({"waiting", "order", "unmatched", "rival", "moved"})
_HELD_BECAUSE: dict[Kind, str] = {
    "waiting": "it has to be graded",
    "outdated": "it has to be graded again",
    "fault": "the grader failed",
    "upload": "the upload needs attention",
    "hold": "the work is held for staff",
    "environment": "the work is held for staff",
    "release": "it was done on another release",
    "order": "the newest upload is not known",
    "partial": "most of the files are missing",
    "unmatched": "it is not known whose work it is",
    "rival": "one person has two submissions",
    "variant": "the case may be another student's",
    **dict.fromkeys(_ON_THE_TIME, "its lateness is not known"),
    "override": "the work changed after an override",
    "clash": "two marks disagree",
    "team": "the group's members have different decisions",
}


class _Change(NamedTuple):
    """What decisions have made of one check. With no `message`, it keeps its own."""

    score: float
    outcome: Outcome
    message: str | None = None


class Standing:
    """A student's total so far, and the open `questions`. It is final only when there are none.

    `steps` add up to the `score`. `explanations` are for the student.
    """

    def __init__(self, work: Work, records: Records) -> None:
        self.work, self.student, self.name = work, work.student, work.name
        self.score: float | None = None
        self.max_score = work.earned.max_score
        self.late_penalty: float = 0
        self.extra_credit: float = 0
        self.total_is_overridden = False
        self.steps: dict[str, float] = {}
        self.explanations: list[str] = []
        self.holds: list[Hold] = []
        self.questions = list(work.questions)
        self._records = records
        self._own: list[Override] = list(records.values("override", work.student.id).values())
        self._changes: dict[str, _Change] = {}
        self._markings: dict[str, Marking] = {}
        self._late_explanation = ""
        self._add_up()
        del self._records  # A standing outlives its revision, and must not keep it in memory.

    @property
    def answers(self) -> dict[str, Answer]:
        return self.work.answers

    @property
    def final(self) -> float | None:
        return None if self.questions else self.score

    @property
    def held_because(self) -> str | None:
        """Why there is no final total yet, in a few words."""
        kinds = {question.kind for question in self.questions}
        if kinds <= {"marks"}:
            return "marks are pending" if kinds else None
        return next((why for k, why in _HELD_BECAUSE.items() if k in kinds), "staff have to decide")

    @property
    def unmarked(self) -> list[str]:
        """The written questions that wait for a mark."""
        checks = map(self.work.earned.by_id.__getitem__, self.answers)
        return [check.id for check in checks if self.now(check).outcome == "needs_marking"]

    @property
    def clashes(self) -> list[str]:
        """The written questions on which staff have to choose between marks."""
        return [question.evidence[0] for question in self.questions if question.kind == "clash"]

    @property
    def automatic(self) -> Result:
        return self.work.earned.load()

    @property
    def result(self) -> Result:
        """The automatic result as the student gets it back. It is read anew each time."""
        result = self.work.earned.in_full()
        if self.total_is_overridden:
            result.status = "graded"
            if result.score is None:
                result.checks = []  # Zeros beside a total would say that the work was checked.
        for place, check in enumerate(result.checks):
            if change := self._changes.get(check.id):
                check = result.checks[place] = check.model_copy()
                check.score, check.outcome = change.score, change.outcome
                check.message = check.message if change.message is None else change.message
                if marking := self._markings.get(check.id):
                    text, pictures = self.work.earned.shown(check.id)
                    check.marking = marking.model_copy(
                        update={"answer": text, "pictures": pictures}
                    )
        result.score, result.holds = self.score, self.holds
        result.notes = [*result.notes, *self.work.remarks]
        return result

    def shows_the_same_as(self, other: "Standing") -> bool:
        """Whether the two have one `result`, and so one feedback page."""
        fields = ("score", "explanations", "holds", "total_is_overridden", "_changes", "_markings")
        return (
            self.work.earned is other.work.earned
            and self.work.remarks == other.work.remarks
            and all(getattr(self, name) == getattr(other, name) for name in fields)
        )

    def now(self, check: Scored) -> _Change:
        return self._changes.get(check.id) or _Change(check.score, check.outcome)

    def _add_up(self) -> None:
        common: list[Override] = list(self._records.values("override", EVERYONE).values())
        if (automatic := self.work.earned.score) is not None:
            self._step(AUTOMATIC, automatic)
            self._apply_marks()
            self._step(WRITTEN, automatic + self._gain())
            for scope in CHECK_SCOPES:
                for override in (o for o in (*self._own, *common) if o.scope == scope):
                    self._override_checks(override)
            self._return_knock_ons([o for o in (*self._own, *common) if o.scope in CHECK_SCOPES])
            self._step(OVERRIDES, automatic + self._gain())
            self._keep_holds()
            self._apply_lateness([o for o in (*self._own, *common) if o.scope == "late"])
        if unmarked := self.unmarked:
            self.questions.append(OpenQuestion("marks", (Reply("mark"),), tuple(unmarked)))
        self.questions += self._on_clashes()
        self.questions += self._on_the_team()
        self.questions += self._on_overrides()
        credits = self._credits()
        for total in (override for override in self._own if override.scope == "total"):
            credits = self._override_total(total, credits)
        if self.score is not None and credits:
            self.extra_credit = rounded(sum(credit.points for _, credit in credits))
            self.explanations += [
                f"Extra credit of {points(credit.points)}: {credit.reason}" for _, credit in credits
            ]
            self._step(EXTRA, self.score + self.extra_credit)
        self.questions += self._on_an_earlier_total()
        self.questions = [q for q in dict.fromkeys(self.questions) if not self._is_accepted(q)]

    def _step(self, label: str, score: float) -> None:
        change = rounded(score - (self.score or 0))
        self.score = rounded(score)
        if change or not self.steps:
            self.steps[label] = change

    def _gain(self) -> float:
        checks = self.work.earned.by_id
        return sum(change.score - checks[name].score for name, change in self._changes.items())

    def _apply_marks(self) -> None:
        for name, answer in self.answers.items():
            check = self.work.earned.by_id[name]
            if answer.points is not None:
                comment, score = answer.mark.comment, rounded(answer.points)
                outcome: Outcome = "passed" if score == check.max_score else "failed"
                message = f"Comment from staff: {comment}" if comment else ""
                self._changes[name] = _Change(score, outcome, message)
                asked = (q.text for q in self._records.policy.questions if q.id == name)
                self._markings[name] = Marking(
                    question=next(asked, check.title),
                    items=item_points(answer.mark, self._records.values("item")),
                    comment=comment,
                )
            elif answer.changed:
                self._changes[name] = _Change(check.score, "needs_marking")

    def _override_checks(self, override: Override) -> None:
        """Points are added to, or taken from, the checks in their order."""
        checks = self.work.earned.under(override.scope, override.name)
        if not checks and override.name in self.work.earned.omitted:
            return
        was_out_of = override.out_of
        was_out_of = sum(c.own_max_score for c in checks) if was_out_of is None else was_out_of
        if not checks or override.points > was_out_of + 0.005:
            reply = Reply("remove", override.subject)
            is_shared = override not in self._own
            self.questions.append(
                OpenQuestion("misfit", (reply,), (override.name,), override.subject, is_shared)
            )
            return
        maximum = rounded(sum(check.max_score for check in checks))
        before = rounded(sum(self.now(check).score for check in checks))
        wanted = rescaled(override.points, was_out_of, maximum)
        wanted = max(wanted, before) if override.is_kind else wanted
        change = wanted - before
        for check in checks:
            score = self.now(check).score
            step = max(-score, min(change, check.max_score - score))
            change -= step
            if abs(step) > 1e-9 or self.now(check).outcome == "needs_marking":
                self._set(check, rounded(score + step), override)
        if wanted != before:
            name = override.name
            if override.scope == "check":
                name = f'"{checks[0].title}"' if checks[0].title else "one check"
            self.explanations.append(
                f"Staff set {name} to {out_of(wanted, maximum)} "
                f"(it was {points(before)}): {override.reason}"
            )

    def _return_knock_ons(self, overrides: list[Override]) -> None:
        """A function to which staff gave full points costs nothing elsewhere either."""
        earned = self.work.earned
        if not (overrides and earned.knock_ons):
            return
        covered = [(check, o) for o in overrides for check in earned.under(o.scope, o.name)]
        short = {c.function for c in earned.checks if self.now(c).score < c.max_score}
        waived = {check.function: o for check, o in covered if check.function not in short}
        lowered = {check.id for check, override in covered if not override.is_kind}
        returned: dict[str, float] = defaultdict(float)
        for name, culprits, cost in earned.knock_ons:
            check = earned.by_id[name]
            gain = min(cost, check.max_score - self.now(check).score)
            if gain > 0 and name not in lowered and waived.keys() >= set(culprits):
                self._set(check, rounded(self.now(check).score + gain), waived[culprits[0]])
                returned[", ".join(culprits)] += gain
        self.explanations += [
            f"You also get back the {points(gain)} that {names} cost in other checks."
            for names, gain in returned.items()
        ]

    def _set(self, check: Scored, score: float, override: Override) -> None:
        _, outcome, message = self.now(check)
        if score == check.max_score:
            outcome, message = "passed", "Staff set these points."
        elif outcome == "needs_marking" and override.is_kind and not self._is_on_this(override):
            pass  # Staff have not read this answer, and a marker may give it more.
        elif outcome in ("passed", "needs_marking"):
            outcome, message = "failed", "Staff set these points."
        self._changes[check.id] = _Change(score, outcome, message)

    def _is_on_this(self, override: Override) -> bool:
        return self.work.is_named(override.work)

    def _keep_holds(self) -> None:
        """Unless staff accepted it, or set every point of this work that it could change."""
        earned = self.work.earned
        for hold in earned.holds:
            own = (o for o in self._own if o.scope in CHECK_SCOPES and self._is_on_this(o))
            covered = {check.id for o in own for check in earned.under(o.scope, o.name)}
            held = [c for c in earned.checks if covered and c.part in (hold.parts or [c.part])]
            is_covered = any(check.id in covered for check in held) and all(
                check.id in covered
                or check.id in self._markings
                or self.now(check).outcome in ("passed", "needs_marking")
                for check in held
            )
            if not (is_covered or self._is_accepted(on_a_hold(hold))):
                self.holds.append(hold)
                self.questions.append(on_a_hold(hold))

    def _apply_lateness(self, overrides: list[Override]) -> None:
        late, score = self.work.timing and self.work.timing.lateness, self.score or 0
        by_policy = rounded(self.max_score * late.percent / 100) if late else 0
        # One that raised the penalty stands. Of the others, the lowest does.
        override = min(overrides, key=lambda o: (o.is_kind, o.points), default=None)
        if override and not (override.is_kind and override.points):
            self.questions = [q for q in self.questions if q.kind not in _ON_THE_TIME]
        if override and (override.points < by_policy or not override.is_kind):
            penalty = override.points
        else:
            penalty = by_policy
        if late or penalty:
            cause = (
                f"set by staff: {override.reason}" if override and penalty != by_policy else late
            )
            self.late_penalty = rounded(min(penalty, score))
            self._step(LATE, score - self.late_penalty)
            taken = f"{points(self.late_penalty)} off your {points(score)} points"
            self._late_explanation = f"Late penalty: {taken}, {cause}"
            self.explanations.append(self._late_explanation)

    def _on_clashes(self) -> Iterator[OpenQuestion]:
        items = self._records.values("item")
        for name, answer in self.answers.items():
            if rivals := answer.mark.rivals:
                others = "; ".join(f"{in_words(mark, items)}, from {who}" for who, mark in rivals)
                evidence = (name, in_words(answer.mark, items), others)
                replies = (Reply("mark", name), ACCEPT)
                yield OpenQuestion("clash", replies, evidence, hash_of(evidence)[:8])

    def _on_the_team(self) -> Iterator[OpenQuestion]:
        """Decisions reach the whole group, but one may be older than the group."""

        def decided(who: str) -> dict[str, object]:
            overrides = self._records.values("override", who)
            topics = (answer_topic("mark", who, q, own.key) for q, own in self.answers.items())
            marks = {topic.subject: self._records.value(*topic) for topic in topics}
            return marks | {name: override.points for name, override in overrides.items()}

        team = self.work.team
        each = list(map(decided, team)) if team[1:] else []
        if differing := {n for own in each for n in own if any(o.get(n) != own[n] for o in each)}:
            yield OpenQuestion("team", (ACCEPT,), tuple(team), hash_of(sorted(differing))[:8])

    def _on_overrides(self) -> Iterator[OpenQuestion]:
        """One that takes points away must have been made about this work."""
        for override in self._own:
            if not (override.is_kind or self._is_on_this(override)):
                yield self._on_override(override)

    def _on_override(self, override: Override) -> OpenQuestion:
        evidence = (override.target, points(override.points), override.reason)
        replies = (ACCEPT, Reply("remove", override.subject))
        return OpenQuestion("override", replies, evidence, override.subject)

    def _made(self, student: str, override: Override) -> int:
        return self._records.decisions_on(Topic("override", student, override.subject))[-1].made

    def _credits(self) -> list[tuple[int, Override]]:
        """Each extra credit, with the decision that gave it."""
        return [
            (self._made(owner, override), override)
            for owner in (EVERYONE, self.student.id)
            for override in self._records.values("override", owner).values()
            if override.scope == "extra" and override.points
        ]

    def _override_total(
        self, override: Override, credits: list[tuple[int, Override]]
    ) -> list[tuple[int, Override]]:
        """A total that staff set is the grade itself. Returns the credits that add to it."""
        own_max_score = self.work.earned.own_max_score
        was_out_of = own_max_score if override.out_of is None else override.out_of
        total = rescaled(override.points, was_out_of, self.max_score or was_out_of)
        made = self._made(self.student.id, override)
        earlier = sum(credit.points for number, credit in credits if number < made)
        if override.is_kind and self.score is not None and rounded(self.score + earlier) > total:
            return credits
        if total != self.score or self.unmarked:
            self.score = self.score and self.score - self.steps.pop(LATE, 0)
            self.explanations = [e for e in self.explanations if e != self._late_explanation]
            self.explanations.append(f"Staff set the total to {points(total)}: {override.reason}")
            self.late_penalty = 0
        self._step(TOTAL, total)
        self.total_is_overridden = True
        if self._is_on_this(override) or self._is_accepted(self._on_override(override)):
            for name in self.unmarked:
                score = self.now(self.work.earned.by_id[name]).score
                self._changes[name] = _Change(
                    score, "blocked", "Covered by the total that staff set."
                )
            may_rise = override.is_kind and self.work.earned.score is not None
            still_open = _BESIDE_THE_POINTS | ({"outdated"} if may_rise else set())
            self.questions, self.holds = [q for q in self.questions if q.kind in still_open], []
        return [(number, credit) for number, credit in credits if number > made]

    def _on_an_earlier_total(self) -> Iterator[OpenQuestion]:
        """A total that was returned as final, and that today's rules work out otherwise."""
        returned = self._records.value("returned", self.student.id)
        if returned is not None and returned != self.score:
            yield OpenQuestion("moved", (ACCEPT, Reply("total")), (points(returned),))

    def _is_accepted(self, question: OpenQuestion) -> bool:
        owners = (self.student.id, EVERYONE) if question.is_shared else (self.student.id,)
        accepted = filter(None, (self._records.value(*question.topic(owner)) for owner in owners))
        return any(one.work is None or self.work.is_named(one.work) for one in accepted)
