"""Splits a class's download, a folder or a zip, into one upload for each student."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from autograder.common.uploads.archives import ARCHIVE_SUFFIX, zip_tree
from autograder.common.uploads.file_tree import (
    File,
    Folder,
    Forbidden,
    Node,
    UploadProblem,
    folder_of,
    node_on_disk,
)
from autograder.common.uploads.listing import is_clutter
from autograder.errors import SetupError
from autograder.platforms.base import DownloadFolder, is_paperwork
from autograder.platforms.known import PLATFORMS
from autograder.platforms.records import Student, Upload

_MAX_WRAPPERS = 3


@dataclass
class Download:
    uploads: list[Upload] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@contextmanager
def open_download(
    path: Path, out: Path, handed_in: Sequence[str], assignment: str | None = None
) -> Iterator[Download]:
    """The uploads can be read while this is open. `out` is passed over if it lies inside.

    `handed_in` are the files that each student should have.
    """
    if path.is_dir():
        yield _Splitter(path, out, handed_in, assignment).split(node_on_disk(path.resolve()))
    elif path.is_file():
        try:
            archive = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, UnicodeError, NotImplementedError) as error:
            raise SetupError(
                f"{path} is not a folder or a whole zip: {error}. "
                "To add one student's file, use `autograder settle --replace-with`."
            ) from error
        with archive:
            yield _Splitter(path, out, handed_in, assignment).split(zip_tree(archive))
    else:
        raise SetupError(f"There is no folder or zip at {path}.")


class _Splitter:
    def __init__(
        self, path: Path, out: Path, handed_in: Sequence[str], assignment: str | None
    ) -> None:
        self._handed_in = handed_in
        self._path = path
        self._out = out.resolve()
        self._assignment = assignment
        self._notes: list[str] = []

    def split(self, root: Node) -> Download:
        uploads = self._platform_uploads(root, _MAX_WRAPPERS) or self._plain_class(root)
        if not uploads:
            raise SetupError(f"{self._path} holds no submissions.")
        return Download(uploads, list(dict.fromkeys(self._notes)))

    def _platform_uploads(self, folder: Node, wrappers: int) -> list[Upload] | None:
        nodes = self._nodes(folder)
        location = folder.location if isinstance(folder, Folder) else None
        contents = DownloadFolder(
            folder.name, nodes, self._handed_in, location, self._assignment, self._notes
        )
        claims = {platform: platform.claim(contents) for platform in PLATFORMS}
        platform = max(claims, key=lambda platform: claims[platform])
        if claims[platform]:
            uploads, added_by_staff = platform.split(contents)
            if not uploads:
                raise SetupError(f"{self._path} holds no submissions.")
            uploads += self._one_each(added_by_staff)
            if not platform.confirmed:
                title = platform.name.title()
                self._notes.append(f"{title}'s format is unconfirmed: check the names and times.")
            return uploads
        inner = next((node for node in nodes if node.name == "submitted"), _sole_folder(nodes))
        return self._platform_uploads(inner, wrappers - 1) if inner and wrappers else None

    def _plain_class(self, root: Node) -> list[Upload]:
        nodes = self._nodes(root)
        if self._path.is_file() and (wrapper := _sole_folder(nodes)):
            # Zipping a class's folder wraps it. One student's folder holds code or is alone.
            inside = self._nodes(wrapper)
            if not _holds_work(inside, self._handed_in) and (
                len(inside) > 1 or wrapper.name == self._path.stem
            ):
                nodes = inside
        if _holds_work(nodes, self._handed_in):
            raise SetupError(
                f"{self._path} looks like one student's work. Grade it with `autograder grade`, "
                "or name the folder above it, which has one for each student."
            )
        return self._one_each(nodes)

    def _one_each(self, nodes: Sequence[Node]) -> list[Upload]:
        """`student01/` and `student01.zip` are one student."""
        by_student: dict[str, list[Node]] = defaultdict(list)
        for node in nodes:
            if is_paperwork(node):
                self._notes.append(f"{node.name} is not a submission, and is left out.")
            elif isinstance(node, File):
                name, is_archive = ARCHIVE_SUFFIX.subn("", node.name)
                by_student[name if is_archive else PurePosixPath(name).stem].append(node)
            else:
                by_student[node.name].append(replace(node, name=""))
        return [
            Upload(
                Student(id=name, name=name, platform="folder", platform_id=name, upload_name=name),
                folder_of(pieces),
            )
            for name, pieces in by_student.items()
        ]

    def _nodes(self, folder: Node) -> list[Node]:
        try:
            children = folder.children() if isinstance(folder, Folder) else []
        except UploadProblem as problem:
            raise SetupError(f"Cannot read {self._path}. {problem}") from problem
        nodes = []
        for node in children:
            if isinstance(node, Forbidden) and node.name == "..":
                self._notes.append(f"Part of the download is left out: {node.reason}.")
            elif not is_clutter(node) and not self._is_out(node):
                nodes.append(node)
        return nodes

    def _is_out(self, node: Node) -> bool:
        return isinstance(node, Folder) and node.location == self._out


def _sole_folder(nodes: Sequence[Node]) -> Folder | None:
    match [node for node in nodes if not is_paperwork(node)]:
        case [Folder() as folder]:
            return folder
    return None


def _holds_work(nodes: Sequence[Node], expected: Sequence[str]) -> bool:
    return sum(node.name in expected for node in nodes) >= min(2, len(expected), len(nodes) or 1)
