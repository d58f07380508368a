"""Given code: makes the notebook use your modules as they were last saved. Do not edit it."""

import contextlib
import importlib
import importlib.util
import os
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

FOLDER = Path(__file__).resolve().parent


class NotReady(Exception):
    """Something must be written or run first. Jupyter shows the message with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"Not ready yet: {self}"]


class _BrokenModule(ModuleType):
    """A module whose file no longer loads. Its old functions must not answer for the new ones."""

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("__"):
            return super().__getattribute__(name)
        raise NotReady(_faults[self.__name__])


_sources: dict[str, bytes] = {}
_faults: dict[str, str] = {}
_old_objects: dict[Any, Any] = {}


def watch(shell: Any) -> None:
    for event, action in {"pre_run_cell": _before_cell, "post_run_cell": _after_cell}.items():
        if action not in shell.events.callbacks[event]:
            shell.events.register(event, action)


def load(name: str) -> None:
    """One module that does not load must not stop the cell that imports them all."""
    if name not in sys.modules and (spec := importlib.util.find_spec(name)):
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        _reload(name, module)


def _before_cell(*_: object) -> None:
    """IPython's own %autoreload reports a file that fails once, and then uses the old module."""
    modules = _your_modules()
    stale = [n for n, (_, source) in modules.items() if _sources.setdefault(n, source) != source]
    stale += [name for name in _faults if name in modules and name not in stale]
    for name in stale:  # This grows: a module may hold the old code, or answers that it gave.
        module, _sources[name] = modules[name]
        _reload(name, module)
        uses_it = re.compile(rf"(?m)^.*\b(import|from)\b.*\b{name.partition('.')[0]}\b".encode())
        stale += [
            n for n, (_, source) in modules.items() if n not in stale and uses_it.search(source)
        ]
    for fault in _faults.values():
        print(fault, file=sys.stderr)


def _after_cell(*_: object) -> None:
    for name, (_module, source) in _your_modules().items():
        _sources.setdefault(name, source)


def _your_modules() -> dict[str, tuple[ModuleType, bytes]]:
    found = {}
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        # A library's name does not match its place, even if your environment is in this folder.
        place = f"{FOLDER}{os.sep}{name.replace('.', os.sep)}"
        if file in (f"{place}.py", f"{place}{os.sep}__init__.py") and not name.startswith(
            "course_"
        ):
            with contextlib.suppress(OSError):
                found[name] = module, Path(str(file)).read_bytes()
    return found


def _reload(name: str, module: ModuleType) -> None:
    file = Path(str(module.__file__))
    module.__class__ = ModuleType
    _faults.pop(name, None)
    # Python trusts its compiled copy after an edit that keeps the size, within the same second.
    with contextlib.suppress(OSError):
        Path(importlib.util.cache_from_source(str(file))).unlink()
    cached = {name: old for name, old in vars(module).items() if hasattr(old, "cache_clear")}
    try:
        _superreload()(module, importlib.reload, _old_objects)
        for own, old in cached.items():
            _update_cached(old, vars(module).get(own))
    except (Exception, SystemExit) as error:
        problem = "".join(traceback.format_exception_only(error)).rstrip()
        _faults[name] = f"{file.name} does not load. Fix it, save, and run this again.\n{problem}"
        module.__class__ = _BrokenModule


def _update_cached(old: Any, new: Any) -> None:
    """IPython does not look inside `functools.cache`, so a copy of the name would stay old."""
    old.cache_clear()
    if old is not new:
        for name, value in list(vars(sys.modules["__main__"]).items()):
            if value is old and new is not None:
                setattr(sys.modules["__main__"], name, new)


def _superreload() -> Callable[..., Any]:
    """IPython's reload, which also updates the functions and objects that you already hold."""
    # IPython 7, which Colab has, imports `imp`. Python 3.12 has none.
    stand_in = SimpleNamespace(reload=importlib.reload)
    sys.modules.setdefault("imp", stand_in)  # type: ignore[arg-type]
    try:
        return importlib.import_module("IPython.extensions.autoreload").superreload
    finally:
        if sys.modules["imp"] is stand_in:
            del sys.modules["imp"]
