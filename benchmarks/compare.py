"""Every measure of docs/performance.md, with the peers beside us in one run: `make bench`."""

import argparse
import json
import os
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from autograder import paths
from autograder.course import practice_course
from autograder.submission import Submission
from benchmarks import peers
from benchmarks.classes import Classes, Graded, autograder
from benchmarks.measure import Cost, measure, spread
from demo.sample_class import solved_files
from demo.sample_work import Files

_FULL_MARKS = 94  # Until the written answers are marked.
_FEW = 2
_SMALL, _LARGE = 100, 1000
_LIBRARIES = "import numpy, pandas, scipy, nltk, sklearn"
_PLAIN_SUITE = paths.EXAMPLES / "naive-bayes"


def _work_in(folder: Path, solved: Files) -> Files:
    return {name: (folder / name).read_bytes() for name in solved if (folder / name).exists()}


class Benchmark:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.costs: dict[str, list[Cost]] = defaultdict(list)
        self.ratios: dict[str, list[float]] = defaultdict(list)
        self._folder, self._options = folder, options
        self._classes = classes = Classes(folder, options.data.resolve())
        solved = solved_files(practice_course().with_data(options.data))
        stubs = _work_in(practice_course().assignment.folders.student, solved)
        attempts = sorted(path.parent for path in paths.SOLUTIONS.glob("natural/*/*/knn.py"))
        natural = [solved | _work_in(folder, solved) for folder in attempts]
        self._solved, self._natural = solved, natural
        self._few, self._whole = (classes.write(solved, n) for n in (_FEW, options.students))
        self._light = {n: classes.write(stubs, n) for n in (_SMALL, _LARGE)}
        classes.grade(self._few, _FULL_MARKS)  # Fills the cache of expected values.

    def against_graders(self, repeat: int) -> None:
        classes, size, keep = self._classes, self._options.students, self._keep
        few = classes.grade(self._few, _FULL_MARKS)
        one, two = (classes.grade(self._whole, _FULL_MARKS, jobs) for jobs in (1, 2))
        each = one.cost.each_beyond(few.cost, size - _FEW)
        students = (one.student_cpu - few.student_cpu) / (size - _FEW)
        own = Cost(each.wall - students, each.cpu - students, each.megabytes)
        keep("Our own cost for each further submission", own)
        first, nbgrader = peers.nbgrader_costs(self._folder / f"nbgrader{repeat}", further=3)
        otter = peers.otter_each(self._folder / f"otter{repeat}", self._options.otter.resolve())
        keep("nbgrader autograde, each further submission", nbgrader)
        keep("nbgrader autograde, one submission", first)
        keep("otter run, each submission", otter)
        keep(f"Class of {size}, one job", one.cost)
        keep(f"Class of {size}, two jobs", two.cost)
        arguments = [next(self._few.iterdir()), classes.data, classes.course]
        plain = measure([sys.executable, "-m", "benchmarks.plain_pytest", *arguments])
        keep("Plain pytest, each submission", plain)
        self.ratios["nbgrader over our own cost, CPU"].append(nbgrader.cpu / own.cpu)
        self.ratios["nbgrader over our own cost, wall"].append(nbgrader.wall / own.wall)
        self.ratios["Otter over our own cost, CPU"].append(otter.cpu / own.cpu)
        self.ratios["Class CPU over the student code's"].append(one.cost.cpu / one.student_cpu)
        self.ratios["Plain pytest over us, class CPU"].append(plain.cpu * size / one.cost.cpu)
        self.ratios["One job over two, wall"].append(one.cost.wall / two.cost.wall)

    def from_cold(self, repeat: int) -> None:
        """One submission in a new process, as on Gradescope, whose zip holds the cache."""
        work = self._classes.write(solved_files(practice_course()), 1) / "student0000"
        options = ["--data", paths.PRACTICE_CORPUS, "--course", self._classes.course]
        grade = partial(autograder, "grade", work, *options, "--out", self._folder / "cold")
        grade()
        for _ in range(3):
            cost, imports = grade(), measure([sys.executable, "-c", _LIBRARIES])
            self._keep("One submission from a cold process, on the practice corpus", cost)
            self._keep("Importing the five libraries", imports)
            self.ratios["A cold submission over the imports, CPU"].append(cost.cpu / imports.cpu)
        self._keep("autograder --help", autograder("--help"))
        self._keep("autograder history", autograder("history", self._few.with_suffix(".graded")))

    def on_wrong_work(self, repeat: int) -> None:
        """With examples and hints, in one environment, as the release before has no other."""
        folder, data = self._folder / f"natural{repeat}", self._classes.data
        now = self._natural_class(Classes(folder / "now", data, "environments = []"), repeat)
        self._keep("Natural attempts, each twice, one job", now.cost)
        over_students = now.cost.cpu / now.student_cpu
        self.ratios["Natural attempts: CPU over the student code's"].append(over_students)
        if python := self._options.before:
            before = self._natural_class(Classes(folder / "before", data, "", python), repeat)
            self._keep("The same, with the release before", before.cost)
            over_before = now.cost.cpu / before.cost.cpu
            self.ratios["Natural attempts: CPU over the release before's"].append(over_before)

    def _natural_class(self, classes: Classes, repeat: int) -> Graded:
        """A first run fills the cache, as a real class soon does."""
        size = len(self._natural)
        if not repeat:
            classes.grade(classes.write(self._natural, size), None, jobs=2)
        return classes.grade(classes.write(self._natural, 2 * size), None)

    def on_a_plain_suite(self, repeat: int) -> None:
        settings = f'[assignment]\nfolder = "{_PLAIN_SUITE}"'
        classes = Classes(self._folder / f"plain{repeat}", self._classes.data, settings)
        work = dict(Submission.from_course_folder(_PLAIN_SUITE / "reference").files)
        _, few, more = (classes.grade(classes.write(work, n), None) for n in (1, _FEW, 5 * _FEW))
        each = more.cost.each_beyond(few.cost, 4 * _FEW)
        self._keep("Naive Bayes by its plain suite, each further submission", each)
        own = each.cpu * 4 * _FEW / (more.student_cpu - few.student_cpu)
        self.ratios["Naive Bayes: CPU over the student code's"].append(own)

    def on_quizzes(self, repeat: int) -> None:
        classes = Classes(self._folder / f"quiz{repeat}", paths.PRACTICE_CORPUS)
        costs = []
        for size in (_FEW, 5 * _FEW):
            classes.grade(download := classes.write(self._solved, size), None, jobs=2)
            costs.append(autograder("quiz", download.with_suffix(".graded")))
        self._keep(f"Quizzes for {_FEW}", costs[0])
        self._keep("Each further quiz", costs[1].each_beyond(costs[0], 4 * _FEW))

    def on_a_resubmission(self, repeat: int) -> None:
        with (next(self._few.iterdir()) / "confidence.py").open("a") as file:
            file.write(f"# Attempt {repeat}\n")
        run = self._classes.grade(self._few, _FULL_MARKS, again=True)
        self._keep("A batch after one student changed confidence.py", run.cost)

    def at_scale(self, repeat: int) -> None:
        small, large = (self._classes.grade(self._light[n], 0, 2).cost for n in (_SMALL, _LARGE))
        again = self._classes.grade(self._light[_SMALL], 0, jobs=2, again=True).cost
        self._keep(f"{_SMALL} untouched submissions, two jobs", small)
        self._keep(f"{_LARGE} untouched submissions, two jobs", large)
        self._keep(f"{_SMALL} unchanged submissions, again", again)
        self._keep_growth("batch", small, large)
        exports = (self._export(self._light[size]) for size in (_SMALL, _LARGE))
        self._keep_growth("gradebook and handback", *exports)

    def _export(self, download: Path) -> Cost:
        out, export = download.with_suffix(".graded"), download.with_suffix(".csv")
        export.write_text("".join(["ID,Grade\n", *(f"{s.name},\n" for s in download.iterdir())]))
        runs = autograder("gradebook", out, export, "--out-of", 100), autograder("handback", out)
        wall, cpu = sum(run.wall for run in runs), sum(run.cpu for run in runs)
        return Cost(wall, cpu, max(run.megabytes for run in runs))

    def _keep_growth(self, name: str, small: Cost, large: Cost) -> None:
        self.ratios[f"{name}, {_LARGE} over {_SMALL}, wall"].append(large.wall / small.wall)
        memory = large.megabytes / max(small.megabytes, 1)
        self.ratios[f"{name}, {_LARGE} over {_SMALL}, memory"].append(memory)

    def against_scikit_learn(self, repeat: int) -> None:
        run = measure([sys.executable, "-m", "benchmarks.searches", self._classes.data])
        costs = {name: Cost(*cost) for name, cost in json.loads(run.output).items()}
        for name, cost in costs.items():
            self._keep(name, cost)
        for theirs, ours in (
            ("kneighbors", "nearest_neighbors"),
            ("GridSearchCV", "accuracy_by_k"),
        ):
            self.ratios[f"{theirs} over {ours}, wall"].append(costs[theirs].wall / costs[ours].wall)

    def report(self) -> str:
        lines = ["| Run | Wall, s | CPU, s | Peak, MB |", "|---|---|---|---|"]
        for name, costs in self.costs.items():
            wall, cpu = spread(c.wall for c in costs), spread(c.cpu for c in costs)
            lines.append(f"| {name} | {wall} | {cpu} | {spread((c.megabytes for c in costs), 0)} |")
        lines += ["", "| Ratio | Median (range) |", "|---|---|"]
        lines += [f"| {name} | {spread(values)} |" for name, values in self.ratios.items()]
        return "\n".join(lines)

    def _keep(self, name: str, cost: Cost) -> None:
        self.costs[name].append(cost)
        print(f"{name}: {cost.wall:.2f} s, CPU {cost.cpu:.2f} s", file=sys.stderr)


MEASURES = {
    "graders": Benchmark.against_graders,
    "cold": Benchmark.from_cold,
    "wrong": Benchmark.on_wrong_work,
    "plain": Benchmark.on_a_plain_suite,
    "quiz": Benchmark.on_quizzes,
    "resubmission": Benchmark.on_a_resubmission,
    "scale": Benchmark.at_scale,
    "search": Benchmark.against_scikit_learn,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--otter", type=Path, required=True, help="the folder that holds `otter`")
    parser.add_argument("--before", type=Path, help="a Python that has an earlier release")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["AUTOGRADER_HOME"] = f"{folder}/home"
        bench = Benchmark(Path(folder), options)
        for repeat in range(options.repeats):
            for name in options.only:
                MEASURES[name](bench, repeat)
    print(bench.report())


if __name__ == "__main__":
    main()
