"""autograder roster: compare the submissions with who is enrolled."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli.options import Commands
from autograder.cli.staff_options import add_class_command, decided

if TYPE_CHECKING:
    from autograder.classroom.room import Classroom


def register(commands: Commands) -> None:
    parser = add_class_command(commands, "roster", "compare the submissions with a roster", run)
    parser.add_argument(
        "file", type=Path, nargs="?", metavar="FILE", help="a gradebook export or a class list"
    )
    parser.add_argument(
        "--groups", type=Path, metavar="FILE", help="a list of students with a Group column"
    )
    parser.add_argument("--only", action="store_true", help="forget everyone who is not in FILE")
    parser.add_argument(
        "--match",
        nargs=2,
        action="append",
        default=[],
        metavar=("STUDENT", "ROSTER_ID"),
        help="say whose a submission is: an id, a group's ids with commas, or `none`",
    )


def run(arguments: argparse.Namespace, room: "Classroom") -> list[str]:
    outcome = room.read_roster(arguments.file, arguments.groups, arguments.match, arguments.only)
    roster = room.state().records.roster
    groups = f" Groups: {len(roster.groups)}." if roster.groups else ""
    made = decided(arguments, outcome) if arguments.match else []
    return [*made, f"Students on the roster: {len(roster.people)}.{groups}"]
