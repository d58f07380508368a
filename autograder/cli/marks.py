"""autograder marks: read in the marks for written answers."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli.options import Commands
from autograder.cli.staff_options import add_class_command

if TYPE_CHECKING:
    from autograder.classroom.grades.graded_class import Ledger


def register(commands: Commands) -> None:
    purpose = "read in the marks for written answers"
    parser = add_class_command(commands, "marks", purpose, run, during_batch=True)
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "sheet", type=Path, nargs="?", metavar="SHEET", help="default: OUT/marking.csv"
    )
    source.add_argument(
        "--nbgrader", type=Path, metavar="COURSE", help="read formgrader's marks instead"
    )


def run(arguments: argparse.Namespace, ledger: "Ledger") -> list[str]:
    if arguments.nbgrader:
        from autograder.classroom.formgrader import import_marks

        return import_marks(arguments.nbgrader, ledger)
    from autograder.classroom.exports import import_sheet
    from autograder.classroom.grades.sheet import SHEET_NAME

    return import_sheet(arguments.sheet or ledger.out / SHEET_NAME, ledger)
