"""Pictures in written answers, as files that a marker can open."""

from pathlib import Path

from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.grades.totals import Standing
from autograder.classroom.store.records import sources_folder
from autograder.judge.written import written_pictures
from autograder.storage import write_atomically


def pictures_of(ledger: Ledger, standing: Standing) -> dict[str, list[Path]]:
    """By question. They are taken out of the notebook once for each submission."""
    student, notebook = standing.student.id, ledger.course.assignment.notebook
    if not (notebook and any("attachment:" in a.text for a in standing.answers.values())):
        return {}
    folder = ledger.out / "pictures" / student / (standing.automatic.submission_hash or "")[:8]
    source, done = sources_folder(ledger.out, student) / notebook, folder / ".done"
    if source.is_file() and not done.exists():
        for question, pictures in written_pictures(
            ledger.course.master, source.read_bytes()
        ).items():
            for name, content in pictures.items():
                write_atomically(folder / question / name, content)
        write_atomically(done, "")
    return {question: sorted((folder / question).glob("*")) for question in standing.answers}


def picture_names(ledger: Ledger, standing: Standing) -> dict[str, list[str]]:
    return {
        question: [path.relative_to(ledger.out).as_posix() for path in paths]
        for question, paths in pictures_of(ledger, standing).items()
    }
