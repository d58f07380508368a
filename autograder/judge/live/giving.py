"""What student code may do with the objects that a test passes to it, such as a callback.

Whatever it can reach from one, it can read. So most get only their calls and their items passed on.
"""

import io
import pickle
import sys
import types
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any
from unittest import TestCase, mock

from autograder.sandbox.objects.files import Files
from autograder.sandbox.objects.peer import Peer

_NEVER = (types.ModuleType, types.FrameType, types.CodeType, types.TracebackType, TestCase)
_OURS = ("autograder", "_pytest", "pytest")


class Giver(Peer):
    """The judge's end, as far as it answers. The course's own classes are defined in `folders`."""

    def __init__(
        self, transport: Callable[[bytes], bytes], files: Files, folders: Collection[Path]
    ) -> None:
        super().__init__(transport, files)
        self._folders = folders

    def pack_object(self, value: Any) -> list[Any]:
        kind = value if isinstance(value, type) else type(value)
        if issubclass(kind, _NEVER) or any(_package_of(base) in _OURS for base in kind.__mro__):
            raise TypeError(f"a {kind.__name__} cannot be given to students' code")
        is_code = callable(value) and kind is not value
        if (
            is_code
            or kind is object
            or isinstance(value, Iterator | BaseException)
            or self._has_methods(kind)
        ):
            return super().pack_object(value)
        return ["whole", pickle.dumps(value)]

    def hash_of(self, value: Any) -> int | None:
        """The same in each run, so that two runs can be compared."""
        is_by_identity = type(value).__hash__ is object.__hash__ or callable(value)
        return self._numbers[id(value)] if is_by_identity else super().hash_of(value)

    def perform(self, action: str, /, *args: Any, **kwargs: Any) -> Any:
        target = args[0]
        if self.own(self._numbers.get(id(target), -1)) is not target:
            raise TypeError("the test did not pass that")
        if action in ("getattr", "setattr", "delattr") and not self._may_reach(target, args[1]):
            raise AttributeError(args[1])
        return super().perform(action, *args, **kwargs)

    def own(self, number: int) -> Any:
        """A class that was only described may be used if it is the course's. A file's may not."""
        kind = self.described.get(number)
        return self._own.get(number, kind if kind and self._is_the_courses(kind) else object())

    def _may_reach(self, target: Any, name: Any) -> bool:
        if type(name) is not str or name.startswith("_"):
            kind = type(target)
            is_open = kind is types.SimpleNamespace or self._is_the_courses(kind)
            return name in ("__name__", "__qualname__", "__doc__") or (
                name == "__dict__" and is_open
            )
        if isinstance(target, mock.NonCallableMock):  # `configure_mock` follows any dotted name.
            return not hasattr(mock.MagicMock, name)
        return self._has_methods(target if isinstance(target, type) else type(target))

    def _has_methods(self, kind: type) -> bool:
        if issubclass(kind, io.IOBase | mock.NonCallableMock | types.SimpleNamespace):
            return True
        return self._is_the_courses(kind)

    def _is_the_courses(self, kind: type) -> bool:
        module = sys.modules.get(kind.__module__)
        if module is None or kind.__module__ == "__main__":  # The reference's, or a notebook's.
            return True
        file = Path(getattr(module, "__file__", None) or "/")
        return any(map(file.is_relative_to, self._folders))


def _package_of(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]
