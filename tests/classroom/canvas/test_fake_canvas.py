"""canvasapi, which is used against live Canvases, as an independent check of the fake."""

import pytest
from canvasapi import Canvas
from canvasapi.exceptions import InvalidAccessToken, RateLimitExceeded

from tests.support.fake_canvas import TEST_STUDENT, TOKEN, FakeCanvas

pytestmark = pytest.mark.filterwarnings("ignore:Canvas may respond unexpectedly")


@pytest.fixture
def canvas():
    with FakeCanvas(students=23, work=b"work") as canvas:
        yield canvas


@pytest.fixture
def course(canvas):
    return Canvas(canvas.origin, TOKEN).get_course(12)


def test_lists_come_in_pages_and_only_submissions_have_the_test_student(canvas, course):
    students = [user.id for user in course.get_users(enrollment_type=["student"])]
    submissions = list(course.get_assignment(34).get_submissions(include=["submission_history"]))
    assert students == list(range(101, 124))
    assert [submission.user_id for submission in submissions] == [TEST_STUDENT, *students]
    assert sum(seen.path.endswith("/submissions") for seen in canvas.log) == 3


def test_a_file_comes_through_a_redirect_to_another_host(canvas, course):
    file = course.get_assignment(34).get_submission(101).attachments[0]
    assert (file.display_name, file.get_contents(binary=True)) == ("hw.zip", b"work")
    assert canvas.log[-1].host == "storage"


@pytest.mark.parametrize("redirects", [True, False])
def test_a_grade_and_an_uploaded_comment(canvas, course, tmp_path, redirects):
    canvas.uploads_redirect = redirects
    canvas.add_group("Team", [101, 102])
    (tmp_path / "page.html").write_text("page")
    submission = course.get_assignment(34).get_submission(101)
    submission.edit(submission={"posted_grade": 80})
    submission.upload_comment(tmp_path / "page.html")
    assert canvas.scores() == {101: 80, 102: 80}
    assert [file.content for file in canvas.submissions[101].comments[0].files] == [b"page"]
    assert [user.id for user in list(course.get_groups())[1].get_users()] == [101, 102]


def test_a_bulk_update_half_fails(canvas, course):
    grades = {101: {"posted_grade": 70}, 999: {"posted_grade": 60}}
    job = course.get_assignment(34).submissions_bulk_update(grade_data=grades)
    assert job.query().workflow_state == "failed"
    assert canvas.scores() == {101: 70}


def test_the_late_policy_throttling_and_a_bad_token(canvas, course):
    canvas.percent_per_day = 10
    assert course.get_late_policy().late_submission_deduction_enabled
    with pytest.raises(InvalidAccessToken):
        Canvas(canvas.origin, "wrong").get_course(12)
    canvas.fault = lambda *_: "429"
    with pytest.raises(RateLimitExceeded):
        course.get_assignment(34)
