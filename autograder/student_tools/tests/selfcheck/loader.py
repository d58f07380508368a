"""Loads a copy of what `submit.py` would hand in, with the grader's own loader."""

import builtins
import contextlib
import sys
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import pytest

from autograder.common.loader import Loader
from autograder.common.source import decode_source
from autograder.common.uploads.file_tree import UploadProblem
from autograder.common.uploads.packing import Packed, pack
from selfcheck import FACTS, FOLDER, LAYOUT, LIMITS
from selfcheck.guard import YOUR_BUILTINS, Run, is_importing, what_happened

notes: list[str] = []
_loaded: dict[str, ModuleType] = {}


class _TimedLoader(Loader):
    def __init__(self, folder: Path) -> None:
        super().__init__(self._note, (), lambda module: None, folder)
        self._error: BaseException | None = None

    def execute(self, code: CodeType, namespace: dict[str, Any]) -> None:
        namespace["__builtins__"] = YOUR_BUILTINS
        action = partial(exec, self._in_your_folder(code), namespace)
        if is_importing():  # Another thread would wait for ever for this one's import lock.
            return action()
        self._error = Run(action, watch_libraries=False).finish_within(LIMITS["call_seconds"]).error
        if self._error:
            raise self._error

    def _in_your_folder(self, code: CodeType) -> CodeType:
        """So that a debugger stops in the file that you edit, and not in its copy."""
        file = Path(code.co_filename).relative_to(self.folder)
        if not (FOLDER / file).is_file() or _on_disk(file) != packed().files.get(file.as_posix()):
            return code
        inner = [self._in_your_folder(c) if isinstance(c, CodeType) else c for c in code.co_consts]
        return code.replace(co_filename=str(FOLDER / file), co_consts=tuple(inner))

    def _note(self, event: str, file: str = "", line: int = 0, reason: object = "") -> None:
        if event == "skipped":
            reason = f"it {what_happened(self._error)}" if self._error else reason
            if file.endswith(".py"):
                notes.append(f"{file}, line {line} was skipped, as in grading: {reason}.")
        self._error = None


@cache
def packed() -> Packed:
    try:
        return pack(FOLDER, LAYOUT)
    except UploadProblem as problem:
        pytest.exit(f"The grader would refuse this folder. {problem}")


@contextlib.contextmanager
def as_handed_in() -> Iterator[Path]:
    """A folder with the files that your code finds in grading, and no others."""
    global _loader
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        given = {file: _on_disk(file) for file in FACTS["data_files"] if (FOLDER / file).is_file()}
        for file, content in (given | packed().files).items():
            Path(name, file).parent.mkdir(parents=True, exist_ok=True)
            Path(name, file).write_bytes(content)
        _loader = _TimedLoader(Path(name))
        _loader.install()
        yield Path(name)


def load(name: str) -> ModuleType:
    if name not in _loaded:
        file = f"{name}.py"
        module = _loaded[name] = sys.modules[name] = ModuleType(name)
        module.__file__ = str(_loader.folder / file)
        _loader.run(decode_source(packed().files.get(file, b"")), file, module)
    return _loaded[name]


def load_source(source: str, name: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    run(source, name, module)
    return module


def run(source: str, name: str, module: ModuleType) -> None:
    _loader.run(source, name, module)


@cache
def _on_disk(file: Path) -> bytes:
    return (FOLDER / file).read_bytes()


def _import(name: str, *arguments: Any, **options: Any) -> ModuleType:
    if f"{name}.py" in packed().files and name not in sys.modules:
        load(name)
    module = builtins.__import__(name, *arguments, **options)
    library = name.partition(".")[0]
    is_installed = "-packages" in str(getattr(module, "__file__", ""))
    if is_installed and library not in FACTS["libraries"]:
        rule = f" (rule {FACTS['library_rule']})" if FACTS["library_rule"] else ""
        raise ImportError(f"grading does not offer {library}{rule}")
    return module


def _input(prompt: object = "") -> str:
    raise EOFError("nobody answers input() during grading")


YOUR_BUILTINS.update(vars(builtins), __import__=_import, input=_input)
