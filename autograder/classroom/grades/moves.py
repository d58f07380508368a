"""Whose total moved, from what to what, and why.

The class keeps each total as it was last reported, with all that it rested on. Whatever moves one,
a command or an edited file, the next comparison finds it.
"""

import csv
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, Field

from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.totals import Standing
from autograder.classroom.store.database import reading, writing
from autograder.classroom.store.result_store import CAUSES, ResultStore
from autograder.rounding import rounded
from autograder.storage import hash_of
from autograder.tables.writing import from_cell
from autograder.text import one_line, points

GRADES_NAME = "grades.csv"
_MOST_LISTED = 200
_CHANGES = {
    "work": "other files were graded",
    **{name: f"a change of {words}" for name, words in CAUSES.items()},
    "weights": "a change of the points that checks are worth",
}


class Total(BaseModel):
    """`held` says why it is not final. `basis` has what it was graded with, and `steps` its sum."""

    score: float | None = None
    held: str | None = None
    basis: dict[str, Any] = {}
    steps: dict[str, float] = {}


class Move(BaseModel):
    student: str
    before: float | None
    after: float | None
    was_final: bool
    is_final: bool
    causes: list[str]
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))

    def __str__(self) -> str:
        before, after = ("none" if n is None else points(n) for n in (self.before, self.after))
        return one_line(f"{self.student}: {before} -> {after} ({'; '.join(self.causes)})")


LEFT = Total(held="no input has this student any more", basis={"left": True})


def total_of(ledger: Ledger, standing: Standing) -> Total:
    automatic, key = standing.automatic, ResultStore(ledger.out, standing.student.id).key()
    basis = key.model_dump(include=set(CAUSES), exclude_none=True) if key else {}
    basis["work"] = automatic.submission_hash
    basis["rubric"] = automatic.rubric_version
    if standing.result.checks:
        own = {check.id: check.max_score for check in automatic.checks}
        counted = {check.id: check.max_score for check in standing.result.checks}
        basis["weights"] = hash_of(sorted(own.items() - counted.items()) and counted)
    return Total(
        score=standing.result.score,
        held=standing.held_because,
        basis=basis,
        steps=dict(standing.steps),
    )


def move_between(student: str, before: Total, after: Total) -> Move | None:
    if (before.score, bool(before.held)) == (after.score, bool(after.held)):
        return None
    causes = ["back in the inputs"] if before == LEFT else []
    causes += [
        words
        for name, words in _CHANGES.items()
        if name in before.basis and after.basis.get(name, before.basis[name]) != before.basis[name]
    ]
    for step in before.steps | after.steps if before.steps and after.steps else ():
        old, new = before.steps.get(step, 0), after.steps.get(step, 0)
        if old != new and step == "Late penalty":
            causes.append(f"late penalty {points(abs(old))} -> {points(abs(new))}")
        elif old != new and step == "Total set by staff":
            causes.append("staff set the total" if step in after.steps else "total no longer set")
        elif old != new:
            causes.append(f"{step.lower()} {rounded(new - old):+g}")
    if after.held and (not before.held or after.score is None):
        causes.append(f"not final: {after.held}")
    elif before.held and not after.held:
        causes.append("now final")
    return Move(
        student=student,
        before=before.score,
        after=after.score,
        was_final=not before.held,
        is_final=not after.held,
        causes=causes or ["a change in the course file or the roster"],
    )


def record_totals(database: sqlite3.Connection, totals: Iterable[tuple[str, Total]]) -> list[Move]:
    """Store these as the totals last reported. Returns those that moved since the time before."""
    moves = []
    for student, total in totals:
        row = database.execute("SELECT value FROM totals WHERE student = ?", [student]).fetchone()
        if row and row[0] == total.model_dump_json():
            continue
        database.execute("REPLACE INTO totals VALUES (?, ?)", [student, total.model_dump_json()])
        if row and (move := move_between(student, Total.model_validate_json(row[0]), total)):
            values = [student, move.model_dump_json()]
            database.execute("INSERT INTO moves VALUES (NULL, ?, ?)", values)
            moves.append(move)
    return moves


def record_all(ledger: Ledger) -> list[Move]:
    with writing(ledger.out) as database:
        now = ledger.with_decisions(ledger.decisions.updated_from(database))
        return record_totals(database, ((s.student.id, total_of(now, s)) for s in now.standings()))


def take_in_first_totals(ledger: Ledger) -> None:
    """A class of format 1 last reported its totals in grades.csv. Call this before any change."""
    if not (path := ledger.out / GRADES_NAME).is_file():
        return
    with reading(ledger.out) as database:
        if database.execute("SELECT 1 FROM totals").fetchone():
            return
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        totals = list(_as_reported(ledger, csv.DictReader(file)))
    with writing(ledger.out) as database:
        rows = [(student, total.model_dump_json()) for student, total in totals]
        database.executemany("INSERT OR IGNORE INTO totals VALUES (?, ?)", rows)


def past_moves(ledger: Ledger, student: str | None = None) -> list[Move]:
    with reading(ledger.out) as database:
        rows = database.execute(
            "SELECT value FROM moves WHERE student = coalesce(?, student) ORDER BY number",
            [student],
        )
        return [Move.model_validate_json(value) for (value,) in rows]


def in_lines(moves: list[Move]) -> list[str]:
    lines = [f"Totals that moved: {len(moves)}.", *(f"  {move}" for move in moves[:_MOST_LISTED])]
    if len(moves) > _MOST_LISTED:
        lines.append("  ... `autograder history OUT --totals` lists them all.")
    return lines if moves else []


def _as_reported(ledger: Ledger, rows: Iterable[dict[str, str]]) -> Iterator[tuple[str, Total]]:
    reported = {from_cell(row.get("student") or ""): row for row in rows}
    for student in ledger.students:
        if (result := ResultStore(ledger.out, student).result()) is None:
            continue
        total = total_of(ledger, ledger.standing(student, result))
        # Where a spreadsheet has saved the file another way, today's total stands.
        with suppress(KeyError, TypeError, ValueError):
            row = reported[student]
            score, penalty = float(row["score"]), float(row["late_penalty"])
            total.score, total.steps["Late penalty"] = score, -penalty
        yield student, total
