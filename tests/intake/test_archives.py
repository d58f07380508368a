import io
import struct
import tarfile
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.common.uploads import archives, listing
from autograder.common.uploads.file_tree import MB, File, UploadProblem, folder_of
from autograder.intake.submissions import normalise
from tests.support.bundled import COURSE
from tests.support.uploads import STUBS, WORK, under, without, write_folder, zip_link, zip_of

TINY = {"knn.py": b"import hw\nopen('a.txt')\n", "hw/x.py": b"", "a.txt": b"a"}


def read(content, name="upload.zip"):
    return normalise(COURSE, folder_of([File(name, len(content), lambda: content)]))


def tar_of(files, mode="w:gz", link=None):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=mode) as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            if name == link:
                member.type, member.linkname = tarfile.SYMTYPE, "elsewhere"
            tar.addfile(member, io.BytesIO(data))
    return content.getvalue()


@pytest.mark.parametrize("prefix", ["./", "hw\\", "hw//./", "a..b/"])
def test_harmless_spellings_of_a_path_are_read(prefix):
    assert read(zip_of(under(prefix, WORK))).files == WORK


@pytest.mark.parametrize(
    ("name", "mode"), [("a.tar", "w"), ("a.tgz", "w:gz"), ("a.tar-1.gz", "w:gz")]
)
def test_tar_archives_are_read(name, mode):
    assert read(tar_of(under("./hw/", WORK), mode), name).files == WORK


@pytest.mark.parametrize("name", ["../x.py", "a/../../x.py", "/tmp/x.py", "..\\x.py", "C:\\x.py"])
def test_an_escaping_path_refuses_the_archive(name):
    with pytest.raises(UploadProblem, match="leads out"):
        read(zip_of(WORK | {name: b""}))
    with pytest.raises(UploadProblem, match="leads out"):
        read(tar_of(WORK | {name: b""}), "upload.tgz")


def test_a_link_refuses_the_archive():
    with pytest.raises(UploadProblem, match=r"knn\.py is a link"):
        read(zip_of(without(WORK, "knn.py") | {zip_link("knn.py"): b"elsewhere"}))
    with pytest.raises(UploadProblem, match=r"knn\.py is a link"):
        read(tar_of(WORK | {"knn.py": b""}, link="knn.py"), "upload.tgz")


@pytest.mark.parametrize("name", ["venv", ".venv", "nlp"])
def test_an_environments_links_and_many_files_cost_nothing(name):
    environment = {f"{name}/lib/site-packages/p/{n}.py": b"" for n in range(2_500)} | {
        f"{name}/pyvenv.cfg": b"",
        zip_link(f"{name}/bin/python"): b"python3",
        zip_link(f"{name}/lib64"): b"lib",
    }
    assert read(zip_of(WORK | environment)).files == WORK


def test_a_damaged_archive_matters_only_if_the_work_may_be_in_it():
    damaged = {"more.zip": zip_of(WORK)[:500]}
    assert any("more.zip is damaged" in note for note in read(zip_of(WORK | damaged)).notes)
    for beside in ({}, STUBS, without(WORK, "knn.py")):
        with pytest.raises(UploadProblem, match=r"more\.zip is damaged"):
            read(zip_of(beside | damaged))


def test_a_password_and_an_unusual_compression_are_named():
    locked = bytearray(zip_of({"knn.py": b"x"}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(UploadProblem, match="password"):
        read(bytes(locked))
    with pytest.raises(UploadProblem, match="Deflate"):
        read(zip_of(WORK, zipfile.ZIP_BZIP2))


def test_a_size_that_lies_is_not_unpacked():
    bomb = bytearray(zip_of({"knn.py": b"#" * 30 * MB}))
    struct.pack_into("<I", bomb, bomb.index(b"PK\x01\x02") + 24, 100)
    tracemalloc.start()
    with pytest.raises(UploadProblem, match="damaged"):
        read(bytes(bomb))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * MB


def test_each_limit_is_refused_by_name():
    nested = zip_of(WORK)
    for _ in range(listing.MAX_ARCHIVE_DEPTH):
        assert read(nested).files == WORK
        nested = zip_of({"inner.zip": nested})
    for content, cause in [
        (nested, "Archives are nested more than 4 deep"),
        (zip_of(under("a/" * 40, WORK)), "Folders are nested more than 32 deep"),
        (zip_of(WORK | {"knn.py": b"#" * 3 * MB}), "larger than 2 MB"),
        (zip_of({f"{n}.py": b"" for n in range(2_001)}), "more than 2,000 Python files"),
        (zip_of({"x": b"PK\x01\x02" * 200_001}, zipfile.ZIP_STORED), "limit of 200,000 files"),
    ]:
        with pytest.raises(UploadProblem, match=cause):
            read(content)


def test_an_archive_past_the_size_limit_is_never_read():
    with pytest.raises(UploadProblem, match="limit of 512 MB"):
        normalise(COURSE, folder_of([File("huge.zip", 513 * MB, pytest.fail)]))


def test_nested_and_unpacked_archives_share_one_allowance(monkeypatch):
    monkeypatch.setattr(archives, "MAX_ARCHIVE_BYTES", 2 * MB)
    padded = zip_of({"padding": bytes(MB)}, zipfile.ZIP_STORED)
    with pytest.raises(UploadProblem, match="limit of 2 MB"):
        read(zip_of({"a.zip": padded, "b.zip": padded}))
    with pytest.raises(UploadProblem, match="limit of 2 MB"):
        read(tar_of({"padding": bytes(3 * MB)}), "upload.tgz")


@given(position=st.integers(0, len(zip_of(TINY)) - 1), byte=st.integers(0, 255))
def test_any_damage_is_an_upload_problem_or_harmless(position, byte):
    damaged = bytearray(zip_of(TINY))
    damaged[position] = byte
    try:
        files = read(bytes(damaged)).files
    except UploadProblem as problem:
        assert str(problem)
    else:
        assert files["knn.py"] == TINY["knn.py"]


PIECES = ["a.txt", "hw", "hw.py", "knn.py", "x.py", "(1)", "-1.py", ".", "", "\n.txt", "é" * 200]


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("/".join)))
def test_whatever_is_kept_can_be_written_into_one_folder(tmp_path_factory, names):
    files = {f"top/{name}": b"" for name in names} | under("top/", TINY)
    submission = read(zip_of(files))
    folder = write_folder(tmp_path_factory.mktemp("kept"), submission.files)
    assert (folder / "knn.py").read_bytes() == TINY["knn.py"]
