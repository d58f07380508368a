import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

from autograder import paths

WORKFLOW = yaml.safe_load((paths.STUDENT_TOOLS / ".github/workflows/tests.yml").read_text())


def test_the_test_step_fails_honestly_and_mutes_workflow_commands(tmp_path):
    (tmp_path / "pytest.py").write_text("print('::error::forged'); raise SystemExit(1)")
    script = WORKFLOW["jobs"]["progress"]["steps"][-1]["run"]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    run = subprocess.run(
        ["bash", "-e", "-c", script], cwd=tmp_path, env={"PATH": path}, capture_output=True
    )
    assert run.returncode == 1
    assert re.fullmatch(rb"::stop-commands::(\w{32})\n::error::forged\n::\1::\n", run.stdout)
