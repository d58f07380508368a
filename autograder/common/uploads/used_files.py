"""The student's own helper modules, packages and small data files."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from ..names import imported_names
from ..notebook.cells import UnreadableNotebook
from ..notebook.code_answers import CodeAnswers
from .file_texts import plain_name
from .file_tree import MB, UploadProblem
from .layout import FACTS_FILE, Layout
from .listing import LIBRARIES, ListedFile

MAX_HELPERS = 200
MAX_DATA_FILES = 100
MAX_DATA_FILE_BYTES = 1 * MB
MAX_DATA_BYTES = 5 * MB

_MAX_PATH_BYTES = 240
_HOOKS = frozenset({"conftest", "sitecustomize", "usercustomize"})
_TAKEN_NAMES = sys.stdlib_module_names | LIBRARIES
_DATA_SUFFIXES = frozenset({".txt", ".json", ".csv", ".tsv", ".toml", ".yaml", ".yml"})
_NOT_DATA = re.compile(
    r"(train|dev|test)\.[ct]sv|(requirements|timestamp|readme|predictions)\.\w+"
    r"|.*\.(py[cod]?|ipynb|so|pth)",
    re.DOTALL,
)
# Each part of a path in quotes.
_QUOTED_NAME = re.compile(r"""["'/\\]([^"'/\\\n]++)(?=["'/\\])""")

Offered = dict[PurePosixPath, ListedFile]


class UsedFiles:
    """`kept` maps each helper's path beside the modules to its entry."""

    def __init__(
        self, chosen: Mapping[str, ListedFile], entries: Sequence[ListedFile], layout: Layout
    ) -> None:
        self.kept: dict[str, ListedFile] = {}
        self.notes: list[str] = []
        self.imported: set[str] = set()
        self._folders: set[PurePosixPath] = set()
        self._chosen = chosen
        self._layout = layout
        self._given = set(layout.given_modules)
        self._enclosing = {part for entry in chosen.values() for part in entry.path.parent.parts}
        self._quoted: set[str] = set()
        self._keep_helpers(_offered_paths(chosen, [e for e in entries if e.may_be_code]))
        self._keep_data(_offered_paths(chosen, self._possible_data(entries)))

    def _keep_helpers(self, offered: Offered) -> None:
        """Keep what the code names, and what that names in turn."""
        importable = self._importable(offered)
        unread = list(self._chosen.values())
        while unread:
            for entry in unread:
                self.imported |= self._imported_by(entry)
                self._quoted.update(_QUOTED_NAME.findall(entry.text))
            named = self.imported | self._named_for_importlib()
            helpers = [path for name in sorted(named) for path in importable.pop(name, [])]
            unread = [offered[path] for path in helpers if self._keep(path, offered[path])]
            if len(self.kept) > MAX_HELPERS:
                raise UploadProblem(f"The code uses more than {MAX_HELPERS} helper files.")

    def _imported_by(self, entry: ListedFile) -> set[str]:
        """Every notebook imports the given modules, but they count only if an answer needs them."""
        names = imported_names(entry.text)
        if not entry.is_notebook:
            return names
        names -= self._given
        with suppress(UnreadableNotebook):
            answers = CodeAnswers(entry.cells, self._layout.outline)
            for function in self._layout.outline.tests:
                names.update(*(imported_names(p.source) for p in answers.programs(function)))
        return names

    def _named_for_importlib(self) -> set[str]:
        return {name.partition(".")[0] for name in self._quoted} - self._enclosing - self._given

    def _importable(self, offered: Offered) -> dict[str, list[PurePosixPath]]:
        """Python files by the name that a top-level import would give."""
        importable = defaultdict(list)
        for path, entry in offered.items():
            name = path.parts[0].removesuffix(".py")
            if path.suffix != ".py" or f"{name}.py" in self._chosen:
                continue
            if path.stem in _HOOKS or name in _HOOKS:
                if len(path.parts) == 1:
                    self.notes.append(f"{entry.path} was left out: grading does not use it.")
            elif name in _TAKEN_NAMES and (len(path.parts) == 1 or path.name == "__init__.py"):
                self.notes.append(f"{entry.path} was left out: it would hide the library {name}.")
            else:
                importable[name].append(path)
        return importable

    def _possible_data(self, entries: Sequence[ListedFile]) -> list[ListedFile]:
        """A folder with very many files is a corpus: only the files that are named count."""
        crowds = Counter(entry.path.parts[:-1] for entry in entries)
        return [
            entry
            for entry in entries
            if crowds[entry.path.parts[:-1]] <= MAX_DATA_FILES or entry.file.name in self._quoted
        ]

    def _keep_data(self, offered: Offered) -> None:
        """Named files first, then the shallowest, until the allowance is used up."""
        folders = (self.imported | self._quoted) - self._enclosing
        data = [
            path
            for path in offered
            if (len(path.parts) == 1 or path.parts[0] in folders)
            and (path.name in self._quoted or path.suffix in _DATA_SUFFIXES)
            and plain_name(path.name).lower() not in (FACTS_FILE, *self._layout.optional)
            and not _NOT_DATA.fullmatch(plain_name(path.name).lower())
        ]
        data.sort(key=lambda path: (path.name not in self._quoted, len(path.parts), path))
        files_left, bytes_left = MAX_DATA_FILES, MAX_DATA_BYTES
        for path in data:
            entry = offered[path]
            if files_left and entry.file.size <= min(bytes_left, MAX_DATA_FILE_BYTES):
                self._keep(path, offered[path])
                files_left, bytes_left = files_left - 1, bytes_left - entry.file.size
            elif path.name in self._quoted:
                self.notes.append(f"{entry.path} was left out: it is past the limit on data files.")

    def _keep(self, path: PurePosixPath, entry: ListedFile) -> bool:
        """Only paths that can all be written into one folder are kept."""
        name = str(path)
        taken = (*self._layout.handed_in, *self._layout.optional)
        clashes = path in self._folders or any(
            str(parent) in self.kept or str(parent) in taken for parent in path.parents
        )
        if clashes or not name.isprintable() or len(name.encode()) > _MAX_PATH_BYTES:
            return False
        self._folders.update(path.parents)
        self.kept[name] = entry
        return True


def _offered_paths(chosen: Mapping[str, ListedFile], entries: Sequence[ListedFile]) -> Offered:
    """Every path by which code in the chosen files' folders might ask for an entry.

    The folders above count too, for `from src.module import ...` and for a helper uploaded beside a
    zip. A later attempt wins, then the nearer folder, then a file's own name.
    """
    homes = [entry.path.parent for entry in chosen.values()]
    roots = dict.fromkeys([*homes, *(parent for home in homes for parent in home.parents)])
    nearness = {root: position for position, root in enumerate(roots)}
    offers = [offer for entry in entries for offer in _offers(entry, nearness)]
    offers.sort(key=lambda offer: offer[0])
    offered: Offered = {}
    for _, path, entry in offers:
        offered.setdefault(path, entry)
    return offered


def _offers(
    entry: ListedFile, nearness: Mapping[PurePosixPath, int]
) -> Iterator[tuple[tuple[int, int, bool], PurePosixPath, ListedFile]]:
    plain = plain_name(entry.path.name)
    for root in entry.path.parents:
        if root in nearness:
            path = entry.path.relative_to(root)
            yield (entry.age, nearness[root], False), path, entry
            if plain != path.name and plain.strip("."):
                yield (entry.age, nearness[root], True), path.with_name(plain), entry
