"""`autograder release`: the folder that students get."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli.data import SST2_FOLDER
from autograder.cli.options import Commands, add_grading_options, course_from, read_corpus
from autograder.text import for_log, points

if TYPE_CHECKING:
    from autograder.course import Course


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "release",
        help="write the folder that students get, and its zip",
        description="Write the student's folder as OUT, and OUT.zip beside it. Nothing is written "
        "if the reference loses a point, the stubs earn one, the solved notebook fails, or a "
        "secret would leak.",
    )
    add_grading_options(parser)
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("hw"),
        help="a new folder, or an earlier release to replace (default: hw)",
    )
    parser.add_argument(
        "--solved",
        action="store_true",
        help="as a perfect student would hand it in; OUT must have 'solved' in its name",
    )
    parser.add_argument(
        "--skip-notebook", action="store_true", help="do not run the solved notebook, to save time"
    )
    parser.add_argument(
        "--class",
        dest="graded",
        type=Path,
        metavar="OUT",
        help="a class of this course: also list whose totals a new grading would move",
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from autograder.authoring.release.build import build_release
    from autograder.authoring.release.folder import zip_beside
    from autograder.classroom.room import Classroom
    from autograder.errors import SetupError
    from autograder.judge.grading import Judge

    out = arguments.out.resolve()
    course = course_from(arguments)
    _fetch_sst2_if_missing(course)
    read_corpus(course)
    room = Classroom(arguments.graded) if arguments.graded else None
    if room and room.course().settings.path != course.settings.path:
        raise SetupError(f"{room.out} is a class of {room.course().settings.path}.", "--course")
    assignment, corpus = course.assignment, course.corpus
    run_notebook = bool(assignment.notebook) and not arguments.skip_notebook
    print(f"Checking the reference and the stubs{f' on: {corpus.name}' if corpus else '.'}")
    if run_notebook:
        print("The solved notebook runs too, which takes minutes on a large corpus.", flush=True)
    with Judge(course, arguments.allow_unconfined, other_versions=False) as judge:
        released = build_release(out, judge, solved=arguments.solved, run_notebook=run_notebook)
    print("The reference earns every automatic point, and the stubs give no answer away.")
    parts = released.reference.by_part().items()
    listing = ", ".join(f"{part} {points(sum(c.max_score for c in own))}" for part, own in parts)
    print(f"{assignment.title} has {points(released.reference.max_score)} points: {listing}.")
    print(released.workload)
    print(f"Wrote {out} and {zip_beside(out)}")
    for remark in released.remarks:
        print(remark)
    if room:
        moves = room.try_grading(arguments.allow_unconfined or None)
        print(f"Totals in {room.out} that `autograder batch` would move: {len(moves)}.")
        for move in moves:
            print(for_log(f"  {move}"))
    if corpus and corpus.is_practice:
        print("Its data is the model-written practice corpus, which is for trying things out.")
    if arguments.solved:
        print("This release holds the solutions. Keep it from students.")
    else:
        print("Next: read its README.md and hand out the zip. After the deadline: autograder batch")


def _fetch_sst2_if_missing(course: "Course") -> None:
    data = course.settings.data
    if course.assignment.corpus and data and data.match(str(SST2_FOLDER)) and not data.exists():
        from autograder.corpus.download import download_sst2

        print(for_log(f"Downloading SST-2 (Socher et al., 2013) into {data}"), flush=True)
        download_sst2(data)
