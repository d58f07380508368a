"""The desk's speed on a class of made-up results.

python -m benchmarks.desk [--students 1000]
"""

import argparse
import random
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import requests

from autograder import paths
from autograder.classroom.batch import grading
from autograder.classroom.batch.jobs import Task
from autograder.classroom.room import Classroom
from autograder.cli import main as autograder
from autograder.course import practice_course
from autograder.judge.grading import ungraded
from autograder.results import Example, Result
from autograder.storage import write_atomically
from benchmarks.marking import ANSWERS
from benchmarks.measure import measure
from tests.support.desk import running_desk
from tests.support.disguises import DISGUISES, disguised, sample_solutions

Code = dict[str, str]
REPEATS = 9
TEXTS = [answer["text"] for answer in ANSWERS]


def write_class(folder: Path, size: int, solutions: list[Code]) -> None:
    """Each student has a module from here and one from there, and fails one check in ten."""
    draw, blank, assignment = (
        random.Random(0),
        ungraded(practice_course(), "", "graded", ""),
        practice_course().assignment,
    )
    copies = [
        disguised(code, DISGUISES["renamed, reordered and padded"], seed)
        for seed in range(8)
        for code in solutions
    ]
    notebook = (assignment.folders.reference / str(assignment.notebook)).read_text()
    names = [f"student{number:04}" for number in range(size)]
    for name in names:
        code = {f"{m}.py": draw.choice(copies)[f"{m}.py"] for m in assignment.modules}
        for file, text in (code | {str(assignment.notebook): notebook}).items():
            signed = f"{text}\nAUTHOR = {name!r}\n" if file in code else text
            write_atomically(folder / "uploads" / name / file, signed)

    def grade_all(tasks: Iterable[Task], *_: object) -> Iterator[tuple[Task, Result]]:
        return ((task, _made_up(blank, task.student, draw)) for task in tasks)

    (course := folder / "course.toml").write_text('seed = "the seed of the benchmark"\n')
    batch = ["batch", folder / "uploads", "--out", folder / "out", "--course", course]
    with patch.object(grading, "grade_all", grade_all):
        autograder([*map(str, batch), "--data", str(paths.PRACTICE_CORPUS)])


def _made_up(blank: Result, name: str, draw: random.Random) -> Result:
    result = blank.model_copy(deep=True, update={"student": name, "submission_hash": name})
    result.written_answers = {
        question.id: f"{draw.choice(TEXTS)} $k={draw.random():.3f}$"
        for question in practice_course().master.questions
    }
    for check in result.checks:
        if check.id in result.written_answers:
            check.outcome = "needs_marking"
        elif draw.random() < 0.1:
            check.outcome, check.message = "failed", "It returned 1.0; expected 0.5."
            check.example = Example(call="f([1, 1, 0], [1, 0, 0])", returned="1.0", expected="0.5")
        else:
            check.outcome, check.score, check.message = "passed", check.max_score, ""
    result.score, result.problem = sum(check.score for check in result.checks), None
    return result


def report(label: str, step: Callable[[], object], repeats: int = REPEATS) -> None:
    """The client's own time counts too, since it shares the desk's process."""
    walls, cpus = [], []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        step()
        walls.append(1000 * (time.perf_counter() - wall))
        cpus.append(1000 * (time.process_time() - cpu))
    middle = statistics.median
    print(f"| {label} | {middle(cpus):.0f} | {max(cpus):.0f} | {middle(walls):.0f} |", flush=True)


class Visitor:
    def __init__(self, address: str) -> None:
        self._root, self._session = address.partition("/?")[0], requests.Session()
        self._session.trust_env = False
        self.get(address.removeprefix(self._root))
        self.post("/name", name="TA 1")

    def get(self, path: str) -> None:
        self.page = self._session.get(self._root + path)
        self.page.raise_for_status()

    def post(self, path: str = "", follow: bool = True, /, **typed: str) -> None:
        """Sends the hidden fields of the page that is open, too."""
        hidden = re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', self.page.text)
        self.page = self._session.post(
            self._root + path if path else self.page.url,
            dict(hidden) | typed,
            allow_redirects=follow,
        )
        self.page.raise_for_status()

    def link(self, start: str) -> str:
        return re.findall(f'href="({re.escape(start)}[^"]+)', self.page.text)[0]


def time_commands(out: Path) -> None:
    print("| Command | CPU s | Wall s | Memory, MB | class.db, kB |\n|---|---|---|---|---|")
    for command in (*[["batch", "--out"]] * 3, ["questions"], ["similar"]):
        cost = measure([sys.executable, "-m", "autograder", *command, str(out)])
        size = (out / "class.db").stat().st_size // 1000
        print(
            f"| {command[0]} | {cost.cpu:.1f} | {cost.wall:.1f} | {cost.megabytes:.0f} | {size} |"
        )


def time_pages(out: Path) -> None:
    question = practice_course().master.questions[0].id
    print("| Step | CPU ms, median | CPU ms, most | Wall ms, median |\n|---|---|---|---|")
    with running_desk(out) as address:
        visitors: list[Visitor] = []
        report("Reading the class, once", lambda: visitors.append(Visitor(address)), 1)
        staff = visitors[0]
        cause = staff.link("/cause?")
        staff.get("/similar")
        pair = staff.link("/similar/")
        staff.get(f"/mark/{question}/next")
        report("Save a mark, and get the next answer", partial(staff.post, score="1"), 50)
        student = "/students/student0001"
        pages = ["/", "/?q=07&sort=-score", "/causes", cause, student, f"{student}/code", "/mark"]
        pages += [
            f"/mark/{question}",
            "/everyone",
            "/history?marks=yes",
            "/similar",
            pair,
            "/finish",
        ]
        for path in pages:
            report(f"`{path}`", partial(staff.get, path))
        changes = {
            "extra credit for one": {"do": "extra", "student": "student0001", "points": "1"},
            "extra credit for everyone": {"do": "extra", "student": "", "points": "1"},
            "a waiver for everyone": {"do": "waive", "student": "", "target": "part metrics"},
        }
        for words, change in changes.items():
            staff.get("/everyone")
            change |= {"reason": "Agreed", "back": "/"}
            report(f"Preview {words}", partial(staff.post, "/change", **change), 1)
            report("Confirm it", partial(staff.post, "", False), 1)
            report("The class's page after it", partial(staff.get, "/"), 1)
            Classroom(out).export()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    arguments, solutions = parser.parse_args(), sample_solutions()
    with tempfile.TemporaryDirectory() as folder:
        write_class(Path(folder), arguments.students, list(solutions.values()))
        time_commands(Path(folder, "out"))
        time_pages(Path(folder, "out"))


if __name__ == "__main__":
    main()
