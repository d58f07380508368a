"""An assignment as a busy author writes one: literal calls, and no mistakes or near misses."""

import ast

from autograder.common.compare import is_same
from autograder.course import load_course
from autograder.sandbox.protocol.messages import CallError, Step
from autograder.storage import write_atomically

_NAMES = "import numpy as np\nimport pandas as pd\nfrom scipy import sparse\n"


def busy_course(folder, reference, calls, rules="", given=""):
    """`calls` are pairs of a call and its value, as source. Each function has 3 points."""
    functions = list(dict.fromkeys(call.partition("(")[0] for call, _ in calls))
    suite, handout = f"from autograder import points\n{given}\n", "- **G1** Change no argument.\n"
    for number, function in enumerate(functions, 1):
        handout += f"- **R{number}** `{function}` does its job.\n"
        suite += f'@points(3, "{function}", rule="R{number}")\ndef test_{function}(work):\n'
        own = (pair for pair in calls if pair[0].startswith(f"{function}("))
        suite += "".join(f"    assert work.{call} == {value}\n" for call, value in own)
    parts = 'parts = [{ name = "work", kind = "module" }]'
    settings = '[assignment]\nfolder = "."\n[limits]\ncall_seconds = 1\n'
    for name, text in {
        "assignment.toml": f'name = "work"\ntitle = "Work"\n{parts}\n{rules}',
        "course.toml": f'seed = "the seed of a busy author"\nenvironments = []\n{settings}',
        "reference/work.py": reference,
        "student/README.md": handout,
        "suites/test_work.py": suite,
    }.items():
        write_atomically(folder / name, text)
    return load_course(folder / "course.toml")


def fails_when_pasted(judge, files, example):
    """The example's own text is run, as a program would be, in a confined worker."""
    *earlier, last = map(ast.unparse, ast.parse(example.call).body)
    body = "".join(f"    {line}\n" for line in [*earlier, f"return {last}"])
    must_raise = example.expected.startswith("raises")
    wanted = f"def wanted():\n    return {None if must_raise else example.expected}\n"
    with judge.sandboxes.session("modules", files, None) as session:
        session.define("pasted", f"{_NAMES}def run():\n{body}{wanted}")
        wanted = session.call([Step("pasted", "wanted", ())]).value
        try:
            got = session.call([Step("pasted", "run", ())]).value
        except CallError as error:
            return example.expected.removeprefix("raises ") not in error.classes
    return must_raise or not is_same(got, wanted)
