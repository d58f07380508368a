"""autograder doctor: whether this machine is ready to grade."""

import argparse
import contextlib
import platform
from collections.abc import Callable
from typing import TYPE_CHECKING

from autograder import paths
from autograder.cli import options
from autograder.cli.data import SST2_FOLDER
from autograder.errors import SetupError
from autograder.text import for_log

if TYPE_CHECKING:
    from autograder.course import Course

# What each protection does, and what it takes.
PROTECTIONS = {
    "landlock": ("hides your files", "Linux 5.13 or later, with Landlock enabled"),
    "mounts": ("hides your files", "root, with the right to mount"),
    "user": ("runs student code as a user with no rights", "root, and a Python that all can read"),
    "seccomp": ("forbids the network, new processes and signals", "Linux and libseccomp"),
    "limits": ("caps time, memory and output", "Linux or macOS"),
}


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "doctor",
        help="check this machine's protections and the corpus, or a Canvas assignment",
        description="Try each protection for real, and read the corpus and the course file.",
        epilog="Exit status: 0 when ready to grade, 1 when not.",
    )
    parser.add_argument(
        "address",
        nargs="?",
        metavar="ADDRESS",
        help="check this Canvas assignment instead. Nothing is written there",
    )
    options.add_corpus_options(parser)
    options.add_course_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from autograder.course import load_course, practice_course

    if arguments.address:
        return _canvas(arguments.address)
    _say("Machine", f"Python {platform.python_version()}, {platform.platform(terse=True)}")
    try:
        course = options.with_data_from(arguments, load_course(arguments.course))
    except SetupError as error:
        _say("Course", f"NOT READY. {error}")
        _report("Sandbox", _sandbox, practice_course())
        ready = [False]
    else:
        _say("Course", f"{course.settings.path}, for {course.assignment.title}")
        _say("Grader", f"{paths.PACKAGE}, rubric {course.rubric_version}")
        if course.assignment.corpus and not course.settings.data:
            course = course.with_data(SST2_FOLDER, arguments.text_column, arguments.label_column)
        steps = {"Corpus": _corpus, "Versions": _versions, "Sandbox": _sandbox}
        ready = [_report(name, step, course) for name, step in steps.items()]
    if not all(ready):
        print("Not ready to grade. Fix what is marked NOT READY, and run this again.")
        return options.EXIT_FAULT
    print("Ready to grade. Next: `autograder release` for students, or `autograder batch`.")
    return 0


def _canvas(address: str) -> int:
    from autograder.platforms.canvas.address import Address
    from autograder.platforms.canvas.checkup import examine

    is_ready, parsed = True, Address.parse(address)
    for finding in examine(parsed):
        _say(finding.topic, for_log("NOT READY. " * (not finding.is_ready) + finding.words))
        is_ready &= finding.is_ready
    if not is_ready:
        print("Nothing was changed. Fix what is marked NOT READY, and run this again.")
        return options.EXIT_FAULT
    print(f"Nothing was changed. Next: autograder canvas pull {parsed} --out OUT")
    return 0


def _report(name: str, examine: Callable[["Course"], str], course: "Course") -> bool:
    try:
        _say(name, examine(course))
    except (SetupError, OSError) as error:
        _say(name, f"NOT READY. {error}")
        return False
    return True


def _corpus(course: "Course") -> str:
    if not (corpus := course.corpus):
        return "This assignment needs none"
    rows = f"{len(corpus.train):,} train and {len(corpus.dev):,} dev rows"
    return "\n  ".join([f"{corpus.name} in {corpus.directory}, {rows}", *corpus.warnings])


def _versions(course: "Course") -> str:
    from autograder.common import versions
    from autograder.judge.versions import environments

    for environment in environments.added():
        environment.provide()
    titles = (offer.title for offer in environments.offered(course))
    return "\n  ".join([versions.in_words(versions.installed()), *titles])


def _sandbox(course: "Course") -> str:
    if platform.system() == "Windows":
        raise SetupError("Grading needs Linux. Use the Dockerfile or WSL 2: see docs/install.md.")
    try:
        return f"confines student code\n{_protections(course, allow_unconfined=False)}"
    except SetupError as refusal:
        raise SetupError(f"{refusal}\n{_protections(course, allow_unconfined=True)}") from None


def _protections(course: "Course", allow_unconfined: bool) -> str:
    from autograder.judge.sandboxes import Sandboxes

    private = filter(None, [course.settings.data, course.settings.path])
    with contextlib.closing(Sandboxes(course, private, allow_unconfined)) as sandboxes:
        working = sandboxes.protections()
    return "\n".join(
        f"  {name:<9}on   {purpose}" if name in working else f"  {name:<9}off  needs {need}"
        for name, (purpose, need) in PROTECTIONS.items()
    )


def _say(name: str, text: str) -> None:
    print(f"{name:<9}{text}", flush=True)
