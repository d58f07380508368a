"""The notebook in a real kernel: on Colab's pairing of Python and IPython, and on ours.

Colab itself is not here. A stand-in takes the place of its `drive.mount`.
"""

import json
import os
import re
import sys
import textwrap

import nbformat
import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

from autograder.intake.submissions import read_upload
from tests.support.bundled import COURSE
from tests.support.other_pythons import python_of
from tests.support.student import write_files

pytestmark = pytest.mark.slow

START = "import course_tools as tools\ntools.start()\ntools.start()"
EDITING = {
    "write": "%%writefile mine.py\ndef answer():\n    return 1",
    "first": "import mine\nfrom mine import answer\nprint(mine.answer())",
    "edit": "%%writefile mine.py\ndef answer():\n    return 2",
    "second": "print(mine.answer(), answer())",
    "break": "%%writefile mine.py\ndef answer():\n    return 3 +",
    "broken": "print(mine.answer())",
    "broken again": "print(mine.answer())",
    "other work": "print(4)",
    "fix": "%%writefile mine.py\ndef answer():\n    return 5",
    "fixed": "print(mine.answer(), answer())",
    "unwritten": "def later():\n    raise NotImplementedError\nlater()",
}


def run_cells(python, folder, sources):
    """What each cell shows."""
    command = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"argv": command, "display_name": "", "language": "python"}
    spec["env"] = {"PATH": f"{os.path.dirname(python)}{os.pathsep}{os.environ['PATH']}"}  # noqa: PTH120
    spec["env"] |= {"IPYTHONDIR": str(folder / "ipython"), "OMP_NUM_THREADS": "1"}
    write_files(folder, {"kernels/student/kernel.json": json.dumps(spec)})
    specs = KernelSpecManager(kernel_dirs=[str(folder / "kernels")])
    kernel = KernelManager(kernel_name="student", kernel_spec_manager=specs)
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
    client = NotebookClient(notebook, kernel, allow_errors=True, timeout=600, startup_timeout=300)
    client.execute(cwd=str(folder), cleanup_kc=True)
    return [
        "".join(out.get("text") or "\n".join(out.get("traceback", [])) for out in cell.outputs)
        for cell in notebook.cells
    ], [out for cell in notebook.cells for out in cell.outputs if out.output_type == "error"]


def check_editing(outputs):
    shown = dict(zip(EDITING, outputs, strict=True))
    assert (shown["first"], shown["second"], shown["fixed"]) == ("1\n", "2 2\n", "5 5\n")
    for cell in ("broken", "broken again"):
        assert "Not ready yet: mine.py does not load" in shown[cell]
        assert "SyntaxError" in shown[cell]
        assert "2\n" not in shown[cell].replace("line 2\n", "")
    assert "4\n" in shown["other work"]
    assert "write later in this notebook" in shown["unwritten"]


def test_a_module_that_no_longer_loads_never_answers_with_its_old_code(tmp_path, unsolved):
    outputs, _ = run_cells(
        sys.executable, write_files(tmp_path, unsolved), [START, *EDITING.values()]
    )
    check_editing(outputs[1:])


def test_the_handouts_route_works_on_python_3_12_with_ipython_7(
    other_pythons, tmp_path, solved, judge
):
    folder = write_files(tmp_path / "drive/MyDrive/FOLDER", solved)
    write_files(tmp_path, {"google/colab/drive.py": "def mount(place):\n    pass\n"})
    route = solved["README.md"].decode().partition("Google Colab")[2]
    set_up = textwrap.dedent(re.search(r"```\w*\n(.*?) *```", route, re.DOTALL)[1])
    # That environment has ruff already, and no pip.
    set_up = re.sub("%pip install .*ruff", "import ruff", set_up).replace("/content", str(tmp_path))
    cells = json.loads(solved["sentiment.ipynb"])["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    assert "`!python submit.py`" in route
    versions = "import sys, IPython\nprint(sys.version_info[:2], IPython.version_info[:2])"

    sources = [versions, set_up, *code, "!python submit.py", *EDITING.values()]
    outputs, errors = run_cells(python_of("colab"), tmp_path, sources)
    assert outputs[0] == "(3, 12) (7, 34)\n"
    assert [error.ename for error in errors] == ["NotReady"] * 3, errors
    assert "Every public test passes." in outputs[-len(EDITING) - 1]
    check_editing(outputs[-len(EDITING) :])
    result = judge.grade(read_upload(COURSE, folder / "submission.zip"), "student01")
    assert (result.score, result.holds) == (94, [])
