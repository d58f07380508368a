"""Compares the stored work of a whole class."""

import re
from collections.abc import Iterator

from autograder.classroom.grades.state import ClassState
from autograder.classroom.similarity.ranking import Texts, rank_pairs
from autograder.classroom.similarity.report import Ranking
from autograder.classroom.similarity.texts import code_in
from autograder.course.description import Assignment
from autograder.course.layout import given_files
from autograder.results import Result
from autograder.text import clip, one_line

_IMPORT = re.compile(r"(?m)^(from|import) .*\n")


def compare_class(state: ClassState, assignment: Assignment) -> Ranking:
    wrong = {who: wrong_answers_in(state.work_of(who).earned.load()) for who in state.students}
    ranking = rank_pairs(_work(state), _handed_out(assignment), wrong)
    ranking.submissions = {student: state.work_of(student).id for student in state.students}
    return ranking


def wrong_answers_in(result: Result) -> list[str]:
    """One for each function. The same faulty code always gets the same example."""
    examples = {c.function: c.example for c in result.checks if c.example and not c.caused_by}
    shown = (_IMPORT.sub("", f"{e.call} gives {e.returned}") for e in examples.values())
    return [clip(one_line(text), 400) for text in shown]


def _work(state: ClassState) -> Iterator[tuple[str, Texts]]:
    """A group hands in one submission, so only the first of its members counts."""
    groups = set()
    for student in state.students.values():
        if student.group is None or student.group not in groups:
            groups.add(student.group)
            if code := code_in(state.files_of(student.id), state.policy.assignment.handed_in):
                yield student.id, code


def _handed_out(assignment: Assignment) -> Texts:
    """Functions that the course gives are in nearly everyone's work, so they never count."""
    folder = assignment.folders.student
    paths = [folder / name for name in assignment.handed_in]
    paths += given_files(assignment).values()
    return code_in({str(path): path.read_bytes() for path in paths if path.is_file()})
