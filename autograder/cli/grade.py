"""autograder grade: one submission, reported in every format that was asked for."""

import argparse
import math
import os
import sys
import time
import traceback
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.cli import options
from autograder.errors import SetupError

if TYPE_CHECKING:
    from autograder.results import Result
    from autograder.settings import Gradescope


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
        "--gradescope",
        type=Path,
        metavar="FILE",
        help="also write Gradescope's results.json, and keep within that platform's limits",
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
    result, gradescope_options = _grade(arguments, started=time.monotonic())
    _write_files(result, gradescope_options, arguments)
    _print(result, arguments)
    if result.status == "grader_error":
        return options.EXIT_FAULT
    least = arguments.fail_under
    if least is not None and (result.score is None or result.score < least):
        return options.EXIT_LOW_SCORE
    return 0


def _grade(arguments: argparse.Namespace, started: float) -> "tuple[Result, Gradescope]":
    """Any fault comes back as a withheld grade, so that no stale report is left standing."""
    from autograder.classroom import gradescope_run
    from autograder.classroom.grading import grade_upload
    from autograder.judge.grading import Judge, ungraded
    from autograder.reports.text import for_log, one_line
    from autograder.settings import Gradescope

    upload = arguments.submission.resolve()
    student = one_line(arguments.student or (upload.name if upload.is_dir() else upload.stem))
    corpus, grade_options = None, {}
    arguments.out.mkdir(parents=True, exist_ok=True)
    try:
        if not upload.exists():
            raise SetupError(f"There is no submission at {arguments.submission}")
        corpus, settings = options.corpus_from(arguments), options.settings_from(arguments)
        if arguments.gradescope:
            settings = gradescope_run.within_memory(settings)
            grade_options = gradescope_run.grade_options(settings, arguments.gradescope, started)
        private = [upload, arguments.out]
        with Judge(corpus, settings, arguments.allow_unconfined, private=private) as judge:
            return grade_upload(judge, upload, student, **grade_options), settings.gradescope
    except Exception as error:
        problem = str(error) if isinstance(error, SetupError | OSError) else traceback.format_exc()
        return ungraded(student, "grader_error", for_log(problem), corpus), Gradescope()


def _write_files(result: "Result", shown: "Gradescope", arguments: argparse.Namespace) -> None:
    from autograder.reports import gradescope, junit, markdown
    from autograder.reports.files import write_student_files
    from autograder.storage import write_atomically

    if arguments.gradescope:
        write_atomically(arguments.gradescope, gradescope.render(result, shown))
    write_student_files(result, arguments.out)
    if arguments.junit:
        write_atomically(arguments.junit, junit.render(result))
    if arguments.markdown:
        write_atomically(arguments.markdown, markdown.render(result))
    if arguments.github and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(markdown.render(result))


def _print(result: "Result", arguments: argparse.Namespace) -> None:
    from autograder.classroom.intake import read_upload
    from autograder.reports import github, terminal
    from autograder.reports.text import for_log

    print(terminal.render(result))
    print(for_log(f"Feedback: {arguments.out / 'feedback.html'}"), flush=True)
    if arguments.github:
        origins = read_upload(arguments.submission).origins if result.status == "graded" else {}
        print(*github.annotations(result, origins), sep="\n", flush=True)
    for note in result.staff_notes:
        print(for_log(f"For staff: {note}"), file=sys.stderr)
    if result.status == "grader_error":
        print(for_log(f"autograder: {result.problem}"), file=sys.stderr)
