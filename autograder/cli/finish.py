"""autograder finish, and its halves gradebook and handback: the files for the platform."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli.options import Commands
from autograder.cli.staff_options import (
    add_class_command,
    add_export_options,
    add_pending_option,
    choices_in,
    returned,
)

if TYPE_CHECKING:
    from autograder.classroom.room import Classroom


def register(commands: Commands) -> None:
    parser = add_class_command(
        commands, "finish", "fill in the gradebook and zip the feedback", run
    )
    parser.add_argument(
        "export", type=Path, nargs="?", metavar="EXPORT", help="the platform's own (the first time)"
    )
    add_export_options(parser)

    parser = add_class_command(commands, "gradebook", "only fill in a gradebook", run_gradebook)
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument(
        "export", type=Path, nargs="?", metavar="EXPORT", help="the platform's own export"
    )
    target.add_argument(
        "--nbgrader", type=Path, metavar="COURSE", help="write to this nbgrader course instead"
    )
    parser.add_argument("--output", type=Path, metavar="FILE", help="default: OUT/upload.csv")
    add_export_options(parser)

    add_pending_option(
        add_class_command(commands, "handback", "only zip the feedback", run_handback)
    )


def run(arguments: argparse.Namespace, room: "Classroom") -> list[str]:
    return returned(room.finish(arguments.export, choices_in(arguments)))


def run_gradebook(arguments: argparse.Namespace, room: "Classroom") -> list[str]:
    if arguments.nbgrader:
        return room.fill_formgrader(arguments.nbgrader)
    return returned(room.fill_gradebook(arguments.export, choices_in(arguments), arguments.output))


def run_handback(arguments: argparse.Namespace, room: "Classroom") -> list[str]:
    return returned(room.hand_back(arguments.include_pending))
