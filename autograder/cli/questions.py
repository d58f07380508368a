"""autograder questions and accept: what keeps totals from being final, and answering it."""

import argparse
import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from autograder.cli.options import Commands
from autograder.cli.staff_options import add_class_command, add_preview_option, decided
from autograder.errors import SetupError

if TYPE_CHECKING:
    from autograder.classroom.room import Classroom


def register(commands: Commands) -> None:
    purpose = "list what keeps totals from being final, with a command for each answer"
    parser = add_class_command(commands, "questions", purpose, run_questions)
    parser.add_argument("student", nargs="?", metavar="STUDENT", help="an id, email or name")
    parser.set_defaults(only_reads=True)

    parser = add_class_command(commands, "accept", "say that an open question does no harm", run)
    parser.add_argument("kind", metavar="KIND", help="as `autograder questions` gives it")
    parser.add_argument("student", nargs="?", metavar="STUDENT", help="an id, email or name")
    parser.add_argument(
        "--everyone", action="store_true", help="for all who share it, now or later"
    )
    parser.add_argument("--about", metavar="WHICH", help="if there are several of this kind")
    parser.add_argument("--reason", default="", metavar="TEXT", help="for the history")
    add_preview_option(parser)


def run_questions(arguments: argparse.Namespace, room: "Classroom") -> Iterator[str]:
    from autograder.classroom import wording
    from autograder.classroom.view import concerns_of

    view, out = room.view(), str(room.out)
    standings = list(view.standings.values())
    if arguments.student:
        standings = [view.standings[view.state.directory.require(arguments.student)]]
    concerns = concerns_of(standings, shared=not arguments.student)
    for concern in concerns:
        yield f"{concern.title}{'' if concern.title.endswith('?') else '.'} {concern.advice}"
        for case in concern.cases:
            yield f"  {wording.some_of(case.people)}. {' '.join(case.detail.split())}".rstrip()
            yield from (f"    {label}: {command}" for label, command in case.commands(out))
    if count := sum(len(standing.unmarked) for standing in standings):
        yield f"Written answers to mark: {count}. autograder serve {shlex.quote(out)}"
    elif not concerns:
        yield "No question is open."


def run(arguments: argparse.Namespace, room: "Classroom") -> list[str]:
    from autograder.classroom.store.values import EVERYONE

    if bool(arguments.student) == arguments.everyone:
        raise SetupError("Give a student or --everyone, but not both.")
    student = EVERYONE if arguments.everyone else room.state().directory.require(arguments.student)
    outcome = room.accept(student, [arguments.kind], arguments.about, arguments.reason)
    return decided(arguments, outcome)
