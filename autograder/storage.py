"""Files that we store. A crash or a full disk leaves the old one whole."""

import hashlib
import io
import json
import os
import secrets
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from autograder.errors import SetupError

if TYPE_CHECKING:
    from pydantic import BaseModel

Model = TypeVar("Model", bound="BaseModel")


def write_atomically(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_if_changed(path: Path, content: str | bytes) -> None:
    content = content.encode() if isinstance(content, str) else content
    if not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content)


def save_json(path: Path, record: "BaseModel") -> None:
    # The standard library's JSON, because pydantic's refuses a lone surrogate.
    write_if_changed(path, json.dumps(record.model_dump(mode="json"), indent=1) + "\n")


def load_json(path: Path, model: type[Model]) -> Model:
    """Raises FileNotFoundError if there is no file, and SetupError if it is no such record."""
    try:
        return model.model_validate(json.loads(path.read_bytes()))
    except ValueError as error:
        raise SetupError(f"{path} is damaged, or not of format 1: {error}") from error


def file_hash(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None


def hash_of(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()


def zip_bytes(
    files: Iterable[tuple[str, str | bytes]], executable: Collection[str] = (), comment: str = ""
) -> bytes:
    """A zip of (name, content) pairs. The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = comment.encode()
        for name, content in files:
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


@contextmanager
def locked(path: Path, seconds: float, refusal: str) -> Iterator[None]:
    """Raises SetupError if another process holds the lock for longer. This one may enter again."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(path.resolve(), timeout=seconds, is_singleton=True):
            yield
    except Timeout as error:
        raise SetupError(refusal) from error
