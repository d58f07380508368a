"""The hint for one slip: a known mistake, the suite's own advice, or else what was seen."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.judge.cases.calls import Case, ChangedArgument
from autograder.judge.cases.diagnosis import Answers, MistakeFinder
from autograder.judge.cases.topics import Edge, NearMiss, Symptom, Topic
from autograder.judge.feedback import symptoms
from autograder.judge.feedback.conditions import condition_of, contrast_to
from autograder.judge.feedback.experiments import Confirmed, Lab
from autograder.judge.modules.accounts import Account
from autograder.judge.modules.failures import Failure, answers_in
from autograder.sandbox.protocol.messages import CallError

REMEMBERS = Symptom(
    "remembers_earlier_calls",
    "This call is right by itself, and wrong after the one before it. So something is kept from "
    "one call to the next. Look for a global, a class attribute or a default value that changes.",
)


@dataclass(frozen=True)
class Evidence:
    """The `group` of public failures, those and the derived ones that are `alike`, and the
    `neighbours` of the example.
    """

    confirmed: Confirmed
    group: Sequence[Failure] = ()
    alike: Sequence[Failure] = ()
    neighbours: Sequence[Case] = ()


class Hints:
    """`public` has the answers to the author's own cases."""

    def __init__(self, account: Account, lab: Lab, finder: MistakeFinder, public: Answers) -> None:
        self._account, self._lab, self._finder, self._public = account, lab, finder, public
        self._own = lab.subject.scheme.all(Symptom)

    def hint_for(self, topic: Topic, evidence: Evidence) -> Symptom | None:
        confirmed, example = evidence.confirmed, evidence.confirmed.failure
        if confirmed.needs_an_earlier_call:
            return REMEMBERS
        if example.manner == "SyntaxError":
            return None
        if not (confirmed.is_as_seen and evidence.alike):
            alone = {example.case: example.observation}
            of_error = symptoms.of_form(alone) if isinstance(example.fault, CallError) else None
            return symptoms.of_answers(alone, self._own) or of_error
        wrong = {failure.case: failure.observation for failure in evidence.alike}
        seen = symptoms.of_answers(wrong, self._own)
        if seen and seen.hides_error:
            return seen
        if self._may_be_known(topic, example) and (mistake := self._known_mistake(evidence)):
            return mistake
        if not isinstance(topic, str):
            return self._advice(topic, seen)
        lab, neighbours = self._lab, evidence.neighbours
        what = seen or symptoms.of_all_answers(answers_in(lab.tried)) or symptoms.of_form(wrong)
        when = condition_of(lab, example.case, wrong.keys(), neighbours)
        sentences = [what and what.hint, when.hint if when else contrast_to(lab, neighbours)]
        if not (hint := " ".join(filter(None, sentences))):
            return None
        return Symptom(what.name if what else "", hint, when=when.when if when else "")

    def title_of(self, symptom: Symptom) -> str:
        name = f"{self._account.name.name}__{symptom.name}"
        return next((m.title for m in self._finder.mistakes if m.name == name), symptom.title)

    def _may_be_known(self, topic: Topic, example: Failure) -> bool:
        """A known mistake's hint would speak of another input, or say that the values are right."""
        if isinstance(example.fault, ChangedArgument):
            return all(f.manner == example.manner for f in self._account.ordinary_failures)
        return isinstance(topic, str) or topic.share > 0

    def _known_mistake(self, evidence: Evidence) -> Symptom | None:
        lab, public = self._lab, self._public
        cases = [f.case for f in evidence.group if lab.tried.get(f.case) is f]
        derived = {*lab.further, evidence.confirmed.failure.case} - public.keys()
        further = {
            case: answer for case, answer in answers_in(lab.tried).items() if case in derived
        }
        function, answer_of = self._account.name.name, lab.oracle.answer
        mistake = self._finder.mistake_behind(function, cases, public, further, answer_of)
        return Symptom(mistake.name.partition("__")[2], mistake.hint) if mistake else None

    def _advice(self, topic: Edge | NearMiss, seen: Symptom | None) -> Symptom:
        if isinstance(topic, NearMiss):
            return Symptom("", topic.advice)
        is_alone = len(self._account.slips) == 1 and " not " not in topic.when
        start = "It is right unless" if is_alone else "It goes wrong when"
        more = seen.hint if seen and (seen in self._own or not topic.advice) else ""
        return Symptom("", " ".join(filter(None, [f"{start} {topic.when}.", topic.advice, more])))
