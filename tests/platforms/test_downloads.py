import unicodedata
from datetime import UTC, datetime, timedelta

import pytest

from autograder.common.uploads.file_tree import UploadProblem
from autograder.errors import SetupError
from autograder.intake.submissions import normalise
from autograder.platforms.downloads import open_download
from tests.support.bundled import COURSE, HANDED_IN
from tests.support.uploads import OTHER_KNN, STUBS, WORK, under, write_folder, write_zip, zip_of


def read_download(path, **options):
    """Each student and their files (or their problem) by suggested id, and the notes."""
    found = {}
    with open_download(path, path / "out", HANDED_IN, **options) as download:
        for upload in download.uploads:
            try:
                files = normalise(COURSE, upload.folder).files
            except UploadProblem as problem:
                files = str(problem)
            found[upload.student.id] = upload.student, files
        return found, download.notes


def files_of(found):
    return {name: files for name, (_, files) in found.items()}


@pytest.fixture(params=["folder", "zip", "wrapped zip"])
def read(request, tmp_path):
    write = write_folder if request.param == "folder" else write_zip
    prefix = "class/" if request.param == "wrapped zip" else ""
    return lambda files, **options: read_download(
        write(tmp_path / "class", under(prefix, files)), **options
    )


def test_a_folder_or_an_archive_for_each_student(read):
    found, notes = read(
        under("student01/", WORK)
        | under(unicodedata.normalize("NFD", "étudiant 02/hw1/"), WORK)
        | {"student03.zip": zip_of(WORK), "student04.rar": b"", "roster.csv": b"", ".DS_Store": b""}
    )
    files = files_of(found)
    assert "student04.rar" in files.pop("student04")
    assert files == dict.fromkeys(["student01", "étudiant 02", "student03"], WORK)
    assert notes == ["roster.csv is not a submission, and is left out."]


def test_a_class_of_one_is_not_unwrapped(read):
    assert files_of(read(under("student01/hw1/", WORK))[0]) == {"student01": WORK}


def test_a_folder_and_the_zip_it_came_from_are_one_student(read):
    found, _ = read(under("student01/", WORK) | {"student01.zip": zip_of(WORK)})
    assert files_of(found) == {"student01": WORK}


def test_dated_names_are_not_taken_for_canvas(read):
    found, _ = read({f"student0{n}_2026_03_hw.zip": zip_of(WORK) for n in (1, 2)})
    assert [student.platform for student, _ in found.values()] == ["folder", "folder"]


def test_canvas(read):
    found, _ = read(
        {f"student01_LATE_101_{5001 + n}_{name}": WORK[name] for n, name in enumerate(WORK)}
        | {"student01_LATE_101_5010_knn-1.py": OTHER_KNN}
        | {"élève_02_102_5011_hw.zip": zip_of(STUBS), "élève_02_102_5012_hw-1.zip": zip_of(WORK)}
        | {"student-03_103_5013_20260301_7_hw.zip": zip_of(WORK)}
        | {"student04_104_text.html": b"", "LATE_anon_aB3x9_5014_hw.zip": zip_of(WORK)}
    )
    files = files_of(found)
    assert "text.html" in files.pop("student04_104")
    assert files.pop("student01_101") == WORK | {"knn.py": OTHER_KNN}
    assert files == dict.fromkeys(["élève_02_102", "student-03_103", "anon_aB3x9"], WORK)
    late = {student.platform_id: student.late for student, _ in found.values()}
    assert late == {"101": True, "102": False, "103": False, "104": False, "aB3x9": True}


def test_a_canvas_zip_that_staff_unpacked_stays_with_its_student(read):
    found, _ = read(
        {"student01_101_5001_hw.zip": zip_of(WORK)} | under("student01_101_5001_hw/", WORK)
    )
    assert files_of(found) == {"student01_101": WORK}


def test_canvas_does_not_order_files_with_different_names(read):
    other = zip_of(WORK | {"knn.py": OTHER_KNN})
    found, _ = read({"student01_101_5001_a.zip": zip_of(WORK), "student01_101_5002_b.zip": other})
    assert "Different files" in found["student01_101"][1]


@pytest.mark.parametrize(
    "name", ["101_5009_knn.py", "LATE_101_5009_knn.py", "x_101_assignsubmission_file_knn.py"]
)
def test_a_file_name_cannot_reach_another_student(read, name):
    found, _ = read({"student01_101_5001_hw.zip": zip_of(WORK), f"student02_102_5002_{name}": b""})
    assert sorted(found) == ["student01_101", "student02_102"]
    assert found["student01_101"][1] == WORK


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(read, joint):
    found, _ = read(
        under(f"Student 01_201_assignsubmission_file{joint}", WORK)
        | {f"Student 01_201_assignsubmission_onlinetext{joint}onlinetext.html": b""}
        | {f"Participant_202_assignsubmission_file{joint}hw.zip": zip_of(WORK)}
    )
    assert files_of(found) == {"Student 01_201": WORK, "Participant_202": WORK}
    student = found["Student 01_201"][0]
    assert (student.platform, student.name, student.platform_id) == ("moodle", "Student 01", "201")


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_accents_survive_a_zip_that_does_not_flag_its_names(tmp_path, encoding):
    name = "Élève".encode(encoding)
    content = zip_of(under("#" * len(name) + "/", {"knn.py": b"x"}))
    (tmp_path / "class.zip").write_bytes(content.replace(b"#" * len(name), name))
    assert list(read_download(tmp_path / "class.zip")[0]) == ["Élève"]


GRADESCOPE = b"""---
submission_1001:
  :submitters:
  - :name: Student 01
    :sid: '007'
    :email: student01@example.edu
  - :name: Student 02
    :sid:
    :email: student02@example.edu
  :created_at: 2026-03-01 14:05:09.123456000 -08:00
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    score: 0.0
submission_1002:
  :submitters:
  - :name: Student 03
    :sid: 0012
  :created_at: 2026-03-01 22:05:09.000000000 Z
"""


def test_gradescope(read):
    found, _ = read(under("submission_1001/", WORK) | {"submission_metadata.yml": GRADESCOPE})
    first, second = found["Student 01_007"], found["student02@example.edu"]
    assert first[1] == second[1] == WORK
    assert first[0].group == second[0].group == "submission_1001"
    assert first[0].submitted_at == datetime(2026, 3, 1, 22, 5, 9, 123456, UTC)
    assert "holds no files" in found["Student 03_0012"][1]


@pytest.mark.parametrize("metadata", [b"", b"- a", b"a: [", b"a: b"])
def test_gradescope_metadata_of_another_shape_is_refused(read, metadata):
    with pytest.raises(SetupError, match="not as Gradescope writes it"):
        read(under("submission_1/", WORK) | {"submission_metadata.yml": metadata})


def test_blackboard_takes_each_file_from_the_latest_attempt_that_has_it(read):
    early, late = "attempt_2026-03-01-14-05-09", "attempt_2026-03-02-09-00-00"
    found, notes = read(
        under(f"HW_1_student01_{early}_", WORK)
        | {f"HW_1_student01_{late}_my_knn.py": OTHER_KNN, f"HW_1_other_02_{early}.txt": b""}
        | {f"HW_1_student01_{late}.txt": b"Name: Student 01 (student01)\r\nAssignment: HW_1"}
    )
    student, files = found["student01"]
    assert files == WORK | {"knn.py": OTHER_KNN}
    assert (student.name, student.submitted_at) == ("Student 01", datetime(2026, 3, 2, 9))
    assert "holds no files" in found["other_02"][1]
    assert "unconfirmed" in notes[-1]


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace_orders_attempts_by_time(read, joint):
    found, notes = read(
        under(f"301-4001 - Student 01 - Mar 1, 2026 1205 PM{joint}", STUBS)
        | under(f"301-4001 - Student 01 - Mar 1, 2026 125 PM{joint}", WORK)
        | {"index.html": b""}
    )
    student, files = found["Student 01_301"]
    assert (files, student.submitted_at) == (WORK, datetime(2026, 3, 1, 13, 25))
    assert "unconfirmed" in notes[-1]


@pytest.mark.parametrize(
    "time",
    ["Mar 1, 2026 6:31 PM", "Mar 1, 2026 6_31 PM", "Mar 1, 2026 631\u202fPM", "1 mars 2026 18h31"],
)
def test_brightspace_keeps_one_student_however_it_writes_the_time(read, time):
    found, _ = read(
        under(f"301-4001 - Student 01 - {time}/", WORK)
        | under("301-4001 - Student 01 - Mar 1, 2026 11_55 AM/", STUBS)
    )
    [(student, files)] = found.values()
    assert (files, student.submitted_at) == (WORK, datetime(2026, 3, 1, 18, 31))


@pytest.mark.parametrize(
    "name",
    [
        "sentiment.ipynb のコピー",
        "sentiment",
        "Kopie von sentiment.ipynb",
        "Копия блокнота _sentiment.ipynb_",
    ],
)
@pytest.mark.parametrize("beside", [{}, {"sentiment.ipynb": STUBS["sentiment.ipynb"]}])
def test_a_notebook_is_known_by_its_content(read, name, beside):
    work = {name if own == "sentiment.ipynb" else own: file for own, file in WORK.items()}
    found, _ = read(under("a/", work | beside | {"LICENSE": b"{ text }"}) | under("b/", WORK))
    assert files_of(found) == {"a": WORK, "b": WORK}


def test_a_year_in_a_brightspace_teams_name_is_no_time(read):
    found, _ = read(under("301-4001 - Team 3 - Fall 2026 - Mar 1, 2026 631 PM - ", WORK))
    [(student, _)] = found.values()
    assert (student.name, student.submitted_at.hour) == ("Team 3 - Fall 2026", 18)


@pytest.mark.parametrize("course", ["", "submitted/"])
@pytest.mark.parametrize(("zone", "hour"), [(" UTC", 14), ("", 14), (" America/Los_Angeles", 22)])
def test_nbgrader(read, course, zone, hour):
    stamp = {"timestamp.txt": f"2026-03-01 14:05:09.000000{zone}\n".encode()}
    tree = under("student01/hw1/", WORK | stamp) | under("student02/hw0/", stamp | {"a.py": b""})
    found, notes = read(under(course, tree) | (under("source/hw1/", WORK) if course else {}))
    assert files_of(found) == {"student01": WORK}
    assert found["student01"][0].submitted_at == datetime(2026, 3, 1, hour, 5, 9, tzinfo=UTC)
    assert notes == ["student02 has no folder hw1, and is left out."]


def test_nbgrader_with_two_fitting_assignments_asks_which(read):
    files = under("submitted/student01/hw1/", STUBS) | under("submitted/student01/redo/", WORK)
    with pytest.raises(SetupError, match=r"hw1, redo.*--assignment"):
        read(files)
    assert files_of(read(files, assignment="redo")[0]) == {"student01": WORK}


def test_an_escaping_path_in_the_download_costs_only_its_student(tmp_path):
    files = under("student01/", WORK) | under("student02/", WORK | {"../student01/knn.py": b""})
    found, notes = read_download(write_zip(tmp_path / "class", files | {"../x": b""}))
    assert found["student01"][1] == WORK
    assert "leads out" in found["student02"][1]
    assert notes == ["Part of the download is left out: the path ../x leads out of it."]


def test_a_link_to_another_student_is_not_followed_and_out_is_passed_over(tmp_path):
    write_folder(tmp_path, under("student01/", WORK) | {"out/class.json": b"", "student03/a": b""})
    (tmp_path / "student02").symlink_to("student01")
    (tmp_path / "student03/knn.py").symlink_to("../student01/knn.py")
    files = files_of(read_download(tmp_path)[0])
    assert files.pop("student01") == WORK
    assert sorted(files) == ["student02", "student03"]
    assert all("is a link" in problem for problem in files.values())


def test_what_is_not_a_class_is_explained(tmp_path):
    for path, cause in [
        (write_folder(tmp_path / "one", WORK), "autograder grade"),
        (write_folder(tmp_path / "empty", {}), "no submissions"),
        (write_folder(tmp_path, {"cut.zip": zip_of(WORK)[:99]}) / "cut.zip", "whole zip"),
        (tmp_path / "nowhere", "no folder or zip"),
    ]:
        with pytest.raises(SetupError, match=cause):
            read_download(path)


@pytest.mark.parametrize(
    ("names", "users"),
    [
        (["team_2026_101_5001_hw.zip"], ["101"]),
        (["team_2026_40123_9000001_hw.zip", "crew_2026_40124_9000002_hw.zip"], ["40123", "40124"]),
        (["team_759_40123_9000001_hw.zip", "student02_40124_9000002_hw.zip"], ["40123", "40124"]),
        (["team_300_4001_9001_a.py", "team_300_4001_9002_b.py"], ["4001"]),
        (["group_1_101_5001_hw.zip", "team_2026_LATE_102_5002_hw.zip"], ["101", "102"]),
        (["student01_2026_9000001_759_2026_hw.zip"], ["2026"]),
        (["team_2026_101_text.html", "student02_102_5002_hw.zip"], ["101", "102"]),
    ],
)
def test_a_number_in_a_canvas_name_is_not_taken_for_the_user(tmp_path, names, users):
    found, _ = read_download(write_zip(tmp_path / "class", dict.fromkeys(names, b"")))
    assert sorted(student.platform_id for student, _ in found.values()) == users


@pytest.mark.parametrize("mark", ["-1", "-8f14e45f-ceea-467f-a0e6-1c2d3e4f5a6b"])
def test_canvas_says_why_a_second_upload_came_alone(tmp_path, mark):
    files = {f"student01_101_5001_knn{mark}.py": OTHER_KNN, "student02_102_5002_hw-1.zip": b""}
    found, _ = read_download(write_zip(tmp_path / "class", files))
    assert found["student01_101"][1] == {"knn.py": OTHER_KNN}
    assert "only the last attempt" in found["student01_101"][0].warnings[0]
    assert found["student02_102"][0].warnings == []


def test_an_anonymous_download_says_that_it_will_not_match(tmp_path):
    _, notes = read_download(write_zip(tmp_path / "class", {"anon_aB3x9_5014_hw.zip": b""}))
    assert "matches no roster" in notes[0]


@pytest.mark.parametrize(
    ("zone", "hours"),
    {
        "EDT": -4,
        "CEST": 2,
        "CET": 1,
        "BST": 1,
        "GMT": 0,
        "+03": 3,
        "+0545": 5.75,
    }.items(),
)
def test_nbgraders_zones(tmp_path, zone, hours):
    stamp = {"student01/hw1/timestamp.txt": f"2026-03-01 14:05:09.000000 {zone}".encode()}
    found, _ = read_download(write_folder(tmp_path / "submitted", stamp))
    in_utc = datetime(2026, 3, 1, 14, 5, 9, tzinfo=UTC) - timedelta(hours=hours)
    assert found["student01"][0].submitted_at == in_utc


@pytest.mark.parametrize("zone", ["PST", "CST", "IST"])
def test_a_zone_with_several_meanings_is_left_for_the_course_to_settle(tmp_path, zone):
    stamp = {"student01/hw1/timestamp.txt": f"2026-03-01 14:05:09.000000 {zone}".encode()}
    student = read_download(write_folder(tmp_path / "submitted", stamp))[0]["student01"][0]
    assert (student.submitted_at, student.time_zone_name) == (datetime(2026, 3, 1, 14, 5, 9), zone)
