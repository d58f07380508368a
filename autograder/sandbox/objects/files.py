"""Temporary files that a test gives to student code. Each side has a folder of its own."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

# A folder has no content, and a file that is gone is not listed.
Content = bytes | None


class Files:
    """Keeps what is under the `watched` paths, which are relative, the same on both sides."""

    def __init__(self, root: Path, watched: Iterable[str] = ()) -> None:
        self.root, self._watched = root, set(watched)
        self._known: dict[str, Content] = {}

    def root_is_in(self, items: Iterable[object]) -> bool:
        root = str(self.root)
        return any(type(item) is str and item.startswith(root) for item in items)

    def name_of(self, path: str | Path) -> str | None:
        """None if it lies elsewhere."""
        if not str(path).startswith(str(self.root)) or ".." in Path(path).parts:
            return None
        if not Path(path).is_relative_to(self.root):
            return None
        self._watched.add(name := Path(path).relative_to(self.root).as_posix())
        return name

    def path_of(self, name: str) -> Path:
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            raise ValueError("a path leads out of the folder")
        return self.root / name

    def changes(self) -> list[list[object]]:
        """The files that are new or changed, and the names of those that are gone."""
        now: dict[str, Content] = {}
        if not (self._known or (self._watched and self.root.exists())):
            return [[], []]
        for top in map(self.path_of, self._watched):
            for path in (
                *top.parents[: len(top.relative_to(self.root).parts)],
                top,
                *top.rglob("*"),
            ):
                if path != self.root and path.exists() and not path.is_symlink():
                    content = None if path.is_dir() else path.read_bytes()
                    now[path.relative_to(self.root).as_posix()] = content
        known, self._known = self._known, now
        changed = [[name, now[name]] for name in sorted(now) if known.get(name, ...) != now[name]]
        return [changed, sorted(known.keys() - now.keys(), reverse=True)]  # type: ignore[list-item]

    def change(self, changed: Iterable[tuple[str, Content]], gone: Iterable[str]) -> None:
        """A file that the other side was never given, such as the expected output, stays."""
        for name in gone:
            if name in self._known:
                with suppress(OSError):
                    path = self.path_of(name)
                    path.rmdir() if self._known.pop(name) is None else path.unlink()
        for name, content in changed:
            if name in self._known or not (path := self.path_of(name)).exists():
                path = self.path_of(name)
                (path if content is None else path.parent).mkdir(parents=True, exist_ok=True)
                if content is not None:
                    path.write_bytes(content)
                    self._watched.add(name)
                self._known[name] = content
