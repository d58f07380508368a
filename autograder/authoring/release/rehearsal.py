"""Running the course's own solved notebook from top to bottom, in a copy of the release.

It runs in IPython with no Jupyter around it, since the grader does not depend on Jupyter.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

TIMEOUT_SECONDS = 3600


def faults_of_notebook(files: Mapping[str, bytes], notebook: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        settings = {"MPLBACKEND": "agg", "IPYTHONDIR": f"{folder}/.ipython", "PYTHONUTF8": "1"}
        try:
            run = subprocess.run(
                [sys.executable, "-P", __file__, notebook],
                cwd=folder,
                env=os.environ | settings,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                timeout=TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return [f"It was still running after {TIMEOUT_SECONDS // 60} minutes."]
    last_words = run.stderr.splitlines()[-1:] or [f"Python ended with status {run.returncode}."]
    return last_words if run.returncode else []


def _run_cells(notebook: str) -> None:
    from IPython.core.interactiveshell import InteractiveShell

    sys.path.insert(0, str(Path.cwd()))
    shell = InteractiveShell.instance()
    # There is no window to show a picture in.
    shell.enable_gui = lambda gui=None: None  # type: ignore[method-assign]
    for cell in json.loads(Path(notebook).read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            run = shell.run_cell("".join(cell["source"]), store_history=True)
            if error := run.error_before_exec or run.error_in_exec:
                sys.exit(
                    f"\nCell {cell['id']}: {type(error).__name__}: {' '.join(str(error).split())}"
                )


if __name__ == "__main__":
    _run_cells(sys.argv[1])
