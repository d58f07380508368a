"""autograder merge: one gradebook from results that were graded one at a time."""

import argparse
from pathlib import Path

from autograder.cli import options


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "merge",
        help="gather results from CI into one gradebook",
        description="Gather RESULTS/ID/result.json into OUT, as `batch` would have left it. "
        "Students who are already in OUT are kept, unless RESULTS has them too.",
    )
    parser.add_argument("results", type=Path, metavar="RESULTS", help="a folder for each student")
    parser.add_argument("--out", type=Path, required=True, help="folder for the class")
    parser.add_argument("--course", type=Path, metavar="FILE", help="default: the class's own")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from autograder.classroom.batch.merge import merge
    from autograder.classroom.store.setup import course_of
    from autograder.reports.outline import headline
    from autograder.text import for_log, one_line

    course = course_of(arguments.out, arguments.course)
    results, summary = merge(arguments.results, arguments.out, course)
    for result in results:
        print(for_log(one_line(f"{result.student}: {headline(result)}. {result.problem or ''}")))
    print(for_log("\n".join(summary)))
    return options.EXIT_FAULT if any(r.status == "grader_error" for r in results) else 0
