"""A small class, really graded and half marked, and a picture of each of the desk's pages.

    python -m benchmarks.desk_demo FOLDER [--data DIR] [--pages class answer]

The class stays in FOLDER/out for `autograder serve`. Its code and answers are model-written.
"""

import argparse
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from autograder import paths
from autograder.classroom.room import Classroom
from autograder.cli import main as autograder
from autograder.course import load_course, practice_course
from autograder.desk.pages.answer_rows import handle_of
from autograder.sentiment.accuracy.thresholds import thresholds_for
from autograder.storage import write_atomically
from demo.sample_class import solved_files
from tests.support.desk import LAPTOP, PHONE, follow, running_desk, sign_in, wait_for_job
from tests.support.disguises import DISGUISES, code_of, disguised

COURSE = """
seed = "the demo"
[late]
deadline = "2026-03-07 23:59"
time_zone = "UTC"
percent_per_day = 10
"""
ANSWERS = [
    "**k = 1 overfits.** Each training point is its own nearest neighbour, so train accuracy is "
    "perfect, but dev accuracy is lower.\n\n**k = 181 underfits.** Every point votes, so the "
    "largest class always wins:\n\n$$\\text{accuracy} = \\frac{61}{181} \\approx 0.34$$\n\n"
    "A $k$ in between, such as `k=5`, does best on dev.",
    "k = 1 overfits and k = 181 underfits.",
    "With $k=1$ the regions follow every noisy point, which is high variance. With $k=181$ the "
    "vote is the same everywhere, which is high bias.",
    "",
]
SLIP = """

def recall(y_true, y_pred, positive=1):
    tp, fp, fn, tn = confusion_counts(y_true, y_pred, positive)
    return tp / (tp + fp) if tp + fp else 0.0
"""


def build_class(folder: Path, data: Path) -> None:
    write_atomically(folder / "course.toml", COURSE)
    course, out = load_course(folder / "course.toml").with_data(data), folder / "out"
    assignment = course.assignment
    notebook = solved_files(course)[str(assignment.notebook)]
    natural = sorted(assignment.folders.alternatives.parent.glob("natural/develop/*/"))
    plain = [assignment.folders.alternatives / name for name in ("plain_loops", "helper_files")]
    works = [code_of(solution) for solution in (*natural, *plain, assignment.folders.reference)]
    best = f"\nFINAL_SETTINGS = {thresholds_for(course).best_settings}\n"
    works = [code | {"tuning.py": code["tuning.py"] + best} for code in works]
    works.append(disguised(works[0], DISGUISES["renamed"]))

    def hand_in(place: str, number: int, code: dict[str, str]) -> None:
        answered = _answered(notebook, ANSWERS[number % len(ANSWERS)])
        for name, text in (code | {str(assignment.notebook): answered}).items():
            write_atomically(folder / "uploads" / f"student{number + 1:02}" / place / name, text)

    def with_slip(code: dict[str, str]) -> dict[str, str]:
        return code | {"metrics.py": code["metrics.py"] + SLIP}

    for number, code in enumerate(works):
        hand_in("", number, with_slip(code) if number in (1, 3, 4) else code)
    hand_in("first", len(works), works[2])
    hand_in("second", len(works), with_slip(works[2]))
    batch = ["batch", folder / "uploads", "--out", out, "--course", folder / "course.toml"]
    autograder([*map(str, batch), "--data", str(data), "--jobs", "1"])
    hand_in("", 1, works[1])
    autograder([*map(str, batch), "--data", str(data), "--jobs", "1"])
    rows = (f"student{n:02},Student {n:02},\n" for n in (*range(1, len(works)), len(works) + 1, 20))
    write_atomically(folder / "export.csv", "ID,Name,HW 1\n" + "".join(rows))
    autograder(["roster", str(out), str(folder / "export.csv")])
    autograder(["similar", str(out)])
    _decide(Classroom(out).acting("TA 2"))


def _answered(notebook: bytes, answer: str) -> str:
    document = json.loads(notebook)
    texts = {question.cell_id: "" for question in practice_course().master.questions}
    texts[practice_course().master.questions[0].cell_id] = answer
    for cell in document["cells"]:
        cell["source"] = texts.get(cell.get("id"), cell["source"])
    return json.dumps(document)


def _decide(room: Classroom) -> None:
    question = practice_course().master.questions[0].id
    items = room.state().records.item_names(question)
    for student, given in (("student02", items[2:]), ("student05", items[:2])):
        seen = room.state().standing(student).answers[question]
        room.mark(student, question, answer=seen.key, seen=0, items=given)
    room.add_credit("student02", 1, "Found a typo")
    room.export()


def _pages(page: Page, folder: Path, wanted: list[str]) -> Iterator[str]:
    """Goes to each page in turn, and gives its name."""
    question = practice_course().master.questions[0].id
    last = max(path.name for path in (folder / "uploads").iterdir())
    addresses = {
        "class": "/",
        "student": "/students/student02",
        "code": "/students/student02/code",
        "attempt": "/students/student02/versions/2",
        "settle": f"/students/{last}/settle",
        "match": "/students/student07/match",
        "causes": "/causes",
        "questions": "/mark",
        "answers": f"/mark/{question}",
        "fairness": "/fairness",
        "quiz": "/quiz",
        "answer": f"/mark/{question}/answers/{handle_of(question, 'student01')}",
        "everyone": "/everyone?target=function+recall",
        "similar": "/similar",
        "history": "/history?marks=yes",
        "files": "/files",
        "finish": "/finish",
        "name": "/name",
        "problem": "/students/nobody",
    }
    onward = {
        "cause": ("causes", "recall"),
        "pair": ("similar", " and "),
        "confirm": ("everyone", "Waive"),
        "replay": ("student", "Show the hidden input"),
        "made": ("finish", "Only the feedback"),
    }
    for name in wanted or [*addresses, *onward]:
        start, link = onward.get(name, (name, None))
        page.goto(addresses[start])
        if name == "answer":
            page.keyboard.type("12")
        if name == "confirm":
            page.get_by_label("Reason").first.fill("The handout was unclear")
        if link:
            follow(page.locator("main"), link)
            wait_for_job(page)
        yield name


def take_pictures(folder: Path, wanted: list[str]) -> None:
    with running_desk(folder / "out") as address, sync_playwright() as playwright:
        page = sign_in(
            playwright.chromium.launch(executable_path=shutil.which("chromium")), address
        )
        for name in _pages(page, folder, wanted):
            for screen, size in (("laptop", LAPTOP), ("phone", PHONE)):
                page.set_viewport_size(size)
                for scheme in ("light", "dark"):
                    page.emulate_media(color_scheme=scheme)
                    picture = folder / "pictures" / f"{name}-{screen}-{scheme}.png"
                    page.screenshot(path=picture, full_page=True)


def take_readme_pictures(folder: Path, images: Path) -> None:
    with running_desk(folder / "out") as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = sign_in(browser, address, viewport={"width": 1000, "height": 720})
        for _ in _pages(page, folder, ["answer"]):
            page.screenshot(path=images / "desk.png")
        page.goto((folder / "out/students/student05/feedback.html").resolve().as_uri())
        page.screenshot(path=images / "feedback.png")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--data", type=Path, default=paths.PRACTICE_CORPUS)
    parser.add_argument("--pages", nargs="+", default=[])
    parser.add_argument("--readme", type=Path, metavar="DIR", help="only the README's two, in DIR")
    arguments = parser.parse_args()
    if not (arguments.folder / "out").exists():
        build_class(arguments.folder, arguments.data)
    if arguments.readme:
        take_readme_pictures(arguments.folder, arguments.readme)
    else:
        take_pictures(arguments.folder, arguments.pages)
    print(f"The pictures are in {arguments.readme or arguments.folder / 'pictures'}.")
