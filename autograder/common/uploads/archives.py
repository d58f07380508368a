"""Zip and tar archives as trees. Nothing is ever extracted to disk."""

import gzip
import io
import re
import stat
import tarfile
import time
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from .file_tree import MB, File, Folder, Forbidden, Node, UploadProblem

MAX_ARCHIVE_BYTES = 512 * MB
MAX_ENTRIES = 200_000
ARCHIVE_SUFFIX = re.compile(r"\.(zip|tgz|tar|tar(-\d+)?\.gz)$", re.IGNORECASE)

_ZIP_ENTRY_SIGNATURE = b"PK\x01\x02"
_ZIP_ENCRYPTED, _ZIP_UTF8_NAME = 0x1, 0x800


def is_archive(node: Node) -> bool:
    return isinstance(node, File) and bool(ARCHIVE_SUFFIX.search(node.name))


class ArchiveOpener:
    """Opens one upload's archives in memory. They share the limits, whether they open or not."""

    def __init__(self) -> None:
        self._bytes_left = MAX_ARCHIVE_BYTES
        self._entries_left = MAX_ENTRIES

    def open(self, file: File) -> Folder:
        self._charge(file, size=file.size)
        content = file.read()
        with _reporting_damage(file.name):
            if file.name.lower().endswith(".zip"):
                # Counted first, because zipfile builds a record of every entry as it opens.
                self._charge(file, entries=content.count(_ZIP_ENTRY_SIGNATURE))
                return zip_tree(zipfile.ZipFile(io.BytesIO(content)))
            tar = tarfile.TarFile(fileobj=self._unpacked(file, content), errors="backslashreplace")
            members = []
            for member in tar:
                self._charge(file, entries=1)
                members.append(_tar_member(tar, member))
            return tree_of(members)

    def _unpacked(self, file: File, content: bytes) -> io.BytesIO:
        if file.name.lower().endswith(".tar"):
            return io.BytesIO(content)
        unpacked = io.BytesIO()
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as stream:
            while block := stream.read(MB):
                self._charge(file, size=unpacked.write(block))
        unpacked.seek(0)
        return unpacked

    def _charge(self, file: File, size: int = 0, entries: int = 0) -> None:
        if size > self._bytes_left:
            raise UploadProblem(f"{file.name} is past the limit of {MAX_ARCHIVE_BYTES // MB} MB.")
        if entries > self._entries_left:
            raise UploadProblem(f"{file.name} is past the limit of {MAX_ENTRIES:,} files.")
        self._bytes_left -= size
        self._entries_left -= entries


def zip_tree(archive: zipfile.ZipFile) -> Folder:
    return tree_of([_zip_member(archive, info) for info in archive.infolist()])


def _zip_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Node:
    path = info.filename
    if not info.flag_bits & _ZIP_UTF8_NAME:
        # macOS writes UTF-8 names without the flag that says so.
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    if stat.S_ISLNK(info.external_attr >> 16):
        return Forbidden(path, f"{path} is a link")
    saved = time.mktime((*info.date_time, 0, 0, -1))
    return File(path, info.file_size, partial(_read_zip_member, archive, info), saved=saved)


def _read_zip_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & _ZIP_ENCRYPTED:
        raise UploadProblem(f"{info.filename} is protected by a password.")
    # For other methods zipfile cannot bound what it unpacks.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UploadProblem(f"{info.filename} is not compressed in the usual way (Deflate).")
    with _reporting_damage(info.filename), archive.open(info) as member:
        return member.read(info.file_size)


def _tar_member(tar: tarfile.TarFile, member: tarfile.TarInfo) -> Node:
    if member.isdir():
        return Folder(member.name + "/", list)
    if not member.isfile():
        return Forbidden(member.name, f"{member.name} is a link or a device")
    read = partial(_read_tar_member, tar, member)
    return File(member.name, member.size, read, saved=member.mtime)


def _read_tar_member(tar: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    with _reporting_damage(member.name):
        return tarfile.ExFileObject(tar, member).read()


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (UploadProblem, MemoryError):
        raise
    except Exception as error:  # Damaged archives make these libraries raise a dozen kinds.
        raise UploadProblem(f"{name} is damaged, or is not an archive ({error}).") from error


def tree_of(members: list[Node]) -> Folder:
    """A folder from members that are named by their whole paths."""
    return Folder("", partial(_children, [_placed(member) for member in members]))


def _placed(member: Node) -> tuple[str, Node]:
    """An escaping member is placed where it starts to escape, so it costs only that upload."""
    path = unicodedata.normalize("NFC", member.name).replace("\\", "/")
    escape = re.search(r"^/(?=.)|^[A-Za-z]:/|(?<![^/])\.\.(?![^/])", path)
    if escape:
        reason = f"the path {path[:200]} leads out of it"
        return path[: escape.start()] + "..", Forbidden("..", reason)
    return re.sub(r"(?<![^/])\.?/", "", path), member


def _children(members: list[tuple[str, Node]]) -> list[Node]:
    files: list[Node] = []
    folders: dict[str, list[tuple[str, Node]]] = defaultdict(list)
    for path, member in members:
        name, is_folder, rest = path.partition("/")
        if is_folder:
            folders[name].append((rest, member))
        elif name:
            files.append(replace(member, name=name))
    subfolders = [Folder(name, partial(_children, inside)) for name, inside in folders.items()]
    return sorted([*files, *subfolders], key=lambda node: node.name)
