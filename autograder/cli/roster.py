"""autograder roster: compare the submissions with who is enrolled."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli.options import Commands
from autograder.cli.staff_options import add_class_command
from autograder.errors import SetupError

if TYPE_CHECKING:
    from autograder.classroom.grades.graded_class import Ledger


def register(commands: Commands) -> None:
    parser = add_class_command(commands, "roster", "compare the submissions with a roster", run)
    parser.add_argument(
        "file", type=Path, nargs="?", metavar="FILE", help="a gradebook export or a class list"
    )
    parser.add_argument(
        "--groups", type=Path, metavar="FILE", help="a list of students with a Group column"
    )
    parser.add_argument(
        "--match",
        nargs=2,
        action="append",
        default=[],
        metavar=("STUDENT", "ROSTER_ID"),
        help="say whose a submission is: an id, a group's ids with commas, or `none`",
    )


def run(arguments: argparse.Namespace, ledger: "Ledger") -> list[str]:
    from autograder.classroom.grades.deciding import store_edits
    from autograder.classroom.people.roster import read_groups, read_roster

    roster = ledger.roster
    if arguments.file:
        read = read_roster(arguments.file, ledger.record.students).roster
        if (roster := read.replacing(roster)) is ledger.roster:
            raise SetupError(
                f"{arguments.file} has no times of submission, and the present roster has. So that "
                "no late penalty is lost, give a newer grading worksheet instead."
            )
    if arguments.groups:
        listed = read_groups(arguments.groups)
        roster = roster.model_copy(update={"groups": listed.groups}) if roster.people else listed
    is_new, ledger.roster = roster != ledger.roster, roster
    for student, roster_id in arguments.match:
        ledger.match_edits(student, roster_id)  # So that a slip in one changes nothing.
    if is_new:
        roster.save(ledger.out)
    for student, roster_id in arguments.match:
        store_edits(ledger, ledger.match_edits(student, roster_id))
    groups = f" Groups: {len(roster.groups)}." * bool(roster.groups)
    return [f"Students on the roster: {len(roster.people)}.{groups}"]
