"""An assignment with no corpus, notebook or plugin, whose folder is outside the package."""

import shutil
import zipfile

import pytest

from autograder.authoring.bundles.gradescope_bundle import build_bundle
from autograder.authoring.bundles.nbgrader_course import write_course
from autograder.authoring.release.build import build_release
from autograder.authoring.release.leaks import find_leaks
from autograder.authoring.release.student_files import unsolved_release
from autograder.authoring.release.wording import Wording
from autograder.authoring.starting import write_assignment
from autograder.course import load_course
from autograder.course.layout import student_tools
from autograder.errors import SetupError
from autograder.judge.grading import Judge
from tests.support.bundled import COURSE
from tests.support.student import write_files

pytestmark = pytest.mark.slow


class Starter:
    def __init__(self, folder):
        self.folder = folder
        write_assignment(folder, [], None)

    @property
    def course(self):
        return load_course(self.folder / "course.toml")

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new, 1))

    def append(self, name, text):
        with (self.folder / name).open("a") as file:
            file.write(text)

    def version(self):
        return self.course.rubric_version

    def files(self):
        return unsolved_release(Wording(self.course))

    def release(self):
        with Judge(self.course) as judge:
            return build_release(self.folder / "hw", judge)


@pytest.fixture
def starter(tmp_path):
    return Starter(tmp_path / "words")


@pytest.mark.parametrize(
    "name",
    [
        "reference/words.py",
        "suites/test_words.py",
        "mistakes/words.py",
        "assignment.toml",
        "plugin.py",
    ],
)
def test_the_rubrics_version_follows_the_files_that_grade(starter, name):
    before = starter.version()
    starter.append(name, "\n# Changed.\n")
    assert starter.version() != before


def test_the_rubrics_version_follows_a_folder_that_the_description_moves(starter, tmp_path):
    shutil.move(starter.folder / "suites", tmp_path / "checks")
    starter.append("assignment.toml", '\n[folders]\nsuites = "../checks"\n')
    before = starter.version()
    starter.append("../checks/test_words.py", "\n# Changed.\n")
    assert starter.version() != before


def test_the_rubrics_version_ignores_prose_and_whatever_else_lies_there(starter):
    before = starter.version()
    starter.append("student/README.md", "\nGood luck!\n")
    write_files(starter.folder, {"hw/words.py": "", "uploads/student01/words.py": ""})
    assert starter.version() == before


@pytest.mark.parametrize(
    ("name", "leak"),
    [("reference/words.py", "solution text"), ("suites/test_words.py", "a hidden check")],
)
def test_the_leak_scan_follows_the_description(starter, name, leak):
    files = {"notes.txt": (starter.folder / name).read_bytes()}
    assert find_leaks(COURSE, files, solved=False) == []  # They are no secrets of another course.
    assert f"notes.txt holds {leak}" in find_leaks(starter.course, files, solved=False)[0]


def test_giving_one_function_does_not_excuse_a_leak_of_another(starter):
    starter.append("course.toml", 'given = ["count_words"]\n')
    assert find_leaks(starter.course, starter.files(), solved=False) == []
    whole = {"words.py": (starter.folder / "reference/words.py").read_bytes()}
    assert "raise ValueError" in find_leaks(starter.course, whole, solved=False)[0]


def test_only_the_given_files_are_released(starter):
    write_files(starter.folder / "student", {"answers.py": "", "data/labels.tsv": ""})
    tools = {*student_tools(starter.course.assignment), "pytest.ini"} - {"test_words.py"}
    own = {name for name in starter.files() if not name.startswith("course_grader/")} - tools
    assert own == {"README.md", "course.json", "test_words.py", "words.py"}
    assert {"submit.py", ".github/workflows/tests.yml", "tests/selfcheck/plugin.py"} < tools


def test_the_handout_follows_the_course_file(starter):
    starter.append("course.toml", 'title = "HW 0"\nomit = ["commonest"]\n[points]\nwords = 7.5\n')
    handout = starter.files()["README.md"].decode()
    assert handout.startswith("# HW 0\n") and "worth 7.5 points" in handout
    assert "**W2**" in handout and "commonest" not in handout


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("It has 10 points.", "could make untrue"),
        ('{{ worth("word") }}', "Did you mean words?"),
        ("{{ titel }}", "titel"),
    ],
)
def test_a_slip_in_the_handout_is_named(starter, text, advice):
    starter.append("student/README.md", text)
    with pytest.raises(SetupError, match=advice):
        starter.files()


def test_nbgrader_is_refused_without_a_notebook(starter, tmp_path):
    with pytest.raises(SetupError, match="needs a notebook"):
        write_course(tmp_path / "course", starter.course)


@pytest.mark.full
def test_it_is_released(starter):
    assert starter.release().reference.score == 10
    assert (starter.folder / "hw/words.py").read_text().count("raise NotImplementedError") == 2


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "old", "new", "refusal"),
    [
        (
            "student/test_words.py",
            "import",
            "# SEED\nimport",
            "would leak:\n  test_words.py holds the course's seed",
        ),
        (
            "reference/words.py",
            "    counts: dict",
            "    import socket; socket.socket().close()\n    counts: dict",
            "the reference loses points",
        ),
        (
            "reference/words.py",
            '    ### BEGIN SOLUTION\n    if not counts:\n        raise ValueError("there are no words")\n',
            "    if not counts:\n        raise ValueError\n    ### BEGIN SOLUTION\n",
            "stubs earn points",
        ),
    ],
    ids=["leak", "reference", "stubs"],
)
def test_a_refusal_writes_nothing(starter, name, old, new, refusal):
    starter.edit(name, old, new.replace("SEED", starter.course.settings.seed))
    with pytest.raises(SetupError, match=refusal):
        starter.release()
    assert not list(starter.folder.glob("hw*"))


@pytest.mark.full
def test_the_gradescope_zip_carries_all_that_the_course_file_points_to(starter, tmp_path):
    write_files(
        tmp_path, {"more time.csv": "student,days\nstudent01,2\n", "words/uploads/a.py": ""}
    )
    late = 'deadline = 2026-03-07\ntime_zone = "Asia/Tokyo"\npercent_per_day = "0.5%"\n'
    starter.append(
        "course.toml", f'[points]\nwords = 3\n[late]\n{late}extensions = "../more time.csv"'
    )
    settings = starter.course.settings
    assert build_bundle(starter.course, tmp_path / "autograder.zip").score == 3
    shutil.rmtree(starter.folder)

    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(tmp_path / "source")
        assert not [
            name for name in archive.namelist() if "uploads/" in name and "common/" not in name
        ]
    copied = load_course(tmp_path / "source/course.toml")
    copy = copied.settings
    assert copied.assignment.modules == ("words",)
    assert (tmp_path / "source" / copy.late.extensions).read_text().endswith("student01,2\n")
    assert copy.late == settings.late.model_copy(update={"extensions": copy.late.extensions})
    assert (copy.seed, copy.points) == (settings.seed, settings.points)
