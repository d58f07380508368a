"""Notebooks that are damaged, very large, or hold the modules; and uploads that are not whole."""

import json

import pytest

from autograder.common.notebook.cells import read_cells
from autograder.common.uploads import listing
from autograder.common.uploads.file_tree import File, folder_of
from autograder.intake.submissions import normalise, work_in
from tests.support.bundled import COURSE
from tests.support.courses import course
from tests.support.notebooks import REFERENCE, Notebook
from tests.support.uploads import STUBS, WORK, without, zip_of

NOTEBOOK = "sentiment.ipynb"
MODULES = without(WORK, NOTEBOOK)
SAVED = json.dumps(Notebook.solved(delight="Twice.").document, indent=1).encode()
COUNT = b'   "execution_count": null,\n'
ANSWER = b'   "source": "Twice."\n'


def read(files, ages=None, chosen=COURSE):
    age = (ages or {}).get
    nodes = [File(n, len(c), lambda c=c: c, age=age(n, 0)) for n, c in files.items()]
    return normalise(chosen, folder_of(nodes))


def conflict(line, theirs, base=b""):
    assert line in SAVED
    sides = b"<<<<<<< HEAD\n" + line + base + b"=======\n" + theirs + b">>>>>>> 1a2b3c\n"
    return SAVED.replace(line, sides, 1)


def held(submission):
    return {hold.cause: hold.parts for hold in submission.holds}


def writing(files, magic="%%writefile "):
    notebook = Notebook.solved()
    for name, content in files.items():
        notebook.add("")
        notebook.cells[-1]["source"] = f"{magic}{name}\n{content.decode()}"
    return bytes(notebook)


RECOVERED = {
    "a conflict over a count": conflict(COUNT, b'   "execution_count": 7,\n'),
    "with the common ancestor": conflict(COUNT, COUNT, b'||||||| base\n"source": "x",\n'),
    "with Windows line ends": conflict(COUNT, b"").replace(b"\n", b"\r\n"),
    "cut after the last cell": SAVED[:-40],
    "padded with zeros": SAVED + bytes(100),
}
LOST = {
    "empty": b"",
    "only zeros": bytes(4096),
    "cut in half": SAVED[: len(SAVED) // 2],
    "two versions of an answer": conflict(ANSWER, ANSWER.replace(b"Twice", b"Once")),
    "half a conflict": SAVED.replace(COUNT, b"=======\n" + COUNT, 1),
    "saved twice over": SAVED + SAVED,
    "a web page": b"<!DOCTYPE html><html></html>",
    "a pointer of Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
    "no cells": b'{"cells": []}',
    "too much code": bytes(Notebook.solved().add("x = 1\n" * 10_000)),
}


@pytest.mark.parametrize("damage", RECOVERED)
def test_cells_that_are_certain_are_recovered_with_a_note(damage):
    submission = read(MODULES | {NOTEBOOK: RECOVERED[damage]})
    assert read_cells(submission.files[NOTEBOOK]) == read_cells(SAVED)
    assert not submission.holds
    assert "Every cell was recovered" in submission.notes[0]


@pytest.mark.parametrize("damage", LOST)
def test_any_other_damage_holds_the_notebooks_parts(damage):
    submission = read(MODULES | {NOTEBOOK: LOST[damage]})
    assert held(submission) == {"notebook": ("notebook", "written")}
    assert submission.files == MODULES | {NOTEBOOK: LOST[damage]}


def test_a_damaged_notebook_may_have_held_the_modules_too():
    parts = held(read(MODULES | {"knn.py": STUBS["knn.py"], "hw1.ipynb": b""}))["notebook"]
    assert parts == ("knn", "accuracy", "notebook", "written")


def test_a_damaged_notebook_gives_way_to_a_worked_copy_but_not_to_an_untouched_one():
    damaged = MODULES | {NOTEBOOK: b""}
    assert read(damaged | {"recovered.ipynb": SAVED}).files[NOTEBOOK] == SAVED
    assert held(read(damaged | {"release.zip": zip_of(STUBS)}))


def with_outputs(megabytes):
    notebook = Notebook.solved(delight="Twice.")
    notebook["imports"]["outputs"] = [{"data": {"image/png": "iVBORw0K" * 2**17 * megabytes}}]
    return bytes(notebook)


def test_a_notebook_of_34_megabytes_is_graded_without_its_outputs():
    submission = read(MODULES | {NOTEBOOK: with_outputs(34)})
    assert read_cells(submission.files[NOTEBOOK]) == read_cells(SAVED)
    assert len(submission.files[NOTEBOOK]) < 2**20
    assert not submission.holds


def test_a_notebook_past_the_limit_is_not_read_and_holds_only_its_own_parts():
    nodes = [File(name, len(code), lambda code=code: code) for name, code in MODULES.items()]
    huge = File(NOTEBOOK, listing.MAX_NOTEBOOK_BYTES + 1, lambda: pytest.fail("It was read."))
    submission = normalise(COURSE, folder_of([*nodes, huge]))
    assert without(submission.files, NOTEBOOK) == MODULES
    assert held(submission) == {"notebook": ("notebook", "written")}
    assert "larger than 64 MB" in submission.holds[0].message


@pytest.mark.parametrize("name", [NOTEBOOK, "Untitled0.ipynb"])
@pytest.mark.parametrize("magic", ["%%writefile ", "# Mine\n%%file /content/", "%%writefile ./"])
@pytest.mark.parametrize("beside", [{}, without(STUBS, NOTEBOOK)], ids=["alone", "with stubs"])
def test_cells_that_write_the_modules_are_the_modules(name, magic, beside):
    submission = read(beside | {name: writing(MODULES, magic)})
    assert without(submission.files, NOTEBOOK) == MODULES
    assert "knn.py was taken from the notebook's %%writefile cell." in submission.notes


def test_a_file_that_came_with_the_cell_counts():
    notebook = {NOTEBOOK: writing({"knn.py": b"x = 1"})}
    submission = read(MODULES | notebook)
    assert submission.files["knn.py"] == WORK["knn.py"]
    assert "The file counts" in submission.notes[0]
    later = read(MODULES | notebook, ages=dict.fromkeys(MODULES, 1))
    assert later.files["knn.py"] == b"x = 1\n"


def test_cells_write_in_order_and_append_to_the_stub():
    cells = {"knn.py": b"a", " knn.py": b"b", "-a knn.py": b"c", "metrics.py --append": b"d"}
    files = read(STUBS | {NOTEBOOK: writing(cells)}).files
    assert (files["knn.py"], files["metrics.py"]) == (b"b\nc\n", STUBS["metrics.py"] + b"d\n")


def test_helpers_and_data_in_cells_follow_the_rules_for_files():
    cells = {"mine/text.py": b"open('stop.txt')\n", "stop.txt": b"the\n"}
    others = {"unused.py": b"", "numpy.py": b"", "../../conftest.py": b"", "..": b"", "/": b""}
    modules = MODULES | {"knn.py": WORK["knn.py"] + b"import mine.text, conftest\n"}
    assert without(read(modules | {NOTEBOOK: writing(cells | others)}).files, NOTEBOOK) == (
        modules | cells
    )


def test_an_untouched_release_is_known_however_it_was_worded():
    notebook = Notebook()
    notebook["title"]["source"] += "\nAn older sentence."
    reworded = {name: code.replace(b'"""', b'"""Older. ', 1) for name, code in STUBS.items()}
    files = reworded | {NOTEBOOK: bytes(notebook), "mine.zip": zip_of(WORK)}
    assert read(files).files == WORK


UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"


@pytest.mark.parametrize("name", ["knn-1.py", f"knn-{UUID}.py", f"knn-{'1234' + UUID[4:]}.py"])
def test_a_lone_second_upload_waits_for_staff(name):
    submission = read({name: WORK["knn.py"]})
    assert submission.files == {"knn.py": WORK["knn.py"]}
    [hold] = submission.holds
    assert "knn" not in hold.parts
    assert {"vectorization", "accuracy", "notebook"} <= set(hold.parts)
    assert "only the last attempt" in hold.message
    whole = read(without(WORK, "knn.py") | {name: WORK["knn.py"]})
    assert (whole.files, whole.holds) == (WORK, ())


def test_files_of_omitted_parts_are_not_missed(tmp_path):
    chosen = course(tmp_path, '[assignment]\nomit = ["confidence", "notebook", "written"]')
    files = without(WORK, "knn.py", "confidence.py", NOTEBOOK)
    submission = read(files | {"knn-1.py": WORK["knn.py"], NOTEBOOK: b""}, chosen=chosen)
    assert (set(submission.files), submission.holds) == ({*files, "knn.py"}, ())


def test_a_module_that_is_given_whole_need_not_be_handed_back(tmp_path):
    chosen = course(tmp_path, '[assignment]\ngiven = ["vectorization"]')
    submission = read(
        without(WORK, "vectorization.py", "knn.py") | {"knn-1.py": WORK["knn.py"]}, chosen=chosen
    )
    assert b"wordpunct_tokenize(" in submission.files["vectorization.py"]
    assert not submission.holds


def test_optional_files_are_kept():
    extra = {"predictions.tsv": b"index\tprediction\n", "versions.json": b"{}"}
    submission = read(
        WORK | {"predictions-1.tsv": extra["predictions.tsv"], "versions.json": b"{}"}
    )
    assert submission.files == WORK | extra
    assert work_in(COURSE, submission.files) != work_in(COURSE, WORK)
    large = read(WORK | {"predictions.tsv": bytes(6 * 2**20)})
    assert (large.files, large.notes) == (WORK, ("predictions.tsv was left out: it is over 5 MB.",))


@pytest.mark.slow
def test_the_grade_is_whole_or_else_held(judge):
    def graded(files):
        result = judge.grade(read(files), "student01", parts=["knn", "notebook"], explain=False)
        return result.score, [hold.cause for hold in result.holds]

    assert graded(MODULES | {NOTEBOOK: RECOVERED["a conflict over a count"]}) == (28, [])
    assert graded(MODULES | {NOTEBOOK: b""}) == (19, ["notebook"])
    # Neither the helper nor the given module is handed in.
    notebook = Notebook(writing(MODULES | {"spaces.py": b"words = str.split"}))
    answer = REFERENCE["add_word_counts"].replace("text.split()", "words(text)")
    notebook["add_word_counts"]["source"] = f"from spaces import words\n{answer}"
    batched = b"""
from course_tools import batches
def _predict(self, X, predict=KNNClassifier.predict):
    return np.concatenate([predict(self, batch) for batch in batches(X)])
KNNClassifier.predict = _predict
"""
    assert graded({NOTEBOOK: bytes(notebook), "knn.py": WORK["knn.py"] + batched}) == (28, [])
