"""A student's folder, and commands run in it as the student would run them."""

import os
import re
import subprocess
import sys


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def python_in(folder, *arguments, **variables):
    """Standard input is held open, so an unanswered input() would hang."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "PYTEST_"))}
    quick = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OMP_NUM_THREADS": "1"}
    reader, writer = os.pipe()
    try:
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=folder,
            env={**inherited, **quick, **variables},
            stdin=reader,
            capture_output=True,
            text=True,
            timeout=300,
        )
    finally:
        os.close(reader)
        os.close(writer)


def statuses(output):
    """The progress table, as {exercise: status}."""
    table = output.rpartition("= progress =")[2].partition("\nProgress:")[0]
    return dict(re.findall(r"^.{15}(\S.*?) +(done|failing|not started)\b", table, re.MULTILINE))
