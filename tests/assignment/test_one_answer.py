"""The self-check and the grader, on the same work.

The known mistakes and the natural solutions are many, so they run only with AUTOGRADER_ALL_SAMPLES=1.
"""

import json
import os
import shutil
import textwrap
import zipfile

import pytest

from autograder import paths
from autograder.authoring.proof.sample_solutions import edits
from autograder.intake.submissions import read_upload
from autograder.judge.cases.known_mistakes import mistakes, with_mistakes
from autograder.judge.plugins import plugins_of
from autograder.submission import Submission
from demo.sample_work import KINDS
from tests.support.bundled import ASSIGNMENT, COURSE, FOLDERS
from tests.support.notebooks import REFERENCE, Notebook
from tests.support.student import write_files

NOTEBOOK = "sentiment.ipynb"
STEPS = {
    "baseline": "accuracy.baseline",
    "first step": "accuracy.final_first_step",
    "second step": "accuracy.final_second_step",
}


def adding(**additions):
    def change(files):
        added = {f"{name}.py": textwrap.dedent(text).encode() for name, text in additions.items()}
        return files | {name: files.get(name, b"") + b"\n" + text for name, text in added.items()}

    return change


def in_notebook(edit):
    def change(files):
        notebook = Notebook(files[NOTEBOOK])
        edit(notebook, files)
        return files | {NOTEBOOK: bytes(notebook)}

    return change


def together(*changes):
    def change(files):
        for each in changes:
            files = each(files)
        return files

    return change


@in_notebook
def answers_out_of_place(notebook, files):
    notebook.add(notebook["delight"]["source"], after="delight", kind="markdown")
    notebook["delight"]["source"] = "YOUR ANSWER HERE"
    notebook.add(REFERENCE["best_settings"]).remove("best_settings", "test_rows_with_word")
    notebook.remove("bias_and_variance")


@in_notebook
def answers_that_use_given_cells(notebook, files):
    notebook["lengths"]["source"] += "\nimport re"
    notebook["add_word_counts"]["source"] = textwrap.dedent(r"""
        def add_word_counts(frame):
            assert metrics.accuracy([1], [1]) == len(tools.batches(np.eye(1)))
            return frame.assign(words=[len(re.findall(r"\S+", s)) for s in frame["sentence"]])
    """)


@in_notebook
def modules_in_cells(notebook, files):
    notebook.add(
        "%%writefile spaces.py\ndef words(text):\n    return text.split()", after="imports"
    )
    answer = REFERENCE["add_word_counts"].replace("text.split()", "words(text)")
    notebook["add_word_counts"]["source"] = f"from spaces import words\n{answer}"
    notebook.add(f"%%writefile knn.py\n{files.pop('knn.py').decode()}")


@in_notebook
def answers_that_need_the_corpus(notebook, files):
    notebook["rows_with_word"]["source"] = "def rows_with_word(frame, word):\n    return train"
    notebook["best_settings"]["source"] = "def best_settings(trials):\n<<<<<<< HEAD\n    return 1"


GIVEN_TOOLS = adding(
    knn="""
    import yaml
    from course_tools import batches
    def _predict(self, X, predict=KNNClassifier.predict):
        assert yaml.safe_load("1")
        return np.concatenate([predict(self, batch) for batch in batches(X)])
    KNNClassifier.predict = _predict
    """
)
DENSE_IDF = adding(
    vectorization="""
    def inverse_document_frequency(counts):
        return np.log((1 + counts.shape[0]) / (1 + (counts.toarray() > 0).sum(axis=0))) + 1
    """
)
SETTINGS_FROM_A_TABLE = adding(
    tuning="""
    FINAL_SETTINGS = pd.Series({**FINAL_SETTINGS, "k": float(FINAL_SETTINGS["k"]), "score": 0.8})
    """
)
BUSY = """
    import time
    def calibration_error(table, right=calibration_error, waits=[{seconds}]):
        end = time.process_time() + (waits.pop() if waits else 0)
        while time.process_time() < end:
            pass
        return right(table)
"""
FAULTS = adding(
    confidence="""
    def prediction_confidence(shares):
    <<<<<<< HEAD
        return shares.max(axis=1)
    =======
        return np.max(shares, axis=1)
    >>>>>>> other
    """,
    tuning="""
    def parameter_grid(grid, right=parameter_grid):
        import importlib
        importlib.import_module("scr" + "atch")
        return right(grid)
    def temporal_split(frame, column, cutoff, right=temporal_split):
        open("data/dev.tsv").close()
        return right(frame, column, cutoff)
    """,
    scratch="",
)

# Each has the functions that it must lose. Most samples join several inputs, to save time.
DIFFERED_ONCE = {
    "right, in ways that one side refused": (
        together(GIVEN_TOOLS, DENSE_IDF, SETTINGS_FROM_A_TABLE, answers_that_use_given_cells),
        set(),
    ),
    "answers out of place": (answers_out_of_place, set()),
    "modules in cells": (modules_in_cells, set()),
    "a call of four seconds": (adding(confidence=BUSY.format(seconds=4)), set()),
    "faults that cost one function each": (
        together(FAULTS, answers_that_need_the_corpus),
        {"prediction_confidence", "parameter_grid", "temporal_split"}
        | {"rows_with_word", "best_settings"},
    ),
}
# The others are uploads and not folders, or would end or escape an unconfined self-check.
DEMO = ("two mistakes", "syntax error", "untouched", "own helper", "missing file")
MORE_OF_THE_DEMO = (
    "endless loop",
    "future first",
    "percentages",
    "stray input",
    "equals everything",
)
EVERY_SAMPLE = os.environ.get("AUTOGRADER_ALL_SAMPLES")


def from_folder(folder):
    def change(files):
        return files | {
            path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.py")
        }

    return change


def samples():
    yield "reference", lambda files: files, set()
    for name, (change, loses) in DIFFERED_ONCE.items():
        yield name, change, loses
    for folder in sorted(FOLDERS.alternatives.iterdir()):
        yield folder.name, from_folder(folder), set()
    for kind in KINDS:
        if kind.name in DEMO or (EVERY_SAMPLE and kind.name in MORE_OF_THE_DEMO):
            yield (
                kind.name,
                together(*(s for s in kind.steps if "_zip" not in s.__qualname__)),
                None,
            )
    if EVERY_SAMPLE:
        for mistake in (m for module in ASSIGNMENT.modules for m in mistakes(COURSE, module)):
            yield (
                mistake.name,
                lambda f, m=mistake: dict(with_mistakes(Submission(f), [m]).files),
                None,
            )
        for edit in edits(ASSIGNMENT):
            yield edit.name, lambda f, e=edit: dict(e.trial(Submission(f)).submission.files), None
        for folder in sorted({p.parent for p in (paths.SOLUTIONS / "natural").rglob("*.py")}):
            yield folder.name, from_folder(folder), None


@pytest.fixture(scope="module")
def folder_with(tmp_path_factory, unsolved):
    """One folder for all, so that the given files are compiled once."""
    folder = write_files(tmp_path_factory.mktemp("one answer") / "hw", unsolved)
    given = {path.name for path in folder.iterdir()} - set(ASSIGNMENT.handed_in)

    def fill(work):
        for path in folder.iterdir():
            if path.name not in {*given, "__pycache__"}:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        return write_files(folder, work)

    return fill


@pytest.mark.full
@pytest.mark.parametrize(("change", "loses"), [pytest.param(*s[1:], id=s[0]) for s in samples()])
def test_both_say_the_same(change, loses, solved, practice, folder_with, self_check, judge):
    work = Submission(change({name: solved[name] for name in ASSIGNMENT.handed_in}))
    if (
        loses == set()
        and "tuning.py" in work.files
        and b"pd.Series({**" not in work.files["tuning.py"]
    ):
        for plugin in plugins_of(COURSE).values():
            work = plugin.adapt_reference(work)
    folder = folder_with(work.files)
    progress, output = self_check(folder)
    submission = read_upload(COURSE, folder / "submission.zip")
    result = judge.grade(submission, "student01", explain=False)
    assert (result.status, result.holds) == ("graded", [])

    with zipfile.ZipFile(folder / "submission.zip") as archive:
        zipped = set(archive.namelist())
    assert set(submission.files) == zipped
    assert json.loads(submission.files["versions.json"])["versions"]

    done = {name for name, found in progress.items() if found["status"] == "done"}
    functions = [check for check in result.checks if check.function]
    lost = [check for check in functions if check.outcome != "passed"]
    failing = {check.function for check in functions} - done
    # The public tests are a sample, so they may miss a wrong value, but not a file or a limit.
    stopped = [
        c for c in lost if c.outcome in ("timeout", "not_attempted") or "ImportError" in c.message
    ]
    assert {check.function for check in stopped} <= failing, output
    # The grader lends a right function to its callers. The self-check has none to lend.
    if not any("so you pay once" in note for note in result.notes):
        assert failing <= {check.function for check in lost}, output
    if loses is not None:
        assert failing == {check.function for check in lost} == loses, output

    answered = {
        q.heading.lower() for q in COURSE.master.questions if q.id in result.written_answers
    }
    assert {name for name in done if name.startswith("question")} == answered

    if not any(check.part in ("vectorization", "knn") for check in lost):
        passed = {check.id for check in result.checks if check.outcome == "passed"}
        assert done & set(STEPS) == {step for step, name in STEPS.items() if name in passed}, output
        figures = {"baseline": result.baseline_accuracy, "first step": result.final_accuracy}
        for step, accuracy in figures.items():
            assert accuracy is None or progress[step]["detail"].startswith(f"{accuracy:.4f}")
