"""Seeing the class, changing points and finishing, on made-up results."""

import csv
import re
import zipfile
from datetime import UTC, datetime

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from autograder import open_class
from autograder.results import UNTRIED_VERSIONS, Hold
from tests.support.bundled import FOLDERS
from tests.support.desk import follow, press, type_in, wait_for_job
from tests.support.disguises import DISGUISES, code_of, disguised
from tests.support.graded_class import LATE, GradedClass, faulted, graded, student

pytestmark = pytest.mark.slow
EXPORT = "ID,Name,HW 1\n101,student01,\n102,student02,\n103,student03,\n999,Renamed 04,\n"


def listed(page):
    return page.locator("#students tbody a").all_inner_texts()


def moves(page):
    return [row.split("\t")[:3] for row in page.locator("tbody tr").all_inner_texts()]


def test_the_class_puts_decisions_first_and_can_be_searched_sorted_and_opened_by_cause(room, visit):
    room.regrade([(student(5, name="Élève 05"), faulted())])
    code = {"knn.py": "import os\n\ndef majority_vote(rows):\n    return 7\n"}
    room.regrade([(student(2), graded(20, "Second."), code)])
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
    room.write("course.toml", f'seed = "another"\n{LATE}')
    with FileLock(room.out / ".lock"):
        page = visit(room.out)
        expect(page.locator("#live")).to_contain_text("0 of 4")
        room.regrade([(student(1), graded())])
        expect(page.locator("#live")).to_contain_text("1 of 4")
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
    for form, *typed in (("#extend", "2"), ("#open-hold", "Ran it"), ("#extra", "1.5", "A typo")):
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
        follow(page, "Make the grades and the feedback")

    def downloaded(name):
        with page.expect_download() as download:
            page.get_by_role("link", name=f"Download {name}").click()
        assert re.search(r"-20\d\d-\d\d-\d\d-\d{6}\.", download.value.suggested_filename)
        return download.value.path()

    def grades():
        with downloaded("upload").open(newline="") as file:
            return [row["HW 1"] and float(row["HW 1"]) for row in csv.DictReader(file)]

    fill_gradebook("HW 7")
    expect(page.get_by_role("alert")).to_contain_text("HW 7")
    fill_gradebook()
    assert grades() == [96, 75, "", ""]
    expect(page.locator("main")).to_contain_text("not known whose work it is (1): student04")
    assert "--" not in page.inner_text("main").replace(str(room.out), "")
    earlier = page.get_by_role("link", name="Download upload").get_attribute("href")
    page.goto("/finish")
    expect(page.locator("#blockers")).to_contain_text("Written answers to mark 1")
    follow(page.locator("#blockers"), "Match")
    page.get_by_label("On the roster").select_option("999")
    follow(page.locator("form.card"), "Match")
    press(page, "Enter")
    room.open().export()
    room.run("marks", room.type_marks({"student03": {"mark": "0"}}))
    assert page.goto(earlier).status == 409
    fill_gradebook()
    assert grades() == [96, 75, 94, 94]
    page.goto("/finish")
    expect(page.locator("#blockers")).to_contain_text("Nothing blocks the grades.")
    follow(page, "Make the grades and the feedback")
    assert len(zipfile.ZipFile(downloaded("feedback.zip")).namelist()) == 4


@pytest.mark.full
def test_a_disguised_copy_is_shown_beside_its_source_and_no_grade_moves(room, visit):
    folder = FOLDERS.alternatives
    works = [code_of(folder / name) for name in ("plain_loops", "float32", "pandas_everywhere")]
    for number, code in enumerate([*works, disguised(works[1], DISGUISES["renamed"])], 1):
        room.regrade([(student(number), graded(number), code)])
    before, page = room.grades("score"), visit(room.out)
    follow(page, "Similar")
    follow(page, "Compare the class")
    wait_for_job(page)
    expect(page.locator("tbody tr", has_text="stands out")).to_have_count(1)
    follow(page.locator("tbody tr").first, "student02 and student04")
    left, right = (page.locator(".halves section").nth(side) for side in (0, 1))
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    assert "value_" in "".join(right.locator(".marked").all_inner_texts())
    assert re.search(r"student02 and student04 \(.*stands out", room.run("similar"))
    assert room.grades("score") == before
    room.regrade([(student(4), graded(answer=" "))])
    assert page.reload().status == 409


def test_a_missing_environment_is_answered_once_for_the_class(visit, tmp_path):
    held = graded(30, holds=[Hold(cause=UNTRIED_VERSIONS, message="Not tried.", parts=("knn",))])
    room = GradedClass(tmp_path, [(student(1), held), (student(2), held)])
    page = visit(room.out)
    page.get_by_label("Why the points may stand").fill("Everyone used the lab")
    follow(page, "Accept the points for everyone")
    follow(page, "Confirm")
    assert [standing.final for standing in open_class(room.out)] == [84, 84]


def test_a_download_is_refused_or_made_again_after_an_edit_of_the_course_file(room, visit):
    page = visit(room.out)
    page.goto("/finish")
    follow(page, "Only the feedback")
    made = page.get_by_role("link", name="Download feedback.zip").get_attribute("href")
    room.write("course.toml", f'seed = "s"\n[points]\nknn = 20\n{LATE}')
    assert page.request.get(made).status == 409
    assert "student01,student01,graded,74," in page.request.get("/files/grades.csv").text()


def test_a_roster_a_time_and_marks_are_given_from_another_machine(tmp_path, visit):
    results = [(student(n, "folder"), graded(answer="a")) for n in (1, 2)]
    room = GradedClass(tmp_path, results, LATE)
    marks = {f"student0{n}": {"mark": "2"} for n in (1, 2)}
    page = visit(room.out)
    for label, button, file in (
        ("The sheet", "Read the marks", room.type_marks(marks, tmp_path / "copy.csv")),
        ("The list", "Read the roster", room.write("export.csv", EXPORT)),
    ):
        page.goto("/files")
        page.get_by_label(label).set_input_files(file)
        follow(page, button)
    expect(page.locator("#open-untimed .line")).to_have_count(1)
    follow(page.locator("#open-untimed"), "student02")
    page.get_by_label("Handed in at").fill("2026-03-08T09:30")
    follow(page, "Set the time")
    press(page, "Enter")
    expect(page.locator("#time")).to_contain_text("The time that counts is 2026-03-08 09:30")
    page.goto("/")
    follow(page, "Count it as on time for everyone")
    assert moves(page) == [["student01", "96", "96"]]
    press(page, "Enter")
    (tmp_path / "restored").mkdir()
    (tmp_path / "restored/class.db").write_bytes(page.request.get("/files/class.db").body())
    assert [standing.final for standing in open_class(tmp_path / "restored")] == [96, 86]


def test_a_slip_in_a_form_changes_nothing_and_keeps_what_was_typed(room, visit):
    room.run("override", "student01", "--extend", "2026-03-09 23:59")
    room.run("override", "student01", "--extra-credit", "--points", 2, "--reason", "A typo")
    page = visit(room.out)
    page.goto("/students/student01")
    for deadline in ("2026-03-07 23:59", "2026-03-09 23:59"):
        expect(page.locator("#extend")).to_contain_text(deadline)
    follow(page.locator("#extend"), "Extend")
    expect(page.get_by_role("alert")).to_contain_text("Give either a date")
    page.goto("/students/student01")
    page.locator("#extra input:visible").first.focus()
    type_in(page, "3", "A typo")
    expect(page.get_by_role("alert")).to_contain_text("for this reason already")
    expect(page.get_by_label("Points")).to_have_value("3")
    assert len(room.open().history()) == 2
    page.get_by_label("Reason").fill("Another typo")
    follow(page, "Try again")
    assert moves(page) == [["student01", "96", "99"]]
