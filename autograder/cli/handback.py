"""autograder handback: bundle the feedback pages for return."""

import argparse
from typing import TYPE_CHECKING

from autograder.cli.options import Commands
from autograder.cli.staff_options import add_class_command, add_pending_option

if TYPE_CHECKING:
    from autograder.classroom.grades.graded_class import Ledger


def register(commands: Commands) -> None:
    purpose = "bring OUT up to date, and zip the feedback pages"
    add_pending_option(add_class_command(commands, "handback", purpose, run))


def run(arguments: argparse.Namespace, ledger: "Ledger") -> list[str]:
    from autograder.classroom.feedback_zips import bundle_feedback

    return bundle_feedback(ledger, arguments.include_pending)
