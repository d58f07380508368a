"""Staff decisions on their way to and from an nbgrader course."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from autograder.classroom.grades.state import ClassState
from autograder.classroom.grades.totals import Standing
from autograder.classroom.store.values import CHECK_SCOPES, EVERYONE, Mark
from autograder.classroom.verbs.marking import IncomingMark, checked_score
from autograder.course import Course
from autograder.errors import SetupError
from autograder.platforms.nbgrader import gradebook as nbgrader_gradebook

# The class in the course's nbgrader_config.py that leaves unfinished scores out of an export.
_EXPORT_GUARD = "ExportOnlyFinalScores"


def read_marks(
    state: ClassState, course: Course, folder: Path
) -> tuple[list[IncomingMark], list[str]]:
    """Formgrader's marks, and those whom it has marked who are not in this class."""
    questions = {question.id: question for question in course.master.questions}
    overridden = _overridden_scores(state)
    entries, strangers = [], set()
    for mark in nbgrader_gradebook.read_marks(course, folder):
        if (student := state.directory.find(mark.student)) is None:
            strangers.add(mark.student)
            continue
        if (student, mark.question, mark.score) in overridden and not mark.comment:
            continue
        score, question = mark.score, questions[mark.question]
        try:
            score = None if score is None else checked_score(score, question, mark.out_of)
        except ValueError as error:
            raise SetupError(
                f"No marks were read. Fix {mark.student}'s {mark.question}: {error}."
            ) from error
        incoming = Mark(score=score, comment=mark.comment or "", out_of=mark.out_of)
        entries.append(IncomingMark(student, mark.question, incoming))
    return entries, sorted(strangers)


def _overridden_scores(state: ClassState) -> set[tuple[str, str, float]]:
    """What `export_scores` wrote because of an override must not come back as a mark."""
    return {
        (standing.student.id, check.id, standing.now(check).score)
        for standing in state.standings
        for owner in (standing.student.id, EVERYONE)
        for override in state.records.values("override", owner).values()
        if override.scope in (*CHECK_SCOPES, "total")
        for earned in [standing.work.earned]
        for check in (
            earned.checks
            if override.scope == "total"
            else earned.under(override.scope, override.name)
        )
    }


def export_scores(state: ClassState, course: Course, folder: Path) -> list[str]:
    """Unmarked answers stay unmarked there, so nbgrader itself shows what is pending."""
    withheld: Counter[str | None] = Counter()
    written: list[bool] = []

    def scores() -> Iterator[nbgrader_gradebook.FinalScore]:
        for standing in state.standings:
            score = _final_score(standing, state)
            if score.withheld:
                withheld[standing.held_because] += 1
            else:
                written.append(not standing.held_because)
            yield score

    warnings = nbgrader_gradebook.write_scores(course, folder, scores())
    lines = [f"Students written to the gradebook in {folder}: {len(written)}.", *warnings]
    if pending := written.count(False):
        lines.append(f"Not final there, because marks are pending: {pending}.")
    lines += [f"Withheld there, because {cause}: {count}." for cause, count in withheld.items()]
    config = folder / "nbgrader_config.py"
    if (pending or withheld) and not (
        config.is_file() and _EXPORT_GUARD.encode() in config.read_bytes()
    ):
        lines.append(
            "Do not run `nbgrader export` yet: with this course's nbgrader_config.py it would give "
            "those students 0 or too few points. One from `autograder nbgrader` does not."
        )
    else:
        lines.append(f"Next, in {folder}: nbgrader export")
    return lines


def _final_score(standing: Standing, state: ClassState) -> nbgrader_gradebook.FinalScore:
    student = standing.student
    known_as = student.platform_id if student.platform == "nbgrader" else student.id
    checks = standing.result.checks or standing.work.earned.in_full().checks
    overrides = state.records.values("override", student.id).values()
    return nbgrader_gradebook.FinalScore(
        standing.result.model_copy(update={"student": known_as, "checks": checks}),
        late_penalty=standing.late_penalty,
        total=standing.final if standing.total_is_overridden else None,
        extra_credit=standing.extra_credit,
        withheld=any(question.kind != "marks" for question in standing.questions),
        penalty_is_set_by_staff=any(override.scope == "late" for override in overrides),
        extension=student.extension,
    )
