"""Assignments made as an instructor makes them, from a solution and a test file."""

import textwrap
from contextlib import contextmanager

from autograder import paths
from autograder.authoring.starting import write_assignment
from autograder.course import load_course
from autograder.judge.grading import Judge
from autograder.submission import Submission
from tests.support.bundled import COURSE_TEXT
from tests.support.student import write_files


def own_course(folder, files, has_corpus=False, settings=""):
    write_files(folder / "mine", {name: _tidy(text) for name, text in files.items()})
    data = paths.PRACTICE_CORPUS if has_corpus else None
    write_assignment(folder / "hw", [str(folder / "mine")], data)
    path = folder / "hw/course.toml"
    path.write_text(f'{COURSE_TEXT}{settings}\n[assignment]\nfolder = "."\n')
    return load_course(path).with_data(data)


@contextmanager
def judge_of(folder, files, **options):
    with Judge(own_course(folder, files, **options)) as judge:
        yield judge


def graded(judge, explain=True, **modules):
    files = {f"{name}.py": _tidy(source).encode() for name, source in modules.items()}
    result = judge.grade(Submission(files), "student01", explain=explain)
    assert (result.status, result.staff_notes) == ("graded", [])
    return result


def failed(result):
    return {check.id.partition(".")[2] for check in result.checks if check.score < check.max_score}


def _tidy(text):
    return textwrap.dedent(text).lstrip("\n") if isinstance(text, str) else text
