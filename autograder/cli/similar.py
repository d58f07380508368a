"""autograder similar: the pairs of students whose code is most alike."""

import argparse
import shlex
from pathlib import Path

from autograder.cli import options

_MOST_LISTED = 10


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "similar",
        help="rank pairs of students by how alike their code is",
        description="Rank pairs of students by the code that only they share. No grade changes.",
    )
    parser.add_argument("out", type=Path, metavar="OUT", help="the folder that `batch` wrote")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from autograder.classroom.room import Classroom
    from autograder.text import for_log

    ranking = Classroom(arguments.out).compare()
    lines = [
        f"Submissions compared: {ranking.compared}. "
        f"The usual share with one's closest classmate is {ranking.usual:.0%}."
    ]
    for pair in ranking.pairs[:_MOST_LISTED]:
        remarks = [f"in {pair.file}"] * bool(pair.file) + ["stands out"] * pair.stands_out
        remarks += ["the same rare wrong answers"] * bool(pair.wrong_answers)
        remark = f" ({', '.join(remarks)})" if remarks else ""
        lines.append(f"  {pair.share:4.0%}  {' and '.join(pair.students)}{remark}")
    lines.append(
        f"Next, read them side by side: autograder serve {shlex.quote(str(arguments.out))}"
    )
    print(for_log("\n".join(lines)))
