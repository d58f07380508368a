import json
import shutil
import zipfile
from pathlib import Path

import pytest

from autograder.authoring.release.folder import MANIFEST, Release, write_release, zip_beside
from autograder.errors import SetupError
from tests.support.student import write_files

COURSE = Path("/course/course.toml")
OLD = {"knn.py": b"earlier", "data/test.tsv": b"old"}
NEW = {"knn.py": b"stub", "data/dev.tsv": b"new"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_zip_unpacks_to_the_same_folder_and_is_reproducible(tmp_path):
    out = tmp_path / "term" / "hw1.2"
    write_release(out, Release(NEW, COURSE))
    first = (tmp_path / "term" / "hw1.2.zip").read_bytes()
    with zipfile.ZipFile(zip_beside(out)) as archive:
        archive.extractall(tmp_path / "unzipped")
    assert contents(out) == contents(tmp_path / "unzipped" / "hw1.2") == NEW
    write_release(out, Release(NEW, COURSE))
    assert zip_beside(out).read_bytes() == first


def test_replacing_a_release_leaves_no_trace_of_it_but_keeps_git(tmp_path):
    out = tmp_path / "hw"
    write_release(out, Release(OLD, COURSE))
    write_files(out, {"__pycache__/knn.pyc": "x", "submission.zip": "x", ".git/HEAD": "main"})
    write_release(out, Release(NEW, COURSE))
    assert contents(out) == NEW | {".git/HEAD": b"main"}


def test_an_interrupted_release_is_finished(tmp_path):
    out = write_files(tmp_path / "hw", {"knn.py": NEW["knn.py"]})
    write_release(out, Release(NEW, COURSE))
    assert contents(out) == NEW


@pytest.mark.parametrize(
    ("released", "files", "message"),
    [
        (False, {"hw/thesis.tex": "mine"}, "not an earlier release"),
        (False, {"hw/submission.zip": "mine"}, "not an earlier release"),
        (False, {"hw/knn.py": "mine"}, "not an earlier release"),
        (False, {"hw": "mine"}, "is a file"),
        (False, {"hw.zip": "mine"}, "hw.zip is not an earlier release"),
        (True, {"hw/knn.py": "edited"}, r"has changed since it was released \(see knn.py\)"),
        (True, {"hw/notes.md": "added"}, r"see notes.md"),
        (True, {f"hw/{MANIFEST}": "{"}, "damaged"),
    ],
)
def test_nothing_else_is_overwritten(tmp_path, released, files, message):
    if released:
        write_release(tmp_path / "hw", Release(OLD, COURSE))
    before = contents(write_files(tmp_path, files))
    with pytest.raises(SetupError, match=message):
        write_release(tmp_path / "hw", Release(NEW, COURSE))
    assert contents(tmp_path) == before


def test_a_link_is_never_written_through(tmp_path):
    write_release(tmp_path / "hw", Release({"knn.py": b"stub"}, COURSE))
    corpus = write_files(tmp_path / "corpus", {"dev.tsv": "mine"})
    (tmp_path / "hw" / "data").symlink_to(corpus)
    with pytest.raises(SetupError, match="see data"):
        write_release(tmp_path / "hw", Release(NEW, COURSE))
    assert contents(corpus) == {"dev.tsv": b"mine"}


@pytest.mark.parametrize("only_the_zip_is_left", [False, True])
@pytest.mark.parametrize(
    ("name", "first", "second", "message"),
    [
        ("hw", Release(OLD, COURSE), Release(NEW, COURSE, solved=True), "--out hw-solved"),
        ("hw", Release(OLD, COURSE), Release(NEW, Path("/other.toml")), "another course file"),
        ("solved", Release(OLD, COURSE), Release(NEW, COURSE, solved=True), "that students get"),
        ("solved", Release(OLD, COURSE, solved=True), Release(NEW, COURSE), "holds the solutions"),
    ],
)
def test_another_kind_of_release_replaces_nothing(
    tmp_path, name, first, second, message, only_the_zip_is_left
):
    write_release(tmp_path / name, first)
    if only_the_zip_is_left:
        shutil.rmtree(tmp_path / name)
    before = contents(tmp_path)
    with pytest.raises(SetupError, match=message):
        write_release(tmp_path / name, second)
    assert contents(tmp_path) == before


def test_a_release_that_names_no_course_is_known_by_the_work_that_it_sets(tmp_path):
    def files(title, omitted):
        return {"README.md": title, "course.json": json.dumps({"omitted": omitted}).encode()}

    out = tmp_path / "hw"
    write_release(out, Release(files(b"# HW 1\nOld words", ["knn"]), COURSE))
    zip_beside(out).unlink()
    stored = json.loads((out / MANIFEST).read_text())
    (out / MANIFEST).write_text(json.dumps({"format": 1, "files": stored["files"]}))
    for other in (files(b"# HW 2", ["knn"]), files(b"# HW 1", [])):
        with pytest.raises(SetupError, match="another course file"):
            write_release(out, Release(other, COURSE))
    write_release(out, Release(new := files(b"# HW 1\nNew words", ["knn"]), COURSE))
    assert contents(out) == new
