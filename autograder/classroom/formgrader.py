"""Staff decisions on their way to and from an nbgrader course."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.marking import IncomingMark, checked_score, record_marks
from autograder.classroom.grades.totals import Standing, checks_under
from autograder.classroom.grades.weights import weighted
from autograder.classroom.store.values import EVERYONE, Mark
from autograder.errors import SetupError
from autograder.platforms.nbgrader import gradebook as nbgrader_gradebook

# The class in the course's nbgrader_config.py that leaves unfinished scores out of an export.
_EXPORT_GUARD = "ExportOnlyFinalScores"


def import_marks(folder: Path, ledger: Ledger) -> list[str]:
    questions = {question.id: question for question in ledger.course.master.questions}
    overridden = _overridden_scores(ledger)
    entries, strangers = [], set()
    for mark in nbgrader_gradebook.read_marks(ledger.course, folder):
        if (student := ledger.directory.find(mark.student)) is None:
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
    lines = record_marks(entries, ledger, source="formgrader")
    if strangers:
        lines.append(f"Marked in formgrader, but not in this class: {', '.join(sorted(strangers))}")
    return lines


def _overridden_scores(ledger: Ledger) -> set[tuple[str, str, float]]:
    """What `export_scores` wrote because of an override must not come back as a mark."""
    return {
        (standing.student.id, check.id, check.score)
        for standing in ledger.standings()
        for owner in (standing.student.id, EVERYONE)
        for override in ledger.decisions.overrides.get(owner, [])
        for checks in [standing.result.checks or standing.automatic.checks]
        for check in (checks if override.scope == "total" else checks_under(override, checks))
    }


def export_scores(folder: Path, ledger: Ledger) -> list[str]:
    """Unmarked answers stay unmarked there, so nbgrader itself shows what is pending."""
    withheld: Counter[str | None] = Counter()
    written: list[bool] = []

    def scores() -> Iterator[nbgrader_gradebook.FinalScore]:
        for standing in ledger.standings():
            score = _final_score(standing, ledger)
            if score.withheld:
                withheld[standing.held_because] += 1
            else:
                written.append(not standing.held_because)
            yield score

    warnings = nbgrader_gradebook.write_scores(ledger.course, folder, scores())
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


def _final_score(standing: Standing, ledger: Ledger) -> nbgrader_gradebook.FinalScore:
    student = standing.student
    known_as = student.platform_id if student.platform == "nbgrader" else student.id
    checks = standing.result.checks or weighted(standing.automatic, ledger.course).checks
    overrides = ledger.decisions.overrides.get(student.id, [])
    return nbgrader_gradebook.FinalScore(
        standing.result.model_copy(update={"student": known_as, "checks": checks}),
        late_penalty=standing.late_penalty,
        total=standing.final if standing.total_is_overridden else None,
        extra_credit=standing.extra_credit,
        withheld=standing.result.score is None or bool(standing.doubts or standing.holds),
        penalty_is_set_by_staff=any(override.scope == "late" for override in overrides),
        extension=student.extension,
    )
