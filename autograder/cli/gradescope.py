"""autograder gradescope: build the zip that Gradescope grades with."""

import argparse
from pathlib import Path

from autograder.cli import options


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "gradescope",
        help="build the autograder zip for Gradescope",
        description="Build the zip to upload under Configure Autograder on Gradescope.",
    )
    options.add_corpus_options(parser)
    options.add_course_option(parser)
    parser.add_argument(
        "--out", type=Path, required=True, help="a .zip file, or a folder for autograder.zip"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from autograder.authoring.bundles.gradescope_bundle import build_bundle

    options.read_corpus(course := options.course_from(arguments))
    out = arguments.out
    target = out if out.suffix.lower() == ".zip" else out / "autograder.zip"
    print("Grading the reference, to put the expected values in the zip.", flush=True)
    reference = build_bundle(course, target)
    print(f"Wrote {target}. It holds the solutions and the seed: keep it from students.")
    manual = reference.points_awaiting_marks
    print(
        f"Next: upload it on Gradescope, with {reference.score:g} points for the autograder and a "
        f"timeout of {course.settings.gradescope.timeout_minutes:g} minutes."
        + (f" Keep {manual:g} points for manual grading." if manual else "")
    )
