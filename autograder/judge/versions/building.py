"""Making a Python with its own libraries, by uv. Where uv has no such Python, micromamba may."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from autograder.common import versions
from autograder.errors import SetupError

# What the warm server needs besides the students' libraries.
_FOR_WORKERS = (
    "landlockpy; sys_platform == 'linux'",
    "pyseccomp; sys_platform == 'linux'",
    "msgpack",
    "psutil",
)
# A library with no wheel for this Python would be compiled, for up to an hour.
_WHEELS_ONLY = ("numpy", "scipy", "pandas", "scikit-learn", "matplotlib")
_UV = (sys.executable, "-P", "-m", "uv")
_MOST_SECONDS = 900


def versions_in(python: Path) -> dict[str, str]:
    report = "import runpy, sys; print(runpy.run_path(sys.argv[1])['of_this_machine']())"
    return json.loads(_run(python, "-I", "-c", report, versions.__file__))["versions"]


def build(
    folder: Path, version: str, requirements: Iterable[str], say: Callable[[str], None]
) -> Path:
    """Returns the new interpreter. `version` is such as 3.13, and `say` gets each step."""
    say(f"getting Python {version}")
    base = _base(version, folder)
    # A Python that uv downloads stays in the folder, where a worker's user can reach it.
    _run(*_UV, "venv", "--no-project", "--python", base, folder / "venv", home=folder / "base")
    python = folder / "venv" / "bin" / "python"
    say("installing the libraries")
    # Workers cannot save bytecode, so each would compile what it imports.
    options = ["--compile-bytecode", *(f"--only-binary={name}" for name in _WHEELS_ONLY)]
    _run(*_UV, "pip", "install", "--python", python, *options, "--", *_FOR_WORKERS, *requirements)
    return python


def _base(version: str, folder: Path) -> str:
    """The Python to build on. Given only a version, uv downloads one."""
    if version == "{}.{}".format(*sys.version_info):
        return sys.executable
    try:
        return _run(*_UV, "python", "find", "--no-project", "--system", version).strip()
    except SetupError:
        if not (micromamba := shutil.which("micromamba")):
            return version
    channel = ["--override-channels", "--channel", "conda-forge"]
    _run(micromamba, "create", "--yes", "--prefix", folder / "base", *channel, f"python={version}")
    return str(folder / "base" / "bin" / "python")


def _run(*command: str | Path, home: Path | None = None) -> str:
    """From the root folder, so that no settings file among students' work is read."""
    try:
        done = subprocess.run(
            command,
            cwd="/",
            env=os.environ | ({"UV_PYTHON_INSTALL_DIR": str(home)} if home else {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_MOST_SECONDS,
            umask=0o022,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SetupError(f"The environment cannot be made: {error}") from error
    if done.returncode:
        raise SetupError(f"The environment cannot be made:\n{done.stderr.strip()[-1500:]}")
    return done.stdout
