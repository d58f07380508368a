"""Seeing the class, changing points and finishing, on made-up results."""

import csv
import zipfile
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from autograder import open_class
from autograder.classroom.store import records
from autograder.results import UNTRIED_VERSIONS, Hold
from autograder.storage import save_json, write_atomically
from tests.support.bundled import FOLDERS
from tests.support.desk import follow, press, type_in, wait_for_job
from tests.support.disguises import DISGUISES, code_of, disguised
from tests.support.graded_class import LATE, GradedClass, faulted, graded, student

pytestmark = pytest.mark.slow
EXPORT = "ID,Name,HW 1\n101,student01,\n102,student02,\n103,student03,\n999,Renamed 04,\n"


def keep_code(room, who, code):
    for name, text in code.items():
        write_atomically(records.sources_folder(room.out, who) / name, text)


def listed(page):
    return page.locator("#students tbody a").all_inner_texts()


def moves(page):
    return [row.split("\t")[:3] for row in page.locator("tbody tr").all_inner_texts()]


def test_the_class_puts_decisions_first_and_can_be_searched_sorted_and_opened_by_cause(room, visit):
    room.regrade([(student(5, name="Élève 05"), faulted())])
    keep_code(
        room, "student02", {"knn.py": "import os\n\ndef majority_vote(rows):\n    return 7\n"}
    )
    page = visit(room.out)
    assert page.locator("h2").first.inner_text() == "Needs a decision"
    expect(page.locator("#decisions")).to_contain_text("The worker did not start.")
    follow(page.locator("thead"), "Points")
    assert listed(page)[:2] == ["Élève 05", "student02"]
    follow(page.locator("thead"), "Points")
    assert listed(page)[-2:] == ["student02", "Élève 05"]
    page.keyboard.type("/ELEVE")
    press(page, "Enter")
    assert listed(page) == ["Élève 05"]
    follow(page.locator("#causes"), "majority_vote")
    expect(page.locator("article h3")).to_contain_text("student02")
    assert page.locator(".listing div").all_inner_texts() == [
        "def majority_vote(rows):",
        "    return 7",
    ]


def test_a_running_batch_shows_its_progress(room, visit):
    progress = room.out / records.PROGRESS_NAME
    with records.exclusive_use(room.out):
        save_json(progress, records.Progress(done=1, total=4))
        page = visit(room.out)
        expect(page.locator("#live")).to_contain_text("1 of 4")
        save_json(progress, records.Progress(done=3, total=4))
        expect(page.locator("#live")).to_contain_text("3 of 4")
        progress.unlink()
    expect(page.locator("#live")).to_have_count(0)


def test_an_override_is_previewed_confirmed_and_undone(room, visit):
    page = visit(room.out)
    follow(page.locator("#students"), "student02")
    form = page.locator("#override")
    form.get_by_label("What").select_option("function majority_vote")
    form.get_by_label("Points").fill("30")
    form.get_by_label("Reason").fill("The rule was unclear")
    follow(form, "Set the points")
    assert moves(page) == [["student02", "74", "84"]]
    assert "unclear" not in room.run("history")
    press(page, "Enter")
    expect(page.locator("#total")).to_have_text("84 / 100")
    expect(page.locator("#steps")).to_contain_text("Overrides+10")
    expect(page.locator("#history")).to_contain_text("TA 1")
    follow(page.locator("#history"), "Undo")
    assert moves(page) == [["student02", "84", "74"]]
    press(page, "Enter")
    expect(page.locator("#total")).to_have_text("74 / 100")


def test_a_waiver_for_everyone_is_shown_again_if_the_class_moved_meanwhile(room, visit):
    page = visit(room.out)
    follow(page.locator("#causes"), "majority_vote")
    follow(page, "Waive majority_vote for everyone")
    page.locator("#override").get_by_label("Reason").fill("Our mistake")
    follow(page, "Waive")
    assert moves(page) == [["student02", "74", "94"]]
    room.regrade([(student(4), graded(0))])
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was stored")
    assert moves(page) == [["student02", "74", "94"], ["student04", "54", "94"]]
    press(page, "Enter")
    expect(page.get_by_role("status")).to_contain_text("Totals that moved: 2")
    follow(page, "Remove")
    assert moves(page) == [["student02", "94", "74"], ["student04", "94", "54"]]


def test_an_extension_a_cleared_hold_and_extra_credit_make_a_final_total(tmp_path, visit):
    late = student(1, submitted_at=datetime(2026, 3, 9, 12, tzinfo=UTC))
    held = graded(holds=[Hold(cause="version", message="Made with another NumPy.")])
    page = visit(GradedClass(tmp_path, [(late, held)], LATE).out)
    follow(page.locator("#decisions"), "student01")
    expect(page.locator("#total")).to_have_text("74 / 100")
    for form, *typed in (("#extend", "2"), ("#hold", "Ran it"), ("#extra", "1.5", "A typo")):
        page.locator(f"{form} input:visible").first.focus()
        type_in(page, *typed)
        press(page, "Enter")
    expect(page.locator("#total + span")).to_have_text("Final")
    expect(page.locator("#total")).to_have_text("95.5 / 100")


def test_finishing_names_what_blocks_and_gives_the_gradebook_and_the_feedback(room, visit):
    room.run("marks", room.type_marks({"student01": {"mark": "2"}, "student02": {"mark": "1"}}))
    export, page = room.write("export.csv", EXPORT), visit(room.out)

    def fill_gradebook(column="HW 1"):
        page.goto("/finish")
        page.get_by_label("The platform's export").set_input_files(export)
        page.get_by_label("Column").fill(column)
        page.get_by_label("Out of").fill("100")
        follow(page, "Fill the gradebook")

    def downloaded(name):
        with page.expect_download() as download:
            page.get_by_role("link", name=f"Download {name}").click()
        return download.value.path()

    def grades():
        with downloaded("upload").open(newline="") as file:
            return [row["HW 1"] and float(row["HW 1"]) for row in csv.DictReader(file)]

    fill_gradebook("HW 7")
    expect(page.get_by_role("alert")).to_contain_text("HW 7")
    fill_gradebook()
    assert grades() == [96, 75, "", ""]
    earlier = page.get_by_role("link", name="Download").get_attribute("href")
    page.goto("/finish")
    expect(page.locator("#blockers")).to_contain_text("Written answers to mark 1")
    follow(page.locator("#blockers"), "Match")
    page.get_by_label("On the roster").select_option("999")
    follow(page.locator("form.card"), "Match")
    press(page, "Enter")
    room.run("marks", room.type_marks({"student03": {"mark": "0"}}))
    assert page.goto(earlier).status == 409
    fill_gradebook()
    assert grades() == [96, 75, 94, 94]
    page.goto("/finish")
    expect(page.locator("#blockers")).to_contain_text("Nothing blocks the grades.")
    follow(page, "Make the feedback")
    assert len(zipfile.ZipFile(downloaded("feedback.zip")).namelist()) == 4


def test_a_disguised_copy_is_shown_beside_its_source_and_no_grade_moves(room, visit):
    folder = FOLDERS.alternatives
    works = [code_of(folder / name) for name in ("plain_loops", "float32", "pandas_everywhere")]
    for number, code in enumerate([*works, disguised(works[1], DISGUISES["renamed"])], 1):
        keep_code(room, f"student{number:02}", code)
    before, page = room.grades("score"), visit(room.out)
    follow(page, "Similar")
    follow(page, "Compare the class")
    wait_for_job(page)
    expect(page.locator("tbody tr", has_text="stands out")).to_have_count(1)
    follow(page.locator("tbody tr").first, "student02 and student04")
    left, right = (page.locator(".halves section").nth(side) for side in (0, 1))
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert "value_" in "".join(right.locator(".marked").all_inner_texts())
    assert "student02 and student04 (stands out)" in room.run("similar")
    room.regrade([(student(4), graded(answer=" "))])
    assert page.reload().status == 409 and room.grades("score") == before


def test_a_missing_environment_is_answered_once_for_the_class(visit, tmp_path):
    held = graded(30, holds=[Hold(cause=UNTRIED_VERSIONS, message="Not tried.", parts=("knn",))])
    room = GradedClass(tmp_path, [(student(1), held), (student(2), held)])
    page = visit(room.out)
    page.get_by_label("Why the points may stand").fill("Everyone used the lab")
    follow(page, "Accept the points for everyone")
    follow(page, "Confirm")
    assert [standing.final for standing in open_class(room.out)] == [84, 84]
