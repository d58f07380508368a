"""Compares the stored work of a whole class, and keeps the ranking."""

from collections.abc import Iterator

from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.similarity.ranking import Texts, rank_pairs
from autograder.classroom.similarity.report import Ranking
from autograder.classroom.similarity.texts import code_in
from autograder.classroom.store.records import sources_folder
from autograder.classroom.store.result_store import files_in
from autograder.course.description import Assignment
from autograder.course.layout import given_files


def compare_class(ledger: Ledger) -> Ranking:
    hashes = {s.student.id: s.automatic.submission_hash for s in ledger.standings()}
    ranking = rank_pairs(_work(ledger), _handed_out(ledger.course.assignment))
    ranking.submissions = hashes
    ranking.save(ledger.out)
    return ranking


def _work(ledger: Ledger) -> Iterator[tuple[str, Texts]]:
    """A group hands in one submission, so only the first of its members counts."""
    groups = set()
    for student in ledger.students.values():
        if student.group is None or student.group not in groups:
            groups.add(student.group)
            if code := code_in(
                files_in(sources_folder(ledger.out, student.id)), ledger.course.assignment.handed_in
            ):
                yield student.id, code


def _handed_out(assignment: Assignment) -> Texts:
    """Functions that the course gives are in nearly everyone's work, so they never count."""
    folder = assignment.folders.student
    paths = [folder / name for name in assignment.handed_in]
    paths += given_files(assignment).values()
    return code_in({str(path): path.read_bytes() for path in paths if path.is_file()})
