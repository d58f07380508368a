"""A class that goes through the real `batch`, with a stand-in for the judge.

An upload is one knn.py that states its own result, so a whole term takes a moment.
"""

import functools
import io
import json
import shutil
from contextlib import redirect_stderr, redirect_stdout

from autograder import paths
from autograder.classroom.batch import grading_pass
from autograder.classroom.batch.jobs import Fault
from autograder.cli import main
from autograder.corpus import loading
from autograder.results import Hold
from tests.support.graded_class import GradedClass, graded

HOLD = Hold(cause="version", message="It uses a newer Python.", parts=("knn",))
_load_once = functools.cache(loading.load_corpus)


def work(knn=40, answer=None, held=False):
    return f"# {json.dumps([knn, answer, held])}\nX = {knn}\n"


class BatchedClass(GradedClass):
    """`seeds` has the seed under which each task was graded. `meanwhile` runs after each."""

    def __init__(self, folder, patch, course=""):
        self.folder, self.out = folder, folder / "out"
        folder.mkdir(exist_ok=True)
        self.set_course(course)
        self.seeds, self.failing, self.meanwhile = [], set(), lambda: None
        patch.setattr(grading_pass, "grade_all", self._grade_all)
        patch.setattr(loading, "load_corpus", _load_once)

    def set_course(self, text, seed="the seed of this class"):
        self.course = self.write("course.toml", f'seed = "{seed}"\n{text}')

    def upload(self, place, *versions):
        """`place` is INPUT/STUDENT. Several versions make it ambiguous."""
        shutil.rmtree(self.folder / place, ignore_errors=True)
        (self.folder / place).mkdir(parents=True)
        for name, text in zip(("knn.py", "knn (2).py"), versions, strict=False):
            self.write(f"{place}/{name}", text)

    def first_batch(self, *inputs, status=0):
        options = ["--course", self.course, "--data", paths.PRACTICE_CORPUS]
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
            knn, answer, held = json.loads(task.submission.files["knn.py"].splitlines()[0][1:])
            fields = {"student": task.student, "submission_hash": task.submission.hash}
            result = graded(knn, answer, holds=[HOLD] * held, **fields)
            yield task, Fault("It died.") if task.student in self.failing else result
            self.meanwhile()
