"""A class on disk: reading its latest revision, and the one way in which it changes."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from sqlite3 import Connection

from filelock import FileLock, Timeout

from autograder.classroom.exports.folder import ExportFolder
from autograder.classroom.grades.moves import Move, moves_between
from autograder.classroom.grades.state import ClassState
from autograder.classroom.store import database
from autograder.classroom.store.database import Database, Row
from autograder.classroom.store.records import Decision
from autograder.errors import Stale
from autograder.storage import hash_of, locked
from autograder.text import one_line

_FILES_AT_A_TIME = 100
Change = Callable[[ClassState], Iterable[Row]]


@dataclass(frozen=True)
class Outcome:
    """What a change did, or would do. It has no `decisions` if all was so already."""

    decisions: list[Decision]
    moves: list[Move]

    @property
    def token(self) -> str:
        """Equal for two changes that replace the same values, and move the same totals."""
        replaced = [(decision.row.topic[:2], decision.before) for decision in self.decisions]
        return hash_of(replaced, [move[:3] for move in self.moves])


class Book:
    """Any thread may use it. It sees what other processes do to the class."""

    def __init__(self, out: Path) -> None:
        self.out, self.exports = out, ExportFolder(out)
        self.database = Database(out.resolve() / database.NAME)
        self._state = ClassState(self.database)

    def latest(self) -> ClassState:
        with self.database.connected() as connection:
            return self._caught_up(connection)

    @contextmanager
    def held(self) -> Iterator[ClassState]:
        """The latest revision, which stays the latest meanwhile. No export is of another."""
        with self.database.locked() as connection:
            state = self._caught_up(connection)
            self.exports.advance(state, state, ())
            yield state

    def preview(self, change: Change, who: str = "") -> Outcome:
        return _tried(self.latest(), change, who)[0]

    def change(self, change: Change, who: str = "", previewed: str | None = None) -> Outcome:
        """All of it is on disk when this returns, or none. `previewed` is an outcome's token."""
        with self.database.locked() as connection:
            before = self._caught_up(connection)
            outcome, rows, after = _tried(before, change, who)
            if previewed not in (None, outcome.token):
                raise Stale("The class changed while you were looking. Nothing was stored.")
            self.exports.advance(before, after, after.concerned_by(rows))
            database.append(connection, rows)
        self._state = after
        return outcome

    def add(self, rows: Iterable[Row]) -> None:
        """Rows that rest on no others."""
        rows = list(rows)
        if any(map(self.latest().records.is_news, rows)):
            self.change(lambda _: rows)

    def export(self) -> None:
        """Write what is absent. If the class changes meanwhile, that is left to whoever did it."""
        if not self.exports.is_of(state := self.latest()) or self.exports.drafts():
            with self.held() as state:
                drafts = self.exports.drafts()
            for draft in drafts:
                shutil.rmtree(draft, ignore_errors=True)
                with suppress(OSError):
                    draft.unlink()
        absent = self.exports.absent(state)
        while files := [(name, make()) for name, make in islice(absent, _FILES_AT_A_TIME)]:
            with self.held() as now:
                if now.records.last_change != state.records.last_change:
                    return
                with database.reporting_faults(self.out, "The class is stored, but not all files."):
                    for name, content in files:
                        self.exports.write(name, content)

    def moves(self) -> list[tuple[Row, Move]]:
        with self.database.connected() as connection:
            rows = database.select(connection, "kind = 'moves'")
        return [(row, Move(*fields)) for row in rows for fields in row.value]

    def one_job(self, seconds: float = 0.5) -> AbstractContextManager[None]:
        """Grading, pulling and pushing take turns, so that nothing is done or sent twice."""
        # The short wait outlasts another process's look at `is_busy`.
        refusal = f"Another autograder command is using {self.out}. Let it finish."
        return locked(self.out / ".lock", seconds, refusal)

    @property
    def is_busy(self) -> bool:
        try:
            with FileLock(self.out / ".lock", timeout=0):
                return False
        except Timeout:
            return True

    def _caught_up(self, connection: Connection) -> ClassState:
        state = self._state
        rows = database.select(connection, "revision >= ?", state.records.revision)
        if state.records.revision and not (rows and rows.pop(0).at == state.records.last.at):
            # A backup has taken the database's place.
            state, rows = ClassState(self.database), database.select(connection, "1")
        self._state = state = state.after(rows)
        return state


def _tried(before: ClassState, change: Change, who: str) -> tuple[Outcome, list[Row], ClassState]:
    news = filter(before.records.is_news, change(before))
    signed = (replace(row, who=one_line(who), source=one_line(row.source)) for row in news)
    rows = database.numbered(signed, before.records.revision)
    after = before.after(rows)
    # All is worked out before the commit, so a change that would break a standing is not stored.
    _ = after.extensions
    concerned = after.concerned_by(rows)
    if moves := moves_between(before, after, concerned):
        rows += database.numbered([Row("moves", "", "", moves)], after.records.revision)
        after = after.after(rows[-1:])
    return Outcome(after.records.decisions[len(before.records.decisions) :], moves), rows, after
