"""autograder marks: read in the marks for written answers."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli.options import Commands
from autograder.cli.staff_options import add_class_command

if TYPE_CHECKING:
    from autograder.classroom.room import Classroom


def register(commands: Commands) -> None:
    purpose = "read in the marks for written answers"
    parser = add_class_command(commands, "marks", purpose, run)
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "sheet", type=Path, nargs="?", metavar="SHEET", help="default: OUT/marking.csv"
    )
    source.add_argument(
        "--nbgrader", type=Path, metavar="COURSE", help="read formgrader's marks instead"
    )


def run(arguments: argparse.Namespace, room: "Classroom") -> list[str]:
    if arguments.nbgrader:
        return room.read_formgrader(arguments.nbgrader)
    return room.read_marks(arguments.sheet)
