"""What the commands that work on a graded class have in common."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli.options import Commands

if TYPE_CHECKING:
    from autograder.classroom.actions import Ledger, Proposal

Action = Callable[[argparse.Namespace, "Ledger"], Iterable[str]]


def add_class_command(
    commands: Commands, name: str, purpose: str, action: Action, *, during_batch: bool = False
) -> argparse.ArgumentParser:
    """OUT's files are brought up to date after `action`, and the totals that moved are listed.

    A command that exports grades keeps batches out while it runs. One that only records
    decisions may run `during_batch`. If `action` sets `arguments.only_reads`, nothing is written.
    """
    parser = commands.add_parser(
        name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}."
    )
    parser.add_argument("out", type=Path, metavar="OUT", help="the folder that `batch` wrote")
    parser.add_argument(
        "--course", type=Path, metavar="FILE", help="course settings (default: the class's own)"
    )
    parser.add_argument("--by", metavar="NAME", help="who decides (default: your login name)")
    parser.set_defaults(
        only_reads=False, run=lambda arguments: _run(action, arguments, during_batch)
    )
    return parser


def add_pending_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--include-pending",
        action="store_true",
        help="also students whose total is not final, with their points so far",
    )


def add_preview_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--preview", action="store_true", help="show which totals would move, and store nothing"
    )


def number(text: str) -> float:
    from autograder.tables.numbers_and_dates import parse_number

    return parse_number(text)


def decide(arguments: argparse.Namespace, ledger: "Ledger", proposal: "Proposal") -> list[str]:
    from autograder.classroom import actions

    if arguments.preview:
        arguments.only_reads = True
        moves = [f"  {move}" for move in actions.preview(ledger, proposal)]
        return [f"Totals that would move: {len(moves)}.", *moves, "To do it, leave out --preview."]
    outcome = actions.apply(ledger, proposal)
    made = [
        f"Decision {d.number}, for {d.student or 'everyone'}: {actions.describe(d)}"
        for d in outcome.decisions
    ]
    return [*made, *outcome.lines] if made else ["That is so already. Nothing was changed."]


def _run(action: Action, arguments: argparse.Namespace, during_batch: bool) -> None:
    from contextlib import nullcontext

    from autograder.classroom.actions.opening import open_ledger, refresh_files
    from autograder.classroom.grades.moves import take_in_first_totals
    from autograder.classroom.store.records import exclusive_use, load_class
    from autograder.text import for_log

    out = arguments.out
    if not during_batch:
        load_class(out)  # Before the lock, which would create a mistyped folder.
    with nullcontext() if during_batch else exclusive_use(out):
        ledger = open_ledger(out, arguments.course)
        ledger.who = arguments.by or ledger.who
        if not during_batch:
            take_in_first_totals(ledger)
        lines = list(action(arguments, ledger))
        try:
            if not arguments.only_reads:
                lines += ["", *refresh_files(ledger)]
        finally:
            print(for_log("\n".join(lines)))
