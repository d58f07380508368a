"""autograder gradebook: fill in the platform's export, or nbgrader's gradebook."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli.options import Commands
from autograder.cli.staff_options import add_class_command, add_pending_option, number

if TYPE_CHECKING:
    from autograder.classroom.grades.graded_class import Ledger


def register(commands: Commands) -> None:
    parser = add_class_command(commands, "gradebook", "fill in a gradebook with the grades", run)
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument(
        "export", type=Path, nargs="?", metavar="EXPORT", help="the platform's own export"
    )
    target.add_argument(
        "--nbgrader", type=Path, metavar="COURSE", help="write to this nbgrader course instead"
    )
    parser.add_argument("--column", metavar="TITLE", help="the assignment, if there are several")
    parser.add_argument("--out-of", type=number, metavar="N", help="if the export does not say")
    parser.add_argument("--output", type=Path, metavar="FILE", help="default: OUT/upload.csv")
    add_pending_option(parser)
    parser.add_argument(
        "--zero-missing", action="store_true", help="give 0 where there is no submission or grade"
    )


def run(arguments: argparse.Namespace, ledger: "Ledger") -> list[str]:
    from autograder.classroom.gradebooks import ExportOptions, fill_export

    options = ExportOptions(
        arguments.include_pending, arguments.zero_missing, arguments.column, arguments.out_of
    )
    if arguments.nbgrader:
        from autograder.classroom.formgrader import export_scores

        return export_scores(arguments.nbgrader, ledger)
    return fill_export(ledger, arguments.export, options, arguments.output)[1]
