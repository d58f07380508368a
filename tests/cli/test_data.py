import hashlib
import io
import shutil
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from autograder import paths
from autograder.cli import main
from autograder.corpus import download, loading

TABLES = {path.name: path.read_bytes() for path in paths.PRACTICE_CORPUS.glob("*.tsv")}


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def under(folder):
    return {folder + name: content for name, content in TABLES.items()}


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


ARCHIVE = zipped({**under("SST-2/"), "SST-2/original/README.txt": "not needed"})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.body) + self.server.bytes_withheld))
        self.end_headers()
        self.wfile.write(self.server.body)


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """Stands in for GLUE's server in every test, so that none can reach the real one."""
    with HTTPServer(("127.0.0.1", 0), Handler) as local:
        local.status, local.body, local.bytes_withheld, local.requests = 200, ARCHIVE, 0, 0
        monkeypatch.setattr(download, "SST2_URL", f"http://127.0.0.1:{local.server_port}/SST-2.zip")
        monkeypatch.setattr(download, "SST2_SHA256", hashlib.sha256(ARCHIVE).hexdigest())
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.chdir(tmp_path)
        threading.Thread(target=local.serve_forever, args=[0.01], daemon=True).start()
        yield local
        local.shutdown()


def test_a_download_shows_progress_and_is_not_repeated(server, practice, monkeypatch, capsys):
    monkeypatch.setattr(loading, "SST2_FINGERPRINT", practice.fingerprint)
    assert main(["data"]) == 0
    printed = capsys.readouterr()
    assert "100%" in printed.err
    assert "600 train, 150 dev, 60 test" in printed.out
    assert "--data data/sst2" in printed.out
    assert files_in("data/sst2") == TABLES
    assert main(["data"]) == 0
    assert server.requests == 1


@pytest.mark.slow
def test_a_first_release_fetches_sst2_and_no_other_corpus(server):
    assert main(["course", "--example", "one-week"]) == 0
    assert main(["release", "--data", "data/mine"]) == 1
    assert not server.requests
    for _ in range(2):
        assert main(["release", "--skip-notebook"]) == 0
    assert server.requests == 1 and Path("hw.zip").is_file()


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"body": b"<html>Sign in</html>"}, "wrong checksum"),
        ({"status": 403}, "refused the download (403"),
        ({"bytes_withheld": 10}, "broke off"),
    ],
)
def test_a_failed_download_says_what_to_do_and_leaves_nothing(server, capsys, fault, message):
    vars(server).update(fault)
    assert main(["data"]) == 1
    error = capsys.readouterr().err
    assert message in error
    assert "autograder data SST-2.zip" in error
    assert not list(Path().iterdir())


@pytest.mark.parametrize("listening", [False, True], ids=["refused", "silent"])
def test_no_network_says_what_to_do(server, monkeypatch, capsys, listening):
    monkeypatch.setattr(download, "SILENCE_SECONDS", 0.05)
    server.shutdown()
    if not listening:
        server.server_close()
    assert main(["data"]) == 1
    error = capsys.readouterr().err
    assert "no connection" in error
    assert "autograder data SST-2.zip" in error


@pytest.mark.parametrize("folder", ["", "a/b/", "a\\", "../"])
def test_a_zip_is_imported_wherever_its_tables_lie(folder, capsys):
    clutter = {f"__MACOSX/{folder}._train.tsv": "", f"{folder}old/train.tsv": ""}
    Path("in.zip").write_bytes(zipped(under(folder) | clutter))
    assert main(["data", "in.zip", "--out", "new/mine"]) == 0
    assert files_in("new/mine") == TABLES
    assert [path.name for path in Path("new").iterdir()] == ["mine"]
    assert "model-written" in capsys.readouterr().out


@pytest.mark.parametrize("source", ["glue", "glue/SST-2"])
def test_a_folder_is_imported_without_its_other_files(source):
    folder = shutil.copytree(paths.PRACTICE_CORPUS, Path("glue/SST-2"))
    (folder / "test-labeled.tsv").write_text("secret")
    Path("mine").mkdir()
    assert main(["data", source, "--out", "mine"]) == 0
    assert files_in("mine") == TABLES


def test_another_corpus_needs_a_folder_of_its_own_and_is_described(capsys):
    rows = "body;mood\n" + "".join(f"text {n};{'abc'[n % 3]}\n" for n in range(60))
    Path("in.zip").write_bytes(zipped({"train.csv": rows, "dev.csv": rows}))
    command = ["data", "in.zip", "--text-column", "body", "--label-column", "mood"]
    assert main(command) == 1
    assert "not SST-2's" in capsys.readouterr().err
    assert main([*command, "--out", "my corpus"]) == 0
    printed = capsys.readouterr().out
    assert "3 classes: 'a' (20), 'b' (20), 'c' (20)" in printed
    assert "--data 'my corpus' --text-column=body --label-column=mood" in printed


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no file or folder at in.zip"),
        (ARCHIVE[:500], "Cannot unpack in.zip"),
        (ARCHIVE[:200] + bytes(50) + ARCHIVE[250:], "Cannot unpack in.zip"),
        (zipped({"notes.txt": ""}), "in.zip has no train.tsv"),
        (zipped(under("a/") | under("b/")), "several corpora"),
        (
            zipped(under("a/") | {"a/dev.tsv": "sentence\tlabel\nfine\t\n"}),
            "in.zip/a/dev.tsv, line 2",
        ),
        (zipped({"train.tsv": bytes(10**6 + 1)}), "limit of 1 MB"),
    ],
    ids=["absent", "cut short", "damaged", "no corpus", "two corpora", "bad row", "too large"],
)
def test_a_bad_zip_is_refused_and_leaves_nothing(capsys, monkeypatch, content, message):
    monkeypatch.setattr(download, "MAX_MEGABYTES", 1)
    if content:
        Path("in.zip").write_bytes(content)
    assert main(["data", "in.zip", "--out", "new/mine"]) == 1
    assert message in capsys.readouterr().err
    assert not list(Path("new").iterdir())


@pytest.mark.parametrize("source", [[], [str(paths.PRACTICE_CORPUS)]], ids=["download", "import"])
@pytest.mark.parametrize(
    "present",
    [{"notes.txt": b"keep"}, TABLES | {"dev.tsv": TABLES["dev.tsv"] + b"one more\t1\n"}],
    ids=["other files", "another corpus"],
)
def test_what_is_in_the_way_is_never_replaced(capsys, source, present):
    Path("mine").mkdir()
    for name, content in present.items():
        Path("mine", name).write_bytes(content)
    assert main(["data", *source, "--out", "mine"]) == 1
    assert "already holds something else" in capsys.readouterr().err
    assert files_in("mine") == present
