"""The command line: arguments in, one call out.

Each module here has `register(commands)`, and imports its heavy libraries only when it runs.
"""

import argparse
import gc
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from autograder.cli.options import EXIT_FAULT, EXIT_INTERRUPTED, Commands
from autograder.errors import SetupError
from autograder.text import for_log

# By reader, and in the order of a term. A command that is not named here is listed last.
_GROUPS = {
    "from nothing to returned grades": ("course", "release", "batch", "serve", "finish"),
    "if your course needs them": ("data", "canvas", "quiz"),
    "staff, without the browser": (
        *("questions", "accept", "marks", "override", "settle", "roster", "history", "similar"),
        *("gradebook", "handback"),
    ),
    "other places to grade": ("grade", "gradescope", "nbgrader", "merge"),
    "rarely needed": ("doctor", "environment", "replay", "verify", "new"),
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="autograder",
        description="Hand out an assignment, grade a class, and return the grades.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(
        metavar="COMMAND", required=True, help=argparse.SUPPRESS, prog="autograder"
    )
    for found in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{found.name}")
        if hasattr(module, "register"):
            module.register(commands)
    parser.usage = "autograder COMMAND ...   (`autograder COMMAND --help` explains one)"
    parser.epilog = _grouped_help(commands)
    return parser


def _grouped_help(commands: Commands) -> str:
    purposes = {choice.dest: choice.help for choice in commands._choices_actions}
    lines = []
    for reader, names in _GROUPS.items():
        lines += ["", f"{reader}:"]
        lines += [f"    {name:<13}{purposes.pop(name)}" for name in names if name in purposes]
    lines += [f"    {name:<13}{purpose}" for name, purpose in purposes.items()]
    return "\n".join(lines)


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(50_000)  # Imports make many objects and little garbage.
    arguments = build_parser().parse_args(argv)
    arguments.owns_the_process = argv is None
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Any terminal, any student's name.
    try:
        with _safe_path():
            return arguments.run(arguments) or 0
    except BrokenPipeError:  # As after `| head`.
        return EXIT_FAULT
    except (SetupError, OSError) as error:
        print(for_log(f"autograder: {error}"), file=sys.stderr)
        if isinstance(error, SetupError) and error.option:
            print(f"The option for it is {error.option}.", file=sys.stderr)
        return EXIT_FAULT
    except KeyboardInterrupt:
        print("autograder: interrupted", file=sys.stderr)
        return EXIT_INTERRUPTED


@contextmanager
def _safe_path() -> Iterator[None]:
    """No Python that we start may import from the working folder, which could be a student's."""
    before = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before
