"""Keeps a mark with its answer where only our reading of the notebook has changed."""

from pathlib import Path

from autograder.classroom.store import history
from autograder.classroom.store.database import writing
from autograder.classroom.store.decisions import answer_topic
from autograder.classroom.store.values import digest
from autograder.course import Course
from autograder.intake.submissions import hash_without_optional_files
from autograder.results import Result
from autograder.submission import Submission


def follow_pictures(
    course: Course, out: Path, old: Result | None, new: Result, submission: Submission
) -> None:
    """Format 1 had a pasted picture's data in the answer's text, which now only names it."""
    texts = {q: t for q, t in old.written_answers.items() if "data:image/" in t} if old else {}
    if not (old and texts) or old.submission_hash != hash_without_optional_files(
        course, submission
    ):
        return
    with writing(out) as database:
        for question in texts.keys() & new.written_answers.keys():
            before, after = (
                answer_topic("mark", new.student, question, digest(text))
                for text in (texts[question], new.written_answers[question])
            )
            marks = history.on_topic(database, before)
            if marks and not history.on_topic(database, after):
                history.append(database, [history.Edit(*after, marks[-1].after)], marks[-1].who)
