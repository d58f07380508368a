"""autograder override: put staff's points, with a reason, in place of automatic ones."""

import argparse
import unicodedata
from typing import TYPE_CHECKING

from autograder.cli.options import Commands
from autograder.cli.staff_options import add_class_command, add_preview_option, decide, number
from autograder.errors import SetupError

if TYPE_CHECKING:
    from autograder.classroom.actions import Ledger, Proposal
    from autograder.classroom.store.values import Scope

_USAGE = (
    "Give a student or --everyone; one of --check, --function, --part, --late-penalty, --total "
    "and --extra-credit; and --points, --waive or --remove."
)


def register(commands: Commands) -> None:
    purpose = "set points, waive a function, give extra credit or an extension"
    parser = add_class_command(commands, "override", purpose, run, during_batch=True)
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
    target.add_argument("--clear-hold", action="store_true", help="accept held points as they are")
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--points", metavar="N", help="what it is to be, as students see points")
    change.add_argument("--waive", action="store_true", help="full points, or no late penalty")
    change.add_argument("--remove", action="store_true", help="take that decision back")
    parser.add_argument("--reason", default="", metavar="TEXT", help="shown to the student")
    add_preview_option(parser)


def run(arguments: argparse.Namespace, ledger: "Ledger") -> list[str]:
    from autograder.classroom.grades import overrides
    from autograder.classroom.store.values import EVERYONE

    if arguments.student and arguments.everyone:
        raise SetupError("Give a student or --everyone, but not both.")
    student = ledger.directory.require(arguments.student) if arguments.student else None
    student = EVERYONE if arguments.everyone else student
    if proposal := _proposal(arguments, ledger, student):
        members = ledger.matching.members(student or "")
        if len(members) > 1 and arguments.student != student:
            raise SetupError(
                f"{'; '.join(map(str, members))} are a group, and have one grade. To change it for "
                f"all of them, give the id {student}. Change one member's on your platform."
            )
        return decide(arguments, ledger, proposal)
    arguments.only_reads = not arguments.course
    return overrides.describe(ledger, student)


def _proposal(
    arguments: argparse.Namespace, ledger: "Ledger", student: str | None
) -> "Proposal | None":
    from autograder.classroom import actions

    target, reason = _target_of(arguments), arguments.reason
    until, has_points = arguments.extend, arguments.points is not None
    sets_points = has_points or arguments.waive
    if arguments.clear_hold:
        if student is None or sets_points or arguments.remove:
            raise SetupError("--clear-hold takes a student or --everyone, and a --reason.")
        return actions.clear_hold(ledger, student, reason)
    if until is not None:
        if not student or sets_points or bool(until) == arguments.remove:
            raise SetupError("--extend takes one student, and either a date or --remove.")
        return actions.extend(ledger, student, until, reason=reason)
    if not (target or sets_points or arguments.remove or reason):
        return None
    if student is None or not target or not (sets_points or arguments.remove):
        raise SetupError(_USAGE)
    scope, name = target
    if arguments.remove:
        return actions.remove_override(ledger, student, scope, reason if scope == "extra" else name)
    points = _points(str(arguments.points), scope) if has_points else None
    return actions.override(ledger, student, scope, name, points, reason)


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
