"""Putting a corpus in place: SST-2 from GLUE's archive, or another from a file or folder."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import TypeVar

from autograder.corpus.loading import Corpus, find_files, is_table, load_corpus, split_of
from autograder.corpus.splitting import DEFAULT_SEED
from autograder.corpus.writing import write_corpus, write_test_labels
from autograder.errors import SetupError
from autograder.tables.reading import MAX_MEGABYTES

SST2_URL = "https://dl.fbaipublicfiles.com/glue/data/SST-2.zip"
SST2_SHA256 = "d67e16fb55739c1b32cdce9877596db1c127dc322d93c082281f64057c16deaa"
SILENCE_SECONDS = 30.0

AnyPath = TypeVar("AnyPath", bound=PurePath)


def download_sst2(out: Path) -> Corpus:
    """Fetch SST-2 into `out`, unless it is there already."""
    if present := _corpus_at(out):
        if not present.is_sst2:
            raise _occupied(out)
        return present
    with tempfile.TemporaryDirectory() as scratch:
        return import_corpus(_fetch_archive(Path(scratch)), out)


def import_corpus(
    source: Path,
    out: Path,
    text_column: str | None = None,
    label_column: str | None = None,
    *,
    label_names: Sequence[str] = (),
    only_sst2: bool = False,
    seed: int = DEFAULT_SEED,
) -> Corpus:
    """Copy a corpus's tables into `out`, all or none, once they have been read without fault.

    A single table is split by `seed`, and written with the usual names for its columns.
    """
    out = out.resolve()
    load = partial(
        load_corpus, text_column=text_column, label_column=label_column, label_names=label_names
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=out.parent) as scratch:
        draft = Path(scratch) / "corpus"
        draft.mkdir()
        if is_table(source):
            corpus = load(source, seed=seed)
            write_corpus(corpus, draft)
            load, text_column, label_column = partial(load_corpus), None, None
        else:
            corpus = _stage(source, draft, load)
        if only_sst2 and not corpus.is_sst2:
            raise SetupError(
                f"{source} is a usable corpus, but its rows are not SST-2's. "
                "To import it all the same, say where with --out DIR."
            )
        if present := _corpus_at(out, load):
            if present.fingerprint != corpus.fingerprint:
                raise _occupied(out)
            if corpus.test_labels and not (present.test_labels or present.warnings):
                write_test_labels(corpus, out, text_column, label_column)
                return load(out)
            return present
        draft.replace(out)
    return replace(corpus, directory=out)


def _fetch_archive(folder: Path) -> Path:
    import pooch
    import requests

    advice = (
        f"On a machine with a network, save {SST2_URL}, bring it here and run "
        "`autograder data SST-2.zip`. To try things out offline, use `--data data/practice`."
    )
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=SILENCE_SECONDS)
    pooch.get_logger().setLevel("WARNING")
    try:
        saved = pooch.retrieve(
            SST2_URL, f"sha256:{SST2_SHA256}", "SST-2.zip", folder, downloader=downloader
        )
    except requests.HTTPError as error:
        raise SetupError(f"The server refused the download ({error}). {advice}") from error
    except requests.RequestException as error:
        raise SetupError(
            f"Cannot download SST-2: no connection, or it broke off ({type(error).__name__}). "
            + advice
        ) from error
    except ValueError as error:
        raise SetupError(
            "The download has the wrong checksum and was deleted. A proxy or a sign-in page may "
            f"have answered in the server's place. {advice}"
        ) from error
    return Path(saved)


def _stage(source: Path, draft: Path, load: Callable[[Path], Corpus]) -> Corpus:
    if source.is_dir():
        folder = _corpus_folder([*source.glob("*"), *source.glob("*/*")], source)
        corpus = load(folder)
        for split, path in find_files(folder).items():
            if split != "labelled test" or corpus.test_labels:
                shutil.copyfile(path, draft / path.name)
        return corpus
    origin = source / _unzip(source, draft)
    try:
        return load(draft)
    except SetupError as error:
        # The draft is about to vanish, so name the file as it stands in the zip.
        raise SetupError(str(error).replace(str(draft), str(origin))) from error


def _unzip(source: Path, draft: Path) -> PurePosixPath:
    """Write the tables into `draft` by their bare names, and return their folder in the zip."""
    try:
        with zipfile.ZipFile(source) as archive:
            members = {PurePosixPath(m.filename.replace("\\", "/")): m for m in archive.infolist()}
            folder = _corpus_folder(members, source)
            for path, member in members.items():
                if path.parent != folder or not split_of(path):
                    continue
                if member.file_size > MAX_MEGABYTES * 10**6:
                    raise SetupError(f"{path} in {source} is past the limit of {MAX_MEGABYTES} MB.")
                with archive.open(member) as packed, (draft / path.name).open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
    except FileNotFoundError as error:
        raise SetupError(f"There is no file or folder at {source}.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise SetupError(
            f"Cannot unpack {source} ({error}). Give one .csv, .tsv or .xlsx file, or else a zip "
            "or a folder with train and dev files."
        ) from error
    return folder


def _corpus_folder(files: Iterable[AnyPath], source: Path) -> AnyPath:
    """The outermost folder with a training table."""
    folders = {path.parent for path in files if split_of(path) == "train"}
    if not folders:
        raise SetupError(
            f"{source} has no train.tsv or train.csv. To have one table split, name that file."
        )
    depth = min(len(folder.parts) for folder in folders)
    first, *others = sorted(folder for folder in folders if len(folder.parts) == depth)
    if others:
        raise SetupError(
            f"{source} holds several corpora, such as {first.name!r} and {others[0].name!r}. "
            "Give the folder of one, unpacked."
        )
    return first


def _corpus_at(out: Path, load: Callable[[Path], Corpus] = load_corpus) -> Corpus | None:
    """The corpus in `out`, or None if `out` is free. Anything else there is never replaced."""
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return None
    try:
        return load(out)
    except SetupError as error:
        raise _occupied(out) from error


def _occupied(out: Path) -> SetupError:
    return SetupError(f"{out} already holds something else. Remove it, or give another --out.")
