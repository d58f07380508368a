import csv
import io
import os
import time
import zipfile
from datetime import timedelta

import pytest

from autograder.classroom.exports import gradebooks
from autograder.classroom.store.database import Row
from autograder.results import Hold
from tests.support.graded_class import GradedClass, faulted, graded, student

# Each {} is a cell of this assignment's column.
CANVAS = (
    "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Quiz (7),HW 1 (8),Final Score\r\n"
    ",,,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,10.00,100.00,(read only)\r\n"
    '"Élève, 01",101,0001,s1,A,9.50,{},95.00\r\n'
    '"=1+1, 02",102,0002,s2,A,EX,{},\r\n'
    '"Student, 03",103,0003,s3,A,,{},\r\n'
    '"Student, 04",104,0004,s4,A,,{},\r\n'
    '"Student, 05",105,0005,s5,A,,{},\r\n'
)
MOODLE = (
    'Identifier,"Full name",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (grade)","Feedback comments"\n'
    '"Participant 101","Student 01",Submitted,{},"15,00",Yes,-,"Well done,\n""really"""\n'
    '"Participant 102","Student 02",Submitted,{},"15,00",No,-,Kept\n'
)
EMPTY = [""] * 5


def class_on(platform, tmp_path):
    results = [graded(), graded(knn=5), graded(answer="a"), faulted()]
    return GradedClass(tmp_path, [(student(n, platform), r) for n, r in enumerate(results, 1)])


def filled(room, content, *options):
    room.shown = room.run("gradebook", room.write("export.csv", content), *options)
    return (room.out / "upload.csv").read_bytes()


@pytest.fixture
def room(tmp_path):
    return class_on("canvas", tmp_path)


@pytest.mark.parametrize(
    ("before", "options", "after"),
    [
        (EMPTY, [], ["94", "59", "", "", ""]),
        (EMPTY, ["--include-pending"], ["94", "59", "94", "", ""]),
        (EMPTY, ["--zero-missing"], ["94", "59", "", "", "0"]),
        (["EX", "N/A", "1", "2", "3"], ["--zero-missing"], ["EX", "N/A", "1", "2", "3"]),
        (["94.00", "12.00", "", "", ""], [], ["94.00", "59", "", "", ""]),
    ],
)
def test_canvas_changes_only_the_cells_that_it_should(room, before, options, after):
    upload = filled(room, CANVAS.format(*before), "--column", "hw1", *options)
    assert upload == CANVAS.format(*after).encode()


@pytest.mark.parametrize("given_again", [False, True])
def test_an_old_export_takes_back_no_later_grade(room, monkeypatch, given_again):
    fresh = filled(room, CANVAS.format("", "", "50", "", "40"), "--column", "hw1")
    assert b"Quiz (7)" in fresh and b",50," in fresh
    monkeypatch.setattr(gradebooks, "FRESH_FOR", timedelta())
    shown = room.run("finish", *[room.out.parent / "export.csv"] * given_again)
    assert "export.csv is not new" in shown
    assert (room.out / "upload.csv").read_bytes().decode() == (
        "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,HW 1 (8),Final Score\r\n"
        ",,,,,Manual Posting,\r\n"
        "Points Possible,,,,,100.00,(read only)\r\n"
        '"Élève, 01",101,0001,s1,A,94,95.00\r\n'
        '"=1+1, 02",102,0002,s2,A,59,\r\n'
    )


@pytest.mark.parametrize(("hours_old", "is_whole"), [(0, True), (24, False)])
def test_an_export_may_be_old_when_it_is_first_given(room, hours_old, is_whole):
    export = room.out.parent / "export.csv"
    export.write_bytes(CANVAS.format("", "", "50", "", "40").encode())
    os.utime(export, (time.time() - 3600 * hours_old,) * 2)
    room.run("finish", export, "--column", "hw1")
    upload = (room.out / "upload.csv").read_bytes()
    assert (b"Quiz (7)" in upload) == (b",50," in upload) == is_whole
    assert b",94," in upload


def test_the_report_says_who_was_left_and_why(room):
    filled(room, CANVAS.format("50", "EX", "", "", ""), "--column", "8")
    for line in (
        "for 1 of 5 students",
        "Earlier grades replaced (1): Élève, 01 (101) 50 -> 94",
        "excused (1): =1+1, 02 (102)",
        "marks are pending (1): Student, 03 (103)",
        "the grader failed (1): Student, 04 (104)",
        "with no submission (1): Student, 05 (105)",
    ):
        assert line in room.shown


def test_scores_are_scaled_and_written_with_the_files_own_decimal_comma(room):
    export = "Student;ID;Section;HW (8)\n    Points Possible;;;12,50\nA;101;1;{}\nB;102;1;{}\n"
    assert filled(room, export.format("", "")) == export.format("11,75", "7,38").encode()
    assert "scaled to 12.5 points" in room.shown


def test_moodle_keeps_feedback_and_locked_grades(tmp_path):
    upload = filled(class_on("moodle", tmp_path), MOODLE.format("", ""))
    rows, expected = upload.decode(), MOODLE.format('"14,1"', "")
    assert list(csv.reader(io.StringIO(rows))) == list(csv.reader(io.StringIO(expected)))
    assert rows.endswith(expected.splitlines(keepends=True)[-1])


def test_a_translated_moodle_worksheet_needs_no_column_named(tmp_path):
    export = (
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\n"
        "Teilnehmer/in101,Student 01,Abgegeben,{},50.00,-\n"
    )
    upload = filled(class_on("moodle", tmp_path), export.format(""))
    assert upload == export.format("47").encode()


def test_blackboard_keeps_its_encoding_and_quotes(tmp_path):
    room = class_on("blackboard", tmp_path)
    export = '"Last Name"\t"Username"\t"HW1 [Total Pts: 50 Score] |3001"\r\n"A"\t"101"\t"{}"\r\n'
    upload = filled(room, export.format("Needs Grading").encode("utf-16"))
    assert upload == export.format("47").encode("utf-16")
    assert "unconfirmed" in room.shown


def test_brightspace_goes_by_name_because_its_download_has_other_ids(tmp_path):
    room = class_on("brightspace", tmp_path)
    export = (
        "OrgDefinedId,Last Name,First Name,HW1 Points Grade <Numeric MaxPoints:10 Weight:5>,"
        "End-of-Line Indicator\n#102,Student,01,{},#\n#101,Student,02,{},#\n"
    )
    assert filled(room, export.format("", "")) == export.format("9.4", "5.9").encode()
    assert "by name alone (2)" in room.shown


@pytest.mark.parametrize(
    ("export", "options", "cause"),
    [
        (CANVAS, [], "these:\n  Quiz (7)\n  HW 1 (8)\n"),
        (CANVAS, ["--column", "Final Score"], "has no column 'Final Score'"),
        (CANVAS.replace("100.00", "0.00"), ["--column", "8"], "--out-of"),
        (CANVAS.replace(",10", ",90"), ["--column", "8"], "Nobody in"),
        (CANVAS.replace(",101,", ",901,"), ["--column", "8", "--zero-missing"], "student01"),
        ("a,b\n1,2\n", [], "no column that names students"),
    ],
)
def test_an_export_that_leaves_a_doubt_is_refused(room, export, options, cause):
    path = room.write("export.csv", export.format(*EMPTY))
    assert cause in room.refused("gradebook", path, *options)
    assert not (room.out / "upload.csv").exists()


def test_the_export_itself_is_never_overwritten(room):
    path = room.write("export.csv", CANVAS.format(*EMPTY))
    assert "the export itself" in room.refused("gradebook", path, "--column", 8, "--output", path)


def test_every_cell_that_differs_is_listed(room):
    filled(room, CANVAS.format("94.00", "12", "", "", ""), "--column", "8", "--zero-missing")
    changes = "export: 2.\n  =1+1, 02 (102): 12 -> 59\n  Student, 05 (105): empty -> 0\n"
    assert changes in room.shown


def test_a_held_grade_is_not_exported(tmp_path):
    held = graded(holds=[Hold(cause="version", message="It needs another Python.")])
    room = GradedClass(tmp_path, [(student(1), held)])
    assert filled(room, CANVAS.format(*EMPTY), "--column", "8") == CANVAS.format(*EMPTY).encode()


def test_zero_missing_spares_a_student_from_an_earlier_download(room):
    room.open()._book.add([Row("student", "student05", "", student(5))])
    upload = filled(room, CANVAS.format(*EMPTY), "--column", "8", "--zero-missing")
    assert upload == CANVAS.format("94", "59", "", "", "").encode()
    assert "an earlier download held their work (1): Student, 05" in room.shown


@pytest.mark.parametrize("summary", ["Total,,", "TOTAL:,2,", ",Class average,", "Mean,,"])
def test_a_row_of_totals_is_no_student(room, summary):
    export = "Name,ID,Grade\nStudent 01,101,{}\nSum,106,{}\n" + summary + "\n"
    for number in (2, 3, 4):
        room.run("roster", "--match", f"student0{number}", "none")
    upload = filled(room, export.format("", ""), "--out-of", 100, "--zero-missing")
    assert upload == export.format(94, 0).encode()


def test_two_columns_of_names_are_a_question(room):
    roster = room.write("roster.csv", "Name,Full name,ID\nA,Student 01,101\n")
    assert "'Full name' and 'Name'" in room.refused("roster", roster)


@pytest.mark.parametrize("told_by", ["--groups", "--match"])
def test_a_canvas_groups_members_are_not_zeroed_and_get_its_grade(tmp_path, told_by):
    team = student(3, id="teama", name="teama", upload_name="teama_103_5001_hw.zip")
    room = GradedClass(tmp_path, [(team, graded())])
    export = room.write("export.csv", CANVAS.format(*EMPTY))
    assert "teama may be a group's" in room.refused(
        "gradebook", export, "--column", 8, "--zero-missing"
    )
    groups = (
        "name,canvas_user_id,user_id,group_name\nA,103,0003,Team A\nB,104,0004,Team A\nC,105,,\n"
    )
    told = [room.write("groups.csv", groups)] if told_by == "--groups" else ["teama", "103, 104"]
    room.run("roster", export, told_by, *told)
    upload = filled(room, CANVAS.format(*EMPTY), "--column", "8", "--zero-missing")
    assert upload == CANVAS.format(0, 0, 94, 94, 0).encode()


TEAMS = (
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)\n"
    "Participant 201,Student 01,No submission,Team B,{},100.00,-\n"
    "Participant 202,Student 02,Submitted,Team A,{},100.00,-\n"
    "Participant 203,Student 03,Submitted,Team A,{},100.00,-\n"
    "Participant 204,Student 04,Submitted,Default group,{},100.00,-\n"
)


@pytest.fixture
def teams(tmp_path):
    team = student(1, "moodle", id="Team A_201", name="Team A", platform_id="201")
    others = student(2, "moodle", id="Default group", name="Default group", platform_id=None)
    return GradedClass(tmp_path, [(team, graded()), (others, graded(knn=5))])


def folders_returned(room, *options):
    room.run("handback", *options)
    with zipfile.ZipFile(room.out / "feedback.zip") as bundle:
        return sorted(name.partition("_assign")[0] for name in bundle.namelist())


def test_a_moodle_teams_grade_and_page_go_to_its_members(teams):
    assert filled(teams, TEAMS.format(*EMPTY)) == TEAMS.format("", 94, 94, 59).encode()
    assert folders_returned(teams) == ["Student 02_202", "Student 03_203", "Student 04_204"]
    assert "No student is called" in teams.refused("roster", "--match", "201", "none")


def test_teams_are_found_in_a_translated_worksheet(teams):
    export = (
        "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Geändert"
        + TEAMS[TEAMS.index("\n") :]
    )
    upload = filled(teams, export.format(*EMPTY), "--column", "Bewertung")
    assert upload == export.format("", 94, 94, 59).encode()


def test_a_moodle_number_under_another_name_is_a_question(teams):
    export = TEAMS.replace("Team A", "Team C")
    assert filled(teams, export.format(*EMPTY)) == export.format("", "", "", 59).encode()
    assert "not found on the roster (1): Team A_201" in teams.shown
    assert folders_returned(teams) == ["Student 04_204"]
    assert "unmatched/Team A_201.html" in folders_returned(teams, "--include-pending")
