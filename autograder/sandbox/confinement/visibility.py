"""Which files a worker may see."""

import importlib.util
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
_SYSTEM_FILES = ("/etc/ld.so.cache", "/dev/urandom", "/usr/share/zoneinfo")


@dataclass(frozen=True)
class Visibility:
    """A worker reads `libraries` except for `hidden`, and writes only `scratch`."""

    libraries: list[Path]
    hidden: list[Path]
    scratch: Path

    @classmethod
    def of_this_interpreter(cls, hidden: Iterable[Path], scratch: Path) -> "Visibility":
        python = [Path(entry) for entry in library_path() if Path(entry).exists()]
        wanted = {*python, *_shared_library_folders(), *map(Path, _SYSTEM_FILES)}
        libraries = [p for p in wanted if p.exists() and wanted.isdisjoint(p.parents)]
        # Another environment's packages may hold a second copy of what is hidden.
        unused = {folder / name for folder in python for name in _PACKAGE_FOLDERS} - set(python)
        secret = {path.resolve() for path in (*hidden, *unused) if path.exists()}
        return cls(sorted(libraries), sorted(secret), scratch)

    def hidden_within(self, library: Path) -> list[Path]:
        real = library.resolve()
        return [path for path in self.hidden if real in path.parents]

    def readable(self) -> Iterator[Path]:
        """Whole trees that together cover the libraries, and nothing that is hidden."""
        pending = [library.resolve() for library in self.libraries]
        hidden = set(self.hidden)
        around_hidden = {folder for secret in hidden for folder in secret.parents}
        while pending:
            path = pending.pop()
            if path in around_hidden:
                pending.extend(child for child in path.iterdir() if not child.is_symlink())
            elif path not in hidden:
                yield path


def library_path() -> list[str]:
    """`sys.path` without checkouts and working folders, which may hold solutions."""
    standard = Path(sysconfig.get_path("stdlib"))
    numpy = importlib.util.find_spec("numpy")
    installed = numpy and Path(numpy.origin or "").parents[1]
    return [
        entry
        for entry, path in zip(sys.path, map(Path, sys.path), strict=True)
        if path.name in _PACKAGE_FOLDERS or path.is_relative_to(standard) or path == installed
    ]


def package_folders() -> list[Path]:
    return [path for path in map(Path, library_path()) if path.name in _PACKAGE_FOLDERS]


def _shared_library_folders() -> set[Path]:
    if sys.platform != "linux":
        return set()
    regions = Path("/proc/self/maps").read_bytes().splitlines()
    mapped = map(Path, {os.fsdecode(region.split(maxsplit=5)[-1]) for region in regions})
    folders = {path.parent for path in mapped if ".so" in path.suffixes}
    # The loader's cache spells /usr/lib as /lib.
    return folders | {Path("/", *f.parts[2:]) for f in folders if f.parts[1:2] == ("usr",)}
