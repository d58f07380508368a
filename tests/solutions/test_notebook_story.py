"""The whole notebook, in a real kernel, in the folder that a student gets."""

import json
import re

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

from tests.support.bundled import ASSIGNMENT, COURSE, solved_files, student_files
from tests.support.notebooks import Notebook
from tests.support.student import write_files

BUNDLED = ASSIGNMENT
PICTURES = 13


@pytest.fixture
def folder(tmp_path, practice, settings):
    return write_files(tmp_path, student_files())


def run(notebook, folder, **options):
    resources = {"metadata": {"path": folder}}
    NotebookClient(notebook, timeout=600, resources=resources, **options).execute()
    return {cell.id: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}


def test_no_output_is_committed():
    for path in (BUNDLED.master_notebook, BUNDLED.folders.student / BUNDLED.notebook):
        assert not any(cell.get("outputs") for cell in json.loads(path.read_bytes())["cells"])


@pytest.mark.full
def test_the_reference_tells_the_story_with_three_named_classes(tmp_path, practice, settings):
    tables = {"test.csv": practice.test.to_csv(index=False)}
    for part in ("train", "dev"):
        rows = getattr(practice, part).head(200).copy()
        rows["label"] = rows["label"].map({0: "bad", 1: "good"})
        rows.loc[rows.index[::4], "label"] = "$mixed$"
        tables[f"{part}.csv"] = rows.to_csv(index=False)
    course = COURSE.with_data(write_files(tmp_path / "three", tables))
    files = student_files(course) | solved_files(course)
    folder = write_files(tmp_path / "hw", files)

    outputs = run(nbformat.read(folder / BUNDLED.notebook, as_version=4), folder)

    everything = [output for own in outputs.values() for output in own]
    assert sum("image/png" in output.get("data", {}) for output in everything) == PICTURES
    assert [output.text for output in everything if output.get("name") == "stderr"] == []
    assert "three" in outputs["read"][0].text
    at_random, by_time = map(
        float, re.findall(r"0\.\d+|1\.0+", "".join(o.text for o in outputs["drift"]))
    )
    assert at_random > by_time + 0.05
    predictions = pd.read_csv(folder / "predictions.tsv", sep="\t")
    assert len(predictions) == len(practice.test)
    assert set(predictions["prediction"]) <= {"bad", "good", "$mixed$"}


@pytest.mark.full
def test_a_beginner_is_told_what_to_write_and_needs_no_restart(folder):
    edit = "def preprocess(text, stem=True): return ['edited']"
    notebook = Notebook().add(f"open('vectorization.py', 'a').write('\\n' + {edit!r})")
    notebook.add("vectorization.preprocess('')")

    outputs = run(nbformat.reads(bytes(notebook).decode(), 4), folder, allow_errors=True)

    errors = {name: o for name, own in outputs.items() for o in own if o.output_type == "error"}
    assert "write preprocess in vectorization.py" in errors["vectorizer"].evalue
    assert "write add_word_counts in this notebook" in errors["lengths"].evalue
    assert errors["test_best_settings"].traceback[0].endswith("is not written yet.")
    assert {name: e.evalue for name, e in errors.items() if len(e.traceback) > 2} == {}
    assert [*outputs.values()][-1][0].data["text/plain"] == "['edited']"
