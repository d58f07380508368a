"""autograder override: put staff's points, with a reason, in place of automatic ones."""

import argparse
import unicodedata
from typing import TYPE_CHECKING

from autograder.cli.options import Commands
from autograder.cli.staff_options import add_class_command, add_preview_option, decided, number
from autograder.errors import SetupError

if TYPE_CHECKING:
    from autograder.classroom.book import Outcome
    from autograder.classroom.room import Classroom
    from autograder.classroom.store.values import Scope

_USAGE = (
    "Give a student or --everyone; one of --check, --function, --part, --late-penalty, --total "
    "and --extra-credit; and --points, --waive or --remove."
)


def register(commands: Commands) -> None:
    purpose = "set points, waive a function, give extra credit or an extension"
    parser = add_class_command(commands, "override", purpose, run)
    parser.add_argument("student", nargs="?", metavar="STUDENT", help="an id, email or name")
    parser.add_argument(
        "--everyone", action="store_true", help="the whole class gets at least N, later work too"
    )
    target = parser.add_mutually_exclusive_group()
    target.add_argument("--check", metavar="ID", help="one check, by its id in result.json")
    target.add_argument("--function", metavar="NAME", help="one function's checks together")
    target.add_argument("--part", metavar="NAME", help="one part, such as knn")
    target.add_argument("--late-penalty", action="store_true", help="the points taken off")
    target.add_argument("--total", action="store_true", help="the final grade itself")
    target.add_argument("--extra-credit", action="store_true", help="points added to the total")
    target.add_argument(
        "--extend", nargs="?", const="", metavar="DATE", help="the student's own deadline"
    )
    target.add_argument(
        "--submitted", nargs="?", const="", metavar="TIME", help="when the work was handed in"
    )
    target.add_argument("--clear-hold", action="store_true", help="accept held points as they are")
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--points", metavar="N", help="what it is to be, as students see points")
    change.add_argument("--waive", action="store_true", help="full points, or no late penalty")
    change.add_argument("--remove", action="store_true", help="take that decision back")
    parser.add_argument("--reason", default="", metavar="TEXT", help="shown to the student")
    add_preview_option(parser)


def run(arguments: argparse.Namespace, room: "Classroom") -> list[str]:
    from autograder.classroom.store.values import EVERYONE
    from autograder.classroom.verbs.overrides import in_force

    if arguments.student and arguments.everyone:
        raise SetupError("Give a student or --everyone, but not both.")
    state, typed = room.state(), arguments.student
    values = (arguments.points, arguments.extend, arguments.submitted, _target_of(arguments))
    flags = (arguments.waive, arguments.remove, arguments.clear_hold, arguments.reason)
    if not any(flags) and all(value is None for value in values):
        arguments.only_reads = True
        return in_force(
            state, EVERYONE if arguments.everyone else typed and state.directory.require(typed)
        )
    if not (typed or arguments.everyone):
        raise SetupError(_USAGE)
    student = state.directory.require_whole(typed) if typed else EVERYONE
    return decided(arguments, _decide(arguments, room, student))


def _decide(arguments: argparse.Namespace, room: "Classroom", student: str) -> "Outcome":
    target, reason, has_points = (
        _target_of(arguments),
        arguments.reason,
        arguments.points is not None,
    )
    sets_points = has_points or arguments.waive
    if arguments.clear_hold:
        if sets_points or arguments.remove:
            raise SetupError("--clear-hold takes a student or --everyone, and a --reason.")
        return room.accept(student, ["environment", "hold", "release"], reason=reason)
    for flag, kind in (("extend", "extension"), ("submitted", "time")):
        if (moment := vars(arguments)[flag]) is None:
            continue
        if not student or sets_points or bool(moment) == arguments.remove:
            raise SetupError(f"--{flag} takes one student, and either a date or --remove.")
        if arguments.remove:
            return room.remove_time(student, kind)
        if flag == "extend":
            return room.extend(student, moment, reason=reason)
        return room.set_time(student, moment)
    if not target or not (sets_points or arguments.remove):
        raise SetupError(_USAGE)
    scope, name = target
    if arguments.remove:
        return room.remove_override(student, scope, reason if scope == "extra" else name)
    points = _points(str(arguments.points), scope) if has_points else None
    return room.override(student, scope, name, points, reason)


def _points(typed: str, scope: "Scope") -> float:
    if unicodedata.normalize("NFKC", typed).strip().startswith("+") and scope != "extra":
        raise SetupError(
            f"--points {typed} would set the points, and not add to them. Give the new points "
            "without a sign, or add some with --extra-credit."
        )
    try:
        return number(typed)
    except ValueError as error:
        raise SetupError(f"--points: {error}.") from error


def _target_of(arguments: argparse.Namespace) -> "tuple[Scope, str] | None":
    named: tuple[Scope, ...] = ("check", "function", "part")
    whole: dict[str, Scope] = {"late_penalty": "late", "total": "total", "extra_credit": "extra"}
    for scope in named:
        if name := getattr(arguments, scope):
            return scope, name
    return next(((scope, "") for flag, scope in whole.items() if getattr(arguments, flag)), None)
