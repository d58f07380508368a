"""A solved release, handed in from the oldest and from the newest versions that are allowed."""

import os
import subprocess

import pytest

from autograder.common import versions as record
from autograder.intake.submissions import read_upload
from autograder.judge.versions import building
from tests.support.bundled import COURSE, solved_files, student_files
from tests.support.other_pythons import python_of
from tests.support.student import write_files


@pytest.mark.parametrize("end", ["oldest", "newest"])
def test_the_self_check_passes_and_records_the_versions(end, tmp_path, other_pythons):
    files = student_files() | solved_files()
    run = subprocess.run(
        [python_of(end), "submit.py"],
        cwd=write_files(tmp_path, files),
        env={"PATH": os.environ["PATH"], "HOME": str(tmp_path), "OMP_NUM_THREADS": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert run.returncode == 0 and "Every public test passes" in run.stdout, run.stdout + run.stderr

    claim = record.read(read_upload(COURSE, tmp_path / "submission.zip").files)
    assert record.in_words(claim.versions) == record.in_words(building.versions_in(python_of(end)))
