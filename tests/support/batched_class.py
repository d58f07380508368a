"""A class that goes through the real `batch`, with a stand-in for the judge.

An upload is a knn.py, and perhaps a metrics.py, that state their own points, so a whole term takes a moment.
"""

import functools
import io
import json
import shutil
from contextlib import redirect_stderr, redirect_stdout

from autograder import paths
from autograder.classroom.batch import grading
from autograder.classroom.batch.jobs import Fault
from autograder.cli import main
from autograder.corpus import loading
from autograder.results import Hold
from autograder.storage import write_atomically
from tests.support.graded_class import GradedClass, graded

HOLD = Hold(cause="version", message="It uses a newer Python.", parts=("knn",))
DATA = ["--data", paths.PRACTICE_CORPUS]
_load_once = functools.cache(loading.load_corpus)


def work(knn=40, answer=None, held=False):
    return f"# {json.dumps([knn, answer, held])}\nX = {knn}\n"


def metrics(points):
    return f"# {points}\n"


class BatchedClass(GradedClass):
    """`seeds` has the seed under which each task was graded. `meanwhile` runs after each."""

    def __init__(self, folder, patch, course=""):
        self.folder, self.out = folder, folder / "out"
        folder.mkdir(exist_ok=True)
        self.set_course(course)
        self.seeds, self.failing, self.meanwhile = [], set(), lambda: None
        patch.setattr(grading, "grade_all", self._grade_all)
        patch.setattr(loading, "load_corpus", _load_once)

    def set_course(self, text, seed="the seed of this class"):
        self.course = self.write("course.toml", f'seed = "{seed}"\n{text}')

    def upload(self, place, *versions):
        """`place` is INPUT/STUDENT. Several versions make it ambiguous."""
        shutil.rmtree(self.folder / place, ignore_errors=True)
        (self.folder / place).mkdir(parents=True)
        for name, text in zip(("knn.py", "knn (2).py"), versions, strict=False):
            self.write(f"{place}/{name}", text)

    def put(self, place, files):
        for name, content in files.items():
            write_atomically(self.folder / place / name, content)

    def put_attempt(self, download, who, day, files):
        """As Blackboard names it, at noon on that day of March."""
        start = f"HW1_{who}_attempt_2026-03-{day:02}-12-00-00"
        receipt = {f"{start}.txt": f"Name: {who} ({who})\n"}
        self.put(download, receipt | {f"{start}_{name}": file for name, file in files.items()})

    def first_batch(self, *inputs, status=0):
        options = ["--course", self.course, *DATA]
        return self.batch(*inputs, options=options, status=status)

    def batch(self, *inputs, options=(), status=0):
        named = [self.folder / name for name in inputs]
        return self.command("batch", *named, "--out", self.out, *options, status=status)

    def command(self, *arguments, status=0):
        with redirect_stdout(io.StringIO()) as shown, redirect_stderr(shown):
            assert main(list(map(str, arguments))) == status, shown.getvalue()
        return shown.getvalue()

    def _grade_all(self, tasks, open_judge, jobs):
        for task in tasks:
            self.seeds.append(open_judge.args[0].settings.seed)
            files = {"knn.py": work(0), "metrics.py": metrics(54), **task.submission.files}
            knn, answer, held = json.loads(files["knn.py"].splitlines()[0][1:])
            fields = {"student": task.student, "submission_hash": task.submission.hash}
            fields["rubric_version"] = open_judge.args[0].rubric_version
            result = graded(
                knn, answer, int(float(files["metrics.py"][1:])), holds=[HOLD] * held, **fields
            )
            yield task, Fault("It died.") if task.student in self.failing else result
            self.meanwhile()
