"""Decides which file of an upload is each expected file, or says why that is unclear."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from autograder.common.names import imported_names
from autograder.common.notebook.cells import UnreadableNotebook
from autograder.common.notebook.code_answers import CodeAnswers
from autograder.common.notebook.magics import file_cell
from autograder.common.notebook.prose_answers import answer_cells
from autograder.common.uploads.archives import ARCHIVE_SUFFIX
from autograder.common.uploads.file_texts import is_starter, plain_name
from autograder.common.uploads.file_tree import UploadProblem
from autograder.common.uploads.layout import Layout
from autograder.common.uploads.listing import ListedFile
from autograder.course import Course

_BACKUP_WORDS = re.compile(r"(?<![a-z])(old|backups?|bak|drafts?|previous|starter)(?![a-z])")
_SECRET = re.compile(r"^ *### BEGIN (SOLUTION|HIDDEN TESTS)$.*?^ *### END \1$", re.M | re.S)
_DEFINITION = re.compile(r"^(?:def|class) +([A-Za-z]\w*)", re.MULTILINE)


class _Rank(NamedTuple):
    """Why a candidate gives way to another, weightiest reason first. The lowest rank wins."""

    not_preferred: list[bool]
    age: int
    untouched: bool
    set_aside: bool
    unreadable: bool
    renamed: bool


def is_untouched(course: Course, expected: str, entry: ListedFile) -> bool:
    """Whether it holds no work, however the release that it came from was worded."""
    layout, assignment = course.layout, course.assignment
    if expected != layout.notebook:
        return is_starter(entry.text, layout.starters[expected])
    if entry.fault or _writes_a_script(entry, layout) or answer_cells(entry.cells, layout.outline):
        return False
    try:
        answers = CodeAnswers(entry.cells, layout.outline)
    except UnreadableNotebook:
        return False
    if blanks := layout.outline.blanks:
        found = {cell.grade_id or cell.id: cell.source.strip() for cell in entry.cells}
        return all(found.get(name) == blank.strip() for name, blank in blanks.items())
    part = assignment.part_of_kind("notebook")
    to_write = (name for name in layout.outline.tests if assignment.counts(f"{part}.{name}"))
    return not any(map(answers.programs, to_write))


def choose_files(
    course: Course, entries: Sequence[ListedFile], preferred: Sequence[str] = ()
) -> dict[str, list[ListedFile]]:
    """For each expected file that is there, the entry to grade and then its identical copies.

    The first `preferred` path wins.
    """
    code: dict[str, list[ListedFile]] = {".py": [], ".ipynb": []}
    names = {entry: plain_name(entry.path.name).lower() for entry in entries}
    for entry, name in names.items():
        code.get(PurePosixPath(name).suffix, []).append(entry)
    matcher = _Matcher(course, names, preferred)
    layout = course.layout
    best = {name: matcher.best(name, code[PurePosixPath(name).suffix]) for name in layout.handed_in}
    if any(best.values()) and best.get(layout.notebook or "") == [] and len(code[".ipynb"]) == 1:
        best[layout.notebook or ""] = code[".ipynb"]
    refuse_ambiguity(course, best)
    company = Counter(entry.path.parent for tied in best.values() for entry in tied)
    around_choice = PurePosixPath(preferred[0]).parents if preferred else ()

    def aptness(entry: ListedFile) -> tuple[int, int, int, PurePosixPath]:
        """Of identical copies, take the one beside staff's choice, or with most of the others."""
        folder = entry.path.parent
        nearness = len(folder.parts) if folder in around_choice else -1
        return -nearness, -company[folder], len(str(entry.path)), entry.path

    return {name: sorted(tied, key=aptness) for name, tied in best.items() if tied}


class _Matcher:
    def __init__(
        self, course: Course, names: dict[ListedFile, str], preferred: Sequence[str]
    ) -> None:
        self._names = names
        self._preferred = preferred
        self._course, self._layout = course, course.layout
        given = {f"{module}.py" for module in self._layout.given_modules}
        self._releases = {entry.path.parent for entry, name in names.items() if name in given}

    def best(self, expected: str, entries: list[ListedFile]) -> list[ListedFile]:
        candidates = [entry for entry in entries if self._could_be(expected, entry)]
        if len(candidates) < 2:
            return candidates
        ranks = {entry: self._rank(expected, entry) for entry in candidates}
        lowest = min(ranks.values())
        return [entry for entry in candidates if ranks[entry] == lowest]

    def _could_be(self, expected: str, entry: ListedFile) -> bool:
        name = self._names[entry]
        if name in self._layout.handed_in:
            return name == expected
        if entry.file.size > entry.size_limit or name.startswith("test_"):
            return False
        if expected == self._layout.notebook:
            is_alike = len(_lines(entry.text) & self._released) > len(self._released) / 4
            return is_alike or _writes_a_script(entry, self._layout)
        wanted = set(_DEFINITION.findall("\n".join(self._layout.starters[expected])))
        defined = wanted.intersection(_DEFINITION.findall(entry.text))
        return len(defined) > (0 if expected.removesuffix(".py") in name else len(wanted) / 2)

    def _rank(self, expected: str, entry: ListedFile) -> _Rank:
        return _Rank(
            not_preferred=[not entry.path.is_relative_to(path) for path in self._preferred],
            age=entry.age,
            untouched=is_untouched(self._course, expected, entry),
            set_aside=any(f in self._packages or self._is_backup(f) for f in entry.path.parents),
            unreadable=entry.is_notebook and bool(entry.fault),
            renamed=self._names[entry] != expected,
        )

    @cached_property
    def _released(self) -> set[str]:
        """The notebook's lines as students got them."""
        source = "\n".join(cell.source for cell in self._course.master.cells)
        return _lines(_SECRET.sub("raise NotImplementedError", source))

    @cached_property
    def _packages(self) -> set[PurePosixPath]:
        """Folders that a module beside them imports: `mine/metrics.py` is then a helper."""
        folders = {parent for entry in self._names for parent in entry.path.parents}
        imports: dict[PurePosixPath, set[str]] = defaultdict(set)
        for entry, name in self._names.items():
            if name in self._layout.starters:
                imports[entry.path.parent] |= imported_names(entry.text)
        return {folder for folder in folders if folder.name in imports[folder.parent]}

    def _is_backup(self, folder: PurePosixPath) -> bool:
        """A zip inside the student's working folder is an earlier packing of that folder."""
        packed = ARCHIVE_SUFFIX.search(folder.name) and folder.parent in self._releases
        return bool(packed or _BACKUP_WORDS.search(folder.name.lower()))


def refuse_ambiguity(course: Course, best: Mapping[str, Sequence[ListedFile]]) -> None:
    unclear = {
        name: tied
        for name, tied in best.items()
        if len(tied) > 1
        and len({tuple(entry.text.splitlines()) for entry in tied}) > 1
        and not (
            name in course.layout.handed_in
            and all(is_untouched(course, name, entry) for entry in tied)
        )
    }
    if unclear:
        causes = [
            f"Different files could be {name}: {', '.join(str(e.path) for e in tied[:10])}."
            for name, tied in unclear.items()
        ]
        candidates = {str(e.path): e.content for tied in unclear.values() for e in tied[:10]}
        raise UploadProblem(" ".join(causes), candidates)


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines()} - {""}


def _writes_a_script(notebook: ListedFile, layout: Layout) -> bool:
    written = filter(None, (file_cell(cell.source) for cell in notebook.cells))
    return any(PurePosixPath(file.path).name in layout.starters for file in written)
