"""When does it go wrong? A trait is named only if the call fails with it, and passes without."""

from collections.abc import Collection, Iterator, Sequence

from autograder.common.shown import TooLong
from autograder.judge.cases.calls import Case
from autograder.judge.cases.pasting import program
from autograder.judge.cases.topics import Symptom
from autograder.judge.feedback.experiments import Lab
from autograder.judge.feedback.traits import WORDS, Trait, traits_of

_LEAST_PASSES = 3
_LEAST_SHARE_FAILING = 0.6
_LONGEST_CALL = 90


def condition_of(
    lab: Lab, example: Case, failing: Collection[Case], neighbours: Sequence[Case]
) -> Symptom | None:
    """A trait that all the `failing` have, and that a passing neighbour of the example lacks."""
    tried = [case for case in lab.tried if not (case.is_large or case.raises or case.is_free)]
    if example not in tried or not all(case in tried for case in failing):
        return None
    if len(example.steps) > 1 and not example.rule:
        return None  # An ordinary test's many arguments have too few neighbours each.
    traits = {case: traits_of(case.steps) for case in tried}
    passing = [case for case in neighbours if case in traits and not lab.tried[case]]
    found = []
    for trait in frozenset.intersection(*(traits[case] for case in (example, *failing))):
        words = trait.words(lab.subject.name_of)
        others = [case for case in passing if trait not in traits[case]]
        if trait.kind != "not empty":  # An empty input lacks every trait, and so shows nothing.
            others = [
                c for c in others if Trait("empty", trait.other or trait.place[:2]) not in traits[c]
            ]
        having = [case for case in tried if trait in traits[case]]
        share = sum(case in failing for case in having) / len(having)
        passes = sum(not lab.tried[case] for case in tried if trait not in traits[case])
        if words and others and share >= _LEAST_SHARE_FAILING and passes >= _LEAST_PASSES:
            found.append((-round(share, 1), list(WORDS).index(trait.kind), words, others))
    if not found:
        return None
    *_, words, others = min(found, key=lambda one: one[:3])
    proof = next((f" Without that, `{call}` is right." for call in _calls(lab, others)), "")
    hint = f"In our tests it went wrong in this way only when {words}.{proof}"
    return Symptom("", hint, when=words)


def contrast_to(lab: Lab, neighbours: Sequence[Case]) -> str | None:
    passing = (case for case in neighbours if not lab.tried[case])
    for call in _calls(lab, [case for case in passing if not _has_an_empty_argument(case)]):
        return f"It is right for the similar call `{call}`. Follow both through your code."
    return None


def _has_an_empty_argument(case: Case) -> bool:
    return any(trait.kind == "empty" and len(trait.place) == 2 for trait in traits_of(case.steps))


def _calls(lab: Lab, cases: Sequence[Case]) -> Iterator[str]:
    """Those that fit in a sentence, in the order given."""
    for case in filter(lab.may_show, cases):
        try:
            *_, imported, call = program(case.steps).splitlines()
        except TooLong:
            continue
        if imported.startswith("from ") and len(call) <= _LONGEST_CALL and "`" not in call:
            yield call
