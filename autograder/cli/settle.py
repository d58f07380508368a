"""autograder settle: say which files to grade."""

import argparse
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli.options import Commands
from autograder.cli.staff_options import add_class_command, decided, show
from autograder.errors import SetupError

if TYPE_CHECKING:
    from autograder.classroom.room import Classroom


def register(commands: Commands) -> None:
    parser = add_class_command(commands, "settle", "choose or add the files to grade", run)
    parser.add_argument("student", nargs="?", metavar="STUDENT", help="an id, email or name")
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument(
        "--use", action="append", metavar="PATH", help="a file or folder inside the upload"
    )
    choice.add_argument(
        "--replace-with", type=Path, metavar="PATH", help="files here, which join the others"
    )
    choice.add_argument("--attempt", type=int, metavar="N", help="count this attempt as the newest")
    choice.add_argument(
        "--newest", metavar="INPUT", help="for all whose uploads have no known order"
    )
    choice.add_argument("--undo", action="store_true", help="go back to the uploads as they came")
    parser.add_argument("--regrade", action="store_true", help="grade the files at once")


def run(arguments: argparse.Namespace, room: "Classroom") -> Iterator[str]:
    if bool(arguments.student) == bool(arguments.newest):
        raise SetupError("Name a student, except with --newest, which is for the whole class.")
    student = arguments.student and room.state().directory.require(arguments.student)
    if arguments.newest:
        outcome = room.use_input(arguments.newest)
    elif arguments.use:
        outcome = room.use_paths(student, arguments.use)
    elif arguments.replace_with:
        outcome = room.use_files(student, arguments.replace_with)
    elif arguments.undo:
        outcome = room.unsettle(student)
    else:
        outcome = room.use_attempt(student, arguments.attempt)
    show(decided(arguments, outcome))
    if arguments.regrade:
        summary = room.grade([student] if student else [d.row.student for d in outcome.decisions])
        yield from (f"The grader failed: {problem}" for problem in summary.faults.values())
    else:
        yield f"To grade it: {shlex.join(['autograder', 'batch', '--out', str(room.out)])}"
