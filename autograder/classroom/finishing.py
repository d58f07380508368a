"""Making the files that go back to the platform, all from one revision."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from autograder.classroom.book import Book
from autograder.classroom.exports.feedback_zips import zip_feedback
from autograder.classroom.exports.gradebooks import Returns, export_in, fill_gradebooks
from autograder.classroom.grades.state import ClassState
from autograder.classroom.people.roster import counterparts, joined
from autograder.classroom.store.database import Row, content_hash, reporting_faults
from autograder.classroom.store.facts import Gradebook
from autograder.classroom.wording import Why
from autograder.errors import SetupError
from autograder.platforms.grade_column import find_grade_column
from autograder.storage import write_atomically
from autograder.tables.reading import table_bytes
from autograder.text import one_line


@dataclass(frozen=True)
class Choices:
    """What staff have to ask for, and what an export may leave open."""

    include_pending: bool = False
    zero_missing: bool = False
    column: str | None = None
    out_of: float | None = None


@dataclass(frozen=True)
class Finished:
    """The `files` that were written from `state`, and who was `left` out of them."""

    state: ClassState
    files: list[Path]
    lines: list[str]
    left: dict[Why, list[str]]


def take_export(book: Book, export: Path, choices: Choices) -> Gradebook:
    """Its people join the roster. It takes the place of any export that lists one of them."""
    book.database.put([content := table_bytes(export)])
    file = content_hash(content)
    saved = min(datetime.fromtimestamp(export.stat().st_mtime, UTC), datetime.now(UTC))

    def rows(state: ClassState) -> list[Row]:
        same = state.records.value("gradebook", "", file)
        seen = same.seen if same else saved
        gradebook = Gradebook(name=one_line(export.name), file=file, seen=seen)
        listed, known = export_in(state, gradebook), state.records.values("gradebook").values()
        for other in known:
            if other.column in listed.table.header and choices.column in (None, other.column):
                gradebook.column, gradebook.out_of = other.column, other.out_of
        found = [Row("roster", "", "", joined(state.records.roster, listed.roster))]
        for other in known:
            if other.file != file and counterparts(export_in(state, other).roster, listed.roster):
                found.append(Row("gradebook", "", other.file, None))
        return [*found, _with_choices(state.after(found), gradebook, choices)]

    book.change(rows)
    return book.latest().records.value("gradebook", "", file)


def choose_column(book: Book, choices: Choices) -> None:
    """For every export that the class has."""

    def rows(state: ClassState) -> list[Row]:
        known = state.records.values("gradebook").values()
        return [_with_choices(state, gradebook, choices) for gradebook in known]

    if choices.column or choices.out_of is not None:
        book.change(rows)


def _with_choices(state: ClassState, gradebook: Gradebook, choices: Choices) -> Row:
    """It is filled in once as a trial, so that the class keeps no choice that cannot work."""
    if choices.out_of is not None and choices.out_of <= 0:
        raise SetupError("The column's points must be more than 0.", "--out-of")
    chosen = gradebook.model_copy(update={"out_of": choices.out_of or gradebook.out_of})
    if choices.column:  # By its whole title, by which a later export is known to have it too.
        export = export_in(state, gradebook)
        chosen.column = find_grade_column(export.table, export.layout, choices.column).title
    fill_gradebooks(state, [chosen], Returns(), False, choices.zero_missing)
    return Row("gradebook", "", chosen.file, chosen)


def write_returns(
    book: Book,
    gradebooks: Sequence[Gradebook],
    choices: Choices,
    pending_feedback: bool | None,
    output: Path | None = None,
) -> Finished:
    """With `pending_feedback` true or false, the feedback too. `output` takes the one upload."""
    returns = Returns()
    if pending_feedback is not None:
        book.add([Row("feedback", "", "", pending_feedback)])
    with book.held() as state, reporting_faults(book.out, "Then run this again."):
        if gradebooks:
            fill_gradebooks(
                state, gradebooks, returns, choices.include_pending, choices.zero_missing
            )
        paths = {name: output or book.out / name for name in returns.files}
        if pending_feedback is not None:
            zip_feedback(state, returns, pending_feedback)
        paths = {name: book.out / name for name in returns.files} | paths
        for name, content in returns.files.items():
            write_atomically(paths[name], content)
    return Finished(state, list(paths.values()), returns.lines, returns.left)
