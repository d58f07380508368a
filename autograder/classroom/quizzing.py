"""Making the class's quizzes. They are rows that bear on no standing."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from tqdm import tqdm

from autograder.classroom.book import Book
from autograder.classroom.store.database import Row

if TYPE_CHECKING:
    from autograder.judge.grading import Judge


def make_quizzes(
    book: Book, students: Sequence[str], open_judge: Callable[[], "AbstractContextManager[Judge]"]
) -> None:
    """For those who have none on the work that counts now."""
    state = book.latest()
    if not (waiting := [s for s in students if state.files_of(s) and not state.quiz_of(s)]):
        return
    from autograder.quiz.making import QuizMaker

    with open_judge() as judge:
        maker = QuizMaker(judge)
        for student in tqdm(waiting, desc="Quizzes", unit="student", disable=None):
            quiz = maker.quiz_for(student, state.files_of(student))
            quiz.work = state.work_of(student).id
            book.add([Row("quiz", student, "", quiz)])
