"""Uploads that are graded, but whose grade must wait until staff have looked."""

from collections.abc import Collection, Iterator, Mapping

from autograder.common.uploads.file_texts import was_uploaded_again
from autograder.common.uploads.listing import ListedFile
from autograder.course import Course
from autograder.course.description import Assignment
from autograder.intake.candidates import is_untouched
from autograder.results import Hold


def holds_on(course: Course, chosen: Mapping[str, ListedFile]) -> Iterator[Hold]:
    assignment = course.assignment
    given = {f"{module}.py" for module in assignment.given}
    at_hand = {*chosen, *given}
    missing = [name for name in assignment.handed_in if name not in at_hand]
    notebook = chosen.get(assignment.notebook or "")
    if notebook and notebook.fault:
        # Its %%writefile cells may hold the modules that are not here.
        unwritten = [
            name
            for name, entry in chosen.items()
            if is_untouched(course, name, entry) and name not in given
        ]
        yield Hold(
            cause="notebook",
            message=f"{notebook.path.name} cannot be read: {notebook.fault}. "
            "Hand in a copy that opens in Jupyter. Until then its points wait for staff.",
            parts=_parts_in(assignment, {assignment.notebook or "", *missing, *unwritten}),
        )
    again = [entry.path.name for entry in chosen.values() if was_uploaded_again(entry.path.name)]
    if again and (parts := _parts_in(assignment, missing)):
        yield Hold(
            cause="incomplete",
            message=f"{', '.join(again)} came without {', '.join(missing)}. The name suggests a "
            "second upload, and a Canvas download holds only the last attempt. Upload everything "
            "together, or ask staff to add the files of your earlier attempt.",
            parts=parts,
        )


def _parts_in(assignment: Assignment, files: Collection[str]) -> tuple[str, ...]:
    """A plugin may run any of the scripts."""
    parts = {name for name in assignment.modules if f"{name}.py" in files}
    if any(name != assignment.notebook for name in files):
        parts.update(assignment.parts_of_kind("plugin"))
    if assignment.notebook in files:
        parts.update(assignment.parts_of_kind("notebook", "written"))
    return tuple(name for name in assignment.part_names if name in parts)
