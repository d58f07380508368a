import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.tables.writing import from_cell, to_csv
from tests.support.bundled import ASSIGNMENT
from tests.support.graded_class import FIRST, QUESTIONS, GradedClass, graded, student
from tests.support.uploads import png


@pytest.fixture
def room(tmp_path):
    return GradedClass(tmp_path, [(student(n), graded(answer=f"Answer {n}")) for n in (1, 2)])


def test_the_sheet_groups_answers_under_their_question_and_guide(room):
    rows = room.rows("marking.csv")
    assert [(row["question"], from_cell(row["answer"])) for row in rows[:5]] == [
        (FIRST, f"{QUESTIONS[0].heading}\n\n{QUESTIONS[0].text}"),
        (FIRST, QUESTIONS[0].marking_guide.strip()),
        (FIRST, "Answer 1"),
        (FIRST, "Answer 2"),
        (QUESTIONS[1].id, f"{QUESTIONS[1].heading}\n\n{QUESTIONS[1].text}"),
    ]


def test_marks_make_the_total_final_survive_a_regrade_and_leave_the_result_alone(room):
    result = room.out / "students" / "student01" / "result.json"
    automatic = result.read_bytes()
    assert room.grades("final") == {"student01": "", "student02": ""}
    room.type_marks({"student01": {"mark": "1,5", "comment": "Say <why>."}}, delimiter=";")
    room.run("marks")
    assert room.grades("score") == {"student01": "95.5", "student02": "94"}
    assert result.read_bytes() == automatic
    room.regrade([(student(1), graded(knn=30, answer="Answer  1\n"))])
    assert room.grades("final") == {"student01": "85.5", "student02": ""}
    assert "Say &lt;why&gt;." in room.feedback("student01")


def test_typed_marks_are_not_overwritten_before_they_are_read(room):
    typed = room.type_marks({"student01": {"mark": "2"}}).read_bytes()
    assert "marking.csv has been edited" in room.regrade([(student(3), graded(answer="Late"))])
    assert (room.out / "marking.csv").read_bytes() == typed
    room.run("marks", room.write("other.csv", f"student,question,mark\nstudent02,{FIRST},1\n"))
    assert (room.out / "marking.csv").read_bytes() == typed
    room.run("marks")
    assert [room.sheet_row(f"student0{n}")["mark"] for n in (1, 2, 3)] == ["2", "1", ""]


@pytest.mark.parametrize("read_first", [True, False])
def test_a_mark_never_passes_to_an_answer_that_changed(room, read_first):
    room.type_marks({"student01": {"mark": "2", "comment": "Good."}})
    if read_first:
        room.run("marks")
    room.regrade([(student(1), graded(answer="Another answer"))])
    assert "An answer changed after marking (1): student01" in room.run("marks")
    assert room.grades("final")["student01"] == ""
    assert room.sheet_row("student01")["note"] == "CHANGED since it was marked 2. Good."
    room.type_marks({"student01": {"mark": "2"}})
    assert "changed after" not in room.run("marks")
    assert room.grades("final")["student01"] == "96"


def test_an_answer_that_vanished_after_marking_is_not_a_silent_zero(room):
    room.type_marks({"student01": {"mark": "2"}})
    room.run("marks")
    assert "changed after marking (1)" in room.regrade([(student(1), graded())])
    assert (room.grades("final")["student01"], room.sheet_row("student01")["answer"]) == ("", "")


def test_two_markers_copies_add_up_and_a_mark_can_be_replaced_or_withdrawn(room):
    first = room.type_marks({"student01": {"mark": "2/2"}}, room.folder / "a.csv")
    second = room.type_marks({"student02": {"mark": "0"}}, room.folder / "b.csv")
    room.run("marks", first)
    room.run("marks", second)
    assert room.grades("final") == {"student01": "96", "student02": "94"}
    room.type_marks({"student01": {"mark": "1"}, "student02": {"mark": "Clear"}})
    assert f"student01, {FIRST}: was 2, now 1" in room.run("marks")
    assert room.grades("final") == {"student01": "95", "student02": ""}


def test_a_comment_without_a_mark_is_kept(room):
    room.type_marks({"student01": {"comment": "Ask the lecturer"}})
    room.run("marks")
    assert room.sheet_row("student01")["comment"] == "Ask the lecturer"
    assert "Ask the lecturer" not in room.feedback("student01")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"mark": "7"}, "not from 0 to 2"),
        ({"mark": "-1"}, "not from 0 to 2"),
        ({"mark": "01-May"}, "not a number"),
        ({"mark": "1", "question": "q9"}, "no question 'q9'"),
        ({"mark": "1", "student": "student01"}, "sorted without the others"),
        ({"mark": "1", "student": "nobody", "key": ""}, "No student is called 'nobody'"),
        ({"mark": "1", "student": "student01", "key": ""}, "an earlier row"),
    ],
)
def test_one_faulty_row_stops_the_whole_sheet_and_loses_nothing(room, cells, cause):
    typed = room.type_marks({"student01": {"mark": "2"}, "student02": cells}).read_bytes()
    assert cause in room.refused("marks")
    room.regrade()
    assert set(room.grades("final").values()) == {""}
    assert (room.out / "marking.csv").read_bytes() == typed


def test_an_id_that_the_spreadsheet_rewrote_still_finds_its_student(tmp_path):
    room = GradedClass(tmp_path, [(student(1, id="0012345678901234"), graded(answer="a"))])
    room.type_marks({"0012345678901234": {"student": "1.23457E+13", "mark": "1"}})
    room.run("marks")
    assert room.grades("final") == {"0012345678901234": "95"}


def test_formulas_stay_text_on_the_way_out_and_back(tmp_path):
    who = student(1, name="@SUM(A1)")
    room = GradedClass(tmp_path, [(who, graded(answer='\t=HYPERLINK("x"),\r\n"b"\x1b'))])
    assert room.sheet_row("student01")["answer"] == '\'=HYPERLINK("x"),\n"b"\\x1b'
    assert room.grades("name") == {"student01": "'@SUM(A1)"}
    room.type_marks({"student01": {"mark": "1", "comment": "-1: too short"}})
    room.run("marks")
    assert room.sheet_row("student01")["comment"] == "'-1: too short"
    room.type_marks({})
    assert "new or changed: 0" in room.run("marks")
    assert "staff: -1: too short" in room.feedback("student01")


@given(st.text("'=+-@a ", min_size=1).map(str.strip).filter(bool))
def test_the_guard_against_formulas_is_undone_exactly(text):
    written = to_csv([[text]]).removesuffix("\r\n")
    assert written[0] not in "=+-@"
    assert from_cell(written) == text


def copy_with(room, name, **cells):
    return room.type_marks({"student01": cells}, room.folder / f"{name}.csv")


def marked(room):
    return tuple(room.sheet_row("student01")[column] for column in ("mark", "comment"))


def test_an_old_copy_takes_no_newer_mark_or_comment_back(room):
    typed = copy_with(room, "typed", mark="2", comment="Good.")
    room.run("marks", typed)
    untouched = room.type_marks({"student02": {"mark": "1"}}, room.folder / "untouched.csv")
    room.run("marks", copy_with(room, "newer", mark="1", comment="Thin."), "--by", "Ana")
    assert "was read before, and does not count" in room.run("marks", typed)
    assert "new or changed: 1" in room.run("marks", untouched)
    assert marked(room) == ("1", "Thin.")
    room.type_marks({"student01": {"mark": "2"}})
    room.run("marks")
    assert marked(room) == ("2", "Thin.")


@pytest.fixture
def clash(room):
    """Two markers' copies have one name."""
    second = copy_with(room, "copy", mark="2").read_bytes()
    room.run("marks", copy_with(room, "copy", mark="0", comment="Wrong."), "--by", "Ana")
    shown = room.run("marks", room.write("copy.csv", second))
    assert "Ana has marked it since. Both are kept until you choose" in shown
    assert (marked(room), room.grades("final")["student01"]) == (("0", "Wrong."), "")
    assert 'the first is 0 "Wrong.". Then came 2, from a copy' in room.run("questions")
    assert "new or changed: 0" in room.run("marks", room.folder / "copy.csv")
    return room


def test_the_second_of_two_marks_is_chosen_in_the_sheet_without_the_firsts_comment(clash):
    assert "CLASH: also marked 2" in clash.sheet_row("student01")["note"]
    clash.run("marks", clash.type_marks({"student01": {"mark": "2"}}))
    assert (marked(clash), clash.grades("final")["student01"]) == (("2", ""), "96")


def test_the_first_of_two_marks_is_kept_by_a_command(clash):
    clash.run("accept", "clash", "student01")
    clash.run("marks", clash.folder / "copy.csv")
    assert (marked(clash), clash.grades("final")["student01"]) == (("0", "Wrong."), "94")
    assert clash.sheet_row("student01")["note"] == ""


def test_two_markers_who_agree_do_not_clash_and_a_late_clear_takes_nothing(room):
    copies = [{"mark": "1"}, {"mark": "1", "comment": "Half."}, {"mark": "clear"}]
    for path in [copy_with(room, str(n), **cells) for n, cells in enumerate(copies)]:
        shown = room.run("marks", path)
    assert "It was not cleared" in shown
    assert (marked(room), room.grades("final")["student01"]) == (("1", "Half."), "95")


def test_a_sheet_that_stays_open_may_change_its_mind_and_back(room):
    saves = [copy_with(room, "open", mark=mark).read_bytes() for mark in ("1", "0.5", "1")]
    for content, final in zip(saves, ("95", "94.5", "95"), strict=True):
        room.run("marks", room.write("out/marking.csv", content))
        assert room.grades("final")["student01"] == final


def test_a_row_for_an_answer_that_was_replaced_says_that_it_does_not_count(room):
    room.run("marks", copy_with(room, "first", mark="0.5"))
    late = copy_with(room, "late", mark="2")
    room.regrade([(student(1), graded(answer="Rewritten."))])
    shown = room.run("marks", late)
    assert "has changed since, so this does not count" in shown and "now 2" not in shown


@pytest.mark.parametrize(("column", "left"), [("mark", ("", "Good.")), ("comment", ("2", ""))])
def test_clear_withdraws_its_own_cell_alone(room, column, left):
    room.run("marks", copy_with(room, "first", mark="2", comment="Good."))
    room.run("marks", copy_with(room, "second", **{column: "clear"}))
    assert marked(room) == left


def test_notes_and_added_columns_outlive_the_rewriting_of_the_sheet(room):
    room.type_marks({"student01": {"mark": "2", "note": "Ask Ana", "Marker": "Bo"}})
    room.run("marks")
    room.regrade([(student(3), graded(answer="Late"))])
    assert (room.sheet_row("student01")["note"], room.sheet_row("student01")["Marker"]) == (
        "Ask Ana",
        "Bo",
    )
    assert room.sheet_row("student03")["Marker"] == ""
    assert "Ask Ana" not in room.feedback("student01")


def test_marks_in_an_added_column_are_a_question_and_are_not_lost(room):
    room.type_marks({"student01": {"Score": "2"}})
    before = room.files()
    assert "Score" in room.refused("marks")
    assert room.files() == before


def test_marks_keep_their_share_when_the_question_is_reweighted(room):
    room.run("marks", copy_with(room, "first", mark="1"))
    old = room.type_marks({"student02": {"mark": "2"}}, room.folder / "old.csv")
    room.write("course.toml", 'seed = "s"\n[points]\nwritten = 30\n')
    assert "student01: 95 -> 99 (a change of the points" in room.run("marks", old)
    assert room.grades("final") == {"student01": "99", "student02": "104"}
    room.run("marks", copy_with(room, "new", mark="7"))
    assert room.grades("final")["student01"] == "101"


def with_picture(picture):
    text, notebook = (
        "![plot](attachment:plot.png)",
        json.loads(ASSIGNMENT.master_notebook.read_bytes()),
    )
    answer = next(cell for cell in notebook["cells"] if cell["id"] == QUESTIONS[0].cell_id)
    answer["source"] = text
    answer["attachments"] = {"plot.png": {"image/png": base64.b64encode(picture).decode()}}
    result = graded(answer=text, submission_hash=f"{len(picture)}")
    return student(1), result, {"sentiment.ipynb": json.dumps(notebook)}


def test_a_changed_picture_comes_back_for_marking(tmp_path):
    room = GradedClass(tmp_path, [with_picture(png(4))])
    room.run("marks", room.type_marks({"student01": {"mark": "2"}}))
    assert room.grades("final") == {"student01": "96"}
    assert "changed after marking (1)" in room.regrade([with_picture(png(5))])
    assert room.grades("final") == {"student01": ""}


def test_a_picture_in_an_answer_reaches_the_marker(tmp_path):
    room = GradedClass(tmp_path, [with_picture(picture := png(4))])
    note = room.sheet_row("student01")["note"]
    assert (room.out / note.removeprefix("Picture: ")).read_bytes() == picture
    room.type_marks({"student01": {"note": f"{note} Seen."}})
    room.run("marks")
    assert room.sheet_row("student01")["note"] == f"{note} Seen."
