"""A class that stays open, and reads again only what has changed."""

import copy
import os
import threading
from collections.abc import Hashable
from pathlib import Path

from autograder.classroom import exports
from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.totals import Standing
from autograder.classroom.people.roster import Roster
from autograder.classroom.store import records
from autograder.classroom.store.database import reading
from autograder.classroom.store.setup import Setup, course_of, remember_course
from autograder.classroom.store.values import EVERYONE
from autograder.course import Course
from autograder.errors import SetupError


class Classroom:
    """Any thread may use it. It sees what other processes do to the class."""

    def __init__(self, out: Path, course: Path | None = None) -> None:
        self.out = out
        self._lock = threading.RLock()
        self._standings: dict[str, tuple[Hashable, Standing]] = {}
        self._ledger = open_ledger(out, course)
        if course:
            remember_course(out, self._ledger.settings)
        self._files_seen = self._files()

    @property
    def course(self) -> Course:
        """As it was last read without a fault."""
        return self._ledger.course

    def ledger(self, who: str | None = None) -> Ledger:
        """The class as it is now. `who` signs what is decided through it."""
        with self._lock:
            if (files := self._files()) != self._files_seen:
                self._ledger, self._files_seen = open_ledger(self.out), files
            with reading(self.out) as database:
                self._ledger.take(self._ledger.decisions.updated_from(database))
            self._ledger.check()
            ledger = copy.copy(self._ledger)
        ledger.who = who or ledger.who
        return ledger

    def versions(self) -> dict[str, Hashable]:
        """By student id, a token that changes whenever their standing may have."""
        with self._lock:
            ledger = self.ledger()
            return {student: self._version(ledger, student) for student in ledger.students}

    def standing(self, student: str) -> Standing:
        """Kept until it changes, so treat it as read-only."""
        with self._lock:
            return self._standing(self.ledger(), student)

    def standings(self) -> list[Standing]:
        with self._lock:
            ledger = self.ledger()
            return [self._standing(ledger, student) for student in ledger.students]

    def _standing(self, ledger: Ledger, student: str) -> Standing:
        version, kept = self._version(ledger, student), self._standings.get(student)
        if not kept or kept[0] != version:
            kept = self._standings[student] = version, ledger.standing(student)
        return kept[1]

    def _version(self, ledger: Ledger, student: str) -> Hashable:
        decisions = ledger.decisions
        items = map(decisions.items.get, sorted(decisions.items_of(student)))
        return (
            self._files_seen,
            _revision(f"{self.out}/students/{student}/result.json"),
            *map(decisions.last_about.get, (student, EVERYONE)),
            ledger.matching.people.get(student),
            *(item and (item.text, item.points, item.out_of) for item in items),
        )

    def _files(self) -> Hashable:
        own = [self.out / name for name in (records.RECORD_NAME, Roster.file_name, Setup.file_name)]
        others = filter(None, [self._ledger.settings.path, self._ledger.extensions_file])
        return tuple(map(_revision, [*own, *others]))


def open_class(out: Path, course: Path | None = None) -> Classroom:
    return Classroom(out, course)


def open_ledger(out: Path, course: Path | None = None) -> Ledger:
    """With the class's own course file unless another is named. A faulty one stops it here."""
    record = records.ClassRecord.load(out)
    ledger = Ledger(out, course_of(out, course), record=record)
    ledger.check()
    return ledger


def require_finished(ledger: Ledger) -> None:
    """Nothing may be exported while some results are old and others new."""
    if not ledger.record.finished:
        raise SetupError(records.why_unfinished(ledger.out))


def refresh_files(ledger: Ledger) -> list[str]:
    """Bring grades.csv, the sheet and the pages up to date, or leave that to a running batch."""
    with records.writing_reports(ledger.out):
        if records.ClassRecord.load(ledger.out).finished:
            return exports.refresh(ledger.out, ledger.course)
    later = "grades.csv and the pages are written when the batch ends."
    return [
        *remember_course(ledger.out, ledger.settings),
        later,
        records.why_unfinished(ledger.out),
    ]


def _revision(path: Path | str) -> Hashable:
    try:
        status = os.stat(path)  # noqa: PTH116, since a Path costs more than the call itself.
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
