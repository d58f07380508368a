"""An autograder for assignments of Python modules and a notebook.

The names in `__all__` are the documented API. Each is imported when it is first used, so that
commands and workers which need none of them start quickly.
"""

import pkgutil
from typing import Any

_HOMES = {
    "grade": "autograder.api",
    "open_class": "autograder.api",
    "read_result": "autograder.api",
    "Result": "autograder.results",
    "SetupError": "autograder.errors",
    "points": "autograder.judge.cases.recording",
    "Plugin": "autograder.judge.plugins",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'autograder' has no attribute {name!r}")
    return pkgutil.resolve_name(f"{_HOMES[name]}:{name}")
