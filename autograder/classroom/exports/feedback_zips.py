"""Zips of the feedback pages, named as each platform wants them back."""

from autograder.classroom.exports.folder import page_of
from autograder.classroom.exports.gradebooks import Returns
from autograder.classroom.grades.state import ClassState
from autograder.platforms.base import CannotReturn, Platform, Returned
from autograder.platforms.known import platform_named
from autograder.storage import zip_bytes

BUNDLE_NAME = "feedback.zip"


def zip_feedback(state: ClassState, returns: Returns, include_pending: bool) -> None:
    """The pages of students who have a final total. Nothing meant for staff goes in."""
    pages: list[tuple[str, str]] = []
    returned: dict[Platform, list[tuple[str, bytes]]] = {}
    for standing in state.standings:
        student = standing.student
        platform = platform_named(student.platform)
        files = returned.setdefault(platform, [])
        if standing.questions and not include_pending:
            why = f"No feedback, because {standing.held_because}"
            returns.leave(why, student.id, "--include-pending adds it")
            continue
        page = page_of(standing)
        if student.id in state.matching.unplaced and platform.has_internal_ids:
            # Its number may be somebody else's, who would get the page.
            pages.append((f"unmatched/{student.id}.html", page))
            returns.leave(
                "Return these by hand, because they match nobody on the roster", student.id
            )
            continue
        pages += [(name, page) for name in platform.page_names(student, standing.work.members)]
        if platform.return_zip:
            try:
                feedback = Returned(student, standing.result, standing.explanations, page)
                files.append(platform.returned_file(feedback))
            except CannotReturn as error:
                returns.leave(f"Return these by hand, because {error}", student.id)
    records = state.records
    comment = f"The class as of {records.changed_at:%Y-%m-%d %H:%M:%S} UTC."
    returns.files[BUNDLE_NAME] = zip_bytes(pages, comment=comment)
    returns.lines.append(f"Feedback pages in {BUNDLE_NAME}: {len(pages)}.")
    for platform, files in returned.items():
        if name := platform.return_zip:
            returns.files[name] = zip_bytes(files, comment=comment)
            returns.lines.append(f"Files for {platform.name.title()} in {name}: {len(files)}.")
        returns.lines += platform.return_advice(has_roster=bool(records.roster.people))
