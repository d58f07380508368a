import pytest

from tests.support.batched_class import HOLD
from tests.support.graded_class import GradedClass, faulted, graded, student

WHY = ("--reason", "Agreed in office hours")


@pytest.fixture
def room(tmp_path):
    results = [graded(knn=10), faulted(), graded(answer="a")]
    return GradedClass(tmp_path, [(student(n), result) for n, result in enumerate(results, 1)])


@pytest.mark.parametrize(
    ("target", "points", "final", "knn"),
    [
        (["--check", "knn.vote_tied"], "12,5", "76.5", "22.5"),
        (["--function", "majority_vote"], "35", "89", "35"),
        (["--part", "knn"], "4", "58", "4"),
        (["--late-penalty"], "5", "59", "10"),
        (["--total"], "70", "70", "10"),
    ],
)
def test_an_override_counts_shows_its_reason_and_can_be_removed(room, target, points, final, knn):
    page = room.feedback("student01")
    room.run("override", "student01", *target, "--points", points, *WHY)
    room.regrade([(student(1), graded(knn=10))])
    assert (room.grades("final")["student01"], room.grades("knn")["student01"]) == (final, knn)
    assert WHY[1] in room.feedback("student01")
    assert WHY[1] in room.run("override")
    room.run("override", "101", *target, "--remove")
    assert room.grades("final")["student01"] == "64"
    assert room.feedback("student01") == page


def test_a_wider_override_that_takes_points_away_wins_whichever_was_set_first(room):
    room.run("override", "student01", "--part", "knn", "--points", 5, *WHY)
    room.run("override", "student01", "--check", "knn.vote_tied", "--points", 20, *WHY)
    assert room.grades("knn")["student01"] == "5"


def test_a_total_settles_a_fault_and_pending_marks(room):
    for who in ("student02", "student03"):
        room.run("override", who, "--total", "--points", 80, *WHY)
    assert room.grades("final") == {"student01": "64", "student02": "80", "student03": "80"}
    assert room.grades("knn")["student02"] == ""
    assert "to be marked" not in room.feedback("student03")


def test_new_work_under_an_old_override_is_flagged(room):
    room.run("override", "student01", "--total", "--points", 50, *WHY)
    shown = room.regrade([(student(1), graded(knn=40))])
    assert "The work changed after an override (1): student01" in shown


def test_an_override_that_the_rubric_outgrew_withholds_the_total(room):
    room.run("override", "student01", "--check", "knn.vote_tied", "--points", 20, *WHY)
    renamed = graded(knn=10)
    renamed.checks[1].id = "knn.ties"
    assert "no longer fits the rubric (1): student01" in room.regrade([(student(1), renamed)])
    assert room.grades("final")["student01"] == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["student01", "--total", "--points", 5], "needs a reason"),
        (["student01", "--points", 5, *WHY], "one of --check"),
        (["student01", "--part", "knn", "--points", 41, *WHY], "from 0 to 40"),
        (["student01", "--function", "majority", "--points", 1, *WHY], "are majority_vote"),
        (["student02", "--part", "knn", "--points", 1, *WHY], "only the total"),
        (["student09", "--total", "--points", 1, *WHY], "No student"),
        (["student01", "--total", "--remove"], "no such override"),
    ],
)
def test_a_faulty_override_is_refused(room, arguments, cause):
    assert cause in room.refused("override", *arguments)
    assert "No overrides" in room.run("override")


@pytest.mark.parametrize(
    ("typed", "cause"), [("+3", "--extra-credit"), ("-3", "from 0 to 100"), ("x", "not a number")]
)
def test_points_that_could_be_a_slip_change_nothing(room, typed, cause):
    before = room.files()
    assert cause in room.refused("override", "student01", "--total", f"--points={typed}", *WHY)
    assert room.files() == before


def test_everyone_gets_at_least_the_points_later_submissions_too(room):
    shown = room.run("override", "--everyone", "--function", "majority_vote", "--points", 25, *WHY)
    assert "student01: 64 -> 79 (overrides +15)" in shown and "student03:" not in shown
    room.regrade([(student(4), graded(knn=0)), (student(5), graded(knn=30))])
    assert list(room.grades("knn").values()) == ["25", "", "40", "25", "30"]
    assert [WHY[1] in room.feedback(f"student0{n}") for n in (4, 5)] == [True, False]
    assert "student01: 79 -> 64" in room.run(
        "override", "--everyone", "--function", "majority_vote", "--remove"
    )


def test_a_floor_under_written_answers_leaves_them_to_be_marked_unless_it_is_full(room):
    room.run("override", "--everyone", "--part", "written", "--points", 1, *WHY)
    assert (room.grades("score")["student03"], room.grades("final")["student03"]) == ("95", "")
    room.run("override", "--everyone", "--part", "written", "--waive", *WHY)
    assert room.grades("final")["student03"] == "100"


def test_extra_credit_passes_the_maximum_and_survives_marking(room):
    for _ in range(2):
        room.run("override", "student03", "--extra-credit", "--points", "+7", *WHY)
    room.run("override", "--everyone", "--extra-credit", "--points", 1, "--reason", "Survey")
    room.type_marks({"student03": {"mark": "2"}})
    room.run("marks")
    assert room.grades("final") == {"student01": "65", "student02": "", "student03": "104"}
    assert "Extra credit of 7" in room.feedback("student03")
    room.run("override", "student03", "--total", "--points", 80, *WHY)
    assert room.grades("final")["student03"] == "80"


@pytest.mark.parametrize(
    ("target", "points"), [(["--part", "knn"], 10), (["--total"], 64), (["--late-penalty"], 0)]
)
def test_an_override_that_changes_nothing_is_not_shown_to_the_student(room, target, points):
    room.run("override", "student01", *target, "--points", points, *WHY)
    assert WHY[1] not in room.feedback("student01")


def test_the_student_sees_a_checks_title_and_not_its_id(room):
    room.run("override", "student01", "--check", "knn.vote_tied", "--waive", *WHY)
    assert "vote_tied" not in room.feedback("student01")
    assert '"majority_vote is right" to 20 / 20' in room.grades("note")["student01"]


def test_an_override_keeps_its_share_when_its_part_is_reweighted(room):
    room.run("override", "student01", "--part", "knn", "--points", 30, *WHY)
    room.write("course.toml", 'seed = "s"\n[points]\nknn = 20\n')
    shown = room.refused("override", 101, "--part", "knn", "--points", 30, *WHY)
    assert "from 0 to 20" in shown and "student01: 84 -> 69" in shown


def test_a_preview_stores_nothing(room):
    before = room.files()
    shown = room.run("override", "--everyone", "--part", "knn", "--waive", *WHY, "--preview")
    assert "student01: 64 -> 94" in shown
    assert room.files() == before


@pytest.mark.parametrize(
    ("decision", "final"),
    [
        (["--clear-hold"], "64"),
        (["--part", "knn", "--points", 35], "89"),
        (["--total", "--points", 90], "90"),
        (["--function", "f1", "--points", 50], ""),
        (["--check", "knn.vote_tied", "--waive"], ""),
    ],
)
def test_a_hold_leads_the_class_page_until_staff_decide_all_that_it_covers(room, decision, final):
    shown = room.regrade([(student(1), graded(knn=10, holds=[HOLD]))])
    assert shown.index("Held until") < shown.index("The grader failed")
    assert room.grades("final")["student01"] == ""
    room.run("override", "student01", *decision, *WHY)
    assert room.grades("final")["student01"] == final
    assert (HOLD.message in room.feedback("student01")) == (not final)


def test_new_work_is_held_again(room):
    room.regrade([(student(1), graded(knn=10, holds=[HOLD]))])
    room.run("override", "student01", "--clear-hold", *WHY)
    room.regrade([(student(1), graded(knn=11, holds=[HOLD]))])
    assert room.grades("final")["student01"] == ""
