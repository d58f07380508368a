"""Loads a file of yours one top-level statement at a time, skipping any that fail or wait."""

import __future__

import ast
import builtins
import sys
from functools import partial
from types import ModuleType
from typing import Any

from selfcheck import FOLDER
from selfcheck.guard import SMALL_SECONDS, Run, what_happened

LIBRARIES = {"numpy", "scipy", "pandas", "nltk", "sklearn", "matplotlib", "tqdm", "IPython"}

notes: list[str] = []
_loaded: dict[str, ModuleType] = {}

sys.path.append(str(FOLDER))  # For helpers that you keep in a folder.


def load(name: str) -> ModuleType:
    if name in _loaded:
        return _loaded[name]
    path = FOLDER / f"{name}.py"
    source = path.read_bytes()
    compile(source, path, "exec")  # A syntax error is raised before anything runs.
    module = _loaded[name] = sys.modules[name] = ModuleType(name)
    vars(module).update(fresh_names(), __file__=str(path))
    for statement in ast.parse(source).body:
        code = compile(
            ast.Module([statement], []), path, "exec", __future__.annotations.compiler_flag
        )
        run = Run(partial(exec, code, vars(module)), watch_libraries=False)
        if error := run.finish_within(SMALL_SECONDS).error:
            notes.append(
                f"{path.name}, line {statement.lineno} {what_happened(error)}. "
                "It was skipped, as it will be in grading."
            )
    return module


def fresh_names() -> dict[str, Any]:
    return {"__builtins__": {**vars(builtins), "__import__": _import, "input": _input}}


def _import(name: str, *arguments: Any, **options: Any) -> ModuleType:
    if (FOLDER / f"{name}.py").is_file() and name not in sys.modules:
        load(name)
    module = builtins.__import__(name, *arguments, **options)
    library = name.partition(".")[0]
    if library not in LIBRARIES and "-packages" in str(getattr(module, "__file__", "")):
        raise ImportError(f"grading does not offer {library} (rule G5)")
    return module


def _input(prompt: object = "") -> str:
    raise EOFError("nobody answers input() during grading")
