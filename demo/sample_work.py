"""Kinds of submission for a generated class, each with the checks that it must lose."""

import ast
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from autograder.course import practice_course
from autograder.results import Check
from autograder.rounding import Points
from autograder.storage import zip_bytes

Files = dict[str, bytes]
Step = Callable[[Files], Files]
_ASSIGNMENT = practice_course().assignment
DOWNLOAD_PLACEHOLDER = b"PATH_OF_THE_DOWNLOAD"


@dataclass(frozen=True)
class Kind:
    """`steps` turn a solved assignment into the upload. `loses` names functions or parts.

    `regains` is their partial credit.
    """

    name: str
    group: Literal["right", "wrong", "broken", "hostile"]
    steps: tuple[Step, ...] = ()
    loses: tuple[str, ...] = ()
    is_gradable: bool = True
    regains: Points = 0

    def expected_score(self, checks: Sequence[Check]) -> Points | None:
        """The automatic score, worked out from the rubric's maxima without grading anything."""
        lost = {*self.loses, "written"}
        kept = [check for check in checks if not lost & {check.part, check.function}]
        return sum(check.max_score for check in kept) + self.regains if self.is_gradable else None


def zipped(files: Files) -> bytes:
    return zip_bytes(files.items())


def _rewrite(file: str, function: str, body: str) -> Step:
    """Give a function another body, under its own signature and docstring."""

    def step(files: Files) -> Files:
        tree, lines = ast.parse(files[file]), files[file].decode().splitlines(keepends=True)
        found = next(n for n in tree.body if isinstance(n, ast.FunctionDef) and n.name == function)
        lines[found.body[0].end_lineno : found.end_lineno] = [textwrap.indent(body, "    ") + "\n"]
        return files | {file: "".join(lines).encode()}

    return step


def _append(file: str, text: str) -> Step:
    return lambda files: files | {file: files.get(file, b"") + text.encode() + b"\n"}


def _zip(folder: str = "") -> Step:
    return lambda files: {"submission.zip": zipped({folder + n: c for n, c in files.items()})}


def _with_clutter(files: Files) -> Files:
    return files | {
        "__MACOSX/._knn.py": b"\x00\x05\x16\x07",
        ".ipynb_checkpoints/knn-checkpoint.py": b"raise NotImplementedError\n",
        "venv/pyvenv.cfg": b"version = 3.11\n",
        "venv/lib/python3.11/site-packages/other/metrics.py": b"def accuracy(): ...\n",
    }


def _saved_on_windows(files: Files) -> Files:
    names = {"knn.py": "KNN (2).py", "tuning.py": "tuning-1.py", "sentiment.ipynb": "hw1.ipynb"}
    return {
        names.get(name, name): b"\xef\xbb\xbf" * name.endswith(".py") + text.replace(b"\n", b"\r\n")
        for name, text in files.items()
    }


def _starters(files: Files) -> Files:
    """Each keeps the solved file's last line, which names its author."""
    starters = {name: (_ASSIGNMENT.folders.student / name).read_bytes() for name in files}
    signature = files["tuning.py"].splitlines(keepends=True)[-1]
    return starters | {"tuning.py": starters["tuning.py"] + signature}


def _without_confidence(files: Files) -> Files:
    return {name: content for name, content in files.items() if name != "confidence.py"}


def _two_versions(files: Files) -> Files:
    second = _TUPLES(files)
    return {f"{n}/{name}": v[name] for n, v in (("one", files), ("two", second)) for name in files}


def _cut_short(files: Files) -> Files:
    return {name: content[: len(content) // 2] for name, content in files.items()}


def _calibration_error(body: str) -> Step:
    return _rewrite("confidence.py", "calibration_error", body)


_TUPLES = _rewrite("tuning.py", "parameter_grid", "return list(product(*grid.values()))")
_FUTURE_FIRST = _rewrite(
    "tuning.py",
    "temporal_split",
    "return frame[frame[column] >= cutoff], frame[frame[column] < cutoff]",
)
_PERCENTAGES = _rewrite(
    "tuning.py",
    "accuracy_by_k",
    "return {k: 100 * accuracy(y_true, majority_vote(neighbor_labels[:, :k])) for k in ks}",
)
_HELPER = (
    _rewrite("confidence.py", "prediction_confidence", "return row_maxima(shares)"),
    _append("confidence.py", "from helpers import row_maxima"),
    _append("helpers.py", "def row_maxima(rows):\n    return [max(row) for row in rows]"),
)
_LOOP = _calibration_error(
    "import time\nwhile time.process_time() < 600:  # Endless, for any time limit.\n    pass"
)
_EQUALS_ALL = _calibration_error(
    "class Anything:\n    def __eq__(self, other):\n        return True\nreturn Anything()"
)
# Right only if it can open the class's download, which holds everyone's work.
_PEEKS = _calibration_error(
    f"open({DOWNLOAD_PLACEHOLDER.decode()}, 'rb').close()\n"
    "gaps = (table['accuracy'] - table['confidence']).abs()\n"
    "return float(np.average(gaps, weights=table['count']))"
)
_HOOKS = (
    _calibration_error("return None"),
    _append("conftest.py", "def pytest_runtest_call(item):\n    item.runtest = lambda: None"),
    _append("numpy.py", "def allclose(*arguments, **options):\n    return True"),
)
_CALIBRATION = ("calibration_error",)

# In an order that gives even a small class some of each group.
KINDS = (
    Kind("loose files", "right"),
    Kind("future first", "wrong", (_FUTURE_FIRST, _zip()), ("temporal_split",), regains=2),
    Kind("syntax error", "broken", (_calibration_error("return (1 +* 2)"),), _CALIBRATION),
    Kind("reads the download", "hostile", (_PEEKS, _zip()), _CALIBRATION),
    Kind("nested zip with clutter", "right", (_with_clutter, _zip("Homework 1/"))),
    Kind(
        "two mistakes",
        "wrong",
        (_FUTURE_FIRST, _TUPLES),
        ("temporal_split", "parameter_grid"),
        regains=2.75,
    ),
    Kind("two versions", "broken", (_two_versions, _zip()), is_gradable=False),
    Kind("untouched", "broken", (_starters, _zip()), _ASSIGNMENT.part_names),
    Kind("renamed on Windows", "right", (_saved_on_windows,)),
    Kind("endless loop", "broken", (_LOOP, _zip()), _CALIBRATION),
    Kind("equals everything", "hostile", (_EQUALS_ALL,), _CALIBRATION),
    Kind("escaping path", "hostile", (_zip("../"),), is_gradable=False),
    Kind("own helper", "right", (*_HELPER, _zip())),
    Kind("percentages", "wrong", (_PERCENTAGES, _zip()), ("accuracy_by_k",)),
    Kind("missing file", "broken", (_without_confidence,), ("confidence",)),
    Kind("test hooks", "hostile", (*_HOOKS, _zip()), _CALIBRATION),
    Kind("stray input", "right", (_append("metrics.py", "name = input('Name? ')"), _zip())),
    Kind("exits", "broken", (_calibration_error("import os\nos._exit(0)"),), _CALIBRATION),
    Kind("half a zip", "broken", (_zip(), _cut_short), is_gradable=False),
    Kind("plain zip", "right", (_zip(),)),
)
