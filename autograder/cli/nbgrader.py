"""`autograder nbgrader`: a course folder for stock nbgrader."""

import argparse
from pathlib import Path

from autograder.cli.options import (
    Commands,
    add_corpus_options,
    add_course_option,
    course_from,
    read_corpus,
)


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "nbgrader",
        help="write a course folder for stock nbgrader",
        description="Write an nbgrader course with this assignment and a config that keeps its "
        "solutions and hidden tests from students.",
    )
    add_corpus_options(parser)
    add_course_option(parser)
    parser.add_argument("--out", type=Path, required=True, help="a new or empty folder")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from autograder.authoring.bundles.nbgrader_course import write_course

    course, out = course_from(arguments), arguments.out.resolve()
    read_corpus(course)
    write_course(out, course)
    print(f"Wrote the course {out}. Its source/ holds the notebook's answers: keep it private.")
    if course.corpus and course.corpus.is_practice:
        print("Its data is the model-written practice corpus, which is for trying things out.")
    print(f"Next, in that folder: nbgrader generate_assignment {course.assignment.name}")
