"""Whether the variant of a question that a student worked is their own."""

from collections.abc import Iterator
from contextlib import suppress

from autograder.classroom.grades.questions import ACCEPT, OpenQuestion
from autograder.classroom.grades.work import Work
from autograder.classroom.people.matching import Directory, id_key
from autograder.errors import SetupError
from autograder.results import Variant


def short_id(typed: str) -> str:
    """An email address and its user name are one id."""
    return id_key(typed).partition("@")[0]


def is_own_id(work: Work, directory: Directory, typed: str) -> bool:
    student, theirs = work.student, (value for one in work.members for value in one.identifiers)
    known = filter(
        None, [student.id, student.platform_id, student.email, *student.members, *theirs]
    )
    other = _owner_of(typed, directory)
    is_teammate = other and student.group and directory.students[other].group == student.group
    return bool(short_id(typed) in map(short_id, known) or other == student.id or is_teammate)


def on_the_variants(work: Work, directory: Directory) -> Iterator[OpenQuestion]:
    """An id that is nobody's was only mistyped, or is one that the class does not know."""
    for question, variant in work.earned.variants.items():
        if doubt := doubt_on(work, directory, variant):
            yield OpenQuestion("variant", (ACCEPT,), (variant.name, doubt), question)


def doubt_on(work: Work, directory: Directory, variant: Variant) -> str | None:
    typed = variant.typed_id
    if not variant.is_that_ids:
        return f"which is not that of the id {typed}" if typed else "with no id"
    if not is_own_id(work, directory, typed) and (
        _owner_of(typed, directory) or directory.is_enrolled(typed)
    ):
        return f"with another student's id, {typed}"
    return None


def _owner_of(typed: str, directory: Directory) -> str | None:
    with suppress(SetupError):  # It could be several.
        return directory.find(typed)
    return None
