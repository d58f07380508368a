"""Saying which files of a student's to grade."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path, PurePosixPath

from autograder.classroom.grades.questions import Reply
from autograder.classroom.grades.state import ClassState
from autograder.classroom.store.database import Row
from autograder.classroom.store.facts import Attempt
from autograder.classroom.store.values import Settlement
from autograder.errors import SetupError


def use_paths(state: ClassState, student: str, paths: Sequence[str]) -> list[Row]:
    """Among several candidates, grade those at or under these paths. Later choices win."""
    work, before = state.work_of(student), state.settlement_of(student)
    use = dict(before.use)
    for path in reversed([str(PurePosixPath(path)) for path in paths]):
        holders = (
            a for a in reversed(work.attempts) if any(_is_under(f.path, path) for f in a.files)
        )
        if (holder := next(holders, None)) is None:
            known = [file.path for attempt in work.attempts for file in attempt.files]
            if not known:
                raise SetupError(
                    "The class has no file of this upload. Add its input, or other files."
                )
            choices = list(work.grading.candidates) if work.grading else []
            choices = choices or get_close_matches(path, known, n=5, cutoff=0)
            raise SetupError(f"{path} is not in this upload. It has: {', '.join(choices)}")
        use[holder.id] = list(dict.fromkeys([path, *use.get(holder.id, [])]))
    return [Row("settlement", student, "", Settlement(order=before.order, use=use))]


def use_attempt(state: ClassState, student: str, number: int) -> list[Row]:
    """Count this one as the newest. They are numbered in the order in which the class got them."""
    numbered = state.work_of(student).numbered_attempts
    if not 1 <= number <= len(numbered):
        raise SetupError(f"{student} has the attempts 1 to {len(numbered)}, and no {number}.")
    return [_on_top(state, student, numbered[number - 1].id, Settlement(attempt=number))]


def use_input(state: ClassState, source: str) -> list[Row]:
    """Wherever it is a question which upload is the newest, that from this input is."""
    names, rows = {source, str(Path(source).resolve())}, []
    for standing in state.standings:
        replies = {reply for q in standing.questions if q.kind == "order" for reply in q.replies}
        for name in (name for name in names if Reply("input", name) in replies):
            attempts = standing.work.numbered_attempts
            number = max(n for n, attempt in enumerate(attempts, 1) if attempt.source == name)
            rows += use_attempt(state, standing.student.id, number)
    if not rows:
        raise SetupError(f"No open question asks whether {source} is the newest.")
    return rows


def use_files(state: ClassState, attempt: Attempt) -> list[Row]:
    """These join the student's other files, in place of any of the same name."""
    student = attempt.student.id
    known = state.records.value("attempt", student, attempt.id)
    settlement = Settlement(files=[file.path for file in attempt.code][:20])
    return [
        Row("attempt", student, attempt.id, known or attempt),
        _on_top(state, student, attempt.id, settlement),
    ]


def unsettle(state: ClassState, student: str) -> list[Row]:
    state.work_of(student)
    return [Row("settlement", student, "", None)]


def _on_top(state: ClassState, student: str, attempt: str, settlement: Settlement) -> Row:
    others = [other.id for other in state.attempts_of(student) if other.id != attempt]
    settlement.order, settlement.use = [*others, attempt], state.settlement_of(student).use
    return Row("settlement", student, "", settlement)


def _is_under(file: str, path: str) -> bool:
    return PurePosixPath(file).is_relative_to(path)
