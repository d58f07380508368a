"""autograder history: who decided what and when, and taking a decision back."""

import argparse
import shlex
from typing import TYPE_CHECKING

from autograder.cli.options import Commands
from autograder.cli.staff_options import add_class_command, add_preview_option, decided
from autograder.errors import SetupError

if TYPE_CHECKING:
    from datetime import datetime

    from autograder.classroom.room import Classroom


def register(commands: Commands) -> None:
    purpose = "list every decision, or undo one"
    parser = add_class_command(commands, "history", purpose, run)
    parser.add_argument("student", nargs="?", metavar="STUDENT", help="an id, email or name")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--undo", type=int, metavar="N", help="take back the decision of this number")
    what.add_argument("--totals", action="store_true", help="list how totals moved, and why")
    add_preview_option(parser)


def run(arguments: argparse.Namespace, room: "Classroom") -> list[str]:
    from autograder.classroom.wording import describe

    state, student = room.state(), arguments.student
    if student and all(gone.id != student for gone in state.former_students):
        student = state.directory.require(student)
    if arguments.undo is not None:
        for named in (d for d in room.history() if d.number == arguments.undo):
            if student not in (None, named.row.student):
                raise SetupError(
                    f"Decision {named.number} is about {named.row.student or 'everyone'}."
                )
        return decided(arguments, room.undo(arguments.undo))
    arguments.only_reads = True
    if arguments.totals:
        moves = [f"{_time(row.at)}  {move}" for row, move in room.past_moves(student)]
        return moves or ["No total has moved."]
    lines = [
        f"{d.number:>4}  {_time(d.row.at)}  {d.row.who}  {d.row.student or 'everyone'}  "
        f"{describe(d)}"
        for d in room.history(student)
    ]
    undo = f"To take one back: autograder history {shlex.quote(str(room.out))} --undo NUMBER"
    return [*lines, undo] if lines else ["Nothing has been decided yet."]


def _time(moment: "datetime") -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
