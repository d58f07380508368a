"""autograder replay: one student's check again, with the hidden input shown."""

import argparse
from pathlib import Path

from autograder.cli import options
from autograder.cli.batch import add_remembered_options, remembered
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
    from autograder.classroom.store.records import RECORD_NAME
    from autograder.classroom.store.setup import Setup
    from autograder.common.uploads.file_tree import UploadProblem
    from autograder.intake.submissions import read_upload
    from autograder.judge.grading import Judge
    from autograder.judge.replay import replay
    from autograder.reports.terminal import render_replay

    around = arguments.submission.resolve().parents
    classes = (folder for folder in around if (folder / RECORD_NAME).is_file())
    private = []
    if out := arguments.out or next(classes, None):
        if not (out / RECORD_NAME).is_file():
            raise SetupError(f"{out} holds no class.")
        course, private = remembered(arguments, out), [out.resolve(), *Setup.load(out).inputs]
    else:
        course = options.course_from(arguments, arguments.submission)
    try:
        submission = read_upload(course, arguments.submission)
    except UploadProblem as problem:
        raise SetupError(str(problem)) from problem
    with Judge(course, arguments.allow_unconfined, private=private) as judge:
        print(render_replay(*replay(judge, submission, arguments.check)))
