"""autograder canvas: fetch a class from Canvas, and send its grades and feedback back."""

import argparse
import shlex
import sys
from pathlib import Path

from autograder.cli import batch, options
from autograder.cli.staff_options import (
    add_missing_option,
    add_pending_option,
    open_room,
    show,
    sum_up,
)
from autograder.errors import SetupError

_TOKEN = "Needs your Canvas access token in the environment variable CANVAS_TOKEN."


def register(commands: options.Commands) -> None:
    purpose = "fetch submissions from Canvas, and send grades and feedback"
    parser = commands.add_parser("canvas", help=purpose, epilog=_TOKEN)
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    pull = actions.add_parser(
        "pull",
        help="fetch what is new, and grade it",
        description="Fetch the roster, groups, due dates and new submissions, and grade them.",
        epilog=_TOKEN,
    )
    pull.add_argument(
        "address", nargs="?", metavar="ADDRESS", help="of the assignment's page (the first time)"
    )
    batch.add_class_options(pull)
    pull.add_argument("--fetch-only", action="store_true", help="leave grading to `batch`")
    pull.set_defaults(run=run_pull)
    push = actions.add_parser(
        "push",
        help="send final grades and feedback pages",
        description="Show what would change in Canvas, and send it after a yes.",
        epilog=_TOKEN,
    )
    push.add_argument("out", type=Path, metavar="OUT", help="the folder that `pull` wrote")
    push.add_argument(
        "--course", type=Path, metavar="FILE", help="course settings (default: the class's own)"
    )
    push.add_argument("--yes", action="store_true", help="send without asking")
    add_pending_option(push)
    add_missing_option(push)
    for flag, effect in {
        "--overwrite": "replace the grade that someone set in Canvas for this student",
        "--remove-excusal": "grade this student, who is excused in Canvas",
    }.items():
        push.add_argument(flag, action="append", default=[], metavar="STUDENT", help=effect)
    push.add_argument("--overwrite-all", action="store_true", help="--overwrite for everyone")
    push.set_defaults(run=run_push)


def run_pull(arguments: argparse.Namespace) -> int:
    room = open_room(arguments.out, arguments, may_be_new=True)
    fetched, course, status = room.pull(arguments.address), room.course(), 0
    show(fetched.lines)
    out, lacks_corpus = (
        shlex.quote(str(room.out)),
        course.assignment.corpus and not course.settings.data,
    )
    if not fetched.submissions:
        show(["Nobody has handed anything in yet. Run this again later."])
    elif arguments.fetch_only or lacks_corpus:
        data = " --data CORPUS" if lacks_corpus else ""
        show([f"Next, grade them: autograder batch --out {out}{data}"])
    else:
        batch.require_ready(arguments, room)
        status = batch.grade(arguments, room)
        show([f"When the totals are final: autograder canvas push {out}"])
    if fetched.faults:
        lines = ["These files could not be fetched. Run this again.", *fetched.faults]
        raise SetupError("\n  ".join(lines))
    return status


def run_push(arguments: argparse.Namespace) -> int:
    from autograder.classroom.canvas.plan import PushOptions
    from autograder.classroom.wording import listed

    room = open_room(arguments.out, arguments)
    sum_up(room)
    choices = PushOptions(
        arguments.include_pending,
        arguments.zero_missing,
        arguments.overwrite,
        arguments.overwrite_all,
        arguments.remove_excusal,
    )
    plan = room.plan_push(choices)
    show(["", *plan.lines(), *listed(plan.left, with_options=True)])
    if plan.is_empty:
        show(["There is nothing to send."])
    elif arguments.yes or _says_yes():
        pushed = room.push(plan)
        show(pushed.lines)
        return options.EXIT_FAULT if pushed.failed else 0
    else:
        show(["Nothing was sent. To send it, answer yes or add --yes."])
    return 0


def _says_yes() -> bool:
    print("Send this to Canvas? [yes/no] ", end="", flush=True)
    try:
        answer = sys.stdin.readline() if sys.stdin else ""
    except OSError:
        answer = ""
    if not answer:
        print()
    return answer.strip().lower() in ("y", "yes")
