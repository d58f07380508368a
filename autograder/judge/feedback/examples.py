"""The public cases from which examples are chosen: the suites, drawn again from small to large."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from autograder.common.shown import TooLong
from autograder.course import Course
from autograder.judge.cases.answer_cache import AnswerCache
from autograder.judge.cases.calls import Case, steps_key
from autograder.judge.cases.pasting import program
from autograder.judge.cases.recording import InputSource, SuiteCheck, record
from autograder.judge.cases.topics import Recast, Scheme
from autograder.judge.modules.failures import Caller, Failure

_SCALES = (0, 0, 0.1, 0.3, 1)


def public_checks(course: Course, module: str, answers: AnswerCache) -> list[SuiteCheck]:
    checks: dict[str, SuiteCheck] = {}
    distinct: dict[str, dict[bytes, Case]] = {}
    for number, scale in enumerate(_SCALES):
        for drawn in record(course, InputSource(f"public {number}", scale), answers, [module]):
            checks[drawn.blank.id] = drawn
            cases = distinct.setdefault(drawn.blank.id, {})
            cases |= {steps_key(case.steps): case for case in drawn.cases}
    return [replace(check, cases=list(distinct[name].values())) for name, check in checks.items()]


def hidden_inputs(checks: Iterable[SuiteCheck]) -> set[tuple[bytes, ...]]:
    return {_input_of(case) for check in checks for case in check.scored_cases}


def smallest(
    failures: Sequence[Failure], hidden: Collection[object], caller: Caller, scheme: Scheme
) -> Failure | None:
    """The shortest failing call that is no hidden input, of this function or of another."""
    by_length = sorted(failures, key=lambda failure: _length(failure.case))
    unseen = (failure for failure in by_length if _input_of(failure.case) not in hidden)
    others = (f for f in _recast(by_length[:2], caller, scheme) if _input_of(f.case) not in hidden)
    return next(unseen, None) or next(others, None)


def _recast(failures: Sequence[Failure], caller: Caller, scheme: Scheme) -> Iterator[Failure]:
    """An input such as the empty one can differ from the hidden one only in its form."""
    for failure in failures:
        for form in scheme.all(Recast):
            variant = failure.case.recast(form.change)
            again = variant and caller.attempt(variant, variant.steps[0].name)
            if again and again.manner == failure.manner:
                yield again


def _input_of(case: Case) -> tuple[bytes, ...]:
    return tuple(data for step in case.steps for data in (step.packed[2] or {}).values()) or (b"",)


@lru_cache(maxsize=4096)
def _length(case: Case) -> float:
    try:
        return len(program(case.steps))
    except TooLong:
        return float("inf")
