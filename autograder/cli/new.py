"""autograder new: an assignment of your own."""

import argparse
import shlex
from pathlib import Path

from autograder.cli.options import Commands

_MOST_LISTED = 20


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "new",
        help="make an assignment from your own solution and tests, or from one of ours",
        description="Write an assignment's folder, with its course file.",
    )
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument(
        "--from",
        dest="sources",
        nargs="+",
        default=[],
        metavar="FILE",
        help="your solution, tests, notebook and data; or sentiment or naive-bayes, to edit",
    )
    parser.add_argument("--data", type=Path, metavar="PATH", help="the corpus, if it needs one")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from autograder.authoring.starting import write_assignment
    from autograder.text import for_log

    folder = arguments.folder
    written = write_assignment(folder, arguments.sources, arguments.data)
    if len(written) <= _MOST_LISTED:
        print(for_log("\n".join(f"  {name}" for name in written)))
    print(for_log(f"Wrote {folder}. Students get what is in student/. Keep the rest from them."))
    print("Next:", shlex.join(["autograder", "verify", "--course", str(folder / "course.toml")]))
