"""autograder environment: further Pythons and libraries, for work that was written for them."""

import argparse
import re
from pathlib import Path

from autograder.cli import options

_EXAMPLES = """The oldest, the newest and Colab's are built when they are first needed. examples:
  autograder environment build    build them now, such as before you go offline
  autograder environment add lab --python 3.13 --with 'numpy==2.1.*' 'pandas==2.2.*'
"""


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "environment",
        help="list, build or add other Pythons, for work that needs them",
        description="Work that loses points is tried in each environment listed here.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=run_list, course=None)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    options.add_course_option(actions.add_parser("list", help="show the environments"))
    build = actions.add_parser("build", help="build those of the course that are not there yet")
    options.add_course_option(build)
    build.set_defaults(run=run_build)

    add = actions.add_parser("add", help="build one more, and try the reference in it")
    add.add_argument("name", type=_name, metavar="NAME", help="a name of your own")
    add.add_argument(
        "--with",
        dest="requirements",
        action="extend",
        nargs="+",
        default=[],
        metavar="REQUIREMENT",
        help="such as 'numpy==2.1.*'",
    )
    python = add.add_mutually_exclusive_group()
    python.add_argument("--python", metavar="VERSION", help="such as 3.13 (default: the grader's)")
    python.add_argument(
        "--existing", type=Path, metavar="PYTHON", help="build nothing: use this interpreter"
    )
    add.add_argument("--folder", type=Path, metavar="DIR", help="build it in DIR/NAME")
    options.add_course_option(add)
    add.add_argument("--allow-unconfined", action="store_true", help="as for `autograder grade`")
    add.set_defaults(run=run_add)

    remove = actions.add_parser("remove", help="delete an environment")
    remove.add_argument("name", metavar="NAME")
    remove.set_defaults(run=run_remove)


def run_list(arguments: argparse.Namespace) -> None:
    from autograder.common import versions
    from autograder.course import load_course
    from autograder.judge.versions import environments

    print(f"The grader's own: {versions.in_words(versions.installed())}")
    for offer in environments.offered(load_course(arguments.course, for_grading=False)):
        print(offer.title)


def run_build(arguments: argparse.Namespace) -> None:
    from autograder.course import load_course
    from autograder.judge.versions import environments

    for offer in environments.offered(load_course(arguments.course, for_grading=False)):
        print(offer.provide().title, flush=True)
    print(f"They are kept in {environments.home()}")


def run_add(arguments: argparse.Namespace) -> None:
    from autograder.judge.adding_environments import add

    environment = add(
        options.course_from(arguments),
        arguments.name,
        python=arguments.python,
        requirements=arguments.requirements,
        existing=arguments.existing,
        parent=arguments.folder,
        allow_unconfined=arguments.allow_unconfined,
    )
    print(f"Added {environment.title}")
    print("Next: run `autograder batch` again, to regrade the work that needs it.")


def run_remove(arguments: argparse.Namespace) -> None:
    from autograder.judge.versions import environments

    environments.remove(arguments.name)
    print(f"Removed {arguments.name}. One that the course allows is built again when it is needed.")


def _name(typed: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,99}", typed):
        raise argparse.ArgumentTypeError("give a name first, of letters, digits, - and .")
    return typed
