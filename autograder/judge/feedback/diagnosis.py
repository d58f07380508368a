"""Naming a mistake from behaviour alone. A wrong hint is worse than none."""

import functools
from collections.abc import Mapping, Sequence

from autograder.common.compare import is_same
from autograder.course import Course
from autograder.judge.cases.answer_cache import AnswerCache
from autograder.judge.cases.calls import Case, ChangedArgument, Observation, steps_key
from autograder.judge.cases.reference import observation, reference_of
from autograder.judge.feedback.known_mistakes import Mistake, mistakes
from autograder.judge.feedback.symptoms import Answers
from autograder.sandbox.protocol.messages import CallError, Reply

# A student may break ties another way. A mistake is still named if it predicts this many of
# their wrong answers for each answer that it does not.
_HITS_PER_MISS = 6


class MistakeFinder:
    """Among the known mistakes of one module."""

    def __init__(self, course: Course, module: str, cache: AnswerCache) -> None:
        self._reference, self._mistakes = reference_of(course), mistakes(course, module)
        self._cache = cache
        self._wrong_answers: dict[tuple[Mistake, Case], Observation | None] = {}

    def mistake_behind(
        self, function: str, group: Sequence[Case], wrong: Answers
    ) -> Mistake | None:
        """The known mistake that gives the student's answers to `group`, and fails nowhere that
        they are right. Their other failures only choose among several such mistakes.
        """
        if not group or all(isinstance(answer, CallError) for answer in wrong.values()):
            return None  # Code that always raises says nothing about what was misunderstood.
        candidates = (mistake for mistake in self._mistakes if mistake.function == function)
        distances = {m: d for m in candidates if (d := self._distance(m, group, wrong))}
        self._cache.save()
        best = [m for m, distance in distances.items() if distance == min(distances.values())]
        return best[0] if len({mistake.hint for mistake in best}) == 1 else None

    def _distance(
        self, mistake: Mistake, group: Sequence[Case], wrong: Mapping[Case, Observation | None]
    ) -> tuple[int, int] | None:
        """None as soon as there are too many misses. Small wrong answers tell that soonest."""
        hits = misses = others = 0
        members = set(group)
        for case in sorted(wrong, key=lambda case: (case.is_large, case not in members)):
            students, predicted = wrong[case], self._wrong_answer(mistake, case)
            if students and predicted and _alike(case, students, predicted):
                hits += case in members
            elif case in members or (predicted and not students and not case.is_free):
                misses += 1
            elif (students or predicted) and not case.is_free:
                others += 1
            if _HITS_PER_MISS * misses > len(members):
                return None
        return (misses, others) if hits >= max(_HITS_PER_MISS * misses, 1) else None

    def _wrong_answer(self, mistake: Mistake, case: Case) -> Observation | None:
        if (mistake, case) not in self._wrong_answers:
            key = steps_key(case.steps) + mistake.name.encode()
            stored = self._cache.get(key, functools.partial(self._observe, mistake, case))
            answer = observation(stored)
            self._wrong_answers[mistake, case] = answer if case.fault_in(answer) else None
        return self._wrong_answers[mistake, case]

    def _observe(self, mistake: Mistake, case: Case) -> list[object]:
        code = getattr(self._reference.load(mistake.path), mistake.name)
        return self._reference.observe(case.steps, {mistake.function: code})


def _alike(case: Case, first: Observation, second: Observation) -> bool:
    """Whether two wrong answers are wrong in the same way."""
    if not isinstance(first, Reply) or not isinstance(second, Reply):
        return getattr(first, "classes", ())[:1] == getattr(second, "classes", ())[:1]
    if first.changed or second.changed:
        changing = [isinstance(case.fault_in(reply), ChangedArgument) for reply in (first, second)]
        if any(changing):
            return all(changing) and first.changed == second.changed
    return is_same(first.value, second.value)
