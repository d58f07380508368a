"""What the course's own code may do with a path or a command, in a fork where students chose it.

A lent `load(path)` would otherwise read any file for them, and so would a test that opens the path
that their code returned. This is no sandbox: it guards trusted code against its arguments.
"""

import os
import sys
import sysconfig
from collections.abc import Collection
from pathlib import Path
from typing import Any

from autograder import paths

# With one of these, an argument could name any object in the process. Such code is never lent.
REFLECTIVE = frozenset(
    {"eval", "exec", "getattr", "format", "format_map", "attrgetter", "methodcaller", "query"}
    | {"import_module", "pickle", "Formatter"}
)
_ON_PATHS = frozenset(
    {"open", "sqlite3.connect"}
    | {
        f"os.{name}"
        for name in ("listdir", "scandir", "mkdir", "remove", "rmdir", "rename", "chmod")
    }
    | {f"os.{name}" for name in ("truncate", "link", "symlink")}
)
_NEVER = frozenset({"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "socket.connect"})
_TRUSTED_CALLERS = ("importlib", "_pytest", "autograder")
_LIBRARY_FILES = (*{sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")}, "<")
_WRITING = os.O_WRONLY | os.O_RDWR


def guard(own: Path | None, readable: Collection[Path] = ()) -> None:
    """For the rest of this process. It may use its `own` folder, and read data in the others."""
    libraries = [Path(place).resolve() for place in (*_LIBRARY_FILES[:-1], "/usr/share")]

    def is_allowed(name: Any, is_reading: bool) -> bool:
        if not isinstance(name, str | bytes | os.PathLike):
            return True
        path = Path(os.fsdecode(name)).resolve()
        if (own and path.is_relative_to(own)) or path == Path(os.devnull):
            return True
        if any(map(path.is_relative_to, readable)):
            return is_reading and path.suffix not in (".py", ".pyc")
        is_ours = path.is_relative_to(paths.PACKAGE) or path.is_relative_to(paths.SOLUTIONS)
        return is_reading and not is_ours and any(map(path.is_relative_to, libraries))

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if (event in _ON_PATHS or event in _NEVER) and _is_the_courses_doing():
            is_reading = event == "open" and not arguments[2] & _WRITING
            names = arguments[: 2 if event in ("os.rename", "os.link", "os.symlink") else 1]
            if event in _NEVER or not all(is_allowed(name, is_reading) for name in names):
                raise PermissionError(f"grading allows no {event} of {arguments[0]}")

    sys.addaudithook(check)


def _is_the_courses_doing() -> bool:
    """By the nearest frame that is no library's. Loading a module depends on no argument."""
    frame: Any = sys._getframe(2)
    while frame:
        module = str(dict.get(frame.f_globals, "__name__"))
        if module.partition(".")[0] in _TRUSTED_CALLERS:
            return False
        if not frame.f_code.co_filename.startswith(_LIBRARY_FILES):
            return not (module.startswith("course_") and frame.f_code.co_name == "<module>")
        frame = frame.f_back
    return False
