"""Brightspace. Its formats are known from third parties only."""

import re
from collections.abc import Sequence
from datetime import datetime

from autograder.platforms.base import Platform
from autograder.platforms.naming import Naming, Piece, attempts, time_in
from autograder.platforms.records import Student, Upload
from autograder.tables.numbers_and_dates import in_figures
from autograder.tables.reading import Table

_FILE_NAME = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<time>(?=[^-]*\b\d{4}\b[^-\d]+\d)[^-]+?)"
    r"(?: - (?P<file>.+))?",
    re.DOTALL,
)


def _gather(by_student: dict[str, list[Piece]]) -> list[Upload]:
    uploads = []
    for pieces in by_student.values():
        latest, times, folder = attempts(pieces, _time)
        student = latest.sender(Brightspace.name)
        student.submitted_at, student.attempt_times = times[0], times
        uploads.append(Upload(student, folder))
    return uploads


def _time(text: str) -> datetime | None:
    # "125 PM" is 1:25: without a colon, strptime would read 12:05.
    clock = re.sub(r"(?<=\d)[:_.h]?(\d\d) ?([AP]M)?$", r":\1 \2", " ".join(text.split())).strip()
    patterns = ("%b %d, %Y %I:%M %p", "%b %d, %Y %H:%M", "%Y-%m-%d %H:%M")
    return next(filter(None, (time_in(in_figures(clock), pattern) for pattern in patterns)), None)


class Brightspace(Platform):
    name = "brightspace"
    hides_extensions = True
    confirmed = False
    has_internal_ids = True
    export_shares_ids = False
    naming = Naming(lambda node: _FILE_NAME.fullmatch(node.name), _gather)
    grade_heading = r"(?P<title>.+?)[ _]points[ _]grade\s*(<(.*maxpoints:(?P<points>[\d.,]+))?.*>)?"

    def owns_export(self, table: Table, students: Sequence[Student]) -> bool:
        return table.has("OrgDefinedId") or table.has("End-of-Line Indicator")
