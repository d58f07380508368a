"""Many self-checks at the price of one start-up: a process loads the libraries, then forks."""

import importlib
import json
import os
import runpy
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

LIBRARIES = ("pandas", "scipy.sparse", "nltk", "sklearn.neighbors", "sklearn.feature_extraction")


@contextmanager
def self_checker():
    """Gives a function that checks a folder, zips it as submit.py does, and returns the progress."""
    variables = {k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "PYTEST_"))}
    variables |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OMP_NUM_THREADS": "1"}
    variables["OPENBLAS_NUM_THREADS"] = "1"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-P", __file__], env=variables, **pipes) as server:

        def check(folder):
            (folder.parent / "progress.json").unlink(missing_ok=True)
            print(folder, file=server.stdin, flush=True)
            server.stdout.readline()
            output = (folder.parent / "output.txt").read_text()
            assert (folder.parent / "progress.json").exists(), output
            return json.loads((folder.parent / "progress.json").read_bytes()), output

        yield check


def _check(folder):
    signal.alarm(300)
    os.chdir(folder)
    output = os.open(folder.parent / "output.txt", os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.environ["SELF_CHECK_REPORT"] = str(folder.parent / "progress.json")
    sys.modules["autograder"] = None  # Students do not have it.
    sys.path.insert(0, str(folder))
    submit = runpy.run_path(str(folder / "submit.py"))
    submit["write_zip"](submit["pack"](folder, submit["read_facts"](folder)["layout"]))
    importlib.import_module("pytest").main(["--assert=plain", "-p", "no:cacheprovider"])
    sys.stdout.flush()


if __name__ == "__main__":
    for library in (*LIBRARIES, "pytest"):
        importlib.import_module(library)
    for line in sys.stdin:
        if not (child := os.fork()):
            try:
                _check(Path(line.strip()))
            except BaseException:
                sys.excepthook(*sys.exc_info())
            os._exit(0)
        os.waitpid(child, 0)
        print(flush=True)
