"""Feedback for each slip: a small call to paste, the student's own lines, and a hint.

Whatever student code wrote may quote its input. So nothing shown comes from the hidden cases.
The same checks are drawn again from public seeds, and put to a new worker that never met a
hidden case. Their failures are grouped as the hidden ones were. None of this changes a point.
"""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.course import Course
from autograder.judge.cases.answer_cache import AnswerCache
from autograder.judge.cases.recording import SuiteCheck
from autograder.judge.cases.topics import Edge, NearMiss, Recast, Symptom, Topic
from autograder.judge.feedback import examples, symptoms
from autograder.judge.feedback.diagnosis import MistakeFinder
from autograder.judge.feedback.memory import try_memory
from autograder.judge.modules.blame import Blame, assess, name_of, topics_of
from autograder.judge.modules.failures import Failure, Failures
from autograder.judge.modules.grader import Account, ModuleGrader
from autograder.judge.modules.slips import describe, key_for, sum_up, title_for
from autograder.results import Check, Result, Slip
from autograder.sandbox.trusted.session import Lent

_UNSEEN = " This happened on a hidden input; our small examples do not show it."


@dataclass
class _Lesson:
    """One function's answers to the public cases."""

    grader: ModuleGrader
    account: Account
    finder: MistakeFinder
    failures: Failures
    answers: symptoms.Answers
    hidden: set[tuple[bytes, ...]]


class Explainer:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._public: dict[str, tuple[list[SuiteCheck], MistakeFinder]] = {}

    def explain(
        self,
        grader: ModuleGrader,
        modules: Sequence[tuple[Sequence[SuiteCheck], Sequence[Check]]],
        result: Result,
    ) -> None:
        """`modules` has each graded module's checks, and what they came to."""
        has_lost = any(check.outcome != "passed" for _, own in modules for check in own)
        has_lost |= any(check.outcome in ("timeout", "out_of_memory") for check in result.checks)
        for checks, results in modules:
            try:
                self._explain_module(grader, checks, results)
                if has_lost:
                    try_memory(grader, checks, results)
            except Exception:  # The points are settled; only the feedback is poorer.
                result.staff_notes.append(f"Feedback is incomplete. {traceback.format_exc()}")

    def _explain_module(
        self, grader: ModuleGrader, checks: Sequence[SuiteCheck], results: Sequence[Check]
    ) -> None:
        module = checks[0].blank.part
        lent: Lent | None = None
        by_id = {result.id: result for result in results}
        for account in (a for a in grader.accounts if a.name.module == module):
            if teachable := [blame for blame in account.slips if _is_teachable(account, blame)]:
                if lent != account.lent:
                    grader.session.restart(lent := account.lent)
                _teach(self._lesson(grader, account, checks), teachable, by_id)
            for blame, slips in account.slips.items():
                for slip in slips:
                    slip.excerpt = grader.sources.excerpt(account.name, slip.location)
                    slip.key = account.paid_as.get(blame, slip).key
            for check in account.checks:
                sum_up(by_id[check.blank.id])

    def _lesson(
        self, grader: ModuleGrader, account: Account, all_: Sequence[SuiteCheck]
    ) -> _Lesson:
        module, function = account.name
        if module not in self._public:
            cache = AnswerCache(self._course, "public", module)
            finder = MistakeFinder(self._course, module, cache)
            self._public[module] = examples.public_checks(self._course, module, cache), finder
        public, finder = self._public[module]
        checks = [check for check in public if check.function == function]
        edges = {form.edge for form in checks[0].scheme.all(Recast)}
        failures = grader.run_in_full(checks, any(b.topic in edges for b in account.slips))
        answers = {
            case: failures[case].observation if case in failures else None
            for check in checks
            for case in check.cases
        }
        hidden = examples.hidden_inputs(all_)
        return _Lesson(grader, account, finder, failures, answers, hidden)


def _is_teachable(account: Account, blame: Blame) -> bool:
    has_words = account.slips[blame][0].outcome in ("failed", "error")
    return has_words and not blame.failures[0].is_runaway


def _teach(lesson: _Lesson, blames: Sequence[Blame], results: dict[str, Check]) -> None:
    account = lesson.account
    paid = [name_of(blame.topic) for blame in account.paid_as]
    public = assess(list(lesson.answers), lesson.failures, paid).blames
    first_of: dict[str, Slip] = {}
    for blame in blames:
        slips = account.slips[blame]
        groups = _groups(blame, public, lesson.failures)
        is_confirmed = any(other.topic == blame.topic for other in public)
        topic = blame.topic if is_confirmed or not groups else groups[0][0].case.rule
        if not groups:
            is_late = any(failure.is_runaway for failure in lesson.failures.values())
            for slip in slips:
                slip.message += "" if is_late else _UNSEEN
                slip.hint = _advice(blame.topic, account)
            continue
        taught = [_taught(lesson, topic, slips[0], group) for group in groups[:2]]
        for slip in taught:
            if slip.mistake:  # One mistake is one cause, however many rules it breaks.
                slip.key = first_of.setdefault(slip.mistake, slip).key
        for slip in slips:
            vars(slip).update(vars(taught[0]) | {"points": slip.points})
        if len(taught) > 1 and _is_another_slip(blame, *taught):
            home = next(r for r in results.values() if any(s is slips[0] for s in r.slips))
            home.slips.append(taught[1].model_copy(update={"points": 0}))


def _groups(blame: Blame, public: Sequence[Blame], failures: Failures) -> list[list[Failure]]:
    """The public failures of this topic by their manner, that of the hidden ones first."""
    found = [f for other in public if other.topic == blame.topic for f in other.failures]
    found = found or [f for f in failures.values() if blame.topic in (*topics_of(f), f.case.rule)]
    if isinstance(blame.topic, str):
        ordinary = [f for f in found if not f.case.edges and f.case.rule == blame.topic]
        found = ordinary or found
    groups: dict[str, list[Failure]] = {blame.failures[0].manner: []}
    for failure in found:
        if not failure.is_runaway:
            groups.setdefault(failure.manner, []).append(failure)
    return [group for group in groups.values() if group]


def _is_another_slip(blame: Blame, first: Slip, second: Slip) -> bool:
    is_new = second.key != first.key and second.hint != first.hint
    return isinstance(blame.topic, str) and is_new and bool(second.hint and second.example)


def _taught(lesson: _Lesson, topic: Topic, plain: Slip, group: Sequence[Failure]) -> Slip:
    """The example, the hint and the rule all come from this one group of failures."""
    account, grader = lesson.account, lesson.grader
    slip, scheme = plain.model_copy(), account.checks[0].scheme
    example = examples.smallest(group, lesson.hidden, grader, scheme)
    describe(grader.course, slip, example or group[0], grader.session.files)
    if not example and group[0].case.expected is not ...:
        slip.example, slip.message, slip.traceback = None, plain.message, plain.traceback
    if isinstance(topic, str) and not group[0].is_fatal:
        slip.rule = grader.course.cite(topic)
        slip.title = title_for(topic, group[0].fault, slip.outcome)
        slip.key = key_for(".".join(account.name), slip.title)
    if account.altered_by and slip.example:
        slip.message += f" This is with a correct {', '.join(account.altered_by)}."
    if group[0].is_fatal or group[0].manner == "SyntaxError":
        return slip
    symptom = _diagnosis(lesson, topic, group)
    slip.hint = symptom.hint if symptom else None
    slip.mistake = f"{account.name.name}__{symptom.name}" if symptom and symptom.name else None
    if slip.mistake and isinstance(topic, str):
        slip.key = f"{'.'.join(account.name)}:{slip.mistake.partition('__')[2]}"
    if symptom and symptom.hides_error:
        _hide_error(slip, group[0].manner)
    return slip


def _diagnosis(lesson: _Lesson, topic: Topic, group: Sequence[Failure]) -> Symptom | None:
    account = lesson.account
    own = account.checks[0].scheme.all(Symptom)
    wrong = {failure.case: failure.observation for failure in group}
    seen = symptoms.of_answers(wrong, own)
    if seen and seen.hides_error:
        return seen
    cases = [failure.case for failure in group if lesson.failures.get(failure.case) is failure]
    if mistake := lesson.finder.mistake_behind(account.name.name, cases, lesson.answers):
        return Symptom(mistake.name.partition("__")[2], mistake.hint)
    if not isinstance(topic, str):
        is_telling = seen and isinstance(topic, Edge) and (seen in own or not topic.advice)
        return Symptom("", f"{_advice(topic, account)} {seen.hint if is_telling else ''}".strip())  # type: ignore[union-attr]
    right = {case: None for case, answer in lesson.answers.items() if answer is None}
    return seen or symptoms.of_arguments({**right, **wrong}) or symptoms.of_form(wrong, own)


def _advice(topic: Topic, account: Account) -> str | None:
    """What the grouping itself has shown."""
    if isinstance(topic, str):
        return None
    if isinstance(topic, NearMiss):
        return topic.advice
    is_alone = len(account.slips) == 1
    seen = f"It is right unless {topic.when}." if is_alone else f"It goes wrong when {topic.when}."
    return f"{seen} {topic.advice}".strip()


def _hide_error(slip: Slip, exception: str) -> None:
    if slip.example:
        slip.example = slip.example.model_copy(update={"returned": f"raised {exception}"})
    if slip.traceback:
        slip.traceback = slip.traceback.partition(f"\n{exception}")[0] + f"\n{exception}"
