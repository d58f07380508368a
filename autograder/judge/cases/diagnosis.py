"""Naming a known mistake from behaviour alone. A wrong hint is worse than none."""

import functools
from collections.abc import Callable, Mapping, Sequence

from autograder.common.compare import is_same
from autograder.course import Course
from autograder.judge.cases.answer_cache import AnswerCache
from autograder.judge.cases.calls import Case, ChangedArgument, Observation, Steps, steps_key
from autograder.judge.cases.known_mistakes import Mistake, mistakes
from autograder.judge.cases.reference import Reference, observation, reference_of
from autograder.sandbox.protocol.messages import CallError, Reply

# Every case that was tried, with None where the answer was right.
Answers = Mapping[Case, Observation | None]

# A student may break ties another way. A mistake is still named if it predicts this many of
# their wrong answers for each answer that it does not.
_HITS_PER_MISS = 6


class MistakeFinder:
    """Among the known mistakes of one module."""

    def __init__(self, course: Course, module: str) -> None:
        self._reference, self.mistakes = reference_of(course), mistakes(course, module)
        self._cache = AnswerCache(course, "mistakes", module)
        self._wrong_answer = functools.lru_cache(maxsize=20_000)(self._look_up)

    def suspects(self, function: str, group: Sequence[Case], wrong: Answers) -> list[Mistake]:
        """The mistakes that give the student's answers to `group`, and fail nowhere that they
        are right. Their other failures only choose among several such mistakes.
        """
        if not group or all(isinstance(answer, CallError) for answer in wrong.values()):
            return []  # Code that always raises says nothing about what was misunderstood.
        candidates = (mistake for mistake in self.mistakes if mistake.function == function)
        distances = {m: d for m in candidates if (d := self._distance(m, group, wrong))}
        self._cache.save()
        return sorted(distances, key=distances.__getitem__)

    def mistake_behind(
        self,
        function: str,
        group: Sequence[Case],
        wrong: Answers,
        further: Answers,
        answer_of: Callable[[Steps, Mistake], Observation | None],
    ) -> Mistake | None:
        """The one suspect that also holds on `further` inputs, and does best there."""
        distances = {}
        for mistake in self.suspects(function, group, wrong):
            hits, (misses, others) = len(group), self._distance(mistake, group, wrong) or (0, 0)
            for case, students in further.items():
                answer = answer_of(case.steps, mistake)
                predicted = answer if answer and case.fault_in(answer) else None
                if students and predicted and are_alike(case, students, predicted):
                    hits += 1
                elif predicted and not students:
                    misses += 1
                elif students or predicted:
                    others += 1
            if hits >= _HITS_PER_MISS * misses:
                distances[mistake] = misses, others
        best = [m for m, distance in distances.items() if distance == min(distances.values())]
        return best[0] if len({mistake.hint for mistake in best}) == 1 else None

    def _distance(
        self, mistake: Mistake, group: Sequence[Case], wrong: Answers
    ) -> tuple[int, int] | None:
        """None as soon as there are too many misses. Small wrong answers tell that soonest."""
        hits = misses = others = 0
        members = set(group)
        for case in sorted(wrong, key=lambda case: (case.is_large, case not in members)):
            students, predicted = wrong[case], self._wrong_answer(mistake, case)
            if students and predicted and are_alike(case, students, predicted):
                hits += case in members
            elif case in members or (predicted and not students and not case.is_free):
                misses += 1
            elif (students or predicted) and not case.is_free:
                others += 1
            if _HITS_PER_MISS * misses > len(members):
                return None
        return (misses, others) if hits >= max(_HITS_PER_MISS * misses, 1) else None

    def _look_up(self, mistake: Mistake, case: Case) -> Observation | None:
        compute = functools.partial(observe_mistake, self._reference, mistake, case.steps)
        answer = observation(
            self._cache.get(steps_key(case.steps) + mistake.name.encode(), compute)
        )
        return answer if case.fault_in(answer) else None


@functools.lru_cache(maxsize=32)
def finder_for(course: Course, module: str) -> MistakeFinder:
    return MistakeFinder(course, module)


def observe_mistake(reference: Reference, mistake: Mistake, steps: Steps) -> list[object]:
    code = getattr(reference.load(mistake.path), mistake.name)
    return reference.observe(steps, {mistake.function: code})


def are_alike(case: Case, first: Observation, second: Observation) -> bool:
    """Whether two wrong answers are wrong in the same way."""
    if not isinstance(first, Reply) or not isinstance(second, Reply):
        return getattr(first, "classes", ())[:1] == getattr(second, "classes", ())[:1]
    if first.changed or second.changed:
        changing = [isinstance(case.fault_in(reply), ChangedArgument) for reply in (first, second)]
        if any(changing):
            return all(changing) and first.changed == second.changed
    return is_same(first.value, second.value)
