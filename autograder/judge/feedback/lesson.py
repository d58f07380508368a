"""One function's slips, each with a call that fails, what the code did, and a hint.

The public cases are grouped as the hidden ones were. The smallest failure of a group is shrunk, and
confirmed in a new worker. A hint then says only what those experiments showed.
"""

from collections.abc import Callable, Sequence

from autograder.judge.cases.calls import ChangedArgument
from autograder.judge.cases.diagnosis import finder_for
from autograder.judge.cases.topics import Edge, NearMiss, Recast, Topic
from autograder.judge.feedback.experiments import Confirmed, Lab, is_long, kind_of
from autograder.judge.feedback.hints import REMEMBERS, Evidence, Hints
from autograder.judge.feedback.variations import size_of
from autograder.judge.modules.accounts import Account
from autograder.judge.modules.blame import Blame, assess, name_of, topics_of
from autograder.judge.modules.failures import Caller, Failure, answers_in, near_miss_in
from autograder.judge.modules.slips import describe, key_for, title_for
from autograder.results import Location, Slip
from autograder.text import clip

_UNSEEN = " This happened on a hidden input; our small examples do not show it."
# What is left of a hidden input must be too little to matter.
_MOST_CELLS_OF_A_SECRET, _MOST_LETTERS_OF_A_SECRET = 12, 24
IsSame = Callable[[Failure], bool]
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
        finder = finder_for(caller.course, account.name.module)
        self._hints = Hints(account, lab, finder, self._answers)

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
        lab, kind, blamed = self._lab, kind_of(group[0]), topic
        elsewhere = (f for blame in self._public if blame.topic != topic for f in blame.failures)
        is_alone = all(kind_of(failure) != kind or failure in group for failure in elsewhere)

        def is_same(failure: Failure) -> bool:
            if isinstance(blamed, NearMiss) and blamed.fits:
                return near_miss_in(failure, lab.subject.scheme) == blamed
            return kind_of(failure) == kind

        topic, seen = self._smallest(topic, group, is_same, is_alone)
        needs_neighbours = isinstance(topic, str) or not lab.may_show(seen.case)
        neighbours = lab.neighbours_of(seen.case) if needs_neighbours else []
        derived = self._derived(is_same)
        others = sorted(
            [*group, *(f for f in derived if is_alone or f.case in neighbours)], key=_size
        )
        choices = [failure for failure in (seen, *others) if lab.may_show(failure.case)]
        if not (confirmed := self._confirmed(choices)):
            return None
        if neighbours and confirmed.is_as_seen and confirmed.failure.case is not seen.case:
            neighbours = lab.neighbours_of(confirmed.failure.case)
        alike = [*group, *self._derived(is_same)] if is_alone else [*group, choices[0]]
        return self._slip(topic, plain, Evidence(confirmed, group, alike, neighbours))

    def _derived(self, is_same: IsSame) -> list[Failure]:
        return [
            f for c, f in self._lab.tried.items() if f and c not in self._answers and is_same(f)
        ]

    def _smallest(
        self, topic: Topic, group: Sequence[Failure], is_same: IsSame, is_alone: bool
    ) -> tuple[Topic, Failure]:
        """Shrinking could lead to another slip, or away from an edge that nothing can tell."""
        lab, may_shrink = self._lab, is_alone
        if isinstance(topic, Edge) and not group[0].cause:
            if topic.is_in(group[0].case) is not None:
                return self._tested(topic, group, is_same)
            may_shrink = False
        seen = next((failure for failure in group if lab.may_show(failure.case)), group[0])
        if may_shrink or not lab.may_show(seen.case) or is_long(seen.case):
            seen = lab.shrunk(group[0], is_same)
        return topic, seen

    def _tested(
        self, edge: Edge, group: Sequence[Failure], is_same: IsSame
    ) -> tuple[Topic, Failure]:
        """The edge is to blame only if a failure cannot be shrunk to one without it."""
        smallest = []
        for start in group[:_STARTS]:
            smallest.append(self._lab.shrunk(start, is_same))
            if edge.is_in(smallest[-1].case):
                return edge, smallest[-1]
        return group[0].case.rule, min(smallest, key=_size)

    def _confirmed(self, choices: Sequence[Failure]) -> Confirmed | None:
        if not choices:
            return None
        lab, (first, *others) = self._lab, dict.fromkeys(choices)
        found = lab.confirm(first) or lab.confirm_after_another(first)
        return lab.confirm(others[0]) if others and not found else found

    def _from_a_hidden_case(self, blame: Blame, plain: Slip) -> Slip:
        lab, start = self._lab, min(blame.failures, key=_size)
        if start.is_runaway:
            return plain
        seen = lab.shrunk(start, lambda failure: kind_of(failure) == kind_of(start))
        lab.forget_inputs()
        cells, letters, _ = _size(seen)
        is_small = cells <= _MOST_CELLS_OF_A_SECRET and letters <= _MOST_LETTERS_OF_A_SECRET
        if is_small and lab.may_show(seen.case) and (confirmed := self._confirmed([seen])):
            return self._slip(start.case.rule, plain, Evidence(confirmed))
        slip = plain.model_copy()
        slip.hint = start.cause.advice if start.cause else slip.hint
        if not any(failure.is_runaway for failure in self._failures.values()):
            slip.message += _UNSEEN
        return slip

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

    def _slip(self, topic: Topic, plain: Slip, evidence: Evidence) -> Slip:
        """With its hint, and a title that is the same for all who made this slip."""
        name, failure = self._account.name, evidence.confirmed.failure
        slip, symptom = (
            self._shown(plain, evidence.confirmed),
            self._hints.hint_for(topic, evidence),
        )
        if symptom:
            slip.hint = symptom.hint
            slip.mistake = f"{name.name}__{symptom.name}" if symptom.name else None
            if symptom.hides_error:
                _hide_error(slip, failure.manner)
        if isinstance(topic, str):
            slip.rule = slip.rule if failure.is_fatal else self._caller.course.cite(topic) or None
            slip.title = title_for(topic, failure.fault, slip.outcome)
        elif topic.is_shared and symptom is not REMEMBERS:
            return slip
        if symptom and (symptom.name or symptom.when) and not failure.is_fatal:
            slip.title = self._hints.title_of(symptom)
        slip.key = key_for(".".join(name), slip.title)
        return slip


def _size(failure: Failure) -> tuple[float, ...]:
    return size_of(failure.case.steps)


def _hide_error(slip: Slip, exception: str) -> None:
    if slip.example:
        slip.example = slip.example.model_copy(update={"returned": f"raised {exception}"})
    if slip.traceback:
        slip.traceback = slip.traceback.partition(f"\n{exception}")[0] + f"\n{exception}"
