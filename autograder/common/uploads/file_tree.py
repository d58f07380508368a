"""An upload as a tree that is read on demand, whether it lies on disk or in an archive."""

import os
import stat
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

MB = 2**20
# These hold even if a link or a FIFO has taken a file's place since it was listed.
_FLAGS = sum(getattr(os, name, 0) for name in ("O_RDONLY", "O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class UploadProblem(Exception):
    """An upload that staff must look at. `candidates` are the files to choose among, by path."""

    def __init__(self, cause: str, candidates: Mapping[str, bytes] | None = None) -> None:
        super().__init__(cause)
        self.candidates = candidates or {}


@dataclass(frozen=True)
class Node:
    """`age` counts the later uploads that the platform holds: 0 is the latest attempt."""

    name: str
    age: int = field(default=0, kw_only=True)


@dataclass(frozen=True)
class File(Node):
    """`read` gives at most `size` bytes, or raises UploadProblem. `saved` is a timestamp."""

    size: int
    read: Callable[[], bytes]
    saved: float = field(default=0, kw_only=True, compare=False)


@dataclass(frozen=True)
class Folder(Node):
    children: Callable[[], Sequence[Node]]
    location: Path | None = None


@dataclass(frozen=True)
class Special(Node):
    """A link, FIFO or device on disk."""

    location: Path


@dataclass(frozen=True)
class Forbidden(Node):
    """A member for which the whole archive is refused."""

    reason: str


def folder_of(nodes: Sequence[Node]) -> Folder:
    return Folder("", lambda: nodes)


def node_on_disk(path: Path) -> Node:
    """What is at `path` itself: a link is not followed."""
    name = unicodedata.normalize("NFC", os.fsencode(path.name).decode(errors="backslashreplace"))
    status = path.lstat()
    if stat.S_ISDIR(status.st_mode):
        return Folder(name, partial(_children, path), path)
    if stat.S_ISREG(status.st_mode):
        read = partial(_read, path, name, status.st_size)
        return File(name, status.st_size, read, saved=status.st_mtime)
    return Special(name, path)


def _children(folder: Path) -> list[Node]:
    try:
        return [node_on_disk(path) for path in sorted(folder.iterdir(), key=str)]
    except OSError as error:
        raise UploadProblem(
            f"The folder {folder.name!r} is unreadable: {error.strerror}."
        ) from error


def _read(path: Path, name: str, size: int) -> bytes:
    try:
        with os.fdopen(os.open(path, _FLAGS), "rb") as file:
            return file.read(size) or b""
    except OSError as error:
        raise UploadProblem(f"{name} is unreadable: {error.strerror}.") from error
