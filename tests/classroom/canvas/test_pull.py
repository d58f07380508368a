import shutil
from datetime import timedelta

import pytest
import requests

from autograder.classroom.room import Classroom
from autograder.common.uploads.file_tree import UploadProblem
from autograder.errors import SetupError
from autograder.intake.submissions import normalise
from autograder.platforms.canvas import client, pulled
from autograder.platforms.canvas.address import Address
from tests.support.bundled import COURSE
from tests.support.canvas_class import pulled_class, pulled_uploads
from tests.support.fake_canvas import DUE, TOKEN
from tests.support.graded_class import LATE, graded
from tests.support.uploads import OTHER_KNN, WORK, zip_of


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def fetch(out, canvas, command):
    return lambda **options: command(
        "pull", canvas.address, "--out", out, "--fetch-only", **options
    )


def files_of(out, canvas, user):
    (upload,) = (u for u in pulled_uploads(out, canvas) if u.student.platform_id == str(user))
    return normalise(COURSE, upload.folder).files


def downloads(canvas):
    return sum(seen.host == "storage" for seen in canvas.log)


def test_the_roster_has_every_page_but_not_the_test_student(fetch, canvas, out):
    for _ in range(9):
        canvas.enrol()
    assert "Students: 12. Submissions: 3. Files fetched now: 3." in fetch()
    assert [person.platform_id for person in Classroom(out).state().records.roster.people] == list(
        map(str, range(101, 113))
    )
    assert out.stat().st_mode & 0o777 == 0o700
    assert not [p for p in out.rglob("*") if p.is_file() and TOKEN.encode() in p.read_bytes()]


def test_only_what_is_new_is_fetched_and_the_address_is_remembered(fetch, canvas, out, command):
    fetch()
    canvas.submit(102, {"hw.zip": zip_of(WORK)})
    assert "Files fetched now: 1." in command("pull", "--out", out, "--fetch-only")
    assert downloads(canvas) == 4
    other = canvas.address.replace("/34", "/35")
    assert "another folder" in command("pull", other, "--out", out, status=1)


def test_earlier_attempts_fill_in_only_what_the_last_lacks(canvas, out):
    user = canvas.enrol()
    canvas.submit(user, {"old.zip": zip_of(WORK)})
    canvas.submit(user, WORK)
    for number in range(9):
        canvas.submit(user, {"knn.py": OTHER_KNN + b"#" * number})
    assert files_of(out, canvas, user) == WORK | {"knn.py": OTHER_KNN + b"#" * 8}
    assert downloads(canvas) == 3 + len(WORK) + 9


def test_a_helper_from_an_earlier_attempt_is_kept(canvas, out):
    user, work = canvas.enrol(), WORK | {"knn.py": WORK["knn.py"] + b"\nimport my_tools\n"}
    canvas.submit(user, work | {"my_tools.py": b"X = 1\n"})
    canvas.submit(user, work)
    assert files_of(out, canvas, user) == work | {"my_tools.py": b"X = 1\n"}


def test_each_student_has_their_own_due_date(canvas, tmp_path):
    for user in canvas.names:
        canvas.submit(user, {"hw.zip": b""}, at=DUE + timedelta(hours=30))
    canvas.submissions[102].due = DUE + timedelta(days=1)
    canvas.set_status(103, "none")
    room = pulled_class(tmp_path, canvas, LATE, lambda _: graded())
    assert list(room.grades("final").values()) == ["74", "84", "94"]


def test_a_group_is_one_submission_even_if_a_member_brought_other_files(canvas, out):
    canvas.add_group("Team 2026", [101, 102])
    (theirs,) = canvas.submit(101, {"team.zip": zip_of(WORK)})
    canvas.submit(103, {"mine.zip": b""}, at=DUE)
    canvas.groups[1][1].append(103)
    ((student),) = (upload.student for upload in pulled_uploads(out, canvas))
    assert (student.id, student.members) == ("team2026_group1", ["101", "102", "103"])
    assert student.attachments == {str(theirs.id): "team.zip"}
    assert "different files" in student.warnings[0]


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ({"moderated_grading": True}, "moderated grading"),
        ({"anonymous_grading": True}, "anonymous grading"),
        ({"published": False}, "not published"),
        ({"grading_type": "pass_fail"}, "complete or incomplete"),
        ({"submission_types": ["external_tool"]}, "no file uploads"),
        ({"points_possible": None}, "no points"),
    ],
)
def test_what_is_not_handled_is_refused_by_name(fetch, canvas, out, setting, named):
    canvas.assignment |= setting
    assert named in fetch(status=1)
    assert not out.exists()


@pytest.mark.parametrize(
    ("token", "cause"), [("", "Put your own"), ("old", "has expired"), ("a\nb", "no token has")]
)
def test_a_bad_token_is_named(fetch, monkeypatch, token, cause):
    monkeypatch.setenv("CANVAS_TOKEN", token)
    assert cause in fetch(status=1)


@pytest.mark.parametrize(
    "typed",
    [
        "https://canvas.example.edu/courses/12/assignments/34?module_item_id=5",
        " Canvas.Example.edu:443/courses/12/assignments/34/submissions/ ",
    ],
)
def test_an_address_as_people_paste_it(typed):
    assert str(Address.parse(typed)) == "https://canvas.example.edu/courses/12/assignments/34"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("https://canvas.example.edu/courses/12", "assignment's page"),
        ("https://canvas.example.edu@example.org/courses/12/assignments/34", "assignment's page"),
        ("http://canvas.example.edu/courses/12/assignments/34", "unencrypted"),
    ],
)
def test_a_doubtful_address_is_refused(typed, cause):
    with pytest.raises(SetupError, match=cause):
        Address.parse(typed)


def test_the_token_does_not_follow_a_link_to_another_host(fetch, canvas):
    for _ in range(9):
        canvas.enrol()
    canvas.link_origin = canvas.storage_origin
    assert "was not contacted" in fetch(status=1)
    assert downloads(canvas) == 0
    # The control: a client that follows the link does hand the token over.
    signed = {"Authorization": f"Bearer {TOKEN}"}
    first = requests.get(f"{canvas.origin}/api/v1/courses/12/users", headers=signed)
    requests.get(first.links["next"]["url"], headers=signed)
    assert canvas.log.pop()[::3] == ("storage", True)


@pytest.mark.parametrize("quirk", [{"verifiers": False}, {"downloads_refuse_token": True}])
def test_files_come_whether_canvas_wants_the_token_for_them_or_not(fetch, canvas, quirk):
    vars(canvas).update(quirk)
    assert "Files fetched now: 3." in fetch()


def test_a_login_page_in_a_files_place_is_a_fault_and_never_a_zero(fetch, canvas, out):
    (file,) = canvas.submit(101, {"hw.zip": zip_of(WORK)})
    canvas.behind_login.add(file.id)
    assert "student01_101, hw-1.zip: What came was not the" in fetch(status=1)
    assert not [seen for seen in canvas.log if seen.path == "/login" and seen.has_token]
    with pytest.raises(UploadProblem, match="could not be fetched"):
        files_of(out, canvas, 101)
    canvas.behind_login.clear()
    assert files_of(out, canvas, 101) == WORK


def test_a_file_past_the_cap_is_not_fetched(canvas, out, monkeypatch):
    monkeypatch.setattr(pulled, "MAX_FILE_BYTES", 100)
    canvas.submit(101, {"hw.zip": zip_of(WORK)})
    with pytest.raises(UploadProblem, match="larger than"):
        files_of(out, canvas, 101)
    assert downloads(canvas) == 3


def test_a_files_name_never_becomes_a_path(canvas, out):
    canvas.submit(user := canvas.enrol("../x"), {"../../../hw.zip": zip_of(WORK)})
    assert files_of(out, canvas, user) == WORK
    assert all(path.name.isdecimal() for path in (out / "canvas/files").iterdir())


@pytest.mark.slow
def test_a_request_that_hangs_is_asked_again(fetch, canvas, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 1)
    canvas.fault = lambda number, _: "slow" if number == 1 else None
    assert "Files fetched now: 3." in fetch()


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["429", "403", "500", "lost", "cut", "expired"])
def test_a_fault_at_each_request_in_turn_loses_nothing(canvas, out, fault):
    def contents():
        uploads = pulled_uploads(out, canvas)
        return [(u.student, [file.read() for file in u.folder.children()]) for u in uploads]

    canvas.add_group("Team", [101, 102])
    canvas.submit(101, {"team.zip": b"ours"})
    for user in (101, 102):
        del canvas.submissions[user].attempts[0]
    expected, count = contents(), len(canvas.log)
    assert [files for _, files in expected] == [[canvas.files[5004].content], [b"ours"]]
    for failing in range(count):
        shutil.rmtree(out, ignore_errors=True)
        canvas.log.clear()
        if fault == "expired":
            canvas.fault = lambda number, _, first=failing: fault * (number >= first)
            try:
                contents()
            except SetupError as error:
                assert "has expired" in str(error)
            canvas.fault = lambda *_: None
        else:
            canvas.fault = lambda number, _, only=failing: fault * (number == only)
        assert contents() == expected, failing
