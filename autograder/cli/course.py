"""`autograder course`: a course file to edit."""

import argparse
import shlex
from pathlib import Path

from autograder.authoring.example_courses import example_names, write_example
from autograder.cli.options import Commands

_USUAL = Path("course.toml")


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "course",
        help="write a course file to edit, with a new secret seed",
        description="Write an example course file, with a new secret seed. It sets the title, the "
        "work, the points and the late policy.",
    )
    parser.add_argument(
        "file", type=Path, nargs="?", default=_USUAL, metavar="FILE", help="default: %(default)s"
    )
    parser.add_argument(
        "--example", choices=example_names(), default="whole", help="(default: whole)"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    write_example(arguments.example, arguments.file)
    print(f"Wrote {arguments.file}. It holds the seed: keep it from students.")
    named = [] if arguments.file == _USUAL else ["--course", str(arguments.file)]
    print("Next: edit it, then run", shlex.join(["autograder", "release", *named]))
