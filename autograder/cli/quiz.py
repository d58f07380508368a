"""autograder quiz: a few questions for each student, on their own code."""

import argparse
from pathlib import Path

from autograder.cli import options


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "quiz",
        help="write a five-minute quiz on each student's own code",
        description="Write a few questions on each student's own code, one student to a page, "
        "with the answers apart. No grade changes.",
    )
    parser.add_argument("out", type=Path, metavar="OUT", help="the folder that `batch` wrote")
    parser.add_argument("student", nargs="?", metavar="STUDENT", help="(default: everyone)")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from autograder.classroom.exports.folder import ANSWERS_NAME, QUIZZES_NAME
    from autograder.classroom.room import Classroom
    from autograder.classroom.wording import some_of
    from autograder.quiz.paper import FEWEST_QUESTIONS
    from autograder.text import for_log

    out, sizes = arguments.out, Classroom(arguments.out).make_quizzes(arguments.student)
    lines = [f"Students with a quiz: {sum(map(bool, sizes.values()))} of {len(sizes)}."]
    if short := [student for student, size in sizes.items() if size < FEWEST_QUESTIONS]:
        lines.append(
            f"Too little code that runs for {FEWEST_QUESTIONS} questions ({len(short)}): "
            f"{some_of(short)}. Ask them about their work instead."
        )
    if any(sizes.values()):
        lines.append(f"Print {out / QUIZZES_NAME}, or hand out the pages in {out / 'quiz'}.")
        lines.append(f"The answers, for staff: {out / ANSWERS_NAME}")
    print(for_log("\n".join(lines)))
