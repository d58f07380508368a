"""Making the files that go back to the platform, all from one revision."""

from collections.abc import Sequence
from dataclasses import dataclass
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
    if choices.out_of is not None and choices.out_of <= 0:
        raise SetupError("The column's points must be more than 0.", "--out-of")
    book.database.put([content := table_bytes(export)])
    name, file = one_line(export.name), content_hash(content)
    gradebook = Gradebook(name=name, file=file, column=choices.column, out_of=choices.out_of)

    def rows(state: ClassState) -> list[Row]:
        listed = export_in(state, gradebook).roster
        found = [Row("roster", "", "", joined(state.records.roster, listed))]
        for other in state.records.values("gradebook").values():
            if other.file != file and counterparts(export_in(state, other).roster, listed):
                found.append(Row("gradebook", "", other.file, None))
        fill_gradebooks(state.after(found), [gradebook], Returns(), False, choices.zero_missing)
        return [*found, Row("gradebook", "", file, gradebook)]

    book.change(rows)
    return gradebook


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
