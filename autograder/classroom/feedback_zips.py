"""Zips of the feedback pages, named as each platform wants them back."""

from collections import defaultdict
from pathlib import Path

from autograder.classroom.exports import page_of
from autograder.classroom.grades.graded_class import Ledger
from autograder.platforms.base import CannotReturn, Platform, Returned
from autograder.platforms.known import platform_named
from autograder.storage import write_atomically, zip_bytes
from autograder.text import one_line

BUNDLE_NAME = "feedback.zip"


def bundle_feedback(ledger: Ledger, include_pending: bool) -> list[str]:
    return write_feedback(ledger, include_pending)[1]


def write_feedback(ledger: Ledger, include_pending: bool) -> tuple[list[Path], list[str]]:
    """Zip the pages of students who have a final total. Nothing meant for staff goes in."""
    pages: list[tuple[str, str]] = []
    returned: dict[Platform, list[tuple[str, bytes]]] = {}
    by_hand: dict[str, list[str]] = defaultdict(list)
    held = 0
    for standing in ledger.standings():
        student = standing.student
        platform = platform_named(student.platform)
        files = returned.setdefault(platform, []) if platform.name != Platform.name else []
        if standing.held_because and not include_pending:
            held += 1
            continue
        page = page_of(standing)
        if student.id in ledger.matching.unmatched and platform.has_internal_ids:
            # Its number may be somebody else's, who would get the page.
            pages.append((f"unmatched/{student.id}.html", page))
            by_hand["they match nobody on the roster"].append(student.id)
            continue
        names = platform.page_names(student, ledger.matching.members(student.id))
        pages += [(name, page) for name in names]
        if platform.return_zip:
            try:
                feedback = Returned(student, standing.result, standing.explanations, page)
                files.append(platform.returned_file(feedback))
            except CannotReturn as error:
                by_hand[str(error)].append(student.id)
    zips = [ledger.out / BUNDLE_NAME]
    write_atomically(zips[0], zip_bytes(pages))
    lines = [f"Feedback pages in {zips[0]}: {len(pages)}."]
    if held:
        lines.append(f"Left out, as the total is not final: {held}. --include-pending adds them.")
    for platform, files in returned.items():
        if platform.return_zip:
            zips.append(ledger.out / platform.return_zip)
            write_atomically(zips[-1], zip_bytes(files))
            lines.append(f"Files for {platform.name.title()} in {zips[-1]}: {len(files)}.")
        lines += platform.return_advice(has_roster=bool(ledger.roster.people))
    for cause, students in by_hand.items():
        who = one_line(", ".join(students))
        lines.append(f"Return these by hand, because {cause} ({len(students)}): {who}")
    return zips, lines
