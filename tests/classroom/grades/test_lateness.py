from datetime import datetime

import pytest

from autograder.classroom.grades.lateness import lateness_of
from autograder.course.settings import Late
from autograder.errors import SetupError
from tests.support.graded_class import LATE, GradedClass, graded, student

TWO_DAYS_LATE = datetime.fromisoformat("2026-03-09T12:00-04:00")


def days_late(submitted, deadline, grace=0):
    policy = Late(
        deadline=deadline, time_zone="America/New_York", percent_per_day=10, grace_minutes=grace
    )
    late = lateness_of(datetime.fromisoformat(submitted), policy.deadline, policy)
    return late.days if late else 0


@pytest.mark.parametrize(
    ("submitted", "deadline", "grace", "days"),
    [
        ("2026-03-02T04:59:59Z", "2026-03-01 23:59", 0, 0),
        ("2026-03-02T05:00:00Z", "2026-03-01 23:59", 0, 1),
        ("2026-03-02T05:14:00Z", "2026-03-01 23:59", 15, 0),
        ("2026-03-02T05:15:00Z", "2026-03-01 23:59", 15, 1),
        # The day on which clocks go forward has 23 hours, and the one when they go back has 25.
        ("2026-03-08T23:59-04:00", "2026-03-07 23:59", 0, 1),
        ("2026-03-09T00:00-04:00", "2026-03-07 23:59", 0, 2),
        ("2026-11-01T23:59-05:00", "2026-10-31 23:59", 0, 1),
        ("2026-11-01T01:10-05:00", "2026-11-01 01:30 -04:00", 0, 1),
        ("2026-03-08T03:05-04:00", "2026-03-08 01:55", 15, 0),
    ],
)
def test_days_late(submitted, deadline, grace, days):
    assert days_late(submitted, deadline, grace) == days


def test_lateness_costs_nothing_unless_it_is_switched_on(tmp_path):
    room = GradedClass(tmp_path, [(student(1, submitted_at=TWO_DAYS_LATE, late=True), graded())])
    assert room.grades("final") == {"student01": "94"}


def test_the_penalty_is_capped_explained_and_remembered_by_later_commands(tmp_path):
    times = [TWO_DAYS_LATE, datetime(2026, 4, 1), datetime(2026, 3, 7, 23, 30)]
    results = [(student(n, submitted_at=time), graded()) for n, time in enumerate(times, 1)]
    room = GradedClass(tmp_path, results, LATE)
    room.run("handback")
    assert list(room.grades("final").values()) == ["74", "64", "94"]
    assert "2 days late (handed in 2026-03-09 12:00 EDT" in room.feedback("student01")


def test_a_penalty_never_goes_below_zero(tmp_path):
    course = LATE.replace("= 10", "= 50").replace("= 30", "= 100")
    room = GradedClass(tmp_path, [(student(1, submitted_at=TWO_DAYS_LATE), graded())], course)
    assert room.grades("final") == {"student01": "0"}


def with_extensions(tmp_path, text, **fields):
    (tmp_path / "more time.csv").write_text(text, encoding="utf-8")
    who = student(1, email="s1@example.org", **{"submitted_at": TWO_DAYS_LATE} | fields)
    return GradedClass(tmp_path, [(who, graded())], LATE + 'extensions = "more time.csv"')


@pytest.mark.parametrize(
    ("text", "final"),
    [
        ("student,days\nstudent01,1\n", "84"),
        ("Extensions\n\nEmail;Extra days;Why\nS1@example.org;2 days;ill\n", "94"),
        ("ID,Name,Deadline\n101,Somebody,9 March 2026\n", "94"),
        ("student,deadline,submitted\nstudent01,,2026-03-07 20:00\n", "94"),
        ("student,days\n", "74"),
    ],
)
def test_extensions(tmp_path, text, final):
    assert with_extensions(tmp_path, text).grades("final") == {"student01": final}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student,deadline\nstudent01,09/03/2026\n", "line 2: .* 9 March or 3 September"),
        ("student,deadline\nstudent01,2025-03-09\n", "before the course's deadline"),
        ("student,days\nstudent01,1\n101,2\n", "line 3: an earlier row"),
        ("student,days,deadline\nstudent01,1,2026-03-12\n", "disagree"),
        ("student,days\n,1\n", "names no student"),
        ("student,hours\nstudent01,1\n", "no column named 'deadline'"),
    ],
)
def test_doubtful_extensions_are_refused(tmp_path, text, cause):
    with pytest.raises(SetupError, match=cause):
        with_extensions(tmp_path, text)


def test_an_extension_that_finds_nobody_is_reported(tmp_path):
    room = with_extensions(tmp_path, "student,days\nstudnet01,2\n")
    assert "The file has studnet01" in room.run("questions")
    assert room.grades("final") == {"student01": ""}


def test_canvas_late_flag_without_a_time_waits_for_staff(tmp_path):
    room = with_extensions(tmp_path, "student,submitted\n", submitted_at=None, late=True)
    assert room.grades("final") == {"student01": ""}
    room.write("more time.csv", "student,submitted\nstudent01,2026-03-08 09:00\n")
    room.run("handback")
    assert room.grades("final") == {"student01": "84"}


def test_moodles_times_come_from_its_worksheet(tmp_path):
    room = GradedClass(tmp_path, [(student(1, "moodle"), graded())], LATE)
    assert "No time of submission (1)" in room.regrade()
    worksheet = (
        "Identifier,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n"
        'Participant 101,,100.00,"Sunday, 8 March 2026, 2:05 PM",-\n'
    )
    room.run("gradebook", room.write("worksheet.csv", worksheet))
    assert room.rows("upload.csv")[0]["Grade"] == "84"


@pytest.mark.parametrize("second", ["New due date", "Extended to"])
def test_two_columns_of_deadlines_are_a_question(tmp_path, second):
    with pytest.raises(SetupError, match="either could be meant") as refusal:
        with_extensions(tmp_path, f"student,Due date,{second}\nstudent01,2026-03-07,2026-03-10\n")
    assert second in str(refusal.value)


def test_a_row_of_totals_is_no_extension(tmp_path):
    room = with_extensions(tmp_path, "student,days\nstudent01,1\nTotal,400\n")
    assert room.grades("final") == {"student01": "84"}


@pytest.mark.parametrize(
    ("status", "final"),
    [
        ("Submitted for grading - 14 hours 6 mins late", "84"),
        ("Submitted for grading - Extension granted until: Monday, 9 March 2026, 11:59 PM", "94"),
        ("Submitted - Extension granted until: Monday, 9 March 2026, 11:59 PM - ", "94"),
        ("Submitted - Extension granted until: Montag, 9. März 2026, 23:59", "94"),
        ("Submitted - Extension granted until: Someday 2026", ""),
    ],
)
def test_an_extension_granted_in_moodle_counts(tmp_path, status, final):
    room = GradedClass(tmp_path, [(student(1, "moodle"), graded())], LATE)
    worksheet = (
        "Identifier,Status,Grade,Last modified (submission),Last modified (grade)\n"
        f'Participant 101,"{status}",,"Sunday, 8 March 2026, 2:05 PM",-\n'
    )
    room.run("roster", room.write("worksheet.csv", worksheet))
    assert room.grades("final") == {"student01": final}


@pytest.mark.parametrize(
    ("zone", "time", "name", "final"),
    [
        ("America/Chicago", "2026-03-08T00:30", "CST", "84"),
        ("Asia/Shanghai", "2026-03-07T23:00", "CST", "94"),
        ("America/New_York", "2026-03-07T23:00", "CST", ""),
        ("America/New_York", "2026-03-07T23:00", "XYZ", ""),
    ],
)
def test_the_courses_zone_settles_what_an_abbreviation_means(tmp_path, zone, time, name, final):
    who = student(1, "nbgrader", submitted_at=datetime.fromisoformat(time), time_zone_name=name)
    room = GradedClass(tmp_path, [(who, graded())], LATE.replace("America/New_York", zone))
    assert room.grades("final") == {"student01": final}
