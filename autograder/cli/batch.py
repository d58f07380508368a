"""autograder batch: a whole class, from its download to its grades."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli import options

if TYPE_CHECKING:
    from autograder.classroom.batch.grading_pass import Summary
    from autograder.classroom.store.records import Change
    from autograder.course import Course

_MAX_LISTED = 10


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
        "each student; of several, a later one's upload replaces an earlier one's. "
        "The class remembers them, so name only new ones",
    )
    add_class_options(parser)
    parser.add_argument("--assignment", metavar="NAME", help="if an nbgrader tree holds several")
    parser.add_argument("--only", action="store_true", help="forget the inputs not named here")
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


def remembered(arguments: argparse.Namespace, out: Path) -> "Course":
    """What the command line says, and for the rest what the class remembers."""
    from autograder.classroom.store.setup import Setup, course_of

    course = course_of(out, arguments.course, for_grading=True)
    if not (arguments.course or Setup.load(out).course):
        options.say_where_the_seed_is(course.settings.path)
    return options.with_data_from(arguments, course)


def run(arguments: argparse.Namespace) -> int:
    return grade(arguments, arguments.submissions, arguments.assignment, arguments.only)


def grade(
    arguments: argparse.Namespace,
    downloads: Sequence[Path],
    assignment: str | None = None,
    only: bool = False,
) -> int:
    from autograder.classroom.batch.whole_class import grade_class
    from autograder.text import for_log, one_line

    course = remembered(arguments, arguments.out)
    options.read_corpus(course)
    if course.corpus and course.corpus.is_practice:
        print("Grading on the practice corpus, which is model-written and model-labelled.")
    summary = grade_class(
        downloads,
        arguments.out,
        course,
        jobs=arguments.jobs or _jobs_that_fit(course.settings.limits.memory_mb),
        assignment=assignment,
        allow_unconfined=arguments.allow_unconfined,
        only=only,
    )
    print(for_log(f"Inputs: {', '.join(map(str, summary.inputs))}"))
    for line in _report(summary):
        print(for_log(line))
    for student, problem in summary.faults.items():
        print(for_log(f"autograder: {student}: {one_line(problem)[-300:]}"), file=sys.stderr)
    if summary.faults:
        print("autograder: those grades are withheld. Run this again to retry.", file=sys.stderr)
    return options.EXIT_FAULT if summary.faults else 0


def _jobs_that_fit(memory_mb: int) -> int:
    import psutil

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().total // (memory_mb * 2**20)))


def _report(summary: "Summary") -> Iterator[str]:

    record = summary.record
    platforms = ", ".join(sorted({student.platform for student in record.students}))
    done = f"{len(summary.graded)} graded now, {len(summary.unchanged)} unchanged"
    if left := len(record.students) - len(summary.graded) - len(summary.unchanged):
        done += f", {left} not graded"
    yield f"Submissions ({platforms}): {done}."
    graded = set(summary.graded)
    if changes := [change for change in record.changes if change.student in graded]:
        causes = " and ".join(sorted({cause for change in changes for cause in change.causes}))
        yield f"Automatic scores moved by the change of {causes}:"
        yield from _first_few([_describe(change) for change in changes])
    yield from summary.closing_lines


def _describe(change: "Change") -> str:
    from autograder.text import clip, points

    checks = ", ".join(f"{c.check} {(c.after or 0) - (c.before or 0):+g}" for c in change.checks)
    scores = f"{points(change.before)} -> {points(change.after)}"
    return f"  {change.student}: {scores} ({clip(checks, 200)})"


def _first_few(lines: list[str]) -> Iterator[str]:
    yield from lines[:_MAX_LISTED]
    if len(lines) > _MAX_LISTED:
        yield f"  ... and {len(lines) - _MAX_LISTED} more, on the class page."
