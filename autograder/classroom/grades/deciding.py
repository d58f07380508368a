"""How every decision is previewed and stored: all of it or none, with the totals that it moves."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.moves import (
    Move,
    in_lines,
    move_between,
    record_totals,
    take_in_first_totals,
    total_of,
)
from autograder.classroom.store import history
from autograder.classroom.store.database import writing
from autograder.classroom.store.history import Decision, Edit


@dataclass(frozen=True)
class Proposal:
    """Decisions that have been checked, but not stored. `source` says where marks came from."""

    edits: list[Edit]
    source: str = ""


@dataclass(frozen=True)
class Outcome:
    """`decisions` is empty if all was so already."""

    decisions: list[Decision]
    moves: list[Move]

    @property
    def lines(self) -> list[str]:
        return in_lines(self.moves)


def preview(ledger: Ledger, proposal: Proposal) -> list[Move]:
    """The totals that would move. Nothing is stored."""
    first, now = ledger.decisions.last + 1, datetime.now(UTC)
    decisions = [
        Decision(number, now, ledger.who, "", first, *edit.topic, None, edit.plain_value, None)
        for number, edit in enumerate(proposal.edits, first)
        if edit.kind != "settlement"
    ]
    supposed, moves = ledger.with_decisions(ledger.decisions.after(decisions)), []
    for student in supposed.concerned_since(ledger):
        before = ledger.standing(student)
        after = supposed.standing(student, before.automatic)
        moves.append(move_between(student, total_of(ledger, before), total_of(ledger, after)))
    return [move for move in moves if move]


def apply(ledger: Ledger, proposal: Proposal) -> Outcome:
    """On disk when this returns. Raises Stale if somebody decided the same thing meanwhile."""
    return _store(ledger, proposal, reports=True)


def store_edits(ledger: Ledger, edits: Iterable[Edit], source: str = "") -> None:
    """Like `apply`, for a caller that leaves it to the next refresh to say what moved."""
    _store(ledger, Proposal(list(edits), source), reports=False)


def _store(ledger: Ledger, proposal: Proposal, reports: bool) -> Outcome:
    if not proposal.edits:
        return Outcome([], [])
    take_in_first_totals(ledger)
    known = ledger.decisions.numbers
    edits = [
        replace(edit, seen=known.get(edit.topic, 0))
        if edit.seen is None and edit.kind != "settlement"
        else edit
        for edit in proposal.edits
    ]
    with writing(ledger.out) as database:
        before = ledger.with_decisions(ledger.decisions.updated_from(database))
        decisions = history.append(database, edits, ledger.who, proposal.source)
        # Totals are worked out before the commit, so a decision that breaks one is not stored.
        after = before.with_decisions(before.decisions.updated_from(database))
        standings = map(after.standing, after.concerned_since(before))
        totals = [(s.student.id, total_of(after, s)) for s in standings if s.automatic.max_score]
        moves = record_totals(database, totals) if reports else []
    ledger.take(after.decisions)
    return Outcome(decisions, moves)
