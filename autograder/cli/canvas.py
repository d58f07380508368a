"""autograder canvas: fetch a class from Canvas, and send its grades and feedback back."""

import argparse
import shlex
import sys
from pathlib import Path

from autograder.cli import batch, options
from autograder.cli.staff_options import add_pending_option
from autograder.errors import SetupError
from autograder.text import for_log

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
    push.add_argument(
        "--zero-missing", action="store_true", help="give 0 where there is no submission or grade"
    )
    for flag, effect in {
        "--overwrite": "replace the grade that someone set in Canvas for this student",
        "--remove-excusal": "grade this student, who is excused in Canvas",
    }.items():
        push.add_argument(flag, action="append", default=[], metavar="STUDENT", help=effect)
    push.add_argument("--overwrite-all", action="store_true", help="--overwrite for everyone")
    push.set_defaults(run=run_push)


def run_pull(arguments: argparse.Namespace) -> int:
    from autograder.classroom.canvas.pull import pull
    from autograder.classroom.store.setup import course_of
    from autograder.platforms.canvas.address import Address

    out = arguments.out
    address = Address.parse(arguments.address) if arguments.address else None
    course = options.with_data_from(arguments, course_of(out, arguments.course))
    fetched = pull(course, out, address)
    _show(fetched.lines)
    status = 0
    lacks_corpus = course.assignment.corpus and not course.settings.data
    if not fetched.submissions:
        _show(["Nobody has handed anything in yet. Run this again later."])
    elif arguments.fetch_only or lacks_corpus:
        command = ["autograder", "batch", fetched.folder, "--out", out]
        command += ["--course", arguments.course] if arguments.course else []
        command += ["--data", arguments.data or "CORPUS"] if lacks_corpus or arguments.data else []
        _show([f"Next, grade them: {shlex.join(map(str, command))}"])
    else:
        status = batch.grade(arguments, [fetched.folder])
        _show([f"When the totals are final: autograder canvas push {shlex.quote(str(out))}"])
    if fetched.faults:
        lines = ["These files could not be fetched. Run this again.", *fetched.faults]
        raise SetupError("\n  ".join(lines))
    return status


def run_push(arguments: argparse.Namespace) -> int:
    from autograder.classroom.actions.opening import open_ledger, refresh_files
    from autograder.classroom.canvas.plan import PushOptions, make_plan
    from autograder.classroom.canvas.push import note_agreement, push
    from autograder.classroom.store.records import exclusive_use, load_class

    load_class(arguments.out)  # Before the lock, which would create a mistyped folder.
    with exclusive_use(arguments.out):
        ledger = open_ledger(arguments.out, arguments.course)
        _show([*refresh_files(ledger), ""])
        choices = PushOptions(
            arguments.include_pending,
            arguments.zero_missing,
            arguments.overwrite,
            arguments.overwrite_all,
            arguments.remove_excusal,
        )
        plan = make_plan(ledger, choices)
        _show(plan.lines())
        note_agreement(ledger, plan)
        if plan.is_empty:
            _show(["There is nothing to send."])
        elif arguments.yes or _says_yes():
            # Somebody may have changed a mark while the question was open.
            pushed = push(open_ledger(arguments.out, arguments.course), plan)
            _show(pushed.lines)
            return options.EXIT_FAULT if pushed.failed else 0
        else:
            _show(["Nothing was sent. To send it, answer yes or add --yes."])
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


def _show(lines: list[str]) -> None:
    print(for_log("\n".join(lines)), flush=True)
