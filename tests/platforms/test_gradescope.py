import json
import time
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from autograder import paths
from autograder.cli import grade as grade_command
from autograder.cli import main
from autograder.course.settings import Limits
from autograder.platforms import gradescope
from autograder.results import Hold, Sealed
from tests.support.graded_class import LATE, graded
from tests.support.readers import read_gradescope
from tests.support.uploads import WORK, write_folder


@pytest.mark.parametrize(("course", "allowed"), [(1024, 400), (300, 300)])
def test_memory_is_the_lower_of_the_two_limits(settings, course, allowed):
    settings = settings.model_copy(update={"limits": Limits(memory_mb=course)})
    assert gradescope.within_memory(settings).memory_mb == allowed


@pytest.fixture
def graded_there(judge, course_file, tmp_path, monkeypatch):
    """`grade --gradescope` of the metrics alone, killed before it could write its last report."""

    def grade(seconds_gone):
        def only_metrics(*arguments, **options):
            judge.grade(*arguments, **options, parts=["metrics"])
            raise KeyboardInterrupt

        warm = nullcontext(SimpleNamespace(grade=only_metrics))
        monkeypatch.setattr("autograder.judge.grading.Judge", lambda *_, **__: warm)
        clock = SimpleNamespace(monotonic=lambda: time.monotonic() - seconds_gone)
        monkeypatch.setattr(grade_command, "time", clock)
        arguments = [
            write_folder(tmp_path / "work", WORK),
            "--out",
            tmp_path,
            "--course",
            course_file,
        ]
        arguments += ["--data", paths.PRACTICE_CORPUS, "--gradescope", tmp_path / "results.json"]
        assert main(["grade", *map(str, arguments)]) == 130
        return read_gradescope((tmp_path / "results.json").read_text())

    return grade


def test_points_are_saved_along_the_way(graded_there):
    report = graded_there(seconds_gone=0)
    assert (report["score"], report["extra_data"]["finished"]) == (15, False)


def test_the_deadline_comes_before_the_platforms(graded_there):
    report = graded_there(seconds_gone=540)
    assert report["score"] == 0
    assert all("time limit" in t["output"] for t in report["tests"] if "metrics:" in t["name"])


CLASS_DATES = {"due_date": "2026-03-07T20:59:00.000000-08:00"}
METADATA = {"created_at": "2026-03-09T09:00:00.000000-07:00", "assignment": CLASS_DATES}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """`autograder grade` in Gradescope's layout, with a made-up result in place of the judge's."""

    def grade(course, metadata=None, result=None):
        judge = SimpleNamespace(grade=lambda *_, **__: result or graded())
        monkeypatch.setattr("autograder.judge.grading.Judge", lambda *_, **__: nullcontext(judge))
        files = {
            "course.toml": f'seed = "seed-of-the-tests"\ndata = "{paths.PRACTICE_CORPUS}"\n{course}'.encode()
        }
        files |= {"submission_metadata.json": json.dumps(metadata).encode()} if metadata else {}
        write_folder(tmp_path, files | {"more.csv": b"email,days\nb@example.edu,1\n"})
        arguments = [
            "grade",
            write_folder(tmp_path / "submission", WORK),
            "--out",
            tmp_path / "out",
        ]
        arguments += [
            "--course",
            tmp_path / "course.toml",
            "--gradescope",
            tmp_path / "results.json",
        ]
        main(list(map(str, arguments)))
        return read_gradescope((tmp_path / "results.json").read_text())

    return grade


@pytest.mark.parametrize(
    ("users", "score"),
    [
        ([{"email": "a@example.edu", "assignment": CLASS_DATES}], 74),
        ([{"email": "a@example.edu"}, {"email": "B@example.edu"}], 84),
        ([{"email": "a@example.edu", "assignment": {"due_date": "2026-03-10T00:00:00Z"}}], 94),
    ],
)
def test_lateness_comes_from_the_metadata(run, tmp_path, users, score):
    report = run(LATE + 'extensions = "more.csv"', METADATA | {"users": users})
    assert report["score"] == score
    assert ("late (handed in 2026-03-09 12:00 EDT" in report["output"]) == (score < 94)
    assert json.loads((tmp_path / "out/result.json").read_text())["score"] == 94


def test_damaged_metadata_withholds_the_grade(run):
    assert run(LATE, {"created_at": "soon"})["extra_data"]["status"] == "grader_error"
    assert run("", {"created_at": "soon"})["score"] == 94


def test_reports_have_the_courses_points_and_the_result_keeps_the_rubrics(run, tmp_path):
    assert run("[points]\nknn = 10")["score"] == 64
    assert json.loads((tmp_path / "out/result.json").read_text())["score"] == 94


def test_a_held_score_is_never_shown_as_final(run):
    held = graded(holds=[Hold(cause="version", message="It needs another Python.")])
    report = run('[gradescope]\nscores = "hidden"', result=held)
    assert report["extra_data"]["held"]
    assert [test["name"] for test in report["tests"] if test["visibility"] == "visible"] == [
        "Not final"
    ]


@pytest.mark.parametrize(("year", "is_shown"), [("2026", True), ("2126", False)])
def test_what_is_sealed_waits_for_the_deadline(run, tmp_path, year, is_shown):
    sealed = Sealed(measures={"Test accuracy": 0.7123}, remarks=["On test you got 0.7123."])
    course = LATE.replace("2026", year).replace("03-07", "01-07")
    run(course, METADATA, graded(sealed=sealed, measures={"Dev accuracy": 0.75}))
    for name in ("results.json", "out/feedback.html", "out/result.json"):
        assert ("0.7123" in (tmp_path / name).read_text()) == (
            is_shown and name != "out/result.json"
        )
