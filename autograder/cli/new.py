"""autograder new: a small working assignment to grow."""

import argparse
import shlex
from pathlib import Path

from autograder.cli.options import Commands


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "new",
        help="write a small assignment of your own to grow",
        description="Write a working assignment of two functions, with its course file.",
    )
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from autograder.authoring.starting import write_starter

    course = write_starter(arguments.folder)
    print(f"Wrote {arguments.folder}. It holds the solutions: keep it from students.")
    print("Next:", shlex.join(["autograder", "verify", "--course", str(course)]))
