"""autograder settle: say what to grade where an upload is ambiguous or unreadable."""

import argparse
import shlex
from pathlib import Path

from autograder.cli import options
from autograder.cli.staff_options import decide


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "settle",
        help="choose what to grade for an unclear upload",
        description="Settle one student's upload. The choice holds until they send another.",
    )
    parser.add_argument("out", type=Path, metavar="OUT", help="the batch's folder")
    parser.add_argument("student", metavar="ID", help="the student's id, as in grades.csv")
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument(
        "--use", action="append", metavar="PATH", help="a file or folder inside the upload"
    )
    choice.add_argument(
        "--replace-with", type=Path, metavar="PATH", help="a folder or zip on this machine"
    )
    choice.add_argument("--undo", action="store_true", help="go back to the upload as it came")
    parser.add_argument("--regrade", action="store_true", help="grade this student at once")
    parser.add_argument("--course", type=Path, metavar="FILE", help="default: the class's own")
    parser.add_argument("--by", metavar="NAME", help="who decides (default: your login name)")
    parser.set_defaults(run=run, preview=False)


def run(arguments: argparse.Namespace) -> None:
    from autograder.classroom import actions
    from autograder.classroom.actions.opening import open_ledger
    from autograder.text import for_log

    ledger, student = open_ledger(arguments.out, arguments.course), arguments.student
    ledger.who = arguments.by or ledger.who
    if arguments.regrade:
        actions.require_finished(ledger)
    proposal = actions.settle(ledger, student, arguments.use or (), arguments.replace_with)
    print(for_log("\n".join(decide(arguments, ledger, proposal))))
    again = shlex.join(["autograder", "batch", "--out", str(arguments.out)])
    lines = actions.regrade(ledger, student) if arguments.regrade else [f"To grade it: {again}"]
    print(for_log("\n".join(lines)))
