"""autograder verify: prove the rubric against right and wrong solutions."""

import argparse
from importlib.util import find_spec

from autograder.cli import options
from autograder.cli.options import job_count
from autograder.errors import SetupError


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "verify",
        help="prove the rubric",
        description="Grade the reference, the stubs, the alternatives, the known mistakes "
        "(alone and together) and the natural attempts. "
        "Exits with 1 unless each gets what it should.",
    )
    options.add_grading_options(parser)
    parser.add_argument(
        "--jobs", type=job_count, default=2, metavar="N", help="solutions at a time (default: 2)"
    )
    parser.add_argument(
        "--mutants", action="store_true", help="grade mechanical mutants of the reference instead"
    )
    parser.add_argument(
        "--sample", type=job_count, metavar="N", help="try only N known mistakes, for a quick look"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from autograder.authoring.proof.claims import render
    from autograder.authoring.proof.trials import TrialRunner

    if not arguments.mutants:
        from autograder.authoring.proof.verify import verify
    elif find_spec("mutmut"):
        from autograder.authoring.proof.mutants import verify
    else:
        raise SetupError("--mutants needs mutmut. In a checkout, `make mutants` installs it.")

    options.read_corpus(course := options.course_from(arguments))
    if corpus := course.corpus:
        origin = " (model-written and model-labelled)" if corpus.is_practice else ""
        print(f"Corpus: {corpus.name}{origin}\n", flush=True)
    runner = TrialRunner(course, arguments.jobs, arguments.allow_unconfined, arguments.sample)
    proof = verify(runner)
    print(render(proof))
    if not proof.is_proven:
        print("Next: fix what is listed under FAILED, and run this again.")
        return options.EXIT_FAULT
    print("Next: `autograder release` builds what students get.")
    return 0
