"""The manual's commands run as they are written, and its links lead somewhere."""

import csv
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from autograder import open_class, paths
from autograder.cli import build_parser, main
from autograder.storage import write_atomically, zip_bytes
from tests.judge.notebook.test_ordinary_cells import SOURCE
from tests.support.bundled import solved_files
from tests.support.environments import run, served_page
from tests.support.fake_canvas import TOKEN, FakeCanvas
from tests.support.student import write_files

DOCS = paths.ROOT / "docs"
PAGES = [paths.ROOT / "README.md", paths.ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
# In the order of a term: each page goes on with the files of those before it.
RUN_IN_ORDER = ["guide", "ta", "understanding", "class", "platforms", "ci", "nbgrader", "corpus"]
LATE = '[late]\ndeadline = "2027-03-01"\ntime_zone = "UTC"\npercent_per_day = 10\n'


def blocks(page, language):
    return re.findall(rf"(?ms)^ *```{language}\n(.*?)^ *```", page.read_text())


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    split = (shlex.split(line, comments=True) for line in lines if "$" not in line)
    return [words for words in split if words[:1] in (["autograder"], ["nbgrader"], ["cd"])]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_lead_somewhere(page):
    for program, *arguments in commands(page):
        assert program != "autograder" or build_parser().parse_args(arguments).run
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_manual_stays_short():
    manual = (page for page in PAGES if page.name != "CHANGELOG.md")
    assert sum(len(page.read_text().split()) for page in manual) < 10_000


def test_the_guide_has_five_commands_and_repeats_no_flag():
    steps = commands(DOCS / "guide.md")
    flags = [word for words in steps for word in words if word.startswith("--")]
    assert len(steps) <= 5 and len(flags) == len(set(flags))


@pytest.fixture
def work(practice, tmp_path, monkeypatch):
    """The files that the manual supposes a reader has. The practice corpus stands for SST-2."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(paths.PRACTICE_CORPUS, "data/sst2")
    solved = solved_files()
    damaged = solved | {"sentiment.ipynb": b""}
    uploads = {
        "student01.zip": zip_bytes(solved.items()),
        "student02.zip": zip_bytes(damaged.items()),
    }
    Path("submissions.zip").write_bytes(zip_bytes(uploads.items()))
    Path("submission.zip").write_bytes(uploads["student01.zip"])
    write_atomically(Path("emailed/student03/metrics.py"), solved["metrics.py"])
    rows = "".join(f"student0{number},,100\n" for number in (1, 2, 3))
    Path("export.csv").write_text(f"ID,HW 1,Out of\n{rows}")
    practice.train.to_excel("tickets.xlsx", index=False)


@pytest.mark.full
def test_a_reader_gets_through_a_whole_term(work, monkeypatch, capsys):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with FakeCanvas(students=1, work=Path("submission.zip").read_bytes()) as canvas:
        for page in RUN_IN_ORDER:
            start = Path.cwd()
            for words in commands(DOCS / f"{page}.md"):
                type_in([canvas.address if "://" in w else w for w in words], capsys)
            os.chdir(start)
    with Path("hw1/grades.csv").open(encoding="utf-8-sig") as file:
        assert [row["score"] for row in csv.DictReader(file)] == ["78", "66", "12"]
    assert all(Path(made).exists() for made in ("hw.zip", "nb/grades.csv", "merged/grades.csv"))


@pytest.mark.slow
def test_an_author_gets_from_their_own_files_to_grades(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    solution = "def prior(labels):\n    return sum(labels) / len(labels)\n"
    tests = "from bayes import prior\ndef test_half():\n    assert prior([0, 1]) == 0.5\n"
    own = {"bayes.py": solution, "test_bayes.py": tests, "problem1.ipynb": SOURCE}
    write_files(tmp_path, own | {"submissions/student01/bayes.py": solution})
    for words in commands(DOCS / "new-assignment.md"):
        type_in(words, capsys)
    assert [standing.final for standing in open_class("graded")] == [1]


def type_in(words, capsys):
    program, *arguments = words
    if program == "cd":
        os.chdir(arguments[0])
    elif program == "nbgrader":
        run(sys.executable, "-m", "nbgrader", *arguments)
        if arguments[0] == "generate_assignment":
            shutil.copytree("release/sentiment", "submitted/student01/sentiment")
    elif arguments[0] == "serve":
        assert "Who is at the desk?" in served_page([sys.executable, "-m", *words])
    else:
        assert main(arguments) == 0, (words, capsys.readouterr())
        if arguments[0] == "course":
            written = Path("course.toml")
            written.write_text(f"environments = []\n{written.read_text()}{LATE}")
