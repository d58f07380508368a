"""Reading what staff typed or uploaded."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from flask import request

from autograder.errors import SetupError
from autograder.tables.numbers_and_dates import parse_number
from autograder.text import clip, one_line


def text(name: str) -> str:
    return request.form.get(name, "").replace("\r\n", "\n").strip()


def optional_number(name: str) -> float | None:
    try:
        return parse_number(text(name)) if text(name) else None
    except ValueError as error:
        raise SetupError(f"{clip(text(name), 40)!r} is not a number, such as 1.5.") from error


def number(name: str) -> float:
    if (value := optional_number(name)) is None:
        raise SetupError("Type the points as a number, such as 1.5.")
    return value


@contextmanager
def uploaded(name: str) -> Iterator[Path]:
    """The file of this field on disk, or a folder with its several files."""
    if not (files := [file for file in request.files.getlist(name) if file.filename]):
        raise SetupError("Choose a file first.")
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "files")).mkdir()
        paths = [folder / _plain_name(file.filename or "") for file in files]
        for file, path in zip(files, paths, strict=True):
            file.save(path)
        try:
            yield folder if paths[1:] else paths[0]
        except SetupError as error:
            error.args = (str(error).replace(f"{folder}/", ""),)
            raise


def _plain_name(name: str) -> str:
    return one_line(PureWindowsPath(name).name).lstrip(".")[-60:] or "file"


def local_page(address: str) -> str:
    """The address if it is one of the desk's own, or else the first page."""
    is_own = address.startswith("/") and address[1:2] not in ("/", "\\") and address.isprintable()
    return address if is_own else "/"
