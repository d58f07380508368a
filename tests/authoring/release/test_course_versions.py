"""Releases of courses that omit, give, add and reweight."""

import json
import random
import re
import subprocess
import sys

import nbformat
import pytest

from autograder.authoring.example_courses import EXAMPLES, example_names
from autograder.authoring.release.build import build_release
from autograder.authoring.release.leaks import find_leaks
from autograder.authoring.release.student_files import completed_work, unsolved_release
from autograder.authoring.release.wording import Wording
from autograder.classroom.grades.weights import weighted
from autograder.cli import main
from autograder.course import description, load_course
from autograder.course.tasks import all_tasks
from autograder.errors import SetupError
from autograder.judge.grading import Judge, ungraded
from tests.support.bundled import ASSIGNMENT
from tests.support.courses import course
from tests.support.graded_class import LATE
from tests.support.student import write_files

pytestmark = pytest.mark.slow

BUNDLED = ASSIGNMENT
QUESTION = '[questions.mine]\nprompt = "Is {{ this }} worth 3 points?"\nmarking_guide = "Any honest answer to it will do here."\npoints = 1.5\n'


def random_course(folder, seed):
    """As an instructor would get there: by omitting whatever each refusal names."""
    draw = random.Random(seed)
    names = [*BUNDLED.part_names[2:], *filter(BUNDLED.has, all_tasks(BUNDLED))]
    omit = draw.sample(names, draw.randint(0, 3))
    functions = [
        n for n in names if BUNDLED.kind_of(description.part_of(n)) in ("module", "notebook")
    ]
    given = draw.sample(functions, draw.randint(0, 6))
    include = draw.sample(["use_of_confidence", "who_is_harmed"], draw.randint(0, 2))
    extra = QUESTION if draw.random() < 0.5 and "written" not in omit else ""
    while True:
        given, include = ([n for n in chosen if n not in omit] for chosen in (given, include))
        text = f"[assignment]\n{omit = }\n{given = }\n{include = }\n{extra}"
        try:
            assignment = course(folder, text).assignment
            break
        except SetupError as refusal:
            more = json.loads(re.search(r"add these to omit: (\[.*\])", str(refusal))[1])
            omit += [next((n for n in names if n.endswith(f".{m}")), m) for m in more]
    parts = [
        p for p in assignment.part_names if assignment.counts(p) and not (extra and p == "written")
    ]
    weights = "".join(
        f"{p} = {draw.randint(0, 300) / 10}\n" for p in draw.sample(parts, min(2, len(parts)))
    )
    return course(folder, f"{text}[points]\n{weights}")


def figures(pattern, text):
    return [float(figure) for figure in re.findall(pattern, text, re.MULTILINE)]


@pytest.mark.full
@pytest.mark.parametrize("seed", range(6))
def test_any_course_gets_whole_code_and_the_graders_points(tmp_path, practice, seed):
    chosen = random_course(tmp_path, seed)
    wording = Wording(chosen)
    files, solved = unsolved_release(wording), completed_work(wording)
    counted = weighted(ungraded(chosen, "student01", "grader_error", ""), chosen.assignment)
    parts = {p: round(sum(c.max_score for c in own), 2) for p, own in counted.by_part().items()}

    handout = files["README.md"].decode()
    table = handout.partition("| Write |")[2].partition("\n\n")[0]
    assert figures(r"\| \**([\d.]+)\** \|$", table) == [*parts.values(), counted.max_score]
    assert figures(r"([\d.]+) points?\b", handout) == [counted.max_score]
    targets = [check.max_score for check in counted.by_part().get("accuracy", [])]
    assert figures(r"\(rule A\d\) \| [\d.]+ \| ([\d.]+)", handout) == targets
    assert all(
        f"**{c.rule.split(':')[0]}**" in files["REFERENCE.md"].decode()
        for c in counted.checks
        if c.part in BUNDLED.modules
    )

    if name := wording.assignment.notebook:
        notebook = nbformat.reads(files[name].decode(), 4)
        nbformat.validate(notebook)
        text = "\n".join(cell.source for cell in notebook.cells)
        graded = [
            c.metadata.nbgrader
            for c in notebook.cells
            if c.metadata.get("nbgrader", {}).get("grade")
        ]
        stated = figures(r"^### .* \(([\d.]+) points?\)$", text)
        ours = {
            c.id.split(".")[1]: c.max_score
            for c in counted.checks
            if c.part in ("notebook", "written")
        }
        assert {g.grade_id.removeprefix("test_"): g.points for g in graded} == ours
        assert stated == [g.points for g in graded]
        assert figures(r"graded here: ([\d.]+)", text) == [round(sum(stated), 2)]
        for pattern in (r"^## (\d+)\.", r"^### Question (\d+)"):
            assert figures(pattern, text) == list(range(1, len(figures(pattern, text)) + 1))
        assert "{%" not in text + handout

    assert find_leaks(chosen, files, solved=False) == []
    write_files(tmp_path / "solved", solved)
    write_files(tmp_path / "stubs", {name: files[name] for name in wording.assignment.handed_in})
    undefined_names = [
        sys.executable,
        "-m",
        "ruff",
        "check",
        "--isolated",
        "--no-cache",
        "--select=F821",
        tmp_path,
    ]
    assert (
        run := subprocess.run(undefined_names, capture_output=True, text=True)
    ).returncode == 0, run.stdout


@pytest.mark.full
def test_a_random_course_passes_the_whole_proof(tmp_path, practice):
    chosen = random_course(tmp_path, 3)
    assert chosen.assignment.omitted and chosen.assignment.given
    with Judge(chosen) as judge:
        released = build_release(tmp_path / "hw", judge)
    assert f"for {released.reference.max_score} points" in (tmp_path / "hw/README.md").read_text()


def test_the_handout_and_the_notebook_show_the_courses_own_words(tmp_path, practice):
    own = 'title = "HW 2"\ncourse = "CS 1"\npolicy = "No {{ AI }}, or lose 5 points."\nworkload = "Allow a day."'
    chosen = course(
        tmp_path, f"[assignment]\n{own}\n[gradescope]\nmemory_mb = 900\n{QUESTION}{LATE}"
    )
    files = unsolved_release(Wording(chosen))
    handout = files["README.md"].decode()
    cells = nbformat.reads(files[BUNDLED.notebook].decode(), 4).cells
    for text in (handout, cells[0].source):
        assert text.startswith("# HW 2\n\n**CS 1**\n\n**Due Saturday 7 March 2026 at 23:59**")
        assert "10% of the maximum for each day or part of a day, up to 30%" in text
        assert "No {{ AI }}, or lose 5 points." in text
    assert "Allow a day." in handout and "estimate" not in handout
    assert "(900 MB on Gradescope)" in files["REFERENCE.md"].decode()
    assert [cell.source for cell in cells[-3:-1]] == [
        "### Question 5 (1.5 points)\n\nIs {{ this }} worth 3 points?",
        "YOUR ANSWER HERE",
    ]
    assert (
        "a marking guide"
        in find_leaks(chosen, {"a.md": b"Any honest answer to it will do here."}, solved=True)[0]
    )


@pytest.mark.parametrize("name", example_names())
def test_an_example_has_100_points_and_no_seed_until_it_is_copied(tmp_path, name, capsys):
    with pytest.raises(SetupError, match="seed"):
        load_course(EXAMPLES / f"{name}.toml")
    first, second = (["course", str(tmp_path / f), "--example", name] for f in ("a.toml", "b.toml"))
    assert (main(first), main(second), main(first)) == (0, 0, 1)
    assert "left alone" in capsys.readouterr().err
    chosen = load_course(tmp_path / "a.toml")
    assert chosen.settings.seed != load_course(tmp_path / "b.toml").settings.seed
    assert chosen.settings.path.stat().st_mode & 0o077 == 0
    assert (
        weighted(ungraded(chosen, "student01", "grader_error", ""), chosen.assignment).max_score
        == 100
    )


@pytest.mark.parametrize("name", example_names())
def test_what_an_example_suggests_works_once_it_is_switched_on(tmp_path, name):
    text = (EXAMPLES / f"{name}.toml").read_text().partition('seed = ""')[2]
    text = re.sub(r'(?m)^# (?=\w+ = |\[|""")', "", text)
    chosen = course(tmp_path, text)
    assert chosen.settings.assignment.policy and chosen.settings.late
