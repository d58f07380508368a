"""autograder merge: one gradebook from results that were graded one at a time."""

import argparse
from pathlib import Path

from autograder.cli import options
from autograder.cli.staff_options import open_room, show, sum_up
from autograder.text import one_line


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "merge",
        help="gather results from CI into one gradebook",
        description="Gather RESULTS/ID/result.json into OUT, as `batch` would have left it. "
        "Students who are already in OUT are kept, unless RESULTS has them too.",
    )
    parser.add_argument("results", type=Path, metavar="RESULTS", help="a folder for each student")
    parser.add_argument("--out", type=Path, required=True, help="folder for the class")
    parser.add_argument("--course", type=Path, metavar="FILE", help="default: the class's own")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from autograder.reports.outline import headline

    room = open_room(arguments.out, arguments, may_be_new=True)
    results, kept = room.merge(arguments.results)
    show(one_line(f"{r.student}: {headline(r)}. {r.problem or ''}") for r in results)
    show(
        one_line(f"{name}: no usable result arrived, so the earlier one is kept.") for name in kept
    )
    sum_up(room)
    return options.EXIT_FAULT if any(r.status == "grader_error" for r in results) else 0
