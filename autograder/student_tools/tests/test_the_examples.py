"""Whether each function is written, and gives what the examples in its docstring show."""

import doctest
import inspect
from functools import partial

import pytest
from selfcheck import FACTS, LIMITS, NotStartedError, checks, fail
from selfcheck.guard import Run, what_happened
from selfcheck.loader import load, packed

from autograder.common.source import decode_source
from autograder.common.uploads.file_texts import is_unwritten


@pytest.mark.parametrize(
    "task",
    [pytest.param(t, marks=checks(t.partition(".")[2], None, task=t)) for t in FACTS["functions"]],
)
def test_function_is_written_and_gives_its_examples(task, request):
    module, _, name = task.partition(".")
    names = vars(load(module))
    if name not in names:
        fail(f"{module}.py does not define {name}. Was that renamed, or its line skipped?")
    if is_unwritten(decode_source(packed().files[f"{module}.py"]), name):
        raise NotStartedError
    text = inspect.getdoc(names[name]) if callable(names[name]) else ""
    examples = doctest.DocTestParser().get_doctest(text or "", dict(names), name, None, 0)
    if not examples.examples:
        request.node.user_properties.append(("remark", "written; it has no public test"))
    report = []
    action = partial(doctest.DocTestRunner(verbose=False).run, examples, out=report.append)
    if error := Run(action, watch_libraries=False).finish_within(LIMITS["call_seconds"]).error:
        fail(f"{name} {what_happened(error)}")
    if report:
        fail("".join(report))
