"""autograder grade: one submission, reported in every format that was asked for."""

import argparse
import math
import os
import sys
import time
import traceback
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from autograder.cli import options
from autograder.errors import SetupError

if TYPE_CHECKING:
    from autograder.classroom.grades.lateness import Timing
    from autograder.classroom.grades.single import Shown
    from autograder.course import Course
    from autograder.course.settings import Gradescope, Settings
    from autograder.platforms.records import Student
    from autograder.results import Result


class _Graded(NamedTuple):
    """`result` has the rubric's own points, and `shown` the course's."""

    result: "Result"
    shown: "Shown"
    gradescope: "Gradescope"
    origins: Mapping[str, str]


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
        help="also write Gradescope's results.json, keep within its limits, and apply [late]",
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
    arguments.out.mkdir(parents=True, exist_ok=True)
    # If this run is killed, an earlier one's files must not pass for its own.
    earlier = [arguments.out / "result.json", arguments.out / "feedback.html"]
    for path in filter(None, [*earlier, arguments.junit, arguments.markdown]):
        path.unlink(missing_ok=True)
    if arguments.owns_the_process:
        from autograder.sandbox.trusted.origin import start_over

        start_over("autograder.cli:main")
    graded = _grade(arguments, started=time.monotonic())
    _write_files(graded, arguments)
    _print(graded, arguments)
    if graded.result.status == "grader_error":
        return options.EXIT_FAULT
    score, least = graded.shown.result.score, arguments.fail_under
    if least is not None and (score is None or score < least):
        return options.EXIT_LOW_SCORE
    return 0


def _grade(arguments: argparse.Namespace, started: float) -> _Graded:
    """Any fault comes back as a withheld grade, so that no stale report is left standing."""
    from autograder.classroom.grades.single import Shown, as_shown, timing_of
    from autograder.common.uploads.file_tree import UploadProblem
    from autograder.course.settings import Gradescope
    from autograder.intake.submissions import read_upload, student_of
    from autograder.judge.grading import Judge, ungraded
    from autograder.platforms.gradescope import DEADLINE_SHARE, within_memory
    from autograder.text import for_log, one_line

    upload = arguments.submission.resolve()
    student = one_line(arguments.student or student_of(upload))
    course = timing = deadline = on_progress = None
    try:
        course = options.course_from(arguments, upload)
        if arguments.gradescope:
            course = course.with_settings(limits=within_memory(course.settings))
        options.read_corpus(course)
        submission, settings = read_upload(course, upload), course.settings
        if arguments.gradescope:
            timing = timing_of(_senders(upload, settings), settings)
            deadline = started + settings.gradescope.timeout_minutes * 60 * DEADLINE_SHARE
            on_progress = partial(_save_progress, arguments.gradescope, course, timing)
        private = [upload, arguments.out]
        with Judge(course, arguments.allow_unconfined, private=private, save_memory=True) as judge:
            result = judge.grade(submission, student, deadline=deadline, on_progress=on_progress)
        shown = as_shown(result, course, timing)
        return _Graded(result, shown, settings.gradescope, submission.origins)
    except UploadProblem as problem:
        result = ungraded(course, student, "needs_attention", str(problem))
    except Exception as error:
        fault = str(error) if isinstance(error, SetupError | OSError) else traceback.format_exc()
        result = ungraded(course, student, "grader_error", for_log(fault))
    return _Graded(result, as_shown(result, course) if course else Shown(result), Gradescope(), {})


def _save_progress(path: Path, course: "Course", timing: "Timing | None", so_far: "Result") -> None:
    """Gradescope ends a run without mercy, so the points so far are saved along the way."""
    from autograder.classroom.grades.single import as_shown
    from autograder.reports.gradescope import render
    from autograder.storage import write_atomically

    result, explanations, _ = as_shown(so_far, course, timing)
    settings = course.settings.gradescope
    write_atomically(path, render(result, settings, finished=False, explanations=explanations))


def _senders(upload: Path, settings: "Settings") -> list["Student"]:
    """Gradescope's metadata lies beside the submission, where no student can write."""
    from autograder.platforms.gradescope import RUN_METADATA, senders_of_run
    from autograder.text import for_log

    if not settings.late:
        return []
    if (metadata := upload.parent / RUN_METADATA).exists():
        return senders_of_run(metadata)
    print(for_log(f"For staff: there is no {metadata}, so [late] is not applied."), file=sys.stderr)
    return []


def _write_files(graded: _Graded, arguments: argparse.Namespace) -> None:
    from autograder.reports import gradescope, junit, markdown
    from autograder.reports.html import feedback_page
    from autograder.storage import write_atomically

    result, explanations, leaderboard = graded.shown
    if arguments.gradescope:
        report = gradescope.render(
            result, graded.gradescope, explanations=explanations, leaderboard=leaderboard
        )
        write_atomically(arguments.gradescope, report)
    # result.json comes after the page, so that its presence means that both are there.
    write_atomically(arguments.out / "feedback.html", feedback_page(result, explanations))
    graded.result.save(arguments.out / "result.json")
    if arguments.junit:
        write_atomically(arguments.junit, junit.render(result))
    if arguments.markdown:
        write_atomically(arguments.markdown, markdown.render(result))
    if arguments.github and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(markdown.render(result))


def _print(graded: _Graded, arguments: argparse.Namespace) -> None:
    from autograder.reports import github, terminal
    from autograder.text import for_log

    result = graded.shown.result
    print(terminal.render(result), *map(for_log, graded.shown.explanations), sep="\n")
    print(for_log(f"Feedback: {arguments.out / 'feedback.html'}"), flush=True)
    if arguments.github:
        print(*github.annotations(result, graded.origins), sep="\n", flush=True)
    for note in result.staff_notes:
        print(for_log(f"For staff: {note}"), file=sys.stderr)
    if result.status == "grader_error":
        print(for_log(f"autograder: {result.problem}"), file=sys.stderr)
