"""Which environments could matter, and what happens where none can be built."""

import time
from pathlib import Path

import pytest

from autograder.authoring.proof.sample_solutions import stubs
from autograder.common import versions
from autograder.errors import SetupError
from autograder.judge.versions import building, environments
from autograder.judge.versions.recipes import PYTHONS, recipe_for
from autograder.submission import Submission
from tests.support.bundled import ASSIGNMENT, COURSE
from tests.support.edits import REFERENCE, edited
from tests.support.idioms import claiming, with_answer

WRONG = edited(metrics="recall = precision")
OWN = {"python": "3.12.1", "numpy": "2.3.0", "pandas": "2.3.0"}


@pytest.fixture
def builds(judge, monkeypatch, tmp_path):
    """What the installer was asked for. It always fails, as it would with no network."""
    asked = []

    def build(folder, version, requirements, say):
        asked.append((version, *requirements))
        raise SetupError("No network.")

    monkeypatch.setenv(environments.FOLDER_VARIABLE, str(tmp_path))
    monkeypatch.setattr(building, "build", build)
    offers = environments.offered(COURSE.with_settings(environments=tuple(PYTHONS)))
    monkeypatch.setattr(judge.other_versions, "offers", offers)
    monkeypatch.setattr(judge.other_versions, "_provided", {})
    return asked


def graded(judge, submission, **options):
    parts = ["metrics", "notebook", "written"]
    return judge.grade(submission, "student", parts=parts, explain=False, **options)


@pytest.mark.parametrize(
    ("submission", "part"),
    [
        (WRONG, "metrics"),
        (with_answer("add_word_counts", "def add_word_counts(f): return f"), "notebook"),
    ],
)
def test_lost_points_are_held_and_each_build_is_tried_once(judge, builds, submission, part, capsys):
    for _ in range(2):
        result = graded(judge, submission)
        assert [(hold.cause, hold.parts) for hold in result.holds] == [("environment", (part,))]
        assert result.score and "Not tried in oldest. No network." in result.staff_notes
    assert [asked[0] for asked in builds] == list(PYTHONS.values())
    assert "Environment oldest: building it" in capsys.readouterr().err


@pytest.mark.parametrize(
    "submission",
    [REFERENCE, stubs(ASSIGNMENT), Submission({"knn.py": b""}), claiming(WRONG)],
    ids=["right", "untouched", "missing", "on the grader's versions"],
)
def test_where_no_version_could_matter_nothing_is_built_or_held(judge, builds, submission):
    assert (graded(judge, submission).holds, builds) == ([], [])


def test_work_that_there_was_no_time_to_try_is_held(judge, builds):
    result = graded(judge, WRONG, deadline=time.monotonic())
    assert ([hold.cause for hold in result.holds], builds) == (["environment"], [])


@pytest.mark.parametrize(
    ("claimed", "names"),
    [
        ({}, []),
        ({"python": "3.12.9"}, []),
        ({"python": "3.13"}, ["newest"]),
        ({"python": "3.11"}, ["oldest"]),
        ({"pandas": "2.2.3"}, ["oldest", "colab"]),
        ({"python": "3.14", "numpy": "2.4", "pandas": "2.2"}, ["newest", "oldest", "colab"]),
    ],
)
def test_a_record_chooses_among_the_environments(judge, builds, monkeypatch, claimed, names):
    monkeypatch.setattr(versions, "installed", lambda: OWN)
    offers = judge.other_versions.offers_for(claiming(WRONG, **claimed))
    assert [offer.name for offer in offers] == names


def test_a_record_never_reaches_the_installer(judge, builds):
    graded(judge, claiming(WRONG, python="3.99 --index-url x", numpy="1.5; evil", evil="1.0"))
    recipes = [recipe_for(name, ASSIGNMENT) for name in PYTHONS]
    assert builds and set(builds) <= {(each.python, *each.requirements) for each in recipes}


def test_a_changed_environment_holds_the_grade(judge, builds, monkeypatch):
    gone = environments.Environment(name="stale", python=Path("/nowhere/bin/python"), versions={})
    monkeypatch.setattr(judge.other_versions, "offers", [gone])
    result = graded(judge, WRONG)
    assert result.holds and "environment remove stale" in result.staff_notes[-1]


def test_an_authors_requirements_are_kept_in_every_environment(tmp_path):
    (tmp_path / "requirements.txt").write_text(
        "NumPy>=2.2  # for x\npandas==2.3.1\nnetworkx\npytest"
    )
    folders = ASSIGNMENT.folders.model_copy(update={"student": tmp_path})
    assignment = ASSIGNMENT.model_copy(update={"folders": folders})
    oldest, colab = (set(recipe_for(name, assignment).requirements) for name in ("oldest", "colab"))
    assert {"numpy==2.2.*", "pandas==2.3.1", "networkx", "scipy==1.15.*"} <= oldest
    assert not {"numpy==2.0.*", "pandas==2.2.*", "pytest"} & (oldest | colab)


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"\xff", b'{"versions": {"python": "`id`"}}', b"[" * 10**5]
)
def test_a_damaged_record_claims_nothing(content):
    assert not versions.read({versions.FILE_NAME: content}).versions
