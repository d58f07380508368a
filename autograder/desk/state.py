"""What one running desk keeps in memory. None of it is a decision: those are on disk."""

import sys
import threading
from pathlib import Path

from flask import abort, current_app, g, session

from autograder.classroom import actions
from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.totals import Standing
from autograder.classroom.similarity.texts import code_in
from autograder.classroom.store.records import sources_folder
from autograder.classroom.store.result_store import files_in
from autograder.desk.jobs import Jobs
from autograder.desk.rows import Rows
from autograder.desk.turns import Turns
from autograder.errors import SetupError
from autograder.text import for_log

QUIET_SECONDS = 20


class Desk:
    def __init__(self, out: Path, course: Path | None = None) -> None:
        self.room = actions.open_class(out, course)
        self.rows = Rows(self.room)
        self.turns = Turns()
        self.jobs = Jobs(out)
        self.exporting = threading.Lock()
        self.offered: dict[str, tuple[Path, object]] = {}
        self._refresh: threading.Timer | None = None

    def note_change(self) -> None:
        """grades.csv and the feedback pages are written again once staff pause."""
        earlier = self._refresh
        self._refresh = threading.Timer(QUIET_SECONDS, self.jobs.start, ["refresh", "", "class"])
        self._refresh.daemon = True
        self._refresh.start()
        if earlier:
            earlier.cancel()

    def close(self) -> None:
        if self._refresh:
            self._refresh.cancel()
        self.jobs.close()
        if self._refresh:
            try:
                actions.refresh_files(self.room.ledger())
            except SetupError as error:
                print(for_log(f"grades.csv is not up to date yet. {error}"), file=sys.stderr)


def desk() -> Desk:
    return current_app.extensions["desk"]


def ledger() -> Ledger:
    """The class as this request found it, with the name of whoever asks."""
    if "ledger" not in g:
        g.ledger = desk().room.ledger(session.get("name", ""))
    return g.ledger


def standing_of(student: str) -> Standing:
    if student not in ledger().students:
        abort(404, "No student in this class has that id.")
    return ledger().standing(student)


def code_of(student: str) -> dict[str, str]:
    return code_in(
        files_in(sources_folder(ledger().out, student)), ledger().course.assignment.handed_in
    )


def decide(proposal: actions.Proposal) -> actions.Outcome:
    outcome = actions.apply(ledger(), proposal)
    if outcome.decisions:
        desk().note_change()
    return outcome
