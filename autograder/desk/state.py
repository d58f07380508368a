"""What one running desk keeps in memory. None of it is a decision: those are on disk."""

import sys
import threading
from pathlib import Path

from flask import abort, current_app, g, session

from autograder.classroom.applying import Named
from autograder.classroom.grades.state import ClassState
from autograder.classroom.grades.totals import Standing
from autograder.classroom.room import Classroom
from autograder.classroom.similarity.texts import code_in
from autograder.classroom.view import ClassView
from autograder.desk.jobs import Jobs
from autograder.desk.turns import Turns
from autograder.errors import SetupError
from autograder.text import for_log

QUIET_SECONDS = 5


class Desk:
    def __init__(self, out: Path, course: Path | None = None) -> None:
        self.room = Classroom(out, Named(course))
        self.room.export()
        self.title = self.room.state().policy.assignment.title
        self.turns = Turns()
        self.jobs = Jobs(out)
        self._export: threading.Timer | None = None
        self._exported = self.room.state().records.last_change

    def note_revision(self, state: ClassState) -> None:
        """The files that a change has removed are written again once staff pause."""
        self.title = state.policy.assignment.title
        if state.records.last_change != self._exported:
            self._exported, earlier = state.records.last_change, self._export
            self._export = threading.Timer(QUIET_SECONDS, self.jobs.start, ["export"])
            self._export.daemon = True
            self._export.start()
            if earlier:
                earlier.cancel()

    def close(self) -> None:
        if self._export:
            self._export.cancel()
        self.jobs.close()
        try:
            self.room.export()
        except SetupError as error:
            print(for_log(f"grades.csv and the pages were not written. {error}"), file=sys.stderr)


def desk() -> Desk:
    return current_app.extensions["desk"]


def room() -> Classroom:
    """With the name of whoever asks."""
    return desk().room.acting(session.get("name"))


def state() -> ClassState:
    """The class as this request found it."""
    if "state" not in g:
        g.state = desk().room.state()
        desk().note_revision(g.state)
    return g.state


def note_change() -> None:
    """After this request has changed the class."""
    g.pop("state", None)
    g.pop("view", None)
    state()


def view() -> ClassView:
    if "view" not in g:
        g.view = ClassView(state())
    return g.view


def standing_of(student: str) -> Standing:
    if student not in state().students:
        abort(404, "No student in this class has that id.")
    return state().standing(student)


def code_of(student: str) -> dict[str, str]:
    return code_in(state().files_of(student), state().policy.assignment.handed_in)
