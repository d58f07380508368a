"""The real command on the generated class: interrupted, killed, and then run to its end."""

import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

import psutil
import pytest

from autograder import paths, read_result
from autograder.cli import main
from autograder.intake.submissions import read_upload
from demo.sample_class import write_sample_class
from tests.support.bundled import COURSE

pytestmark = pytest.mark.slow

CLASS_SIZE = 12


def finished(out):
    """Those who have a grading."""
    if not (out / "class.db").exists():
        return set()
    with closing(sqlite3.connect(out / "class.db", timeout=60)) as database:
        return set(database.execute("SELECT student, subject FROM rows WHERE kind = 'grading'"))


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def stop_after_a_result(command, out, how):
    """The exit status, the error output, and the descendants that outlived it."""
    before = len(finished(out))
    # A shell has its background jobs, and so their children, ignore Ctrl-C.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=heed
    ) as batch:
        while len(finished(out)) == before:
            assert batch.poll() is None, batch.stderr.read()
            time.sleep(0.05)
        descendants = psutil.Process(batch.pid).children(recursive=True)
        batch.send_signal(how)
        errors = batch.communicate(timeout=120)[1].decode()
    for _ in range(600):
        if not any(map(is_running, descendants)):
            break
        time.sleep(0.05)
    assert descendants
    return batch.returncode, errors, list(filter(is_running, descendants))


@pytest.mark.full
def test_a_class_is_graded_as_expected_despite_interruptions(
    tmp_path, practice, course_file, judge
):
    sample, out = write_sample_class(tmp_path, CLASS_SIZE, COURSE), tmp_path / "out"
    command = [sys.executable, "-m", "autograder", "batch", sample.download, "--out", out]
    command += ["--data", paths.PRACTICE_CORPUS, "--course", course_file, "--jobs"]

    status, errors, orphans = stop_after_a_result([*command, "1"], out, signal.SIGINT)
    assert (status, errors, orphans) == (130, "autograder: interrupted\n", [])
    assert stop_after_a_result([*command, "1"], out, signal.SIGKILL)[2] == []
    kept = finished(out)
    last = subprocess.run([*command, "2"], capture_output=True, text=True, check=False)

    assert (last.returncode, last.stderr) == (0, "")
    assert f"{len(kept)} unchanged" in last.stdout and "practice corpus" in last.stdout
    assert kept <= finished(out) and len(finished(out)) == CLASS_SIZE
    results = {
        student.id: read_result(out / "students" / student.id / "result.json")
        for student in sample.students
    }
    assert {s.kind.name: results[s.id].score for s in sample.students} == {
        s.kind.name: s.expected_score for s in sample.students
    }
    hashes = [result.submission_hash for result in results.values() if result.status == "graded"]
    assert len(set(hashes)) == len(hashes)
    mistaken = sample.students[5].id
    alone = judge.grade(read_upload(COURSE, out / "sources" / mistaken), mistaken)
    assert alone.checks == results[mistaken].checks


@pytest.mark.parametrize("jobs", ["0", "-1", "many"])
def test_jobs_must_be_a_count(jobs):
    with pytest.raises(SystemExit, match="2"):
        main(["batch", "class", "--data", "data", "--out", "out", "--jobs", jobs])
