"""Ordinary steps of a tired TA. None may make a wrong total final, or leave a stale file."""

import json
import resource
import shlex
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from autograder import open_class
from autograder.authoring.release.facts import course_facts
from autograder.common import versions
from autograder.course import load_course
from autograder.storage import zip_bytes
from tests.support.batched_class import DATA, BatchedClass, metrics, work
from tests.support.bundled import student_files
from tests.support.graded_class import LATE

WHY = ("--reason", "Agreed")
EXPORT = "ID,HW\nann,\nbob,\n"
COLUMN = ("--column", "HW", "--out-of", 100)


@pytest.fixture
def room(tmp_path, monkeypatch):
    return BatchedClass(tmp_path / "term", monkeypatch, LATE)


@pytest.fixture
def graded(room):
    """Ann has 84 and Bob 94, on time."""
    room.put_attempt("first", "ann", 5, {"knn.py": work(30), "metrics.py": metrics(54)})
    room.put_attempt("first", "bob", 5, {"knn.py": work(40), "metrics.py": metrics(54)})
    room.first_batch("first")
    assert finals(room) == [84, 94]
    return room


def finals_with_no_extensions(room):
    """Blackboard's download does not show them, so staff say once that there are none."""
    if any(q.kind == "deadline" for standing in open_class(room.out) for q in standing.questions):
        room.run("accept", "deadline", "--everyone")
    return finals(room)


def finals(room):
    assert [row["final"] for row in room.rows("grades.csv")] == [
        "" if s.final is None else f"{s.final:g}" for s in open_class(room.out)
    ]
    return [standing.final for standing in open_class(room.out)]


def answer(room, label):
    """Runs the command that `questions` gives for the answer with this label."""
    line = next(
        line
        for line in room.run("questions").splitlines()
        if f" {label}" in line and ": autograder " in line
    )
    return room.command(*shlex.split(line.partition(": autograder ")[2]))


@pytest.mark.parametrize("batches", [[("new", "old")], [("old", "new")], [("new",), ("old",)]])
def test_the_later_time_counts_whatever_the_order_of_the_inputs(room, batches):
    room.put_attempt("old", "ann", 3, {"knn.py": work(10)})
    room.put_attempt("new", "ann", 5, {"knn.py": work(40)})
    for inputs in batches:
        room.first_batch(*inputs)
    assert finals(room) == [94]


def test_canvas_downloads_are_ordered_by_the_numbers_of_their_files(room):
    room.put("new", {"ann_101_5009_knn.py": work(40)})
    room.put("old", {"ann_101_5001_knn.py": work(10)})
    room.first_batch("new", "old")
    assert finals(room) == [94]


@pytest.mark.parametrize("inputs", [("one", "two"), ("two", "one")])
def test_uploads_with_no_known_order_are_one_question_for_the_class(room, inputs):
    room.set_course("")
    for who in ("ann", "bob"):
        room.upload(f"one/{who}", work(10))
        room.upload(f"two/{who}", work(40))
    room.first_batch(*inputs)
    assert finals(room) == [None, None]
    answer(room, f"{room.folder / 'two'} is the newest")
    assert finals(room) == [94, 94]
    room.run("history", "--undo", 1)
    assert finals(room) == [None, None]


@pytest.mark.parametrize("policy", [LATE, "[points]\nknn = 20", "[limits]\ncall_seconds = 50"])
@pytest.mark.parametrize("sign", ["versions.json", "course.json", "sentiment.ipynb"])
def test_work_from_another_course_file_is_never_final(room, policy, sign):
    room.set_course(policy)
    released = load_course(room.course).with_data(DATA[1])
    facts = course_facts(released)
    signs = {"versions.json": versions.of_this_machine(json.loads(facts)), "course.json": facts}
    room.put_attempt(
        "first",
        "ann",
        9,
        {"knn.py": work(40), sign: signs.get(sign) or student_files(released)[sign]},
    )
    assert "release of another course file (1): ann" in room.batch("first", options=DATA)
    assert finals(room) == [None]
    room.first_batch()
    assert finals_with_no_extensions(room) == [94 if "limits" in policy else 74]


def test_an_edit_of_the_course_file_after_its_release_is_no_question(room):
    facts = course_facts(load_course(room.course).with_data(DATA[1]))
    room.put_attempt("first", "ann", 9, {"knn.py": work(40), "course.json": facts})
    room.set_course(LATE.replace("03-07", "03-10"))
    room.first_batch("first")
    assert finals(room) == [94]


def test_work_with_no_time_is_one_question_for_the_class_and_for_later_work(room):
    room.upload("plain/ann", work(30))
    room.upload("plain/bob", work(40))
    room.first_batch("plain")
    assert finals(room) == [None, None]
    room.run("override", "ann", "--submitted", "2026-03-08 10:00")
    assert finals(room) == [74, None]
    answer(room, "Count it as on time")
    room.upload("plain/cem", work(40))
    room.batch()
    assert finals(room) == [74, 94, 94]


def test_a_mistyped_extension_holds_every_late_total(room):
    room.set_course(LATE + 'extensions = "extensions.csv"')
    room.write("extensions.csv", "student,days\ncatt,2\n")
    room.put_attempt("first", "ann", 5, {"knn.py": work(40)})
    room.put_attempt("first", "cat", 9, {"knn.py": work(40)})
    room.first_batch("first")
    assert finals(room) == [94, None]
    answer(room, "It is for none of them")
    assert finals(room) == [94, 74]
    room.write("extensions.csv", "student,days\ncat,2\n")
    assert "cat: 74 -> 94" in room.run("questions")


@pytest.mark.parametrize("download", ["first", "second"])
@pytest.mark.parametrize("files", [{"knn.py": work(30), "metrics.py": metrics(54)}, {}])
def test_the_same_files_again_or_a_receipt_with_none_are_not_late(graded, download, files):
    graded.put_attempt(download, "ann", 12, files)
    graded.batch(download)
    assert finals(graded) == [84, 94]
    graded.put_attempt(download, "ann", 13, {"knn.py": work(40)})
    graded.batch()
    assert finals_with_no_extensions(graded) == [64, 94]


def test_a_late_link_on_canvas_does_not_make_the_files_late(room):
    room.put("one", {"ann_101_5001_knn.py": work(40)})
    room.put("two", {"ann_LATE_101_link.html": "<a>"})
    room.first_batch("one", "two")
    assert finals(room) == [94]


@pytest.mark.parametrize("name", ["work.rar", "work.zip", "work.pdf"])
def test_a_later_upload_that_cannot_be_read_is_not_passed_over(graded, name):
    graded.put_attempt("second", "ann", 6, {name: "broken"})
    graded.batch("second")
    assert finals(graded) == [None, 94]
    answer(graded, "Grade attempt 1")
    assert finals(graded) == [84, 94]


@pytest.mark.parametrize("regrade", [(), ("--regrade",)])
def test_other_files_are_not_final_until_they_are_graded(graded, regrade):
    graded.failing = {"ann"}
    graded.run("settle", "ann", "--replace-with", graded.write("knn.py", work(40)), *regrade)
    graded.run("gradebook", graded.write("export.csv", EXPORT), *COLUMN)
    assert [row["HW"] for row in graded.rows("upload.csv")] == ["", "94"]
    graded.failing = set()
    answer(graded, "Grade it")
    assert finals(graded) == [94, 94]


@pytest.mark.parametrize("by", ["email", "staff"])
def test_one_fixed_file_joins_the_others_and_keeps_their_time(graded, by):
    graded.put_attempt("second", "ann", 8, {"knn.py": work(35), "metrics.py": metrics(40)})
    graded.batch("second")
    graded.put("emailed/ann", {"metrics.py": metrics(54)})
    if by == "email":
        graded.batch("emailed")
    else:
        graded.run("settle", "ann", "--replace-with", graded.folder / "emailed/ann", "--regrade")
    assert finals_with_no_extensions(graded) == [79, 94]
    assert "The time that counts: 2026-03-08 12:00" in (graded.out / "class.html").read_text()


@pytest.mark.parametrize("change", ["seed", "limit"])
def test_after_a_change_of_the_course_each_waits_for_their_own_regrade(graded, change):
    if change == "seed":
        graded.set_course(LATE, seed="quite another seed")
    else:
        graded.set_course(LATE + "[limits]\ncall_seconds = 9")
    graded.run("settle", "ann", "--undo", "--regrade")
    assert finals(graded) == [84, None]
    graded.set_course(LATE)
    graded.run("questions")
    assert finals(graded) == [84, 94]


def test_a_new_question_holds_the_total_whatever_is_overridden(graded):
    graded.set_course(LATE + '[questions.mine]\nprompt = "?"\nmarking_guide = "!"\npoints = 1')
    graded.run("override", "ann", "--function", "majority_vote", "--waive", *WHY)
    assert finals(graded) == [None, None]
    assert "in another way" in graded.refused("accept", "outdated", "--everyone")


def test_a_kind_override_does_not_cap_a_later_waiver_but_a_harsh_one_stands(graded):
    graded.run("override", "ann", "--part", "knn", "--points", 35, *WHY)
    graded.run("override", "bob", "--part", "knn", "--points", 35, *WHY)
    graded.run("override", "--everyone", "--function", "majority_vote", "--waive", *WHY)
    assert finals(graded) == [94, 89]


def test_a_kind_override_does_not_cap_a_better_resubmission_and_a_harsh_one_asks(graded):
    for who in ("ann", "bob"):
        graded.run("override", who, "--function", "majority_vote", "--points", 35, *WHY)
        graded.put_attempt("second", who, 6, {"knn.py": work(40) + "# better"})
    graded.batch("second")
    assert finals(graded) == [94, None]
    assert "wrong answer" not in graded.feedback("ann") and "Agreed" not in graded.feedback("ann")
    answer(graded, "Keep the override")
    assert finals(graded) == [94, 89]


def test_a_kind_extension_or_penalty_does_not_cap_a_later_one(room):
    room.set_course(LATE + 'extensions = "extensions.csv"')
    room.write("extensions.csv", "student,days\n")
    for who in ("ann", "bob"):
        room.put_attempt("first", who, 10, {"knn.py": work(40)})
    room.first_batch("first")
    room.run("override", "ann", "--extend", "2026-03-08 23:59")
    room.run("override", "bob", "--late-penalty", "--points", 5, *WHY)
    assert finals(room) == [74, 89]
    room.write("extensions.csv", "student,days\nann,5\nbob,5\n")
    room.run("questions")
    assert finals(room) == [94, 94]


def test_merged_results_outlast_a_batch(graded):
    graded.set_course("")
    for who in ("ann", "cem"):
        shutil.copytree(graded.out / "students" / "bob", graded.folder / "ci" / who)
    graded.command("merge", graded.folder / "ci", "--out", graded.out)
    assert "0 graded now" in graded.batch()
    assert finals(graded) == [94, 94, 94]


def test_a_class_that_is_moved_beside_another_input_of_the_same_name_stays_as_it_is(graded):
    moved = graded.folder / "elsewhere"
    graded.put_attempt("elsewhere/first", "ann", 6, {"knn.py": work(1)})
    shutil.copy(graded.course, moved)
    shutil.rmtree(graded.folder / "first")
    graded.out = graded.out.rename(moved / "out")
    assert "0 graded now, 2 unchanged" in graded.batch()
    assert finals(graded) == [84, 94]


def test_two_uploads_for_one_person_are_a_question(graded):
    graded.run("roster", graded.write("export.csv", EXPORT))
    assert "bob: 94 -> 94 (not final" in graded.run("roster", "--match", "ann", "bob")
    assert finals(graded) == [None, None]
    answer(graded, "It is nobody's on the roster")
    assert finals(graded) == [84, 94]


def test_files_for_the_platform_are_current_or_absent(graded):
    graded.run("finish", graded.write("export.csv", EXPORT), *COLUMN)
    (graded.folder / "export.csv").unlink()
    shown = graded.run("override", "--everyone", "--part", "knn", "--waive", *WHY)
    assert "Removed, since the class has changed: feedback.zip, upload.csv" in shown
    assert not (graded.out / "upload.csv").exists()
    graded.run("finish")
    assert [row["HW"] for row in graded.rows("upload.csv")] == ["94", "94"]
    assert b"as of" in zipfile.ZipFile(graded.out / "feedback.zip").comment


def test_gradebook_after_handback_leaves_both(graded):
    graded.run("handback")
    graded.run("gradebook", graded.write("export.csv", EXPORT), *COLUMN)
    assert len(zipfile.ZipFile(graded.out / "feedback.zip").namelist()) == 2


def test_a_new_title_reaches_every_page(graded):
    graded.set_course(LATE + '[assignment]\ntitle = "Renamed"')
    graded.run("handback")
    assert "Renamed" in graded.feedback("ann")


@pytest.mark.parametrize("left", [None, b""])
@pytest.mark.parametrize("command", ["handback", "batch"])
def test_a_missing_database_is_refused_by_name(graded, left, command):
    (graded.out / "class.db").unlink()
    if left is not None:
        (graded.out / "class.db").write_bytes(left)
    before = graded.files()
    shown = graded.batch("first", status=1) if command == "batch" else graded.refused(command)
    assert "class.db is missing or empty" in shown and graded.files() == before


def test_a_damaged_or_newer_database_is_refused_and_left_alone(graded):
    with closing(sqlite3.connect(graded.out / "class.db")) as database:
        database.execute("PRAGMA user_version = 4")
    assert "Upgrade autograder" in graded.refused("marks")
    (graded.out / "class.db").write_bytes(b"not a database" * 100)
    before = graded.files()
    assert "restore it from your backup" in graded.refused("marks")
    assert graded.files() == before


def test_one_file_restores_the_class_whole_even_over_a_later_state(graded):
    graded.run("override", "ann", "--extra-credit", "--points", 2, *WHY)
    backup, before = (graded.out / "class.db").read_bytes(), graded.files()
    graded.put_attempt("first", "cem", 5, {"knn.py": work(40)})
    graded.run("override", "bob", "--total", "--points", 1, *WHY)
    graded.batch()
    for is_all_lost in (False, True):
        if is_all_lost:
            shutil.rmtree(graded.folder)
            graded.out.mkdir(parents=True)
        (graded.out / "class.db").write_bytes(backup)
        graded.run("history")
        assert graded.files() == before


@pytest.mark.slow
@pytest.mark.parametrize("command", ["override", "gradebook"])
def test_a_full_disk_is_named_and_changes_nothing(graded, command):
    words = ["ann", "--total", "--points", 5, *WHY]
    words = words if command == "override" else [graded.write("export.csv", EXPORT), *COLUMN]
    line, before = [sys.executable, "-m", "autograder", command, graded.out, *words], graded.files()

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    done = subprocess.run(list(map(str, line)), capture_output=True, text=True, preexec_fn=no_room)
    assert "Free some space. Nothing was changed." in done.stderr and done.returncode == 1
    assert graded.files() == before
    graded.run(command, *words)
    assert graded.files() != before


def test_sections_add_up_and_an_upload_that_matches_nobody_is_named(graded):
    graded.put_attempt("first", "guest", 5, {"knn.py": work(20)})
    graded.batch()
    shown = graded.run("finish", graded.write("a.csv", "ID,HW\nann,\n77,\n"), *COLUMN)
    assert "not known whose work it is (2): bob; guest" in shown
    graded.run("roster", "--match", "guest", "77")
    graded.run("finish", graded.write("b.csv", "ID,HW\nbob,\n"), *COLUMN)
    assert finals(graded) == [84, 94, 74]
    filled = [[row["HW"] for row in graded.rows(name)] for name in ("upload-b.csv", "upload-a.csv")]
    assert filled == [["94"], ["84", "74"]]


@pytest.mark.parametrize(("attempt", "final"), [(2, 89), (3, 94)])
def test_after_staffs_files_and_a_new_upload_either_can_be_chosen(graded, attempt, final):
    graded.run("settle", "ann", "--replace-with", graded.write("knn.py", work(35)), "--regrade")
    graded.put_attempt("second", "ann", 6, {"knn.py": work(40)})
    graded.batch("second")
    assert finals(graded) == [None, 94]
    answer(graded, f"Grade attempt {attempt}")
    assert finals(graded) == [final, 94]


def test_a_worksheet_from_before_a_resubmission_proves_no_time(room):
    def worksheet(day):
        header = "Identifier,Full name,Grade,Last modified (submission)\n"
        return room.write(
            "sheet.csv", f'{header}Participant 201,Ann,,"{day} March 2026, 2:05 PM"\n'
        )

    room.put("one/Ann_201_assignsubmission_file", {"knn.py": work(30)})
    room.first_batch("one")
    room.run("roster", worksheet(5))
    assert finals(room) == [84]
    room.put("two/Ann_201_assignsubmission_file", {"knn.py": work(40)})
    room.batch("two")
    assert finals(room) == [None]
    room.run("roster", worksheet(8))
    assert finals(room) == [84]


def test_the_database_grows_with_distinct_files_and_not_with_reruns(room):
    room.set_course("")
    shared = {"data/dev.tsv": bytes(range(256)) * 20 + zip_bytes([("noise", str(2**9999))]) * 99}
    room.put(
        "first", {f"s{n}.zip": zip_bytes({"knn.py": work(n), **shared}.items()) for n in range(5)}
    )
    room.first_batch("first")
    before = (room.out / "class.db").read_bytes()
    shutil.copytree(room.folder / "first", room.folder / "copy")
    for inputs in ((), ("first",), ("copy",)):
        room.batch(*inputs)
    with closing(sqlite3.connect(room.out / "class.db")) as database:
        assert database.execute("SELECT count(*) FROM files").fetchone() == (5 + 5 + 1,)
    assert len((room.out / "class.db").read_bytes()) <= len(before) + 4096


def test_an_emailed_file_that_staff_put_above_a_late_attempt_keeps_its_own_time(graded):
    graded.put("emailed/ann", {"knn.py": work(40)})
    graded.batch("emailed")
    graded.put_attempt("second", "ann", 9, {"knn.py": work(5), "metrics.py": metrics(54)})
    graded.batch("second")
    assert finals(graded) == [None, 94]  # The emailed file has a later date than the attempt.
    graded.run("settle", "ann", "--attempt", 2, "--regrade")
    assert finals(graded) == [94, 94]


@pytest.mark.parametrize("is_still_there", [True, False])
def test_an_emailed_folder_that_came_before_the_download_is_the_same_student(room, is_still_there):
    room.put("emailed/ann", {"knn.py": work(40)})
    room.first_batch("emailed")
    if not is_still_there:
        shutil.rmtree(room.folder / "emailed")
    room.put_attempt("first", "ann", 8, {"knn.py": work(30), "metrics.py": metrics(50)})
    room.batch("first")
    assert finals_with_no_extensions(room) == [80]
    assert "0 graded now" in room.batch() and finals(room) == [80]


def test_one_students_file_is_not_taken_for_a_class(graded):
    graded.put("emailed/ann", {"knn.py": work(40)})
    assert "name the folder above it" in graded.batch("emailed/ann", status=1)
    assert "--replace-with" in graded.batch("emailed/ann/knn.py", status=1)
    assert finals(graded) == [84, 94]


def test_only_says_what_it_leaves_out(graded):
    graded.put_attempt("second", "ann", 6, {"knn.py": work(40)})
    graded.batch("second")
    assert "second: ann" in graded.batch("first", options=["--only"])


def test_a_column_can_be_corrected_and_serves_the_next_export_too(graded):
    export = graded.write("export.csv", "ID,Quiz,HW\nann,1,\nbob,2,\ncem,3,\n")
    graded.run("finish", export, "--column", "Quiz", "--out-of", 100)
    assert "Nonsense" in graded.refused("finish", "--column", "Nonsense")
    assert "with no submission (--zero-missing gives 0) (1)" in graded.run("finish", *COLUMN)
    graded.run("finish", graded.write("newer.csv", "ID,Quiz,HW\nann,7,\nbob,2,\n"))
    assert [(row["Quiz"], row["HW"]) for row in graded.rows("upload.csv")] == [
        ("7", "84"),
        ("2", "94"),
    ]


def test_many_outdated_pages_go_at_once_and_all_come_back(graded, monkeypatch):
    monkeypatch.setattr("autograder.classroom.exports.folder._MANY_PAGES", 1)
    before, room = graded.files().keys(), graded.open()
    room.add_credit("", 1, "For all")
    assert not (graded.out / "students").exists()
    room.export()
    assert graded.files().keys() == before and "For all" in graded.feedback("bob")
