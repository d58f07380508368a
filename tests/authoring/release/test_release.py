import ast
import csv
import io
import json
import re
import sys

import nbformat
import pandas as pd
import pytest

from autograder.authoring.release import build
from autograder.authoring.release.leaks import find_leaks
from autograder.authoring.release.rehearsal import faults_of_notebook
from autograder.cli import main
from autograder.corpus.loading import SST2_FINGERPRINT, Corpus, load_corpus
from autograder.course.rubric import rules_in
from autograder.course.settings import Limits
from autograder.errors import SetupError
from autograder.sentiment.accuracy.thresholds import thresholds_for
from tests.support.bundled import ASSIGNMENT, COURSE, on, solved_files, student_files
from tests.support.student import write_files

BUNDLED = ASSIGNMENT
REFERENCE, SUITES = BUNDLED.folders.reference, BUNDLED.folders.suites
MASTER = BUNDLED.master_notebook
SEED = "a-long-secret-seed"


@pytest.fixture(scope="module")
def files(practice):
    return student_files()


@pytest.mark.full
def test_the_command_writes_a_solved_folder_without_nbgrader(
    tmp_path, course_file, practice, capsys, monkeypatch
):
    monkeypatch.setitem(sys.modules, "nbgrader", None)
    options = ["--data", practice.directory, "--course", course_file, "--out", tmp_path / "solved"]
    assert main(["release", "--solved", "--skip-notebook", *map(str, options)]) == 0
    assert "Keep it from students" in capsys.readouterr().out
    assert (tmp_path / "solved.zip").is_file()
    assert "holds the solutions" in (tmp_path / "solved/README.md").read_text().partition("\n")[0]
    for name in BUNDLED.handed_in:
        text = (tmp_path / "solved" / name).read_text(encoding="utf-8")
        assert not re.search("SOLUTION|HIDDEN|NotImplemented|YOUR ANSWER|Marking guide", text)
    nbformat.validate(nbformat.read(tmp_path / "solved" / BUNDLED.notebook, as_version=4))
    assert load_corpus(tmp_path / "solved" / "data").fingerprint == practice.fingerprint


def test_the_students_side_needs_nothing_of_the_grader(files):
    imported = {
        (getattr(node, "module", None) or alias.name).partition(".")[0]
        for name, content in files.items()
        if name.endswith(".py")
        and name != "tests/selfcheck/memory.py"  # It asks for the system first.
        for node in ast.walk(ast.parse(content))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    assert not imported & {"autograder", "resource", "fcntl", "pwd", "signal"}


@pytest.mark.slow
def test_another_corpus_is_released_with_its_own_name_targets_and_no_test_labels(
    tmp_path, practice
):
    awkward = 'She said "no"\tand\nleft'
    for split, frame in {
        "train": practice.train,
        "dev": practice.dev,
        "test": practice.dev,
    }.items():
        table = pd.DataFrame({"text": [awkward, *frame["sentence"][1:]]})
        table["class"] = frame["label"].map({0: "NA", 1: "good"})
        write_files(tmp_path, {f"a|b/{split}.csv": table.to_csv(index=False)})
    course = COURSE.with_data(tmp_path / "a|b").with_settings(limits=Limits(call_seconds=7))
    corpus, files, thresholds = course.corpus, student_files(course), thresholds_for(course)

    def table(name):
        content = io.BytesIO(files[f"data/{name}.tsv"])
        return pd.read_csv(content, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)

    assert table("train").to_dict("list") == corpus.train.to_dict("list")
    assert table("test").iloc[0].to_dict() == {"index": 0, "sentence": 'She said "no" and left'}
    facts = json.loads(files["data/corpus.json"])
    assert (facts["format"], facts["name"], facts["practice"]) == (1, "a|b", False)
    assert (facts["baseline"], facts["steps"]) == (thresholds.baseline, list(thresholds.steps))
    handout = (files["README.md"] + files["REFERENCE.md"]).decode()
    assert "The corpus is a\\|b." in handout
    assert f"(rule A1) | {thresholds.baseline:g} | 7 |" in handout
    assert "small call | 7 s |" in handout
    for name, content in files.items():
        if not name.startswith("data/"):
            # The practice corpus lends this one its sentences, and so the notebook its example.
            text = content.decode().replace(facts["debugging"]["sentence"], "")
            assert not re.findall(r"(?i)\b(?:films?|movies?|sst|reviews?|riveted)\b", text), name


def test_the_handout_on_sst2_has_its_credit_and_targets(practice, monkeypatch, tmp_path):
    monkeypatch.setenv("AUTOGRADER_HOME", str(tmp_path))  # A false SST-2 must not fill the cache.
    sst2 = Corpus(practice.train, practice.dev, None, SST2_FINGERPRINT, practice.directory)
    pages = student_files(on(sst2))
    handout = (pages["README.md"] + pages["REFERENCE.md"]).decode()
    assert "Socher et al. (2013)" in handout
    assert re.findall(r"\(rule A\d\) \| ([\d.]+)", handout) == ["0.74", "0.76", "0.77"]


def test_the_handout_is_short_and_every_rule_stands_in_the_reference_page(files):
    assert len(files["README.md"].decode().split()) <= 1200
    stubs = rules_in("\n".join(files[f"{name}.py"].decode() for name in COURSE.assignment.modules))
    page = rules_in(files["REFERENCE.md"].decode())
    assert {"V1", "K7", "M5"} <= stubs.keys() and stubs.items() <= page.items()
    assert COURSE.rules.keys() - page.keys() == {"A3", "A4"}  # Those of the optional parts.


def test_the_release_as_committed_leaks_nothing(files, practice):
    assert find_leaks(COURSE.with_settings(seed=SEED), files, solved=False) == []
    assert find_leaks(COURSE.with_settings(seed=0), files, solved=False) == []
    assert find_leaks(COURSE.with_settings(seed=SEED), files | solved_files(), solved=True) == []


@pytest.mark.parametrize(
    ("name", "text", "solved", "leak"),
    [
        ("knn.py", (REFERENCE / "knn.py").read_text(), False, "solution text"),
        ("README.md", "Try `tokens=wordpunct_tokenize( text.lower() )`", False, "solution text"),
        ("tuning.py", (REFERENCE / "tuning.py").read_text()[-220:], False, "solution text"),
        ("sentiment.ipynb", MASTER.read_text(), False, "solution text"),
        ("sentiment.ipynb", MASTER.read_text(), True, "a hidden check"),
        ("tests/test_x.py", (SUITES / "test_knn.py").read_text(), True, "a hidden check"),
        ("README.md", COURSE.master.questions[0].marking_guide, True, "a marking guide"),
        ("data/test.tsv", "sentence\tlabel\nfine\t1\n", True, "more than an index"),
        ("data/test.tsv", "index\tsentence\n0\tfine\t1\n", True, "more than an index"),
        ("data/corpus.json", f'{{"name": "{SEED}"}}', True, "the course's seed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_each_kind_of_leak_is_found(name, text, solved, leak):
    leaks = find_leaks(COURSE.with_settings(seed=SEED), {name: text.encode()}, solved=solved)
    assert any(found.startswith(f"{name} holds {leak}") for found in leaks)
    assert SEED not in "".join(leaks)


def test_a_short_seed_is_found_where_it_is_set():
    assert find_leaks(
        COURSE.with_settings(seed=42), {"README.md": b"Settings:\nseed = 42\n"}, solved=False
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cell", "fault"),
    [
        ("import os; assert os.path.exists('data.txt')", []),
        ("1 / 0", ["Cell last: ZeroDivisionError: division by zero"]),
    ],
)
def test_a_failing_cell_of_the_solved_notebook_is_named(cell, fault):
    notebook = {"cells": [{"cell_type": "code", "id": "last", "source": [cell]}]}
    files = {"a.ipynb": json.dumps(notebook).encode(), "data.txt": b""}
    assert faults_of_notebook(files, "a.ipynb") == fault


@pytest.mark.full
def test_a_notebook_that_fails_stops_the_release(tmp_path, practice, settings, judge, monkeypatch):
    broken = {"course_plots.py": b"raise KeyError('no plots')"}
    completed = build.completed_work
    monkeypatch.setattr(build, "completed_work", lambda wording: completed(wording) | broken)
    with pytest.raises(SetupError, match=r"notebook fails:\n  Cell start: KeyError"):
        build.build_release(tmp_path / "hw", judge)
    assert not list(tmp_path.glob("hw*"))
