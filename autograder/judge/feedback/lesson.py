"""One function's slips, each with a call that fails, what the code did, and a hint.

The public cases are grouped as the hidden ones were. The smallest failure of a group is shrunk, and
confirmed in a new worker. A hint then says only what those experiments showed.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from autograder.judge.cases.calls import Case, ChangedArgument
from autograder.judge.cases.diagnosis import finder_for
from autograder.judge.cases.topics import Edge, NearMiss, Recast, Symptom, Topic
from autograder.judge.feedback import symptoms
from autograder.judge.feedback.conditions import condition_of, contrast_to
from autograder.judge.feedback.experiments import Confirmed, Lab, is_long, kind_of
from autograder.judge.feedback.variations import size_of
from autograder.judge.modules.accounts import Account
from autograder.judge.modules.blame import Blame, assess, name_of, topics_of
from autograder.judge.modules.failures import Caller, Failure, answers_in, near_miss_in
from autograder.judge.modules.slips import describe, key_for, title_for
from autograder.results import Location, Slip
from autograder.sandbox.protocol.messages import CallError
from autograder.text import clip

_UNSEEN = " This happened on a hidden input; our small examples do not show it."
_REMEMBERS = Symptom(
    "remembers_earlier_calls",
    "This call is right by itself, and wrong after the one before it. So something is kept from "
    "one call to the next. Look for a global, a class attribute or a default value that changes.",
)
# What is left of a hidden input must be too little to matter.
_MOST_CELLS_OF_A_SECRET, _MOST_LETTERS_OF_A_SECRET = 12, 24
_STARTS = 3
_MOST_CHARACTERS = 200


class Lesson:
    def __init__(self, caller: Caller, account: Account, lab: Lab) -> None:
        self._caller, self._account, self._lab = caller, account, lab
        recasts = {form.edge for form in lab.subject.scheme.all(Recast)}
        lab.survey(recast=any(blame.topic in recasts for blame in account.slips))
        self._answers = {c: a for c, a in answers_in(lab.tried).items() if c not in lab.further}
        self._failures = {c: f for c, f in lab.tried.items() if f and c in self._answers}
        paid = [name_of(blame.topic) for blame in account.paid_as]
        self._public = assess(list(self._answers), self._failures, paid).blames

    def slips_for(self, blame: Blame) -> list[Slip]:
        """Its own, and perhaps another that was hiding under the same rule."""
        plain, groups = self._account.slips[blame][0], self._groups(blame)
        is_confirmed = any(other.topic == blame.topic for other in self._public)
        topic = blame.topic if is_confirmed or not groups else groups[0][0].case.rule
        taught = [slip for group in groups[:2] if (slip := self._taught(topic, plain, group))]
        if not taught:
            return [self._from_a_hidden_case(blame, plain)]
        first, *others = taught
        is_new = [s for s in others if s.key != first.key and s.hint and s.hint != first.hint]
        return [first, *(is_new if isinstance(blame.topic, str) else [])]

    def _groups(self, blame: Blame) -> list[list[Failure]]:
        """The public failures of this topic by their kind, that of the hidden ones first."""
        every = self._failures.values()
        found = [f for other in self._public if other.topic == blame.topic for f in other.failures]
        found = found or [f for f in every if blame.topic in (*topics_of(f), f.case.rule)]
        if isinstance(blame.topic, str):
            ordinary = [f for f in found if not f.case.edges and f.case.rule == blame.topic]
            found = ordinary or found
        groups: dict[str, list[Failure]] = {kind_of(blame.failures[0]): []}
        for failure in found:
            if failure.is_runaway == blame.failures[0].is_runaway:
                groups.setdefault(kind_of(failure), []).append(failure)
        return [sorted(group, key=_size) for group in groups.values() if group]

    def _taught(self, topic: Topic, plain: Slip, group: list[Failure]) -> Slip | None:
        lab, kind = self._lab, kind_of(group[0])
        elsewhere = (f for blame in self._public if blame.topic != topic for f in blame.failures)
        is_alone = all(kind_of(failure) != kind or failure in group for failure in elsewhere)
        is_untold = isinstance(topic, Edge) and not group[0].cause
        is_untold = is_untold and isinstance(topic, Edge) and topic.is_in(group[0].case) is None

        def is_same(failure: Failure) -> bool:
            if isinstance(topic, NearMiss) and topic.fits:
                return near_miss_in(failure, lab.subject.scheme) == topic
            return kind_of(failure) == kind

        # Shrinking could lead to another slip, or away from an edge that only its author can tell.
        seen = next((f for f in group if lab.may_show(f.case)), group[0])
        if (is_alone and not is_untold) or not lab.may_show(seen.case) or is_long(seen.case):
            seen = lab.shrunk(seen if seen.cause else group[0], is_same)
        if isinstance(topic, Edge) and not (group[0].cause or is_untold):
            topic, seen = self._tested(topic, group, is_same)
        neighbours = (
            lab.neighbours_of(seen.case)
            if isinstance(topic, str) or not lab.may_show(seen.case)
            else []
        )
        near = sorted(
            (f for case in neighbours if (f := lab.tried[case]) and is_same(f)), key=_size
        )
        choices = [f for f in (seen, *near[:1], *group, *near) if lab.may_show(f.case)]
        if not (confirmed := self._confirmed(choices)):
            return None
        derived = (f for case, f in lab.tried.items() if f and case not in self._answers)
        alike = [*group, *filter(is_same, derived)] if is_alone else [*group, choices[0]]
        if confirmed.failure.case is not seen.case and neighbours and confirmed.is_as_seen:
            neighbours = lab.neighbours_of(confirmed.failure.case)
        slip = self._shown(plain, confirmed)
        self._name(slip, topic, confirmed, self._hint(topic, confirmed, group, alike, neighbours))
        return slip

    def _tested(
        self, edge: Edge, group: Sequence[Failure], is_same: Callable[[Failure], bool]
    ) -> tuple[Topic, Failure]:
        """The edge is to blame only if a failure cannot be shrunk to one without it."""
        smallest = []
        for start in group[:_STARTS]:
            smallest.append(self._lab.shrunk(start, is_same))
            if edge.is_in(smallest[-1].case):
                return edge, smallest[-1]
        return group[0].case.rule, min(smallest, key=_size)

    def _confirmed(self, choices: Sequence[Failure]) -> Confirmed | None:
        lab, tries = self._lab, list(dict.fromkeys(choices))[:2]
        if tries and not (found := lab.confirm(tries[0])):
            later = lab.confirm_after_another(tries[0])
            return later or next(filter(None, map(lab.confirm, tries[1:])), None)
        return found if tries else None

    def _from_a_hidden_case(self, blame: Blame, plain: Slip) -> Slip:
        lab, start = self._lab, min(blame.failures, key=_size)
        seen = start
        if not start.is_runaway:
            seen = lab.shrunk(start, lambda failure: kind_of(failure) == kind_of(start))
            lab.forget_inputs()
        cells, letters, _ = _size(seen)
        is_small = cells <= _MOST_CELLS_OF_A_SECRET and letters <= _MOST_LETTERS_OF_A_SECRET
        if is_small and lab.may_show(seen.case) and (confirmed := self._confirmed([seen])):
            slip, confirmed = self._shown(plain, confirmed), replace(confirmed, is_as_seen=False)
            self._name(slip, start.case.rule, confirmed, self._hint("", confirmed, [], [], []))
            return slip
        is_late = start.is_runaway or any(f.is_runaway for f in self._failures.values())
        advice = blame.topic.advice if isinstance(blame.topic, NearMiss) or start.cause else None  # type: ignore[union-attr]
        return plain.model_copy(
            update={
                "message": plain.message + _UNSEEN * (not is_late),
                "hint": advice or plain.hint,
            }
        )

    def _shown(self, plain: Slip, confirmed: Confirmed) -> Slip:
        slip, failure, trace = plain.model_copy(), confirmed.failure, confirmed.trace
        changed_to = "something else"
        if isinstance(failure.fault, ChangedArgument):
            calls = [step.name for step in failure.case.steps if step.args is not None]
            function, key = failure.fault.which
            left = (t for n, k, t in trace.arguments if calls[n : n + 1] == [function] and k == key)
            changed_to = next(left, changed_to)
        describe(self._caller.course, slip, failure, self._caller.files, changed_to=changed_to)
        if self._account.altered_by and slip.example:
            slip.message += f" This is with a correct {', '.join(self._account.altered_by)}."
        end = (
            Location(file=trace.file, line=trace.line) if trace.file in self._caller.files else None
        )
        if end and (excerpt := self._caller.sources.excerpt(self._account.name, end)):
            lines = range(excerpt.line, excerpt.line + excerpt.text.count("\n") + 1)
            excerpt.ran, excerpt.ended = [line for line in lines if line in trace.ran], end.line
            excerpt.variables = {
                clip(name, 40): clip(text, _MOST_CHARACTERS)
                for name, text in trace.variables.items()
            }
            slip.excerpt = excerpt
        return slip

    def _name(
        self, slip: Slip, topic: Topic, confirmed: Confirmed, symptom: Symptom | None
    ) -> None:
        """Its hint, and a title that is the same for all who made this slip."""
        name, failure = self._account.name, confirmed.failure
        slip.hint = symptom.hint if symptom else slip.hint
        if symptom and symptom.hides_error:
            _hide_error(slip, failure.manner)
        is_named = symptom and symptom.name
        slip.mistake = f"{name.name}__{symptom.name}" if symptom and is_named else None
        if isinstance(topic, str):
            slip.rule = slip.rule if failure.is_fatal else self._caller.course.cite(topic)
            slip.title = title_for(topic, failure.fault, slip.outcome)
        elif topic.is_shared and symptom is not _REMEMBERS:
            return
        if symptom and (symptom.name or symptom.when) and not failure.is_fatal:
            known = (
                m
                for m in finder_for(self._caller.course, name.module).mistakes
                if m.name == slip.mistake
            )
            slip.title = next((mistake.title for mistake in known), symptom.title)
        slip.key = key_for(".".join(name), slip.title)

    def _hint(
        self,
        topic: Topic,
        confirmed: Confirmed,
        group: Sequence[Failure],
        alike: Sequence[Failure],
        neighbours: Sequence[Case],
    ) -> Symptom | None:
        lab, example = self._lab, confirmed.failure
        own = lab.subject.scheme.all(Symptom)
        if confirmed.needs_an_earlier_call:
            return _REMEMBERS
        if example.manner == "SyntaxError":
            return None
        if not confirmed.is_as_seen:
            wrong = {example.case: example.observation}
            return symptoms.of_answers(wrong, own) or (
                symptoms.of_form(wrong) if isinstance(example.fault, CallError) else None
            )
        wrong = {failure.case: failure.observation for failure in alike}
        seen = symptoms.of_answers(wrong, own)
        if seen and seen.hides_error:
            return seen
        if mistake := self._known_mistake(group, example):
            return mistake
        if not isinstance(topic, str):
            is_telling = seen and isinstance(topic, Edge) and (seen in own or not topic.advice)
            return Symptom(
                "", f"{self._advice(topic)} {seen.hint if seen and is_telling else ''}".strip()
            )
        every = answers_in(lab.tried)
        what = seen or symptoms.of_all_answers(every) or symptoms.of_form(wrong)
        when = condition_of(lab, example.case, wrong.keys(), neighbours)
        hints = [what and what.hint, when.hint if when else contrast_to(lab, neighbours)]
        hint = " ".join(filter(None, hints))
        return (
            Symptom(what.name if what else "", hint, when=when.when if when else "")
            if hint
            else None
        )

    def _known_mistake(self, group: Sequence[Failure], example: Failure) -> Symptom | None:
        lab, (module, function) = self._lab, self._account.name
        cases = [failure.case for failure in group if self._failures.get(failure.case) is failure]
        derived = {*lab.further, example.case} - self._answers.keys()
        further = {c: a for c, a in answers_in(lab.tried).items() if c in derived}
        finder = finder_for(self._caller.course, module)
        mistake = finder.mistake_behind(function, cases, self._answers, further, lab.oracle.answer)
        return Symptom(mistake.name.partition("__")[2], mistake.hint) if mistake else None

    def _advice(self, topic: Edge | NearMiss) -> str:
        if isinstance(topic, NearMiss):
            return topic.advice
        is_alone = len(self._account.slips) == 1 and " not " not in topic.when
        seen = (
            f"It is right unless {topic.when}." if is_alone else f"It goes wrong when {topic.when}."
        )
        return f"{seen} {topic.advice}".strip()


def _size(failure: Failure) -> tuple[float, ...]:
    return size_of(failure.case.steps)


def _hide_error(slip: Slip, exception: str) -> None:
    if slip.example:
        slip.example = slip.example.model_copy(update={"returned": f"raised {exception}"})
    if slip.traceback:
        slip.traceback = slip.traceback.partition(f"\n{exception}")[0] + f"\n{exception}"
