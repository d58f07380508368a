"""autograder grade: one submission, reported in every format that was asked for."""

import argparse
import math
import os
import sys
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.cli import options
from autograder.errors import SetupError

if TYPE_CHECKING:
    from autograder.results import Result


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "grade",
        help="grade one folder or zip",
        description="Grade one submission. Writes OUT/result.json and OUT/feedback.html.",
        epilog="Exit status: 0 when grading finished, 1 for a fault of the grader or its set-up, "
        "2 for a wrong command line, 3 when --fail-under is not met.",
    )
    parser.add_argument("submission", type=Path, metavar="SUBMISSION", help="a folder or a zip")
    options.add_grading_options(parser)
    parser.add_argument("--out", type=Path, required=True, help="folder for the results")
    parser.add_argument("--student", metavar="ID", help="default: the submission's name")
    ci = parser.add_argument_group("continuous integration")
    ci.add_argument("--junit", type=Path, metavar="FILE", help="also write JUnit XML")
    ci.add_argument("--markdown", type=Path, metavar="FILE", help="also write Markdown")
    ci.add_argument(
        "--github", action="store_true", help="print annotations and add to the job summary"
    )
    ci.add_argument(
        "--fail-under", type=points, metavar="POINTS", help="exit with 3 unless these are earned"
    )
    parser.set_defaults(run=run)


def points(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def run(arguments: argparse.Namespace) -> int:
    from autograder.reports import junit, markdown, terminal
    from autograder.reports.files import write_student_files
    from autograder.reports.text import for_log
    from autograder.storage import write_atomically

    upload = arguments.submission.resolve()
    result = grade(
        arguments, arguments.student or (upload.name if upload.is_dir() else upload.stem)
    )
    print(terminal.render(result), flush=True)
    print_fault(result)
    write_student_files(result, arguments.out)
    if arguments.junit:
        write_atomically(arguments.junit, junit.render(result))
    if arguments.markdown:
        write_atomically(arguments.markdown, markdown.render(result))
    if arguments.github:
        _report_to_github(result, upload)
    print(for_log(f"Feedback: {arguments.out / 'feedback.html'}"))

    if result.status == "grader_error":
        return options.EXIT_FAULT
    least = arguments.fail_under
    if least is not None and (result.score is None or result.score < least):
        return options.EXIT_LOW_SCORE
    return 0


def grade(arguments: argparse.Namespace, student: str, **grade_options: Any) -> "Result":
    """Any fault comes back as a withheld grade, so that no stale report is left standing."""
    from autograder.classroom.grading import grade_upload
    from autograder.judge.grading import Judge, ungraded
    from autograder.reports.text import for_log, one_line

    student, corpus = one_line(student), None
    try:
        if not arguments.submission.exists():
            raise SetupError(f"There is no submission at {arguments.submission}")
        corpus, settings = options.corpus_from(arguments), options.settings_from(arguments)
        private = [arguments.submission, arguments.out]
        with Judge(corpus, settings, arguments.allow_unconfined, private=private) as judge:
            return grade_upload(judge, arguments.submission, student, **grade_options)
    except Exception as error:
        if not isinstance(error, SetupError | OSError):
            print(for_log(traceback.format_exc()), file=sys.stderr)
        return ungraded(student, "grader_error", for_log(str(error) or repr(error)), corpus)


def print_fault(result: "Result") -> None:
    from autograder.reports.text import for_log

    if result.status == "grader_error":
        print(for_log(f"autograder: {result.problem}"), file=sys.stderr)


def _report_to_github(result: "Result", upload: Path) -> None:
    from autograder.classroom.intake import read_upload
    from autograder.reports import github, markdown

    origins = read_upload(upload).origins if result.status == "graded" else {}
    print(*github.annotations(result, origins), sep="\n")
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(markdown.render(result))
