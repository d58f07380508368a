"""Naming a mistake from behaviour alone. A wrong hint is worse than none."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.judge import course_code
from autograder.judge.cases import Case, ChangedArgument, Observation, digest
from autograder.judge.catalogue import Mistake, mistakes
from autograder.judge.compare import is_same
from autograder.judge.memo import Memo
from autograder.judge.symptoms import symptom_in
from autograder.sandbox.messages import Accident, Reply

# A student may add a second slip, or break ties another way. A mistake is still named if it
# predicts this many of their wrong values for each answer that it does not.
_HITS_PER_MISS = 6


@dataclass
class _Fit:
    mistake: Mistake
    value_hits: int = 0
    other_hits: int = 0
    misses: int = 0


class Diagnostician:
    def __init__(self, memo: Memo) -> None:
        self._memo = memo
        self._wrong_answers: dict[tuple[Mistake, Case], Observation | None] = {}

    def diagnose(
        self, module: str, function: str, seen: Sequence[tuple[Case, Observation]]
    ) -> Mistake | None:
        wrong = {case: answer if case.fault_in(answer) else None for case, answer in seen}
        candidates = (mistake for mistake in mistakes(module) if mistake.function == function)
        fits = [fit for mistake in candidates if (fit := self._fit(mistake, wrong))]
        self._memo.save()
        # Code that always raises says nothing about what its author misunderstood.
        ever_returns = any(isinstance(answer, Reply) for _, answer in seen)
        exact = [f for f in fits if not f.misses and f.value_hits + f.other_hits and ever_returns]
        near = [f for f in fits if f.misses and f.value_hits >= _HITS_PER_MISS * f.misses]
        best = exact or [f for f in near if f.misses == min(other.misses for other in near)]
        if len({fit.mistake.hint for fit in best}) == 1:
            return best[0].mistake
        symptom = symptom_in(wrong)
        return symptom and Mistake(module, f"{function}__{symptom.name}", symptom.hint)

    def _fit(self, mistake: Mistake, wrong: dict[Case, Observation | None]) -> _Fit | None:
        """None as soon as there are too many misses. Small wrong answers tell that soonest."""
        fit = _Fit(mistake)
        most_hits = sum(answer is not None for answer in wrong.values())
        for case in sorted(wrong, key=lambda case: (case.is_large, wrong[case] is None)):
            students = wrong[case]
            mistakes_own = self._wrong_answer(mistake, case)
            if students is None or mistakes_own is None:
                fit.misses += students is not mistakes_own
            elif not _alike(case, students, mistakes_own):
                fit.misses += 1
            elif isinstance(students, Reply) and not case.raises:
                fit.value_hits += 1
            else:
                fit.other_hits += 1
            if _HITS_PER_MISS * fit.misses > most_hits:
                return None
        return fit

    def _wrong_answer(self, mistake: Mistake, case: Case) -> Observation | None:
        if (mistake, case) not in self._wrong_answers:
            key = digest(case.steps) + mistake.name.encode()
            stored = self._memo.get(key, functools.partial(_observe, mistake, case))
            answer = course_code.observation(stored)
            self._wrong_answers[mistake, case] = answer if case.fault_in(answer) else None
        return self._wrong_answers[mistake, case]


def _observe(mistake: Mistake, case: Case) -> list[object]:
    return course_code.observe(case.steps, {mistake.function: mistake.code})


def _alike(case: Case, first: Observation, second: Observation) -> bool:
    """Whether two wrong answers are wrong in the same way."""
    if isinstance(first, Accident) or isinstance(second, Accident):
        return getattr(first, "classes", ())[:1] == getattr(second, "classes", ())[:1]
    if case.raises:
        return True
    if isinstance(case.fault_in(first), ChangedArgument):
        return first.changed == second.changed and isinstance(
            case.fault_in(second), ChangedArgument
        )
    return is_same(first.value, second.value)
