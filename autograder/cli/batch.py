"""autograder batch: a whole class, from its download to its grades."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli import options
from autograder.cli.staff_options import open_room, show, sum_up
from autograder.text import for_log, one_line

if TYPE_CHECKING:
    from autograder.classroom.room import Classroom


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "batch",
        help="grade a whole class",
        description="Grade a class. Run it again at any time: it grades only what has changed. "
        "The class remembers its inputs, corpus and course file.",
        epilog="Exit status: 0 when grading finished, whatever students uploaded; "
        "1 for a fault of the grader or its set-up.",
    )
    parser.add_argument(
        "submissions",
        type=Path,
        nargs="*",
        metavar="SUBMISSIONS",
        help="a platform's download, an nbgrader submitted/ tree, or a folder with an entry for "
        "each student. The class keeps every upload, so name only new ones",
    )
    add_class_options(parser)
    parser.add_argument("--assignment", metavar="NAME", help="if an nbgrader tree holds several")
    parser.add_argument(
        "--only", action="store_true", help="leave out all uploads but those in these inputs"
    )
    parser.set_defaults(run=run)


def add_class_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, help="folder for the class's results")
    add_remembered_options(parser)
    parser.add_argument(
        "--jobs",
        type=options.job_count,
        metavar="N",
        help="students at a time (default: one a core)",
    )


def add_remembered_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data", type=Path, help="the corpus (default: the class's own, or the course file's)"
    )
    options.add_column_options(parser)
    parser.add_argument(
        "--course",
        type=Path,
        metavar="FILE",
        help="the course file (default: the class's own, or ./course.toml)",
    )
    parser.add_argument(
        "--allow-unconfined",
        action="store_true",
        help="grade even where student code cannot be kept from your files",
    )


def run(arguments: argparse.Namespace) -> int:
    room = open_room(arguments.out, arguments, may_be_new=True)
    require_ready(arguments, room)
    received = room.receive(
        arguments.submissions, assignment=arguments.assignment, only=arguments.only
    )
    show([f"Inputs: {', '.join(map(str, received.inputs)) or 'none'}", *received.notes])
    return grade(arguments, room)


def require_ready(arguments: argparse.Namespace, room: "Classroom") -> None:
    """Before a new class is begun, so that a fault of the set-up leaves nothing behind."""
    if room.is_new and not arguments.course:
        options.say_where_the_seed_is(room.course().settings.path)
    options.read_corpus(course := room.course_for_grading())
    if course.corpus and course.corpus.is_practice:
        print("Grading on the practice corpus, which is model-written and model-labelled.")


def grade(arguments: argparse.Namespace, room: "Classroom") -> int:
    summary = room.grade(jobs=arguments.jobs, allow_unconfined=arguments.allow_unconfined)
    students = room.state().students.values()
    platforms = ", ".join(sorted({student.platform for student in students}))
    done = f"{len(summary.graded)} graded now, {len(summary.unchanged)} unchanged"
    if left := len(students) - len(summary.graded) - len(summary.unchanged):
        done += f", {left} not graded"
    show([f"Submissions ({platforms}): {done}."])
    sum_up(room)
    for student, problem in summary.faults.items():
        print(for_log(f"autograder: {student}: {one_line(problem)[-300:]}"), file=sys.stderr)
    if summary.faults:
        print("autograder: those grades are withheld. Run this again to retry.", file=sys.stderr)
    return options.EXIT_FAULT if summary.faults else 0
