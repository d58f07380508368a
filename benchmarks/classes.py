"""Classes of distinct submissions, graded by `autograder batch` and measured."""

import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, cycle
from pathlib import Path

from autograder.results import Result
from autograder.storage import write_atomically
from benchmarks.measure import Cost, measure
from demo.sample_work import Files


@dataclass(frozen=True)
class Graded:
    cost: Cost
    student_cpu: float


def autograder(*arguments: object, python: Path | str = sys.executable) -> Cost:
    return measure([python, "-P", "-m", "autograder", *arguments])


class Classes:
    """`python` has the grader. `settings` are further lines of the course file."""

    def __init__(
        self, folder: Path, data: Path, settings: str = "", python: Path | str = sys.executable
    ) -> None:
        self.folder, self.data, self._python = folder, data, python
        self.course = folder / "course.toml"
        write_atomically(self.course, f'format = 1\nseed = "benchmark"\n{settings}\n')
        self._numbers = count()

    def write(self, files: Files | Sequence[Files], size: int) -> Path:
        """Students take the given submissions in turn."""
        works = cycle([files] if isinstance(files, dict) else files)
        download = self.folder / f"class{next(self._numbers)}"
        for number in range(size):
            (student := download / f"student{number:04}").mkdir(parents=True)
            for name, content in next(works).items():
                signature = f"\n\nAUTHOR = {number}\n".encode() * name.endswith(".py")
                (student / name).write_bytes(content + signature)
        return download

    def grade(
        self, download: Path, score: int | None, jobs: int = 1, again: bool = False
    ) -> Graded:
        """All must get `score`, if one is given. With `again`, the last results are kept."""
        out = download.with_suffix(".graded")
        if not again:
            shutil.rmtree(out, ignore_errors=True)
        options = ["--data", self.data, "--out", out, "--course", self.course, "--jobs", jobs]
        cost = autograder("batch", download, *options, python=self._python)
        results = list(map(Result.load, out.glob("students/*/result.json")))
        scores = {result.score for result in results}
        if None in scores or (score is not None and scores != {score}):
            raise RuntimeError(f"Expected {score} for all of {download}, not {scores}")
        return Graded(cost, sum(result.student_cpu_seconds for result in results))
