"""Options and exit statuses that several commands share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from autograder.text import for_log

if TYPE_CHECKING:
    from autograder.course import Course

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

EXIT_FAULT = 1
EXIT_LOW_SCORE = 3  # argparse takes 2 for a wrong command line.
EXIT_INTERRUPTED = 130


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        metavar="PATH",
        help="the corpus: a folder with train and dev files, or one .csv, .tsv or .xlsx file "
        "(default: `data` in the course file)",
    )
    add_column_options(parser)


def add_column_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--text-column", metavar="NAME", help="if it is not found by its name")
    parser.add_argument("--label-column", metavar="NAME", help="if it is not found by its name")


def add_course_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--course", type=Path, metavar="FILE", help="the course file (default: ./course.toml)"
    )


def add_grading_options(parser: argparse.ArgumentParser) -> None:
    add_corpus_options(parser)
    add_course_option(parser)
    parser.add_argument(
        "--allow-unconfined",
        action="store_true",
        help="grade even where student code cannot be kept from your files",
    )


def course_from(arguments: argparse.Namespace, upload: Path | None = None) -> "Course":
    """With the corpus that the command line names, if any. `upload` is a student's work."""
    from autograder.course import load_course
    from autograder.course.settings import default_course_file

    path = arguments.course or default_course_file(unless_inside=upload)
    if not arguments.course:
        say_where_the_seed_is(path)
    course = load_course(path)
    return with_data_from(arguments, course) if "data" in arguments else course


def with_data_from(arguments: argparse.Namespace, course: "Course") -> "Course":
    return course.with_data(arguments.data, arguments.text_column, arguments.label_column)


def say_where_the_seed_is(path: Path | None) -> None:
    print(for_log(f"The course's seed is kept in {path}"))


def read_corpus(course: "Course") -> None:
    """Now, so that a fault stops the command early, and staff see the warnings."""
    if corpus := course.corpus:
        for warning in corpus.warnings:
            print(for_log(warning))


def job_count(text: str) -> int:
    if (count := int(text)) < 1:
        raise ValueError(text)
    return count
