import copy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import requests

from autograder.classroom.book import Book
from autograder.classroom.canvas.changes import sending
from autograder.classroom.canvas.plan import PushOptions
from autograder.classroom.exports.folder import page_of
from autograder.errors import SetupError
from autograder.platforms.canvas import client
from autograder.results import Hold
from tests.support.canvas_class import own_result, pulled_class
from tests.support.fake_canvas import DUE, FakeCanvas
from tests.support.graded_class import LATE, faulted, graded, student

SCORES = {101: 55, 102: 56, 103: 57}


@pytest.fixture
def room(tmp_path, canvas):
    return pulled_class(tmp_path, canvas)


@pytest.fixture
def send(tmp_path, command):
    return lambda *flags, **options: command("push", tmp_path / "out", "--yes", *flags, **options)


@pytest.fixture
def team(canvas):
    canvas.add_group("Team", [101, 102])
    canvas.submit(102, {"team.zip": b""})


def push(opened, plan=None):
    return opened.push(plan or opened.plan_push(PushOptions()))


def pages(canvas):
    return {
        user: [file.content.decode() for comment in canvas.comments(user) for file in comment.files]
        for user in canvas.submissions
        if canvas.comments(user)
    }


def own_pages(room):
    return {
        int(user): [page_of(standing)]
        for standing in room.open().state().standings
        for user in standing.student.members or [standing.student.platform_id]
    }


@pytest.mark.parametrize("typed", ["", "no\n", "\n", "yes please not\n"])
def test_nothing_is_sent_without_a_yes(room, canvas, command, typed):
    shown = command("push", room.out, typed=typed)
    assert "  Student, 01 (101): no grade -> 55, feedback\n" in shown
    assert "see their grades and feedback at once" in shown
    assert canvas.writes == []


@pytest.mark.parametrize("redirects", [True, False])
def test_each_gets_their_own_grade_and_page_once(room, canvas, command, send, redirects):
    canvas.uploads_redirect = redirects
    assert "sent and read back: 3." in command("push", room.out, typed="Yes\n")
    assert (canvas.scores(), pages(canvas)) == (SCORES, own_pages(room))
    canvas.log.clear()
    assert "nothing to send" in send()
    assert canvas.writes == []


def test_a_changed_total_goes_again_and_so_does_the_way_back(room, canvas, send):
    send()
    room.run("override", "student01_101", "--total", "--points", 70, "--reason", "Oral")
    assert "55 -> 70, new feedback" in send()
    room.run("override", "student01_101", "--total", "--remove")
    send()
    assert canvas.scores() == SCORES
    assert [len(canvas.comments(user)) for user in SCORES] == [3, 1, 1]


def test_scores_are_scaled_and_hidden_grades_are_said_to_be(canvas, tmp_path, send):
    canvas.assignment |= {"points_possible": 12.5, "post_manually": True}
    canvas.submissions[103].posted = True
    pulled_class(tmp_path, canvas)
    assert "until you post the grades in Canvas's gradebook, except 1" in send()
    assert canvas.scores() == {101: 6.88, 102: 7, 103: 7.13}


def test_a_withheld_grade_is_never_posted_unasked(canvas, tmp_path, send):
    held = graded(holds=[Hold(cause="version", message="It needs another Python.")])
    results = {"101": faulted(), "102": graded(answer="a"), "103": held}
    pulled_class(tmp_path, canvas, result_for=lambda who: results[who.platform_id])
    assert "Withheld, because the grader failed (1): Student, 01 (101)" in send("--zero-missing")
    assert canvas.writes == []
    assert "94 (not final)" in send("--include-pending")
    assert canvas.scores() == {102: 94, 103: 94}


def test_an_excusal_stays_until_staff_name_the_student(room, canvas, send):
    canvas.excuse(101)
    assert "Excused" in send("--overwrite-all")
    assert canvas.submissions[101].excused
    send("--remove-excusal", "s101@example.edu")
    assert canvas.scores() == SCORES


@pytest.mark.parametrize(("sent_before", "theirs"), [(False, 90), (True, 90), (True, None)])
def test_a_grade_changed_in_canvas_stays_until_staff_say(room, canvas, send, sent_before, theirs):
    if sent_before:
        send()
    canvas.grade(101, theirs)
    assert "Someone set another grade in Canvas" in send()
    assert canvas.scores().get(101) == theirs
    send("--overwrite", "101")
    assert (canvas.scores(), pages(canvas)) == (SCORES, own_pages(room))


def test_a_change_between_the_plan_and_the_yes_is_respected(room, canvas):
    plan = room.open().plan_push(PushOptions())
    canvas.grade(101, 90)
    canvas.excuse(102)
    assert room.open().plan_push(PushOptions()).digest != plan.digest
    assert push(room.open(), plan).failed
    assert (canvas.scores(), list(pages(canvas))) == ({101: 90, 103: 57}, [103])


def test_work_or_a_due_date_that_changed_since_the_pull_waits(canvas, tmp_path, send):
    pulled_class(tmp_path, canvas, LATE)
    canvas.submit(101, {"hw.zip": b"better"})
    canvas.submissions[102].due += timedelta(days=1)
    canvas.submit(canvas.enrol(), {"hw.zip": b"new"})
    shown = send("--zero-missing")
    assert "changed since this was graded" in shown
    assert "Handed in since the last pull" in shown
    assert canvas.scores() == {103: 57}


@pytest.mark.parametrize("switched_on_first", [True, False])
def test_one_late_penalty_is_never_added_to_the_other(canvas, tmp_path, send, switched_on_first):
    canvas.submit(101, {"hw.zip": b""}, at=DUE + timedelta(hours=1))
    canvas.percent_per_day = 5 if switched_on_first else None
    pulled_class(tmp_path, canvas, LATE)
    canvas.percent_per_day = 5
    send()
    assert canvas.scores().get(101) == (50 if switched_on_first else None)


@pytest.mark.parametrize(("hidden", "score"), [(False, 45), (True, None)])
def test_our_penalty_goes_only_where_canvas_surely_has_none(canvas, tmp_path, send, hidden, score):
    canvas.submit(101, {"hw.zip": b""}, at=DUE + timedelta(hours=1))
    canvas.hides_late_policy = hidden
    pulled_class(tmp_path, canvas, LATE)
    send()
    assert [canvas.scores().get(user) for user in (101, 102)] == [score, 56]


def test_a_late_resubmission_with_the_same_score_is_posted_for_its_penalty(canvas, tmp_path, send):
    canvas.percent_per_day = 10
    pulled_class(tmp_path, canvas)
    send()
    canvas.submit(101, {"hw.zip": b"again"}, at=DUE + timedelta(days=3))
    assert canvas.scores()[101] == 55
    pulled_class(tmp_path, canvas)
    send()
    assert canvas.scores()[101] == 25
    assert "nothing to send" in send()


def test_work_that_comes_after_canvass_own_zero_gets_its_grade(canvas, tmp_path, send):
    automatic, by_hand = canvas.enrol(), canvas.enrol()
    canvas.grade(by_hand, 0)
    canvas.apply_missing_policy()
    for user in (automatic, by_hand):
        canvas.submit(user, {"hw.zip": b""})
    pulled_class(tmp_path, canvas)
    assert "Someone set another grade" in send()
    assert canvas.scores() == SCORES | {automatic: 58, by_hand: 0}


@pytest.mark.parametrize(
    ("days", "status", "score"),
    [
        (3, {"status": "late", "seconds": 86400}, 84),
        (-1, {"status": "late", "seconds": 2 * 86400}, 74),
        (3, {"status": "late"}, 94),
        (3, {"status": "extended"}, 94),
        (3, {"custom": 5}, 94),
        (3, {}, 64),
    ],
)
@pytest.mark.parametrize("canvas_deducts", [True, False])
def test_a_teachers_late_status_costs_the_same_whoever_deducts(
    canvas, tmp_path, send, days, status, score, canvas_deducts
):
    canvas.percent_per_day = 10 if canvas_deducts else None
    canvas.submit(101, {"hw.zip": b""}, at=DUE + timedelta(days=days, hours=-2))
    canvas.set_status(101, **status)
    pulled_class(tmp_path, canvas, LATE, lambda _: graded())
    send()
    assert canvas.scores()[101] == score


def test_a_groups_page_reaches_those_who_are_active(team, canvas, tmp_path, send):
    canvas.inactive.add(101)
    room = pulled_class(tmp_path, canvas)
    send()
    assert pages(canvas)[102] == own_pages(room)[102]


@pytest.mark.parametrize("field", ["entered_score", "grader_id", "excused", "submission_comments"])
def test_a_reply_that_lacks_a_field_stops_the_push_before_any_write(room, canvas, send, field):
    canvas.omitted_fields.add(field)
    assert f"not as documented, in: {field}" in send(status=1)
    assert canvas.writes == []


def test_a_groups_members_all_get_the_grade_and_the_page(team, room, canvas, send):
    send("--zero-missing")
    assert (canvas.scores(), pages(canvas)) == (SCORES | {102: 55}, own_pages(room))


def test_one_members_own_grade_holds_the_group_but_an_excusal_does_not(team, room, canvas, send):
    canvas.submissions[102].score, canvas.submissions[102].grader = 90, 1
    send()
    assert canvas.scores() == {102: 90, 103: 57}
    canvas.excuse(102)
    send()
    assert (canvas.scores(), canvas.submissions[102].excused) == ({101: 55, 103: 57}, True)


def test_a_group_that_changed_since_the_pull_waits(team, room, canvas, send):
    canvas.groups[1][1].append(103)
    assert "group has changed" in send()
    assert canvas.writes == []


def test_members_who_are_graded_one_by_one_keep_their_own_totals(team, canvas, tmp_path, send):
    canvas.assignment["grade_group_students_individually"] = True
    pulled_class(tmp_path, canvas)
    send()
    assert canvas.scores() == SCORES


def test_zero_goes_only_to_those_with_no_work_grade_or_excusal(canvas, tmp_path, send):
    missing, excused, has_grade, by_email = (canvas.enrol() for _ in range(4))
    canvas.excuse(excused)
    canvas.grade(has_grade, 30)
    room = pulled_class(tmp_path, canvas)
    room.regrade([(student(7, "folder"), graded())])
    send()
    assert missing not in canvas.scores()
    send("--zero-missing")
    assert canvas.scores() == SCORES | {missing: 0, has_grade: 30, by_email: 94}


def test_one_refusal_stops_nobody_else(room, canvas, send):
    canvas.closed_period.add(101)
    assert "Student, 01 (101): You may not do this" in send(status=1)
    assert canvas.scores() == {102: 56, 103: 57}


def test_two_pushes_never_run_at_once(room, canvas, send):
    with Book(room.out).one_job(), ThreadPoolExecutor() as another:
        assert "Another autograder command" in another.submit(send, status=1).result()
    assert canvas.writes == []


@pytest.mark.slow
def test_a_write_that_times_out_is_looked_up_and_not_repeated(room, canvas, send, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 1)
    canvas.fault = lambda _, seen: "slow" * (seen.method == "PUT" and seen.path.endswith("101"))
    send()
    assert (canvas.scores(), pages(canvas)) == (SCORES, own_pages(room))


@pytest.mark.slow
def test_a_push_that_is_killed_in_a_write_sends_nothing_twice(room, canvas, send):
    def kill_at_the_second_grade(number, seen):
        if seen.method == "PUT" and seen.path.endswith("102"):
            process.kill()

    canvas.fault = kill_at_the_second_grade
    arguments = [sys.executable, "-m", "autograder", "canvas", "push", room.out, "--yes"]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as process:
        assert process.wait(120) == -9
    assert "To send: 1 grades" in send()
    assert (canvas.scores(), pages(canvas)) == (SCORES, own_pages(room))


@pytest.mark.full
@pytest.mark.parametrize("fault", ["throttled", "500", "lost", "expired", "interrupted"])
def test_a_fault_at_each_request_in_turn(team, room, canvas, monkeypatch, fault):
    """A fault that passes is overcome in the same run. After the others, one more run is enough."""
    opened, untouched = room.open(), copy.deepcopy(canvas.submissions)
    expected = SCORES | {102: 55}, own_pages(room)
    assert not push(opened).failed
    count, request = len(canvas.log) - canvas.log.index(canvas.log[0], 1), requests.Session.request

    def interrupted_after_the_request(*arguments, **options):
        reply = request(*arguments, **options)
        if fault == "interrupted" and len(canvas.log) == failing + 1:
            raise KeyboardInterrupt
        return reply

    def fault_at(number, seen):
        if number == failing or (fault == "expired" and number > failing):
            return ("429", "403")[number % 2] if fault == "throttled" else fault

    monkeypatch.setattr(requests.Session, "request", interrupted_after_the_request)
    for failing in range(count):
        canvas.submissions, canvas.fault = copy.deepcopy(untouched), fault_at
        canvas.log.clear()
        opened._book.add(sending(user, None) for user in SCORES)
        try:
            failed = push(opened).failed
        except (KeyboardInterrupt, SetupError):
            failed = True
        assert failed == (fault in ("expired", "interrupted")), failing
        if failed:
            canvas.fault = lambda *_: None
            assert not push(opened).failed
        assert (canvas.scores(), pages(canvas)) == expected, failing
        assert sum(each.times_graded for each in canvas.submissions.values()) == 2


@pytest.mark.full
def test_a_class_of_200_goes_there_and_back(tmp_path, send):
    with FakeCanvas(students=200) as canvas:
        for first in range(281, 301, 4):
            canvas.add_group(f"Team {first}", range(first, first + 4))
            canvas.submit(first, {"team.zip": b""})
        canvas.fault = lambda number, _: {50: "429", 100: "403", 150: "lost"}.get(number % 199)
        room = pulled_class(tmp_path, canvas)
        assert "sent and read back: 200." in send()
    students = room.students.values()
    owners = {int(user): who for who in students for user in who.members or [who.platform_id]}
    assert canvas.scores() == {user: own_result(who).score for user, who in owners.items()}
    assert pages(canvas) == own_pages(room)
