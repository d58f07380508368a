"""Expected values, computed once and kept in the owner-only home folder."""

import contextlib
import hashlib
import sys
from collections.abc import Callable
from typing import Any

import msgpack

from autograder import paths
from autograder.common.versions import installed
from autograder.course import Course
from autograder.storage import write_atomically


class AnswerCache:
    """A file of answers, valid for one rubric and set of libraries, and for what `scope` names."""

    def __init__(self, course: Course, *scope: object) -> None:
        # Gradescope fetches the latest bug-fix release of our Python, and should find the cache.
        versions = installed() | {"python": sys.version_info[:2]}
        name = hashlib.sha256(repr([scope, versions]).encode()).hexdigest()[:24]
        self._path = paths.home() / "cache" / course.rubric_version / name
        self._known = self._read()
        self._new: dict[bytes | str, Any] = {}

    def get(self, key: bytes | str, compute: Callable[[], Any]) -> Any:
        if key not in self._known:
            self._known[key] = self._new[key] = compute()
        return self._known[key]

    def save(self) -> None:
        if self._new:
            with contextlib.suppress(OSError):  # Without a cache we are slower, never wrong.
                write_atomically(self._path, msgpack.packb(self._read() | self._new), mode=0o600)
            self._new.clear()

    def _read(self) -> dict[bytes | str, Any]:
        try:
            return dict(msgpack.unpackb(self._path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}
