"""autograder replay: one student's check again, with the hidden input shown."""

import argparse
from pathlib import Path

from autograder.cli import options
from autograder.cli.batch import add_remembered_options
from autograder.cli.staff_options import open_room
from autograder.errors import SetupError


def register(commands: options.Commands) -> None:
    summary = "run one check again and show everything, hidden inputs included (staff only)"
    parser = commands.add_parser("replay", help=summary, description=summary)
    parser.add_argument(
        "submission", type=Path, metavar="SUBMISSION", help="OUT/sources/ID, or any folder or zip"
    )
    parser.add_argument("check", metavar="CHECK", help="a check's id, or a function's name")
    parser.add_argument("--out", type=Path, help="the class, if SUBMISSION lies outside it")
    add_remembered_options(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from autograder.classroom.opening import holds_a_class
    from autograder.common.uploads.file_tree import UploadProblem
    from autograder.intake.submissions import read_upload
    from autograder.judge.grading import Judge
    from autograder.judge.replay import replay
    from autograder.reports.terminal import render_replay

    out = arguments.out or next(filter(holds_a_class, arguments.submission.resolve().parents), None)
    room = open_room(out, arguments) if out else None
    if room:
        room.export()
    course = room.course() if room else options.course_from(arguments, arguments.submission)
    try:
        submission = read_upload(course, arguments.submission)
    except UploadProblem as problem:
        raise SetupError(str(problem)) from problem
    if room:
        print(render_replay(*room.replay(submission, arguments.check, arguments.allow_unconfined)))
        return
    with Judge(course, arguments.allow_unconfined) as judge:
        print(render_replay(*replay(judge, submission, arguments.check)))
