"""Lists the files of an upload that may be the student's work, within stated limits."""

import ast
import os
import re
import warnings
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..notebook.cells import (
    MAX_BYTES,
    Cell,
    UnreadableNotebook,
    cells_of,
    check_code_size,
    read_notebook,
    without_outputs,
)
from ..source import decode_source, split_statements
from .archives import MAX_ENTRIES, ArchiveOpener, is_archive
from .file_tree import (
    MB,
    File,
    Folder,
    Forbidden,
    Node,
    Special,
    UploadProblem,
    node_on_disk,
)

MAX_FOLDER_DEPTH = 32
MAX_ARCHIVE_DEPTH = 4
MAX_CODE_FILES = 2_000
MAX_READ_BYTES = 200 * MB
MAX_SOURCE_BYTES = 2 * MB
# In all of one student's scripts. Every worker compiles them again. The reference has about 300.
MAX_STATEMENTS = 10_000
MAX_TABLE_BYTES = 5 * MB
MAX_NOTEBOOK_BYTES = MAX_BYTES
MAX_BYTES_WITH_OUTPUTS = 32 * MB

LIBRARIES = frozenset({"numpy", "scipy", "pandas", "nltk", "sklearn", "matplotlib"})
_SUFFIX = re.compile(r"\.[a-zA-Z][a-zA-Z0-9]{0,5}$")
_CLUTTER = frozenset(
    {"__MACOSX", "__pycache__", "site-packages", "dist-packages", "node_modules", "nltk_data"}
    | {"course_grader"}
)
_ENVIRONMENT_NAMES = frozenset({"venv", "env", "virtualenv"})
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_ENVIRONMENT_PARTS = frozenset(
    {"bin", "scripts", "lib", "lib64", "include", "share", "etc", "pkgs"}
)


def is_clutter(node: Node) -> bool:
    return not isinstance(node, Forbidden) and (node.name.startswith(".") or node.name in _CLUTTER)


@dataclass
class _Tally:
    nodes: int = 0
    code_files: int = 0
    bytes_read: int = 0
    bytes_tried: int = 0


class _Notebook(NamedTuple):
    content: bytes
    cells: Sequence[Cell] = ()
    damage: str | None = None
    fault: str | None = None


@dataclass(eq=False)
class ListedFile:
    """A file by its path in the upload, in which an archive counts as a folder."""

    path: PurePosixPath
    age: int
    file: File
    tally: _Tally

    @property
    def may_be_code(self) -> bool:
        name = self.file.name.lower()
        return ".py" in name or ".ipynb" in name

    @property
    def is_notebook(self) -> bool:
        return ".ipynb" in self.file.name.lower()

    @property
    def size_limit(self) -> int:
        if self.is_notebook:
            return MAX_NOTEBOOK_BYTES
        return MAX_SOURCE_BYTES if self.may_be_code else MAX_TABLE_BYTES

    @property
    def content(self) -> bytes:
        """A very large notebook comes without its outputs, or empty if it cannot be read."""
        return self._notebook.content if self.is_notebook else self._bytes

    @cached_property
    def text(self) -> str:
        if self.is_notebook:
            return "\n".join(cell.source for cell in self.cells)
        return decode_source(self.content)

    @property
    def cells(self) -> Sequence[Cell]:
        return self._notebook.cells

    @property
    def fault(self) -> str | None:
        """Why a notebook cannot be graded."""
        return self._notebook.fault

    @property
    def damage(self) -> str | None:
        """What was wrong with a notebook whose cells were recovered."""
        return self._notebook.damage

    @cached_property
    def _bytes(self) -> bytes:
        return self._read()

    @cached_property
    def _notebook(self) -> _Notebook:
        if self.file.size > self.size_limit:
            return _Notebook(b"", fault=f"it is larger than {self.size_limit // MB} MB")
        content = self._read()
        kept = content if len(content) <= MAX_BYTES_WITH_OUTPUTS else b""
        found: list[Cell] = []
        try:
            document, damage = read_notebook(content)
            found = cells_of(document)
            check_code_size(cell.source for cell in found if cell.kind == "code")
        except UnreadableNotebook as error:
            return _Notebook(kept, found, fault=str(error))
        return _Notebook(kept or without_outputs(document), found, damage)

    def _read(self) -> bytes:
        if self.file.size > self.size_limit:
            raise UploadProblem(f"{self.path} is larger than {self.size_limit // MB} MB.")
        self.tally.bytes_read += self.file.size
        if self.tally.bytes_read > MAX_READ_BYTES:
            raise UploadProblem(f"The upload holds more than {MAX_READ_BYTES // MB} MB of code.")
        return self.file.read()


@dataclass(frozen=True)
class _Place:
    """`boundary` is the student's own folder on disk, beyond which no link is followed."""

    path: PurePosixPath
    age: int = 0
    archive_depth: int = 0
    boundary: Path | None = None


class Listing:
    """`refused` pairs each archive that could not be opened with the cause."""

    def __init__(self, upload: Folder, open_archives: bool = True) -> None:
        self.entries: list[ListedFile] = []
        self.refused: list[tuple[ListedFile, str]] = []
        self.notes: list[str] = []
        self._tally = _Tally()
        self._opener = ArchiveOpener()
        self._archives: deque[tuple[ListedFile, _Place]] = deque()
        self._walk(upload, _Place(PurePosixPath()))
        while self._archives and open_archives:
            self._open(*self._archives.popleft())

    @property
    def unopened(self) -> list[ListedFile]:
        return [archive for archive, _ in self._archives]

    def _walk(self, folder: Folder, place: _Place) -> None:
        if len(place.path.parts) > MAX_FOLDER_DEPTH:
            raise UploadProblem(f"Folders are nested more than {MAX_FOLDER_DEPTH} deep.")
        children = folder.children()
        self._tally.nodes += len(children)
        if self._tally.nodes > MAX_ENTRIES:
            raise UploadProblem(f"The upload holds more than {MAX_ENTRIES:,} files.")
        boundary = place.boundary or folder.location
        for node in own_nodes(folder, children):
            age = node.age or place.age
            self._visit(node, _Place(place.path / node.name, age, place.archive_depth, boundary))

    def _visit(self, node: Node, place: _Place) -> None:
        match node:
            case Forbidden():
                raise UploadProblem(f"The archive was refused: {node.reason}.")
            case Special():
                if target := _linked_file(node, place.boundary):
                    self._visit(target, place)
                else:
                    self.notes.append(f"{place.path} was left out: it is a link or a special file.")
            case Folder() if node.name in LIBRARIES:
                self.notes.append(f"{place.path}/ was left out: the installed library is used.")
            case Folder():
                self._walk(node, place)
            case File() if self._is_an_unnamed_notebook(node):
                name = f"{node.name}.ipynb"
                self._visit(replace(node, name=name), replace(place, path=place.path.parent / name))
            case File():
                self._add(ListedFile(place.path, place.age, node, self._tally), place)

    def _is_an_unnamed_notebook(self, file: File) -> bool:
        """Colab drops the suffix, or puts "copy" after it in the user's own language."""
        if _SUFFIX.search(file.name) or file.size > MAX_BYTES_WITH_OUTPUTS or is_archive(file):
            return False
        self._tally.bytes_tried += max(file.size, MB)
        with suppress(UploadProblem, OSError):
            content = file.read() if self._tally.bytes_tried <= MAX_READ_BYTES else b""
            return b"{" in content[:10] and b'"cells"' in content and b'"nbformat"' in content
        return False

    def _add(self, entry: ListedFile, place: _Place) -> None:
        if is_archive(entry.file):
            self._archives.append((entry, place))
        else:
            self.entries.append(entry)
        self._tally.code_files += is_archive(entry.file) or entry.may_be_code
        if self._tally.code_files > MAX_CODE_FILES:
            raise UploadProblem(
                f"The upload holds more than {MAX_CODE_FILES:,} Python files and archives."
            )

    def _open(self, archive: ListedFile, place: _Place) -> None:
        """A refused archive adds nothing, and matters only if the work may be inside it."""
        entries, archives = len(self.entries), len(self._archives)
        try:
            if place.archive_depth == MAX_ARCHIVE_DEPTH:
                raise UploadProblem(f"Archives are nested more than {MAX_ARCHIVE_DEPTH} deep.")
            tree = self._opener.open(archive.file)
            self._walk(tree, replace(place, archive_depth=place.archive_depth + 1))
        except UploadProblem as problem:
            if self._tally.nodes > MAX_ENTRIES or self._tally.code_files > MAX_CODE_FILES:
                raise
            del self.entries[entries:]
            while len(self._archives) > archives:
                self._archives.pop()
            self.refused.append((archive, str(problem)))


def own_nodes(folder: Folder, children: Sequence[Node]) -> list[Node]:
    """A folder's children without clutter or any virtual environment."""
    names = {node.name for node in children}
    if "conda-meta" in names and not any(name.endswith((".py", ".ipynb")) for name in names):
        return []
    if folder.name in _ENVIRONMENT_NAMES or names & _ENVIRONMENT_MARKS:
        # After `python -m venv .` the work lies among the environment's own folders.
        children = [node for node in children if node.name.lower() not in _ENVIRONMENT_PARTS]
    return [node for node in children if not is_clutter(node)]


def within_limits(files: Mapping[str, ListedFile], notes: list[str]) -> dict[str, ListedFile]:
    """Without those that are too large, each of which gets a note."""
    kept = {}
    for name, entry in files.items():
        if entry.file.size <= entry.size_limit:
            kept[name] = entry
        else:
            notes.append(f"{entry.path} was left out: it is over {entry.size_limit // MB} MB.")
    return kept


def check_statements(files: Mapping[str, ListedFile]) -> None:
    """Raises UploadProblem for more code than could be graded in time."""
    scripts = [entry.text for name, entry in files.items() if name.endswith(".py")]
    if sum(text.count("\n") + text.count(";") for text in scripts) < MAX_STATEMENTS:
        return
    count = 0
    with warnings.catch_warnings(action="ignore"):
        for statement in (found for text in scripts for found in split_statements(text)):
            nodes = ast.walk(statement) if isinstance(statement, ast.stmt) else ()
            count += sum(isinstance(node, ast.stmt) for node in nodes) or 1
            if count > MAX_STATEMENTS:
                raise UploadProblem(f"The code has more than {MAX_STATEMENTS:,} statements.")


def _linked_file(link: Special, boundary: Path | None) -> Node | None:
    target = Path(os.path.realpath(link.location))
    with suppress(OSError):
        if boundary and target.is_relative_to(boundary) and target.is_file():
            return replace(node_on_disk(target), name=link.name)
    return None
