"""`autograder grade` shares its libraries with the workers, and nothing else."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from autograder import paths
from tests.support.bundled import FOLDERS
from tests.support.student import write_files

WAITING = "import time\nopen('started', 'w').close()\ntime.sleep(120)\n"


def held_by(process, secrets):
    """Those that are anywhere in its memory, freed or not."""
    maps, found = Path(f"/proc/{process.pid}/maps").read_text(), set()
    with Path(f"/proc/{process.pid}/mem").open("rb", buffering=0) as memory:
        for span in re.findall(r"(?m)^(\w+)-(\w+) rw", maps):
            start, end = (int(address, 16) for address in span)
            with suppress(OSError):
                region = os.pread(memory.fileno(), end - start, start)
                found |= {secret for secret in secrets if secret.encode() in region}
    return found


def files_of(process):
    return [str(link.readlink()) for link in Path(f"/proc/{process.pid}/fd").iterdir()]


def waiting_worker(judge):
    while judge.poll() is None:
        for process in judge.children(recursive=True):
            with suppress(psutil.Error):
                if Path(f"/proc/{process.pid}/cwd/started").exists():
                    return process
        time.sleep(0.05)
    pytest.fail("No worker ran the student's code.")


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="only root may read a worker's memory")
def test_no_worker_ever_held_a_secret_of_the_judge_that_it_was_forked_from(tmp_path, practice):
    seed, token = "a-seed-for-this-test-alone-51c7", "a-token-in-a-variable-90de"
    solution, check = "_distance_rows", "test_neighbors_among_many_rows"
    assert solution in (FOLDERS.reference / "knn.py").read_text()
    secrets = {seed, token, solution, check, max(practice.dev["sentence"], key=len)}
    course = f'seed = "{seed}"\nenvironments = []\n[limits]\nidle_seconds = 120\n'
    write_files(tmp_path, {"course.toml": course, "work/vectorization.py": WAITING})
    command = [sys.executable, "-m", "autograder", "grade", "work", "--out", "out"]
    command += ["--data", paths.PRACTICE_CORPUS]
    variables = os.environ | {"CANVAS_TOKEN": token}
    with psutil.Popen(command, cwd=tmp_path, env=variables, stdout=subprocess.DEVNULL) as judge:
        try:
            worker = waiting_worker(judge)
            origin = worker.parent().parent()
            assert origin.cmdline() == judge.cmdline(), "It was not forked from the judge."
            assert held_by(judge, secrets) == secrets
            assert held_by(worker, secrets) == held_by(origin, secrets) == set()
            assert all(kind.startswith(("/dev/null", "socket:")) for kind in files_of(worker))
        finally:
            judge.kill()
    assert not psutil.wait_procs([origin], timeout=60)[1] or origin.status() == "zombie"
