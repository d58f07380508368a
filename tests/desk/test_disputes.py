"""Settling and disputes, with a real batch, the real judge and confined workers."""

import psutil
import pytest
from playwright.sync_api import expect

from autograder import paths
from autograder.cli import main
from autograder.storage import write_atomically
from tests.support.desk import follow, wait_for_job
from tests.support.edits import REFERENCE

pytestmark = pytest.mark.slow
WRONG = b"""

def recall(y_true, y_pred, positive=1):
    print("graded by", __import__("os").getpid())
    return precision(y_true, y_pred, positive)
"""


@pytest.mark.full
def test_an_upload_is_settled_regraded_replayed_and_settled_again(tmp_path, course_file, visit):
    right = REFERENCE.files["metrics.py"]
    for folder, metrics in (("one", right + WRONG), ("two", right)):
        write_atomically(tmp_path / "uploads/student01" / folder / "metrics.py", metrics)
    out = tmp_path / "out"
    options = ["--out", out, "--data", paths.PRACTICE_CORPUS, "--course", course_file]
    assert main(["batch", *map(str, [tmp_path / "uploads", *options])]) == 0
    page = visit(out)
    follow(page.locator("#decisions"), "Compare the files")
    expect(page.locator(".marked", has_text="return precision")).to_have_count(1)
    page.get_by_label("one/metrics.py").check()
    follow(page, "Grade the chosen files")
    wait_for_job(page)

    failure = page.locator("article", has=page.get_by_role("link", name="recall"))
    expect(failure).to_contain_text("Rule M")
    expect(failure.locator(".listing").first).to_contain_text("return precision(y_true")
    follow(failure, "Show the hidden input")
    wait_for_job(page)
    expect(page.locator("article").first).to_contain_text("Hidden input")
    graded_by = page.locator("pre", has_text="graded by").first.inner_text().split()[2]
    assert int(graded_by) != psutil.Process().pid

    page.goto("/students/student01/settle")
    page.get_by_label("Files, or a zip").set_input_files(
        tmp_path / "uploads/student01/two/metrics.py"
    )
    follow(page, "Add and grade")
    wait_for_job(page)
    expect(failure).to_have_count(0)
    expect(page.locator("#history")).to_contain_text("use one/metrics.py")
    expect(page.locator("#attempts")).to_contain_text("2. Added by staff")
    follow(page.locator("#versions"), "What changed")
    expect(page.locator(".removed", has_text="return precision")).to_have_count(1)
    expect(page.locator("tbody")).to_contain_text("recall")
