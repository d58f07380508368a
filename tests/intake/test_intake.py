import json
import os

import pytest

from autograder.common.uploads.file_tree import UploadProblem, node_on_disk
from autograder.errors import SetupError
from autograder.intake.submissions import normalise, read_upload
from tests.support.bundled import COURSE
from tests.support.uploads import (
    OTHER_KNN,
    STUBS,
    WORK,
    under,
    without,
    write_folder,
    write_zip,
    zip_of,
)

NOTEBOOK = "sentiment.ipynb"
SCRATCH = json.dumps({"cells": [{"cell_type": "code", "source": ["1 + 1"]}]}).encode()


@pytest.fixture(params=[write_folder, write_zip], ids=["folder", "zip"])
def read(request, tmp_path):
    return lambda files: read_upload(COURSE, request.param(tmp_path / "upload", files))


def using(line, files=WORK):
    return files | {"tuning.py": files["tuning.py"] + line.encode() + b"\n"}


def test_a_clean_folder_is_taken_as_it_is(tmp_path):
    submission = read_upload(COURSE, write_folder(tmp_path, WORK))
    assert (submission.files, submission.notes, submission.origins) == (WORK, (), {})


@pytest.mark.parametrize(
    "files",
    [
        under("hw1/final/", WORK),
        under("Devoir é/", WORK),
        under("knn/", WORK),
        under("env/", WORK),
        {"outer.zip": zip_of({"hw/inner.ZIP": zip_of(WORK)})},
        WORK | under("__MACOSX/", STUBS) | {"._knn.py": b"\0"},
        WORK | {".ipynb_checkpoints/knn.py": OTHER_KNN, ".git/knn.py": OTHER_KNN},
        WORK | {"myenv/pyvenv.cfg": b"", "myenv/Lib/other/knn.py": OTHER_KNN},
        WORK | {"pyvenv.cfg": b"", "lib/other/knn.py": OTHER_KNN},
        WORK | {"nlp/conda-meta/history": b"", "nlp/pkgs/knn.py": OTHER_KNN},
        WORK | {"data/train.tsv": b"x" * 3_000_000, "train.tsv": b"", "course.json": b"{}"},
        WORK | {f"data/{number}.txt": b"" for number in range(2_500)},
        WORK | {"sst2.zip": zip_of({"train.tsv": b"sentence\tlabel\n"})},
        WORK | {"tests/test_knn.py": b"", "test_mine.py": b"", "course_tools.py": b""},
        WORK | {"timestamp.txt": b"now", "report.pdf": b"", "Untitled.ipynb": SCRATCH},
        WORK | under("copy/", WORK),
        WORK | {"old/knn.py": OTHER_KNN, "my backup/knn.py": OTHER_KNN + b"#"},
        WORK | {"knn_old.py": OTHER_KNN},
        WORK | {"course_tools.py": b"", "submission.zip": zip_of(WORK | {"knn.py": OTHER_KNN})},
        STUBS | under("work/", WORK),
        WORK | under("release/", STUBS),
        {n: c.replace(b"\n", b"\r\n") for n, c in STUBS.items()} | {"mine.zip": zip_of(WORK)},
        under("code/", without(WORK, NOTEBOOK)) | {NOTEBOOK: WORK[NOTEBOOK]},
    ],
)
def test_the_work_is_found_and_nothing_else_is_kept(read, files):
    assert read(files).files == WORK


@pytest.mark.parametrize(
    ("expected", "given"),
    [
        ("knn.py", "knn-1.py"),
        ("knn.py", "KNN (2).py"),
        ("knn.py", "Knn.PY"),
        ("knn.py", "knn - Copy.py"),
        ("knn.py", "knn.py.txt"),
        ("knn.py", "student01_knn.py"),
        ("vectorization.py", "vectorisation.py"),
        (NOTEBOOK, "student01 hw1.ipynb"),
        (NOTEBOOK, "Copy of sentiment.ipynb"),
    ],
)
@pytest.mark.parametrize("beside", [{}, STUBS], ids=["alone", "beside its stub"])
def test_a_renamed_file_is_used_and_noted(read, expected, given, beside):
    submission = read(beside | without(WORK, expected) | {given: WORK[expected]})
    assert submission.files == WORK
    assert submission.origins[expected].endswith(given)
    assert any(f"{given} was graded as {expected}" in note for note in submission.notes)


def test_a_name_made_of_copy_marks_is_read_like_any_other(read):
    assert read(WORK | {"x" + " copy 1" * 34 + "x.py": b""}).files == WORK


def test_source_bytes_are_left_alone(read):
    files = WORK | {"knn.py": b"\xef\xbb\xbf" + WORK["knn.py"].replace(b"\n", b"\r\n")}
    assert read(files).files == files


def test_a_scratch_notebook_never_beats_the_assignment(read):
    files = WORK | {NOTEBOOK: STUBS[NOTEBOOK]}
    assert read(files | {"Untitled.ipynb": SCRATCH}).files == files


@pytest.mark.parametrize(
    "files",
    [
        WORK | {"knn (2).py": OTHER_KNN},
        WORK | {"final/knn.py": OTHER_KNN},
        WORK | {"later.zip": zip_of({"knn.py": OTHER_KNN})},
        under("a/", WORK) | under("b/", WORK | {"knn.py": OTHER_KNN}),
        STUBS | {"knn_a.py": WORK["knn.py"], "knn_b.py": OTHER_KNN},
    ],
)
def test_two_different_candidates_are_for_staff_to_settle(read, files):
    with pytest.raises(UploadProblem, match=r"Different files could be knn\.py") as problem:
        read(files)
    assert set(problem.value.candidates.values()) == {WORK["knn.py"], OTHER_KNN}


@pytest.mark.parametrize(
    "files", [{}, {"report.pdf": b"%PDF"}, {"work.rar": b"Rar!"}, {"hw2.ipynb": SCRATCH}]
)
def test_an_upload_without_any_expected_file_is_a_problem(read, files):
    with pytest.raises(UploadProblem, match="has none of") as problem:
        read(files)
    assert all(name in str(problem.value) for name in files)


def test_a_missing_file_leaves_the_rest_to_be_graded(read):
    files = without(WORK, "knn.py")
    assert read(files | {"test_knn.py": b"", "knn_utils.py": b"x = 1"}).files == files


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        ("import helpers", {"helpers.py": b"import deeper", "deeper.py": b""}),
        ("from mine.text import f", {"mine/__init__.py": b"", "mine/text.py": b""}),
        ("from mine import metrics", {"mine/metrics.py": b"def accuracy(): ..."}),
        ("try: import a, \\\n  b\nfinally: pass", {"a.py": b"", "b.py": b""}),
        ("from helpers import*", {"helpers.py": b""}),
        ("import test_utils", {"test_utils.py": b""}),
        ("sys.path.append('lib')", {"lib/tools.py": b""}),
        ("importlib.import_module('my-tools')", {"my-tools.py": b""}),
        ("open(f'{language}.txt')", {"english.txt": b"the", "settings.json": b"{}"}),
        ("open('data/stop words.dat')", {"data/stop words.dat": b"the"}),
    ],
)
def test_what_the_code_uses_is_kept(read, line, extra):
    files = using(line) | extra
    assert read(under("hw/", files | {"scratch.py": b""})).files == files


def test_a_file_can_still_be_imported_by_its_odd_name(read):
    files = without(using("from my_knn import majority_vote"), "knn.py")
    submission = read(files | {"my_knn.py": WORK["knn.py"]})
    assert submission.files["knn.py"] == submission.files["my_knn.py"] == WORK["knn.py"]


def test_modules_can_still_be_imported_through_their_folder(read):
    files = read(under("src/", using("from src.knn import majority_vote"))).files
    assert files["src/knn.py"] == files["knn.py"] == WORK["knn.py"]


def test_a_helper_that_the_platform_renamed_gets_its_name_back(read):
    assert read(using("import helpers") | {"helpers-1.py": b"x"}).files["helpers.py"] == b"x"


@pytest.mark.parametrize("choice", ["helpers.py", "final/helpers.py"])
def test_versions_that_differ_only_in_a_helper_are_for_staff_to_settle(tmp_path, choice):
    files = using("import helpers") | under("final/", using("import helpers"))
    helpers = {"helpers.py": b"x = 1", "final/helpers.py": b"x = 2"}
    upload = node_on_disk(write_folder(tmp_path, files | helpers))
    with pytest.raises(UploadProblem, match=r"could be helpers\.py"):
        normalise(COURSE, upload)
    assert normalise(COURSE, upload, [choice]).files["helpers.py"] == helpers[choice]


def test_a_helper_beside_the_zip_is_kept(read):
    files = {"hw.zip": zip_of(using("import helpers")), "helpers.py": b"x"}
    assert read(files).files["helpers.py"] == b"x"


@pytest.mark.parametrize(
    "name",
    ["conftest.py", "sitecustomize.py", "numpy.py", "random.py", "json/__init__.py", "nltk/x.py"],
)
def test_hooks_and_files_that_hide_a_library_are_left_out_with_a_note(read, name):
    stem = name.split("/")[0].removesuffix(".py")
    files = using(f"import {stem}")
    submission = read(files | {name: b"x = 1"})
    assert submission.files == files
    assert any(stem in note and "left out" in note for note in submission.notes)


def test_compiled_code_and_large_data_are_left_out(read):
    files = using("open('big.txt'); open('fast.so'); open('x.pth')")
    submission = read(files | {"big.txt": b"x" * 2_000_000, "fast.so": b"", "x.pth": b""})
    assert submission.files == files
    assert any("big.txt was left out" in note for note in submission.notes)


def test_links_are_followed_only_within_the_submission(tmp_path):
    outside = write_folder(tmp_path / "outside", WORK)
    upload = write_folder(tmp_path / "upload", without(WORK, "knn.py", "metrics.py"))
    (upload / "real").write_bytes(WORK["metrics.py"])
    (upload / "metrics.py").symlink_to("real")
    (upload / "knn.py").symlink_to(outside / "knn.py")
    (upload / "everything").symlink_to(outside)
    (upload / "loop.py").symlink_to("loop.py")
    (upload / "again").symlink_to(".")
    submission = read_upload(COURSE, upload)
    assert submission.files == without(WORK, "knn.py")
    assert any(note.startswith("knn.py was left out") for note in submission.notes)


def test_a_fifo_does_not_block(tmp_path):
    os.mkfifo(write_folder(tmp_path, without(WORK, "knn.py")) / "knn.py")
    assert read_upload(COURSE, tmp_path).files == without(WORK, "knn.py")


def test_a_name_that_is_not_utf8_is_still_text(tmp_path):
    submission = read_upload(COURSE, write_folder(tmp_path, under(os.fsdecode(b"caf\xe9/"), WORK)))
    assert submission.files == WORK
    assert submission.notes == ("The files were found in caf\\xe9.",)


def test_a_mistyped_path_is_not_the_students_problem(tmp_path):
    with pytest.raises(SetupError, match="no submission"):
        read_upload(COURSE, tmp_path / "nowhere")


@pytest.mark.parametrize("gap", ["\n", "; "])
def test_a_flood_of_statements_is_refused_before_any_is_run(tmp_path, gap):
    def with_statements(count):
        flood = WORK["knn.py"] + gap.join(["x = 1"] * count).encode()
        return write_folder(tmp_path / str(count), WORK | {"knn.py": flood})

    assert read_upload(COURSE, with_statements(5_000)).files["knn.py"].endswith(b"x = 1")
    with pytest.raises(UploadProblem, match="more than 10,000 statements"):
        read_upload(COURSE, with_statements(86_000))
