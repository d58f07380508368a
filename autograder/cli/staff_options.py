"""What the commands that work on a class have in common."""

import argparse
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli.options import Commands
from autograder.errors import SetupError
from autograder.text import for_log

if TYPE_CHECKING:
    from autograder.classroom.book import Outcome
    from autograder.classroom.finishing import Choices, Finished
    from autograder.classroom.grades.moves import Move
    from autograder.classroom.room import Classroom

Action = Callable[[argparse.Namespace, "Classroom"], Iterable[str]]
_MOST_MOVES = 200
_NAMES_IN_BRIEF = 8


def add_class_command(
    commands: Commands, name: str, purpose: str, action: Action
) -> argparse.ArgumentParser:
    """The class is summed up after `action`, unless that sets `arguments.only_reads`."""
    parser = commands.add_parser(
        name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}."
    )
    parser.add_argument("out", type=Path, metavar="OUT", help="the folder that `batch` wrote")
    parser.add_argument(
        "--course", type=Path, metavar="FILE", help="the course file (default: the class's own)"
    )
    parser.add_argument("--by", metavar="NAME", help="who decides (default: your login name)")
    parser.set_defaults(only_reads=False, preview=False, run=lambda typed: _run(action, typed))
    return parser


def add_pending_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--include-pending",
        action="store_true",
        help="also students whose total is not final, with their points so far",
    )


def add_missing_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--zero-missing", action="store_true", help="give 0 where there is no submission or grade"
    )


def add_export_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--column", metavar="TITLE", help="the assignment, if there are several")
    parser.add_argument("--out-of", type=number, metavar="N", help="if the export does not say")
    add_pending_option(parser)
    add_missing_option(parser)


def add_preview_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--preview", action="store_true", help="show which totals would move, and store nothing"
    )


def number(text: str) -> float:
    from autograder.tables.numbers_and_dates import parse_number

    return parse_number(text)


def choices_in(arguments: argparse.Namespace) -> "Choices":
    from autograder.classroom.finishing import Choices

    return Choices(
        arguments.include_pending, arguments.zero_missing, arguments.column, arguments.out_of
    )


def open_room(out: Path, arguments: argparse.Namespace, *, may_be_new: bool = False) -> "Classroom":
    from autograder.classroom.applying import Named
    from autograder.classroom.room import Classroom

    corpus = (vars(arguments).get(name) for name in ("data", "text_column", "label_column"))
    return Classroom(out, Named(arguments.course, *corpus), may_be_new=may_be_new)


def show(lines: Iterable[str]) -> None:
    if lines := list(lines):
        print(for_log("\n".join(lines)), flush=True)


def decided(arguments: argparse.Namespace, outcome: "Outcome") -> list[str]:
    from autograder.classroom.wording import describe

    if arguments.preview:
        moves = [f"  {move}" for move in outcome.moves]
        return [f"Totals that would move: {len(moves)}.", *moves, "To do it, leave out --preview."]
    made = [
        f"Decision {d.number}, for {d.row.student or 'everyone'}: {describe(d)}"
        for d in outcome.decisions
    ]
    return made or ["That is so already. Nothing was changed."]


def returned(finished: "Finished") -> list[str]:
    from autograder.classroom.wording import listed

    written = [f"Upload {path}" for path in finished.files]
    return [*finished.lines, *listed(finished.left, with_options=True), *written]


def sum_up(room: "Classroom", in_full: bool = True) -> None:
    """Write what is absent in OUT, and say what moved and what is left to do."""
    show(_moved(room.moves_since_opened()))
    room.export()
    if outdated := room.returns_outdated():
        show([f"Removed, since the class has changed: {', '.join(outdated)}. Make them again."])
    if in_full:
        show(_in_brief(room))


def _run(action: Action, arguments: argparse.Namespace) -> None:
    room = open_room(arguments.out, arguments).acting(arguments.by, preview=arguments.preview)
    try:
        show(action(arguments, room))
    except SetupError:
        # An edit of the course file has been applied all the same.
        with suppress(SetupError):
            sum_up(room, in_full=False)
        raise
    if in_full := not (arguments.only_reads or arguments.preview):
        print()
    sum_up(room, in_full)


def _moved(moves: "list[Move]") -> Iterator[str]:
    if moves:
        yield f"Totals that moved: {len(moves)}."
        yield from (f"  {move}" for move in moves[:_MOST_MOVES])
    if len(moves) > _MOST_MOVES:
        yield "  ... `autograder history OUT --totals` lists them all."


def _in_brief(room: "Classroom") -> Iterator[str]:
    from autograder.classroom.exports.folder import PAGE_NAME
    from autograder.classroom.wording import some_of

    view, out = room.view(), shlex.quote(str(room.out))
    yield f"Students with a final total: {view.final_count} of {len(view.standings)}."
    for concern in (*view.questions, *view.notices):
        yield f"{concern.title} ({len(concern.people)}): {some_of(concern.people, _NAMES_IN_BRIEF)}"
    if view.identical:
        yield f"Sets of identical submissions: {len(view.identical)}."
    yield f"Read {room.out / PAGE_NAME}"
    if view.questions:
        yield f"To answer the open questions, use the desk, or: autograder questions {out}"
    if room.has_unread_marks():
        yield f"marking.csv has been edited, so it was kept. Read it in: autograder marks {out}"
    elif count := view.answers_to_mark:
        yield f"Written answers to mark: {count}. Use marking.csv, or: autograder serve {out}"
    elif not (view.questions or room.has_returns()):
        export = "" if room.state().records.values("gradebook") else " EXPORT.csv"
        yield f"Every total is final. To return them: autograder finish {out}{export}"
