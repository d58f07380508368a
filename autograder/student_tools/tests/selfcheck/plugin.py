"""What pytest.ini adds to pytest: your code runs as in grading, and you see your progress."""

import contextlib
import csv
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

os.environ["MPLBACKEND"] = "agg"  # A stray plt.show() must not wait for a window to close.
os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # Or scikit-learn starts a process to count cores.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As in grading.

from autograder.common.names import imported_names
from selfcheck import FACTS, FOLDER, LAYOUT, LIMITS, NotStartedError, fail, loader
from selfcheck.guard import Run, TooSlow, your_frames
from selfcheck.progress import Progress


def pytest_configure(config):
    config.addinivalue_line("markers", "checks(function, rule, task): what a test is about")
    config.pluginmanager.register(Progress(), "progress")


def pytest_sessionstart(session):
    stack = contextlib.ExitStack()
    session.config.add_cleanup(stack.close)
    session.handed_in = stack.enter_context(loader.as_handed_in())


def pytest_pycollect_makemodule(module_path):
    """A test that imports your file gets it as the grader loads it."""
    imported = imported_names(module_path.read_text(encoding="utf-8-sig"))
    for file in LAYOUT.starters:
        if file.removesuffix(".py") in imported:
            loader.load(file.removesuffix(".py"))


def pytest_itemcollected(item):
    """An ordinary test is about the function that it is named for, or the last that it uses."""
    if item.get_closest_marker("checks"):
        return
    used = getattr(item, "function", lambda: None).__code__.co_names
    tasks = [task for task in FACTS["functions"] if task.partition(".")[2] in used]
    named = [
        task
        for task in FACTS["functions"]
        if task.partition(".")[2].lower() in item.nodeid.lower().partition("::")[2]
    ]
    task = max(named, key=len, default=None) or (tasks or ["other.other tests"])[-1]
    item.add_marker(pytest.mark.checks(task.partition(".")[2], None, task=task))
    limit = "pipeline_seconds" if "corpus" in item.fixturenames else "large_call_seconds"
    item.runtest = lambda run=item.runtest: _within(LIMITS[limit], run)


def _within(seconds, run):
    error = Run(run, watch_libraries=False, is_a_test=True).finish_within(seconds).error
    if isinstance(error, TooSlow):
        fail("It did not finish in time.")
    if isinstance(error, NotImplementedError) and your_frames(error):
        raise NotStartedError
    if error:
        raise error


@pytest.fixture
def progress(pytestconfig):
    return pytestconfig.pluginmanager.get_plugin("progress")


@pytest.fixture(scope="session")
def corpus():
    import pandas as pd

    options = {"quoting": csv.QUOTE_NONE, "keep_default_na": False, "dtype": {"sentence": str}}
    files = {name: FOLDER / "data" / f"{name}.tsv" for name in ("train", "dev")}
    return SimpleNamespace(**{n: pd.read_csv(f, sep="\t", **options) for n, f in files.items()})


@pytest.fixture(autouse=True, scope="session")
def among_the_files_that_you_hand_in(request):
    sys.path[:] = [entry for entry in sys.path if entry and Path(entry).resolve() != FOLDER]
    with contextlib.chdir(request.session.handed_in):
        yield
