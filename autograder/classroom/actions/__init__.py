"""All that staff can do with a class. The commands and the desk both call these, and hold no rule.

A function that decides something only checks it, and returns a `Proposal`. `preview` says which
totals it would move, and `apply` stores it. Every refusal is a `SetupError` that users can read.
"""

from autograder.classroom.actions.marks import items, mark, pictures, remove_item, set_item
from autograder.classroom.actions.opening import (
    Classroom,
    open_class,
    refresh_files,
    require_finished,
)
from autograder.classroom.actions.past import attempts, can_undo, describe, history, undo
from autograder.classroom.actions.students import clear_hold, extend, match
from autograder.classroom.actions.uploads import (
    candidates,
    regrade,
    replay,
    settle,
)
from autograder.classroom.concerns import CONCERNS, blockers, concerns, concerns_about
from autograder.classroom.exports import page_of
from autograder.classroom.grades.answers import Answer
from autograder.classroom.grades.deciding import Outcome, Proposal, apply, preview
from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.moves import Move
from autograder.classroom.grades.moves import past_moves as moves
from autograder.classroom.grades.overrides import extra_credit, override, waive
from autograder.classroom.grades.overrides import removal as remove_override
from autograder.classroom.grades.totals import Standing
from autograder.classroom.store.database import load_state, load_states, save_state
from autograder.classroom.store.history import Decision, Stale
from autograder.classroom.store.records import Progress, progress
from autograder.classroom.store.result_store import Attempt
from autograder.classroom.store.values import EVERYONE, Item, Mark

__all__ = [
    "CONCERNS",
    "EVERYONE",
    "Answer",
    "Attempt",
    "Classroom",
    "Decision",
    "Item",
    "Ledger",
    "Mark",
    "Move",
    "Outcome",
    "Progress",
    "Proposal",
    "Stale",
    "Standing",
    "apply",
    "attempts",
    "blockers",
    "can_undo",
    "candidates",
    "clear_hold",
    "concerns",
    "concerns_about",
    "describe",
    "extend",
    "extra_credit",
    "history",
    "items",
    "load_state",
    "load_states",
    "mark",
    "match",
    "moves",
    "open_class",
    "override",
    "page_of",
    "pictures",
    "preview",
    "progress",
    "refresh_files",
    "regrade",
    "remove_item",
    "remove_override",
    "replay",
    "require_finished",
    "save_state",
    "set_item",
    "settle",
    "undo",
    "waive",
]
